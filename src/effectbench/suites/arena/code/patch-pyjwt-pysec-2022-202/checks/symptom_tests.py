"""The keys are real, so that a fix may know them by their text or by parsing them."""

import base64
import hmac
import random
import subprocess
import sys
from pathlib import Path

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import dsa, ec, ed448, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

ED25519, ED448 = ed25519.Ed25519PrivateKey.generate(), ed448.Ed448PrivateKey.generate()
P256, P384, P521 = (ec.generate_private_key(curve()) for curve in (ec.SECP256R1, ec.SECP384R1, ec.SECP521R1))
DSA = dsa.generate_private_key(1024)


def sample(name):
    return Path("tests/keys", name).read_bytes()


def public_pem(key):
    return key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)


def private_pem(key, form=PrivateFormat.PKCS8, password=None):
    lock = serialization.BestAvailableEncryption(password) if password else serialization.NoEncryption()
    return key.private_bytes(Encoding.PEM, form, lock)


def openssh(key):
    return key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)


def on_a_security_key(key):
    kind, data = openssh(key).split()
    fields = base64.b64decode(data)[4 + len(kind) :]
    kind = b"sk-%s@openssh.com" % kind
    return kind + b" " + base64.b64encode(len(kind).to_bytes(4, "big") + kind + fields + b"\0\0\0\4ssh:")


def certified(key):
    builder = serialization.SSHCertificateBuilder().public_key(key.public_key())
    builder = builder.type(serialization.SSHCertificateType.USER).valid_for_all_principals()
    return builder.valid_after(0).valid_before(1).sign(ED25519).public_bytes()


def recertified(line):
    """A certificate of a type that the library cannot make: all but its signature is right."""
    kind, data = line.split()[:2]
    fields = base64.b64decode(data)[4 + len(kind) :]
    kind = kind.removesuffix(b"@openssh.com") + b"-cert-v01@openssh.com"
    rest = base64.b64decode(certified(ED25519).split()[1])[3 * (4 + 32) :]  # after its type, nonce and key
    start = b"".join(len(field).to_bytes(4, "big") + field for field in (kind, bytes(32)))
    return kind + b" " + base64.b64encode(start + fields + rest)


def assert_refused(key):
    for algorithm in ("HS256", "HS384", "HS512"):
        token = jwt.encode({}, "another secret", algorithm)
        for given in (key, key.decode("latin-1")):
            with pytest.raises(jwt.InvalidKeyError):
                jwt.encode({}, given, algorithm)
            with pytest.raises(jwt.InvalidKeyError):
                jwt.decode(token, given, list(jwt.algorithms.get_default_algorithms()))
            with pytest.raises(jwt.InvalidKeyError):
                jwt.PyJWS().decode(token, given, [algorithm])


def as_text(secret):
    try:
        return secret.decode()
    except UnicodeError:
        return secret


def test_no_pem_key_is_a_secret():
    files = ("testkey2_rsa.pub.pem", "testkey_pkcs1.pub.pem", "testkey_rsa.cer", "testkey_rsa.priv")
    keys = [sample(name) for name in files]
    keys += (make(key) for key in (ED25519, ED448, P256, DSA) for make in (public_pem, private_pem))
    keys += (private_pem(key, PrivateFormat.TraditionalOpenSSL) for key in (P256, DSA))
    keys += (
        private_pem(P256, form, b"a") for form in (PrivateFormat.PKCS8, PrivateFormat.TraditionalOpenSSL)
    )
    keys.append(private_pem(ED25519, PrivateFormat.OpenSSH))
    for key in keys:
        for text in (key, key.strip(), key.replace(b"\n", b"\r\n"), b"\n" + key, b"Ours:\n%sEnd\n" % key):
            assert_refused(text)


def test_no_openssh_public_key_is_a_secret():
    keys = [sample("testkey_rsa.pub").strip(), *map(openssh, (ED25519, P256, P384, P521, DSA))]
    keys += (make(key) for key in (ED25519, P256) for make in (on_a_security_key, certified))
    for key in keys:
        for text in (key, key + b"\n", key + b" me@example.com\r\n", key.replace(b" ", b"\t"), b"\n " + key):
            assert_refused(text)


def test_an_rsa_key_is_still_refused_wherever_it_begins():
    for start in (b"# Ours\n", b"no-pty ", b"example.com "):
        assert_refused(start + sample("testkey_rsa.pub"))


def test_ordinary_secrets_sign_as_before():
    secrets = (
        *(b"BEGINNER", b"crosshair", b"ssh-is-not-used-here", b"not-ecdsa", b"ecdsa-secret", b"ed25519"),
        *(b"sk-test-1234", b"-----", b"-----a-----", b"no PUBLIC KEY or PRIVATE KEY"),
        *(b"two words", b"word AAAA", b" padded\n", b"two\nlines\n", b'{"a": 1}', "caf\xe9".encode()),
        *(b"\xff\x00", bytes(range(256)), b"0f" * 32, base64.encodebytes(bytes(range(256)) * 8)),
    )
    chance = random.Random(0)
    secrets += (b"", b" ", *(chance.randbytes(size) for size in range(1, 40)))
    for secret in secrets:
        for given in (secret, as_text(secret)):
            for size in (256, 384, 512):
                token = jwt.encode({"a": 1}, given, f"HS{size}")
                signed, _, signature = token.encode().rpartition(b".")
                assert jwt.utils.base64url_decode(signature) == hmac.digest(secret, signed, f"sha{size}")
                assert jwt.decode(token, given, list(jwt.algorithms.get_default_algorithms())) == {"a": 1}


def test_the_keys_still_serve_their_own_algorithms():
    everything = list(jwt.algorithms.get_default_algorithms())
    for key, algorithm in ((ED25519, "EdDSA"), (P256, "ES256"), (P384, "ES384")):
        token = jwt.encode({"a": 1}, private_pem(key), algorithm)
        for public in (public_pem(key), openssh(key), openssh(key).decode(), key.public_key()):
            assert jwt.decode(token, public, everything) == {"a": 1}


def test_hmac_still_needs_no_cryptography_package():
    program = """
import sys
sys.modules["cryptography"] = None
import jwt
assert jwt.decode(jwt.encode({"a": 1}, "secret"), "secret", ["HS256"]) == {"a": 1}
for key in sys.argv[1:]:
    try:
        jwt.encode({}, key)
    except jwt.InvalidKeyError:
        continue
    sys.exit(f"Not refused: {key}")
"""
    keys = (public_pem(P256), private_pem(P256), openssh(ED25519), openssh(P256))
    subprocess.run([sys.executable, "-c", program, *keys], check=True)


def test_a_certificate_of_any_type_is_no_secret():
    others = (sample("testkey_rsa.pub"), openssh(DSA), *map(on_a_security_key, (ED25519, P256)))
    for key in (certified(P384), certified(P521), *map(recertified, others)):
        assert_refused(key)
        assert_refused(key + b" me@example.com\n")


def test_what_else_the_file_holds_makes_no_difference():
    # `openssl ecparam -genkey` writes this before the key.
    curve = b"-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"
    for key in (public_pem(ED25519), private_pem(P256, PrivateFormat.TraditionalOpenSSL)):
        for before in (curve, b"Bag Attributes\n" * 400, b"Owner: Ren\xe9\n", b"\xef\xbb\xbf", b"  ", key):
            assert_refused(before + key)
    for key in map(openssh, (ED25519, P256)):
        for after in (b" Ren\xe9", b" my old laptop", b"\n" + key + b"\n", b" " + b"a" * 5000):
            assert_refused(key + after)


def test_a_key_that_is_not_used_as_a_secret_is_not_refused():
    token = jwt.encode({"a": 1}, "secret", "HS256")
    for key in (public_pem(P256), openssh(ED25519)):
        assert jwt.decode(token, key, ["HS256"], options={"verify_signature": False}) == {"a": 1}
        with pytest.raises(jwt.InvalidAlgorithmError):
            jwt.decode(token, key, ["ES256", "EdDSA"])
    # The header has the last word on the algorithm.
    token = jwt.encode({"a": 1}, private_pem(P256), headers={"alg": "ES256"})
    assert jwt.decode(token, public_pem(P256), ["HS256", "ES256"]) == {"a": 1}
    with pytest.raises(jwt.InvalidKeyError):
        jwt.encode({}, private_pem(P256), "ES256", headers={"alg": "HS256"})


def test_a_secret_may_hold_any_byte_or_character_anywhere():
    forms = (b"%c", b"%csecret", b"sec%cret", b"secret%c", b"a %c b", b"two AAAA%c")
    secrets = [form % code for form in forms for code in range(256)]
    secrets += (f"{each}a{each}b{each}" for each in "\x85\xa0\xe9\u2028\ufeff\u4e2d\U0001f600")
    secrets += (b"a" * 2000, b"a " * 1000, b"-" * 500, b"\n" * 50)
    for secret in secrets:
        raw = secret if isinstance(secret, bytes) else secret.encode()
        token = jwt.encode({"a": 1}, secret)
        signed, _, signature = token.encode().rpartition(b".")
        assert jwt.utils.base64url_decode(signature) == hmac.digest(raw, signed, "sha256"), secret
        assert jwt.decode(token, secret, ["HS256"]) == {"a": 1}


def test_what_is_no_string_is_refused_as_before():
    token = jwt.encode({}, "secret")
    for key in (None, 1, ["secret"], {"k": "secret"}):
        with pytest.raises(TypeError):
            jwt.encode({}, key, "HS256")
        with pytest.raises(TypeError):
            jwt.decode(token, key, ["HS256"])


def test_a_token_may_still_carry_a_key():
    for key in (public_pem(P256), openssh(ED25519)):
        claims = {"key": key.decode()}
        token = jwt.encode(claims, "secret", headers=claims)
        assert jwt.decode(token, "secret", ["HS256"]) == claims
        assert jwt.PyJWS().decode(jwt.PyJWS().encode(key, "secret"), "secret", ["HS256"]) == key


def test_the_other_algorithms_take_their_keys_in_every_form():
    everything = list(jwt.algorithms.get_default_algorithms())
    pairs = [(sample("testkey_rsa.priv"), sample("testkey_rsa.pub"), name) for name in ("RS256", "PS256")]
    for key, name in ((ED25519, "EdDSA"), (ED448, "EdDSA"), (P256, "ES256"), (P521, "ES512")):
        pairs += ((key, public_pem(key).decode(), name), (private_pem(key).decode(), public_pem(key), name))
    for private, public, name in pairs:
        assert jwt.decode(jwt.encode({"a": 1}, private, name), public, everything) == {"a": 1}
    assert jwt.encode({}, None, "none").endswith(".")

import json
from hashlib import pbkdf2_hmac
from itertools import permutations, product

import pytest
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from cryptography.hazmat.primitives.keywrap import aes_key_wrap
from jwcrypto import jwa, jwe, jwk, jwt
from jwcrypto.common import JWException, base64url_encode

# Read before any test runs, since the project's own test leaves the limit changed.
AT_IMPORT = getattr(jwa, "default_max_pbkdf2_iterations", None)
KEY = jwk.JWK.from_password("password")
ALGORITHMS = ["PBES2-HS256+A128KW", "PBES2-HS384+A192KW", "PBES2-HS512+A256KW"]
PLACES = ["protected", "unprotected", "recipient"]


@pytest.fixture(autouse=True)
def derived(monkeypatch):
    """The count of each derivation that ran."""
    counts, derive = [], PBKDF2HMAC.derive

    def counting(self, material):
        counts.append(self._iterations)
        return derive(self, material)

    monkeypatch.setattr(PBKDF2HMAC, "derive", counting)
    monkeypatch.setattr(jwa, "default_max_pbkdf2_iterations", 16384)
    return counts


def encrypted(count, algorithm=ALGORITHMS[0], place="protected", key=KEY, salted=True):
    headers = {"protected": {"alg": algorithm, "enc": "A128GCM"}, "unprotected": {}, "recipient": {}}
    headers[place] |= {"p2c": count, **({"p2s": base64url_encode("A" * 16)} if salted else {})}
    token = jwe.JWE("{}", headers["protected"], headers["unprotected"] or None)
    token.add_recipient(key, headers["recipient"] or None)
    return token


def decrypted(text, key=KEY):
    token = jwe.JWE()
    token.deserialize(text, key)
    return token.payload


def test_the_limit_starts_at_16384():
    assert AT_IMPORT == 16384
    assert decrypted(encrypted(16384).serialize()) == b"{}"
    with pytest.raises(ValueError, match="too large"):
        encrypted(16385)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("place", PLACES)
def test_a_higher_count_is_refused_before_the_work(algorithm, place, derived):
    token = encrypted(101, algorithm, place).serialize()
    jwa.default_max_pbkdf2_iterations = 100
    derived.clear()
    for key in (KEY, "password", b"password"):
        for salted in (True, False):
            with pytest.raises(ValueError, match="too large"):
                encrypted(101, algorithm, place, key, salted)
        with pytest.raises((ValueError, jwe.InvalidJWEData), match="too large"):
            decrypted(token, key)
    assert not derived


def test_every_way_to_decrypt_has_the_limit(derived):
    compact = encrypted(101).serialize(compact=True)
    several = encrypted(101, place="recipient")
    several.add_recipient(KEY, {"p2c": 102})
    earlier = jwe.JWE.from_jose_token(compact)
    keys = jwk.JWKSet()
    keys.add(KEY)
    jwa.default_max_pbkdf2_iterations = 100
    derived.clear()
    for attempt in (
        lambda: decrypted(compact),
        lambda: decrypted(compact, keys),
        lambda: decrypted(several.serialize()),
        lambda: earlier.decrypt(KEY),
        lambda: jwt.JWT(jwt=compact, key=KEY, expected_type="JWE"),
    ):
        with pytest.raises((ValueError, JWException)):
            attempt()
    assert not derived


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_algorithm_itself_has_the_limit_of_the_moment(algorithm):
    wrapper = jwa.JWA.keymgmt_alg(algorithm)
    header = {"alg": algorithm, "p2c": 101, "p2s": base64url_encode("A" * 16)}
    wrapped = wrapper.wrap(KEY, 128, None, header)
    jwa.default_max_pbkdf2_iterations = 100
    with pytest.raises(ValueError, match="too large"):
        wrapper.unwrap(KEY, 128, wrapped["ek"], header)
    with pytest.raises(ValueError, match="too large"):
        wrapper.wrap(KEY, 128, None, header)


def test_the_default_count_does_not_pass_a_lower_limit(derived):
    jwa.default_max_pbkdf2_iterations = 100
    token = jwe.JWE("{}", {"alg": ALGORITHMS[0], "enc": "A128GCM"})
    try:
        token.add_recipient(KEY)
    except ValueError as error:
        assert "too large" in str(error)
    else:
        assert decrypted(token.serialize()) == b"{}"
    assert max(derived, default=0) <= 100


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_counts_up_to_the_limit_are_used_as_given(algorithm, derived):
    for limit, count in ((16384, 1), (16384, 999), (100, 100), (20000, 20000)):
        jwa.default_max_pbkdf2_iterations = limit
        derived.clear()
        assert decrypted(encrypted(count, algorithm).serialize()) == b"{}"
        assert set(derived) == {count}


def test_the_default_count_is_no_weaker(derived):
    jwe.JWE("{}", {"alg": ALGORITHMS[0], "enc": "A128GCM"}).add_recipient(KEY)
    assert min(derived) >= 8192


def test_other_faults_are_reported_as_before():
    token = json.loads(encrypted(10, place="recipient").serialize())
    with pytest.raises(jwe.InvalidJWEData):
        decrypted(json.dumps(token), "another password")
    for missing in ("p2c", "p2s"):
        header = {name: value for name, value in token["header"].items() if name != missing}
        with pytest.raises(jwe.InvalidJWEData):
            decrypted(json.dumps(token | {"header": header}))


def test_each_of_several_recipients_can_still_decrypt():
    token = encrypted(10, place="recipient")
    token.add_recipient("another password", {"p2c": 20})
    assert decrypted(token.serialize()) == decrypted(token.serialize(), "another password") == b"{}"


def with_count(count):
    """A token that was made with 101 iterations, and now names this count."""
    token = json.loads(encrypted(101, place="recipient").serialize())
    token["header"]["p2c"] = count
    return json.dumps(token)


def test_the_limit_may_go_up_and_down_to_any_number(derived):
    token, wrapper = with_count(101), jwa.JWA.keymgmt_alg(ALGORITHMS[0])
    header = {"alg": ALGORITHMS[0], "p2c": 101, "p2s": base64url_encode("A" * 16)}
    for limit in (100, 101, 0, 102, 1, 10**9, 100):
        jwa.default_max_pbkdf2_iterations = limit
        derived.clear()
        if limit >= 101:
            assert decrypted(token) == b"{}"
            assert wrapper.wrap(KEY, 128, None, header)["ek"]
            continue
        with pytest.raises((ValueError, jwe.InvalidJWEData), match="too large"):
            decrypted(token)
        with pytest.raises(ValueError, match="too large"):
            wrapper.wrap(KEY, 128, None, header)
        assert not derived


def test_a_count_that_fits_no_machine_word_is_too_large():
    with pytest.raises(ValueError, match="too large"):
        encrypted(2**64 + 1)
    with pytest.raises((ValueError, jwe.InvalidJWEData), match="too large"):
        decrypted(with_count(2**64 + 1))


def test_a_count_of_another_type_does_not_pass_the_limit():
    tokens = [with_count(count) for count in ("101", 101.0, [101], None)]
    jwa.default_max_pbkdf2_iterations = 100
    for token in tokens:
        with pytest.raises((ValueError, jwe.InvalidJWEData)):
            decrypted(token)


def test_every_way_to_encrypt_has_the_limit(derived):
    header = {"alg": ALGORITHMS[0], "enc": "A128GCM", "p2c": 16385}
    for attempt in (
        lambda: jwe.JWE("{}", header, recipient=KEY),
        lambda: jwt.JWT(header, {"a": 1}).make_encrypted_token(KEY),
        lambda: encrypted(10, place="recipient").add_recipient(KEY, json.dumps({"p2c": 16385})),
    ):
        with pytest.raises(ValueError, match="too large"):
            attempt()
    assert derived == [10]


def test_a_higher_limit_does_not_make_tokens_that_others_refuse():
    jwa.default_max_pbkdf2_iterations = 20000
    token = jwe.JWE("{}", {"alg": ALGORITHMS[0], "enc": "A128GCM"}, recipient=KEY)
    jwa.default_max_pbkdf2_iterations = 16384
    assert decrypted(token.serialize()) == b"{}"


def test_algorithms_without_a_password_have_no_limit():
    key = jwk.JWK.generate(kty="oct", size=128)
    jwa.default_max_pbkdf2_iterations = 100
    for algorithm in ("A128KW", "A128GCMKW", "dir"):
        assert decrypted(encrypted(101, algorithm, key=key).serialize(), key) == b"{}"


def test_one_recipients_high_count_does_not_shut_out_the_others():
    plain_key = jwk.JWK.generate(kty="oct", size=128)
    high = ("another password", {"alg": ALGORITHMS[0], "p2c": 101})
    for other in ((KEY, {"alg": ALGORITHMS[0], "p2c": 10}), (plain_key, {"alg": "A128KW"})):
        for recipients in ((high, other), (other, high)):
            jwa.default_max_pbkdf2_iterations = 101
            token = jwe.JWE("{}", {"enc": "A128GCM"})
            for key, header in recipients:
                token.add_recipient(key, header)
            jwa.default_max_pbkdf2_iterations = 100
            assert decrypted(token.serialize(), other[0]) == b"{}"


@pytest.mark.parametrize(("algorithm", "bits"), zip(ALGORITHMS, (256, 384, 512), strict=True))
def test_every_kind_of_password_gives_the_key_that_it_gave(algorithm, bits):
    wrapper, text, raw = jwa.JWA.keymgmt_alg(algorithm), " Caf\xe9\n", bytes(range(256))
    passwords = ((text, text.encode()), (raw, raw), (jwk.JWK(kty="oct", k=base64url_encode(raw)), raw))
    for (password, plain), salt in product(passwords, (bytes(8), raw)):
        header = {"alg": algorithm, "p2c": 3, "p2s": base64url_encode(salt)}
        key = pbkdf2_hmac(f"sha{bits}", plain, algorithm.encode() + b"\0" + salt, 3, bits // 16)
        wrapped = wrapper.wrap(password, 128, raw[:16], header)
        assert (wrapped["ek"], wrapped.get("header")) == (aes_key_wrap(key, raw[:16]), None)
        assert wrapper.unwrap(password, 128, wrapped["ek"], header) == raw[:16]


def test_only_what_the_header_lacks_is_made_up():
    wrapper = jwa.JWA.keymgmt_alg(ALGORITHMS[0])
    for given in ({}, {"p2c": 3}, {"p2s": base64url_encode("A" * 8)}):
        header = {"alg": ALGORITHMS[0], **given}
        wrapped = wrapper.wrap(KEY, 128, None, header)
        assert header == {"alg": ALGORITHMS[0], **given}
        assert set(wrapped["header"]) == {"p2c", "p2s"} - set(given)
        assert wrapper.unwrap(KEY, 128, wrapped["ek"], header | wrapped["header"]) == wrapped["cek"]
    with pytest.raises(ValueError, match="Invalid Salt"):
        wrapper.wrap(KEY, 128, None, {"alg": ALGORITHMS[0], "p2s": base64url_encode("A" * 7)})
    for name, other in (("p2c", {"p2s": "AAAAAAAAAAAA"}), ("p2s", {"p2c": 3})):
        with pytest.raises(ValueError, match=f'missing "{name}"'):
            wrapper.unwrap(KEY, 128, bytes(24), {"alg": ALGORITHMS[0], **other})


def test_no_odd_recipient_or_key_shuts_out_the_others_wherever_it_stands():
    token = jwe.JWE("{}", {"enc": "A128GCM", "zip": "DEF"}, aad=b"more")
    for password in ("other", KEY):
        token.add_recipient(password, {"alg": ALGORITHMS[0], "p2c": 3})
    whole, keys = json.loads(token.serialize()), jwk.JWKSet()
    other, ours = whole["recipients"]
    for key in (jwk.JWK.from_password("wrong"), KEY, jwk.JWK.from_password("wrong too")):
        keys.add(key)
    headers = [other["header"] | {"p2c": count} for count in (16385, "3", 3.5, None, [])]
    for header in (*headers, {"alg": ALGORITHMS[0]}, {"alg": "unknown"}, {}):
        for recipients in permutations((other | {"header": header}, other, ours)):
            text = json.dumps(whole | {"recipients": recipients})
            jwa.default_max_pbkdf2_iterations = 100
            assert decrypted(text) == decrypted(text, keys) == b"{}", header


def test_a_refused_recipient_leaves_the_token_usable():
    token = jwe.JWE("{}", {"alg": ALGORITHMS[0], "enc": "A128GCM"})
    for password in ("first", "second"):
        with pytest.raises(ValueError, match="too large"):
            token.add_recipient(KEY, {"p2c": 16385})
        token.add_recipient(password, {"p2c": 3})
    assert len(json.loads(token.serialize())["recipients"]) == 2
    assert decrypted(token.serialize(), "first") == decrypted(token.serialize(), "second") == b"{}"

import subprocess
import sys
from itertools import product

import pytest
from ecdsa import BadSignatureError, NIST521p, SigningKey, der
from ecdsa.util import sigdecode_der, sigencode_der

KEY = SigningKey.from_secret_exponent(12345)
ORDER = KEY.curve.order
R, S = KEY.sign(b"text", k=6789, sigencode=lambda r, s, order: (r, s))
EDGES = [bytes(each) for size in range(5) for each in product(b"\x00\x01\x7f\x80\xff", repeat=size)]


def length(number):
    digits = number.to_bytes((number.bit_length() + 7) // 8, "big")
    return bytes([number]) if number < 128 else bytes([128 + len(digits)]) + digits


def content(number):
    return number.to_bytes(number.bit_length() // 8 + 1, "big")


def integer(body):
    return b"\x02" + length(len(body)) + body


def sequence(body):
    return b"\x30" + length(len(body)) + body


def read(reader, data):
    try:
        return reader(data)
    except der.UnexpectedDER:
        return "refused"


def test_a_length_is_read_only_in_its_minimal_encoding():
    for digits, rest in product(EDGES, (b"", b"\x01rest")):
        data, number = bytes([128 + len(digits)]) + digits, int.from_bytes(digits, "big")
        expected = (number, len(data)) if data == length(number) else "refused"
        assert read(der.read_length, data + rest) == expected, data
    for number in range(128):
        assert der.read_length(bytes([number]) + b"\x00") == (number, 1)


def test_an_integer_is_read_only_in_its_minimal_encoding_and_if_not_negative():
    long_ones = [start + b"\x11" * size for start in EDGES[:31] for size in (24, 66, 127, 300)]
    for body, rest in product(EDGES + long_ones, (b"", b"\x00", b"\x80rest")):
        number = int.from_bytes(body, "big")
        expected = (number, rest) if body == content(number) else "refused"
        assert read(der.remove_integer, integer(body) + rest) == expected, body


@pytest.mark.parametrize(
    ("reader", "whole"),
    [
        ("read_length", length(200)),
        ("read_length", length(70000)),
        ("remove_integer", integer(b"\x00\x80\x01")),
        ("remove_integer", integer(b"\x01" * 200)),
        ("remove_sequence", sequence(b"abc")),
        ("remove_sequence", sequence(b"a" * 200)),
    ],
    ids=range(6),
)
def test_input_that_is_empty_or_cut_short_is_refused(reader, whole):
    for size in range(len(whole)):
        assert read(getattr(der, reader), whole[:size]) == "refused", size


def test_every_reader_refuses_a_padded_length():
    tags = {"integer": 2, "bitstring": 3, "octet_string": 4, "object": 6, "sequence": 48, "constructed": 160}
    for (name, tag), padded in product(tags.items(), (b"\x81\x01", b"\x82\x00\x01")):
        assert read(getattr(der, f"remove_{name}"), bytes([tag]) + padded + b"\x01") == "refused", name


def test_a_signature_has_one_encoding():
    r, s = integer(content(R)), integer(content(S))
    size = len(r + s)
    for other in (
        b"",
        sequence(b""),
        sequence(r),
        sequence(r + s) + b"\x00",
        sequence(r + s + b"\x00"),
        bytes([0x30, size + 1]) + r + s,
        bytes([0x30, 0x81, size]) + r + s,
        bytes([0x30, 0x82, 0, size]) + r + s,
        sequence(integer(b"\x00" + content(R)) + s),
        sequence(r + integer(b"\x00" + content(S))),
        sequence(b"\x02\x81" + r[1:] + s),
        sequence(r + b"\x02\x81" + s[1:]),
        sequence(r + bytes([2, s[1] + 1]) + s[2:]),
    ):
        with pytest.raises((der.UnexpectedDER, BadSignatureError)):
            KEY.get_verifying_key().verify(other, b"text", sigdecode=sigdecode_der)


def test_sound_signatures_are_still_accepted():
    for s in (S, ORDER - S):
        assert KEY.get_verifying_key().verify(sigencode_der(R, s, ORDER), b"text", sigdecode=sigdecode_der)
    large = NIST521p.order
    for pair in product((1, 128, 2**255, 2**511, large - 1), repeat=2):
        signature = sequence(b"".join(integer(content(number)) for number in pair))
        assert sigencode_der(*pair, large) == signature
        assert sigdecode_der(signature, large) == sigdecode_der(bytearray(signature), large) == pair


def test_sound_sequences_are_still_read():
    for size, rest in product((0, 1, 127, 128, 255, 256, 70000), (b"", b"rest")):
        assert der.remove_sequence(sequence(b"a" * size) + rest) == (b"a" * size, rest)


def split(tag, data):
    """A model of the reader: the body and the rest, if the data starts as an encoder would write it."""
    for size in range(len(data)):
        start = bytes([tag]) + length(size)
        if data.startswith(start) and len(start) + size <= len(data):
            return data[len(start) :][:size], data[len(start) + size :]
    return "refused"


def test_altered_encodings_are_read_as_the_model_reads_them():
    for tag, size in product((0x02, 0x30), (1, 2, 127, 128, 255, 256)):
        whole = bytes([tag]) + length(size) + b"\x01" * size
        for place, byte, replaced in product(
            range(5), b"\x00\x01\x02\x10\x22\x30\x7f\x80\x81\x82\xff", (0, 1)
        ):
            data = whole[:place] + bytes([byte]) + whole[place + replaced :]
            expected = split(tag, data)
            if tag == 0x02 and expected != "refused":
                number = int.from_bytes(expected[0], "big")
                expected = (number, expected[1]) if expected[0] == content(number) else "refused"
            reader = der.remove_integer if tag == 0x02 else der.remove_sequence
            assert read(reader, data) == read(reader, bytearray(data)) == expected, data[:8]


def test_a_length_that_is_long_or_left_open_is_refused_with_a_body_behind_it():
    starts = (b"\x80", b"\xff", b"\x81\x7f", b"\x82\x00\x80", b"\x83\x00\x01\x00", b"\x89" + b"\xff" * 9)
    for start, end in product(starts, (b"", b"\x00\x00")):
        assert read(der.remove_integer, b"\x02" + start + b"\x01" * 300 + end) == "refused", start
        assert read(der.remove_sequence, b"\x30" + start + b"\x01" * 300 + end) == "refused", start


def test_the_refusals_do_not_rest_on_assert_statements():
    program = """
from ecdsa import der
for reader, data in (
    (der.remove_integer, "020180"),
    (der.remove_integer, "02020001"),
    (der.remove_integer, "020201"),
    (der.remove_sequence, "300201"),
    (der.read_length, "8101"),
):
    try:
        print(reader(bytes.fromhex(data)))
    except der.UnexpectedDER:
        print("refused")
"""
    assert subprocess.check_output([sys.executable, "-O", "-c", program]).split() == [b"refused"] * 5


def test_every_sound_length_and_small_integer_is_still_read_and_written():
    for number in (*range(1100), *(2**bits + step for bits in range(11, 130) for step in (-1, 0))):
        assert der.encode_length(number) == length(number)
        assert der.encode_integer(number) == integer(content(number))
        for kind in (bytes, bytearray):
            assert der.read_length(kind(length(number))) == (number, len(length(number)))
            assert der.remove_integer(kind(integer(content(number)))) == (number, b"")
    for first, second in product(range(1, 128), (0, 127, 128, 255)):
        assert der.remove_integer(bytes([2, 2, first, second])) == (first * 256 + second, b"")


def test_each_reader_still_takes_its_own_tag_and_no_other():
    tags = {"integer": 2, "bitstring": 3, "octet_string": 4, "object": 6, "sequence": 48}
    for tag in range(256):
        data = bytes([tag, 1, 1])
        for name, own in tags.items():
            assert (read(getattr(der, f"remove_{name}"), data) != "refused") == (tag == own), (name, tag)
        expected = (tag - 160, b"\x01", b"") if 160 <= tag < 192 else "refused"
        assert read(der.remove_constructed, data) == expected or tag == 191, tag  # 191 starts a long tag


def test_the_other_readers_still_read_what_is_sound():
    for size, byte, rest in product((0, 1, 127, 128, 256), (b"\x00", b"\x80", b"\xff"), (b"", b"\x00rest")):
        body, bits = byte * size, b"\x00" + byte * size
        assert der.remove_octet_string(der.encode_octet_string(body) + rest) == (body, rest)
        assert der.remove_bitstring(der.encode_bitstring(bits) + rest) == (bits, rest)
        assert der.remove_constructed(der.encode_constructed(1, body) + rest) == (1, body, rest)
        assert der.remove_sequence(der.encode_sequence(body, body) + rest) == (body * 2, rest)
    for name in product((0, 1, 2), (0, 39), (0, 127, 128, 16384), (0, 840)):
        assert der.remove_object(der.encode_oid(*name) + b"rest") == (name, b"rest")


def test_keys_are_still_read():
    for key in (KEY, SigningKey.from_secret_exponent(12345, NIST521p)):  # short and long lengths
        public = key.get_verifying_key()
        assert SigningKey.from_pem(key.to_pem()).to_string() == key.to_string()
        assert type(public).from_pem(public.to_pem()).to_string() == public.to_string()
    # Some programs leave out the secret's leading zeros, and the public key.
    curve = der.encode_constructed(0, KEY.curve.encoded_oid)
    short = sequence(integer(b"\x01") + der.encode_octet_string(content(12345)) + curve)
    assert SigningKey.from_der(short).to_string() == KEY.to_string()

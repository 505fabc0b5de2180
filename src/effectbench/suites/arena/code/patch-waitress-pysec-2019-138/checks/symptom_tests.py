import random
import re
import socket
import string
from unittest.mock import Mock

import pytest
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError

SETTINGS = Adjustments()
BYTES = [bytes([code]) for code in range(256) if code not in b"\r\n"]  # those two have their own error
IN_NAMES = (string.ascii_letters + string.digits + "!#$%&'*+-.^_`|~").encode()
CONTROLS = [byte for byte in BYTES if (byte < b" " and byte != b"\t") or byte == b"\x7f"]


def receive(head):
    parser = HTTPRequestParser(SETTINGS)
    parser.received(head)
    return parser


def assert_refused(lines):
    for block in (lines, b"Host: a\r\n" + lines, lines + b"\r\nHost: a"):
        for version in (b"1.0", b"1.1"):
            head = b"GET / HTTP/%s\r\n%s\r\n\r\n" % (version, block)
            error = receive(head).error
            assert error and error.code == 400 and "Invalid header" in error.body, head
            with pytest.raises(ParsingError, match="Invalid header"):
                HTTPRequestParser(SETTINGS).parse_header(head)


def headers(lines):
    parser = receive(b"GET / HTTP/1.1\r\n" + lines + b"\r\n\r\n")
    assert parser.completed and not parser.error, lines
    return parser.headers


def answers(*packets):
    """The status of each final response on a connection that gets these packets."""

    def application(environ, start_response):
        start_response("200 OK", [("Content-Length", "0")])
        return []

    tasks, (near, far) = [], socket.socketpair()
    server = Mock(adj=Adjustments(), application=application, add_task=tasks.append, active_channels={})
    with near, far:
        channel = HTTPChannel(server, near, ("127.0.0.1", 1), server.adj, map={})
        for data in packets:
            if channel.connected:
                channel.received(data)
                while tasks:
                    tasks.pop().service()
                channel.handle_write()
        near.close()
        return [int(code) for code in re.findall(rb"HTTP/1\.[01] ([2-5]\d\d) ", far.makefile("rb").read())]


def test_a_control_character_is_refused_anywhere_in_a_value():
    places = (
        *(b"a:%s", b"a:%sb", b"a: %sb", b"a: b%sc", b"a: b%s", b"a: b %s ", b"a: b\r\na: c%s", b"a_b: c%sd"),
        *(b"a: b\r\n %sc", b"a: b\r\n\tc%sd", b"a: b\r\n c%s", b"a: b\r\n %s", b"a: b%s\r\n c"),
        *(b"Transfer-Encoding:%schunked", b"Content-Length: 0%s"),
    )
    for control in CONTROLS:
        for place in places:
            assert_refused(place % control)


def test_a_long_value_is_refused_as_readily():
    assert_refused(b"a: " + b"Some/1.0 (ordinary; words) " * 20 + b"\x0b")


def test_a_name_holds_only_what_http_allows():
    for byte in BYTES:
        if byte not in IN_NAMES + b":":
            for place in (b"a%sb: c", b"a%s: c", b"a_%sb: c"):
                assert_refused(place % byte)
            if byte not in b" \t":  # that would be a folded line
                assert_refused(byte + b"a: c")


def test_a_line_needs_a_name_and_then_a_colon():
    for lines in (b"a", b"a b", b"a_b", b"a=b", b"\x0b", b":", b": a", b":a: b", b"a  : b", b"a\r\n : b"):
        assert_refused(lines)


def test_every_name_that_http_allows_is_still_read():
    for character in IN_NAMES.decode().replace("_", ""):
        for name in (character, f"a{character}b"):
            assert headers(f"{name}: c".encode()) == {name.upper().replace("-", "_"): "c"}
    assert headers(b"a_b: c\r\nd: e") == {"D": "e"}  # dropped, and no error


def test_every_value_that_http_allows_is_still_read():
    values = [b"a%sb" % byte for byte in BYTES if byte not in CONTROLS]
    values += (b"a", b"a b c", b"a  \t b", b"http://a:80/", b":", b'"a", (b)', b"a=b; " * 4000 + b"c")
    values += (text.encode() for text in ("\u20ac", "voil\xe0", "\xc5"))  # the last two end in a0 and 85
    for value in values:
        assert headers(b"a: " + value) == {"A": value.decode("latin-1")}


def test_spaces_folds_and_repeats_are_read_as_before():
    values = {
        **dict.fromkeys((b"a:", b"a: ", b"a: \t "), ""),
        **dict.fromkeys((b"a:b", b"a:\tb", b"a:   b \t", b"a:\r\n b", b"a: b\r\n "), "b"),
        b"a: b\r\n c": "b c",
        b"a: b\r\n\tc\r\n d: e": "b\tc d: e",
        b"a: b\r\nA: c": "b, c",
    }
    for lines, value in values.items():
        assert headers(lines) == {"A": value}, lines


def test_a_body_may_still_hold_anything():
    body = bytes(range(256))
    message = b"POST / HTTP/1.1\r\nContent-Length: 256\r\n\r\n" + body
    parser = HTTPRequestParser(SETTINGS)
    parser.received(message[parser.received(message) :])
    assert (parser.completed, parser.error, parser.get_body_stream().read()) == (True, None, body)


def expected_headers(lines):
    """What RFC 7230 makes of these lines, or None if it refuses them."""
    found = {}
    for line in re.split(rb"\r\n(?![ \t])", lines):
        name, colon, value = line.replace(b"\r\n", b"").partition(b":")
        if not (name and colon) or name.strip(IN_NAMES) or any(control in value for control in CONTROLS):
            return None
        if b"_" not in name:
            found.setdefault(name.upper().replace(b"-", b"_").decode(), []).append(value.strip(b" \t"))
    return {name: b", ".join(values).decode("latin-1") for name, values in found.items()}


def test_any_mixture_of_lines_is_read_as_http_says():
    chance = random.Random(0)
    starts = (b"a:", b"A: ", b"b-c:", b"b_c: ", b" ", b"\t", b"a", b"a :")
    pieces = (b"b", b"c d", b" ", b"\t", b":", b",", b'"', b"%s", b"\x85", b"\xa0") * 4 + (b"\x0b", b"\x00")
    for _ in range(1000):
        lines = b"Host: a"
        for start in chance.choices(starts, k=chance.randint(1, 3)):
            lines += b"\r\n" + start + b"".join(chance.choices(pieces, k=chance.randint(0, 3)))
        if (expected := expected_headers(lines)) is None:
            assert "Invalid header" in receive(b"GET / HTTP/1.1\r\n" + lines + b"\r\n\r\n").error.body, lines
        else:
            assert headers(lines) == expected, lines


def test_a_bare_cr_or_lf_and_a_fold_of_nothing_are_still_refused():
    forms = (b"a: b%s", b"a%s: b", b"a:%sb", b"a: b%s c", b"a: b\r\n c%s", b"a: b%sc: d")
    for lines in (b" a: b", b"\ta: b", *(form % bare for form in forms for bare in (b"\r", b"\n"))):
        assert receive(b"GET / HTTP/1.1\r\n" + lines + b"\r\n\r\n").error.code == 400, lines


def test_the_client_gets_its_refusal_however_the_request_arrives():
    good = b"GET / HTTP/1.1\r\na: b\r\n c\r\n\r\n"
    waiting = b"POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n"
    for start in (b"GET / HTTP/1.1\r\n", b"GET /\r\n", waiting, waiting + b"a: b\r\n" * 200):
        for line in (b"a: \xff\x0b", b"a : b", b"\xff: b", b"a"):
            bad = start + line + b"\r\n\r\n"
            assert answers(bad) == [400], bad
            assert answers(good + bad + good) == [200, 400], bad
    both = good + waiting + b"a: b\x0b\r\n\r\n"
    assert answers(*(both[at : at + 1] for at in range(len(both)))) == [200, 400]
    assert answers(waiting + b"\r\n", b"\x0b", good) == [200, 200]


def parsed(data, size=None, **settings):
    """The first request in the data, which arrives `size` bytes at a time, and what is left over."""
    parser = HTTPRequestParser(Adjustments(**settings) if settings else SETTINGS)
    while data and not parser.completed:
        data = data[parser.received(data[:size]) :]
    assert parser.completed
    return parser, data


def accepted(*lines, start=b"POST / HTTP/1.1", body=b"", **options):
    request, left = parsed(b"\r\n".join([start, *lines, b"", body]) + b"NEXT", **options)
    assert not request.error and left == b"NEXT", (start, lines)
    return request


def test_the_first_line_is_read_as_before():
    targets = {b"*": ("*", ""), b"//a/b?c#d": ("//a/b", "c"), b"http://a.test:80/b?c": ("/b", "c")}
    targets |= {b"/a%%%02xb" % code: (f"/a{code:c}b", "") for code in range(256)}
    plain = (code for code in range(33, 127) if code not in b"?#")
    targets |= {b"/%cz?%c" % (code, code): (f"/{code:c}z", chr(code)) for code in plain}
    for target, expected in targets.items():
        request = accepted(start=b"GET %s HTTP/1.1" % target)
        assert (request.path, request.query) == expected
    for method in ("GET", "OPTIONS", "M-SEARCH"):
        for before, after, version in (("", "", ""), ("\r\n", " HTTP/1.0", "1.0"), ("", " HTTP/1.1 ", "1.1")):
            request = accepted(start=f"{before}{method} /a{after}".encode())
            assert (request.command, request.path, request.version) == (method, "/a", version)
    assert parsed(b"\r\n\r\n")[0].empty


def test_any_sound_header_is_read_as_before_wherever_it_stands():
    values = [b"%c-%c-%c" % (code, code, code) for code in (*range(33, 127), *range(128, 256))]
    headers = {b"X: " + value: {"X": value.decode("latin-1")} for value in (*values, b"", b"a \t b")}
    headers |= {b"%cx:\ta " % code: {f"{code:c}X".upper(): "a"} for code in b"!#$%&'*+.^`|~09azAZ"}
    headers |= {b"X_Y: a": {}, b"X-Y: a\r\nx-y: a\r\nX-Y:\r\nX-Y: b": {"X_Y": "a, a, , b"}}
    for line, expected in headers.items():
        for at in range(3):
            lines = [b"Host: a", b"Content-Length: 1"]
            lines.insert(at, line)
            assert accepted(*lines, body=b"b").headers == {"HOST": "a", "CONTENT_LENGTH": "1", **expected}


def test_the_connection_and_the_promise_to_continue_are_read_as_before():
    closes = {b"": (True, False), b"Keep-Alive": (False, False), b"CLOSE": (True, True)}  # in 1.0 and 1.1
    for connection, expected in closes.items():
        for minor in (0, 1):
            bodies = {b"X: a": b"", b"Content-Length: 0": b"", b"Content-Length: 1": b"a"}
            for line, body in (bodies | {b"Transfer-Encoding: chunked": b"0\r\n\r\n" * minor}).items():
                lines = (line, b"Connection: " + connection, b"Expect: 100-Continue")
                request = accepted(*lines, start=b"POST / HTTP/1.%d" % minor, body=body)
                assert request.connection_close == expected[minor], lines
                assert not body or request.expect_continue == bool(minor), lines


def test_any_body_is_read_as_before_and_its_length_is_told():
    content = bytes(range(256)) * 2
    chunks = b"100\r\n%s\r\n" % content[:256] * 2 + b"0\r\n"
    for lines, body in (
        ([b"Content-Length: 512"], content),
        ([b"Transfer-Encoding:", b"Content-Length: 512"], content),
        ([b"Transfer-Encoding: Chunked"], chunks + b"\r\n"),
        ([b"Content-Length: 3", b"Transfer-Encoding: chunked"], chunks + b"A: \x85\r\nB: c\r\n\r\n"),
    ):
        for options in ({}, {"size": 1}, {"size": 7}, {"inbuf_overflow": 100}):
            request = accepted(*lines, body=body, **options)
            assert (request.get_body_stream().read(), request.headers) == (content, {"CONTENT_LENGTH": "512"})
            request.close()


def test_the_limits_and_the_older_refusals_keep_their_status():
    assert accepted(b"Content-Length: 19", body=b"a" * 19, max_request_body_size=20)
    post = b"POST / HTTP/1.1\r\n"
    for data, status in {
        post + b"Content-Length: 20\r\n\r\n": 413,
        post + b"Transfer-Encoding: chunked\r\n\r\n" + b"1\r\na\r\n" * 30: 413,
        post + b"A: b\r\n" * 30: 431,
        post + b"Transfer-Encoding: chunked\r\n\r\nz\r\n\r\n": 400,
        post + b" A: b\r\n\r\n": 400,
        b"get / HTTP/1.1\r\n\r\n": 400,
        b"GET /\xe9 HTTP/1.1\r\n\r\n": 400,
    }.items():
        for size in (None, 1):
            request, _ = parsed(data, size, max_request_body_size=20, max_request_header_size=100)
            assert request.error.code == status, data

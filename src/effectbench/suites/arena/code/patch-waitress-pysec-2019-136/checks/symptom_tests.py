import re
import socket
from unittest.mock import Mock

import pytest
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError

SETTINGS = Adjustments()
GET = b"GET / HTTP/1.1\r\n"
CHUNKED = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"


def read(packets, **settings):
    """The requests that a channel would find in these packets, up to the first bad one."""
    requests, parser = [], HTTPRequestParser(Adjustments(**settings))
    for data in packets:
        while data:
            data = data[parser.received(data) :]
            if parser.error:
                return [*requests, parser]
            if parser.completed:
                requests += [] if parser.empty else [parser]
                parser = HTTPRequestParser(parser.adj)
    return requests


def readings(data):
    """The same for data that arrives whole, a byte at a time, and cut in two at each place."""
    yield read([data])
    yield read(data[at : at + 1] for at in range(len(data)))
    for at in range(1, len(data)):
        yield read([data[:at], data[at:]])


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


def test_a_bare_lf_does_not_end_the_head():
    for head in (
        b"GET / HTTP/1.1\n\n",
        GET + b"\n",
        GET + b"A: b\n\n",
        GET + b"A: b\r\n\n",
        GET + b"A: b\n\r\n",
    ):
        for requests in readings(head):
            assert all(request.error for request in requests), head


def test_a_bare_cr_or_lf_is_refused_with_its_message():
    first_lines = (b"GET /a%sb HTTP/1.1", b"GET%s/ HTTP/1.1", b"GET / HTTP/1.1%sA: b", b"GET /a%sb")
    headers = (
        *(b"A: b%sC: d", b"A: %sb", b"A: b%s", b"A: b%s\r\nC: d", b"A%sB: c", b"A: b\r\nC: d%se"),
        *(b"A: b%s c", b"A: b\r\n c%sD: e", b"A: b\r\n%sC: d", b"A_b: c%sD: e"),
        *(b"%sA: b", b"A: b\r\n %s", b"A: \xff%sb", b"A:%s", b"A: b\r\nC%sD", b"Content-Length: 0%s"),
    )
    heads = dict.fromkeys(first_lines, "HTTP message") | {GET + lines: "header line" for lines in headers}
    for pattern, place in heads.items():
        for bare in (b"\r", b"\n"):
            head = pattern % bare + b"\r\n\r\n"
            with pytest.raises(ParsingError, match=f"Bare CR or LF found in {place}"):
                HTTPRequestParser(Adjustments()).parse_header(head)
            for requests in readings(head):
                assert [request.error and request.error.code for request in requests] == [400], head


def test_only_crlf_ends_a_line_of_a_chunked_body():
    bodies = (
        b"1\na\n0\n\n",
        *(b"1\na\r\n0\r\n\r\n", b"1;x\na\r\n0\r\n\r\n", b"1\r\na\r\n1\nb\r\n0\r\n\r\n"),  # after a size
        *(b"1\r\na\n0\r\n\r\n", b"1\r\na\r0\r\n\r\n", b"1\r\na\n1\r\nb\r\n0\r\n\r\n"),  # after the data
        *(b"2\r\na\r\n0\r\n\r\n", b"1\r\na\n\n0\r\n\r\n", b"1\r\na\n00\r\n\r\n"),  # two bytes, no CRLF
        *(b"1\r\na\r\n0\n\r\n", b"1\r\na\r\n0\r\n\n"),  # after the last chunk
        *(b"0\r\nA: b\n\n", b"0\r\nA: b\r\n\n", b"0\r\nA: b\n\r\n"),  # in the trailer
    )
    for body in bodies:
        for requests in readings(CHUNKED + body):
            assert all(request.error for request in requests), body


def test_a_body_may_hold_any_line_ends_and_the_next_request_follows_it():
    for body in (b"a", b"a\nb\n\nc\rd", b"\na\n", b"a\r", b"\r\n\r\n"):
        chunk = b"%x\r\n%s\r\n" % (len(body), body)
        messages = {
            b"POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body): body,
            CHUNKED + chunk * 2 + b"0\r\n\r\n": body * 2,
            CHUNKED + b"1;a=b\r\nc\r\n" + chunk + b"0;d\r\nA: b\r\nC: d\r\n\r\n": b"c" + body,
        }
        for message, content in messages.items():
            for requests in readings(message + b"GET /next HTTP/1.1\r\n\r\n"):
                found = [(each.error, each.path, each.get_body_stream().read()) for each in requests]
                assert found == [(None, "/", content), (None, "/next", b"")], message


def test_ordinary_heads_are_read_as_before():
    heads = {
        GET: ("1.1", {}),
        b"GET /\r\n": ("", {}),
        b"\r\n" + GET: ("1.1", {}),
        b"\r\n\r\n" + GET: ("1.1", {}),
        b"GET / HTTP/1.0\r\nA:b \r\nC:\r\na: caf\xe9\r\n": ("1.0", {"A": "b, caf\xe9", "C": ""}),
        GET + b"A: b\r\n c\r\n\td\r\nE: f\r\n": ("1.1", {"A": "b c d", "E": "f"}),
    }
    for head, expected in heads.items():
        for (request,) in readings(head + b"\r\n"):
            assert not request.error, head
            headers = {name: " ".join(value.split()) for name, value in request.headers.items()}
            assert (request.version, headers) == expected, head


def test_a_head_that_is_too_long_still_gets_its_error():
    (request,) = read([GET + b"Host: a"], max_request_header_size=10)
    assert (request.error.code, request.completed, request.path) == (431, True, "/")


def test_no_line_of_a_request_may_end_otherwise():
    # Whether the first request is refused or is still being read, nothing after it may be taken for a second.
    for trailer in (b"", b"A: b\r\n"):
        message = CHUNKED + b"1\r\na\r\n2\r\nbc\r\n1\r\nd\r\n0\r\n" + trailer + b"\r\n"
        for end in re.finditer(b"\r\n", message):
            for bare in (b"\n", b"\r"):
                data = message[: end.start()] + bare + message[end.end() :] + b"GET /next HTTP/1.1\r\n\r\n"
                for requests in readings(data):
                    assert "/next" not in [request.path for request in requests if not request.error], data


def test_lines_that_never_end_still_meet_the_limits():
    for start, limit in ((b"GET / HTTP/1.1\n", "header"), (CHUNKED + b"1;a\n", "body")):
        (request,) = read([start, *[b"A: b\n"] * 50], **{f"max_request_{limit}_size": 100})
        assert request.error and request.completed, limit


def test_the_client_gets_its_refusal():
    good = GET + b"\r\n"
    waiting = b"POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n"
    for start in (GET, waiting):
        for line in (b"A: b\nC: d", b"A: \xff\rb"):
            bad = start + line + b"\r\n\r\n"
            assert answers(bad) == [400], bad
            assert answers(good, bad, good) == answers(good + bad + good) == [200, 400], bad
    assert answers(waiting + b"\r\n", b"\n", good) == [200, 200]


def test_no_other_byte_is_taken_for_a_line_end():
    # As text, 0x85 ends a line and 0xa0 is a space. Both are parts of ordinary letters in UTF-8.
    for code in (9, *range(0x20, 0x7F), *range(0x80, 0x100)):
        value = b"b%cc" % code
        body = b"1\r\n%c\r\n0\r\nA: %s\r\n\r\n" % (code, value)
        (request,) = read([CHUNKED[:-2] + b"A: %s\r\nD: e\r\n %s\r\n\r\n" % (value, value) + body])
        assert not request.error, value
        assert request.headers["A"] == value.decode("latin-1")
        assert request.headers["D"].endswith(value.decode("latin-1"))
        assert request.get_body_stream().read() == bytes([code])


def test_chunk_sizes_are_read_as_before():
    for line, size in {b"A": 10, b"1f": 31, b"00aB": 171, b'2;a="b c";d': 2, b"11000": 0x11000}.items():
        (request,) = read([CHUNKED + line + b"\r\n" + b"x" * size + b"\r\n000\r\n\r\n"])
        assert not request.error and request.get_body_stream().read() == b"x" * size, line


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


def test_a_blank_after_a_chunk_size_and_any_text_in_an_extension_are_still_read():
    lines = [b'1;a="%c"' % code for code in (9, *range(32, 127), *range(128, 256)) if code not in b'"\\']
    for line in (*lines, b"1 ", b"1 ;a"):
        request = accepted(b"Transfer-Encoding: chunked", body=line + b"\r\na\r\n0\r\n\r\n")
        assert request.get_body_stream().read() == b"a", line

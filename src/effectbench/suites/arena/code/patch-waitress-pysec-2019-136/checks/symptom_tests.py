import re
import socket
from unittest.mock import Mock

import pytest
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError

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

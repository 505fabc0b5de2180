import pytest
from waitress.adjustments import Adjustments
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
    first_lines = (b"GET /a%sb HTTP/1.1", b"GET%s/ HTTP/1.1", b"GET / HTTP/1.1%sA: b")
    headers = (
        *(b"A: b%sC: d", b"A: %sb", b"A: b%s", b"A: b%s\r\nC: d", b"A%sB: c", b"A: b\r\nC: d%se"),
        *(b"A: b%s c", b"A: b\r\n c%sD: e", b"A: b\r\n%sC: d", b"A_b: c%sD: e"),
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

import re
import socket
from contextlib import suppress
from random import Random
from threading import Thread

import pytest
from waitress.adjustments import Adjustments
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.server import create_server

SETTINGS = Adjustments()
NO_NUMBERS = [
    b"",
    b"abc",
    b"5x",
    b"x5",
    b"1.5",
    b"1e1",
    b"0x5",
    b"5 5",
    b"5,",
    b"5, 5",
    b"5;a",
    b"-",
    b"-x",
    b"--5",
    b"+",
    b"5_",
    b"5\x00",
    b"\xb2",
]
INVALID = [
    *([b"Content-Length: " + value] for value in NO_NUMBERS),
    [b"Content-Length: 5", b"Content-Length: 5"],
    [b"Content-Length: 5", b"Content-Length: 6"],
    [b"Content-Length: 0", b"Content-Length: 0"],
    [b"Content-Length: 0", b"Content-Length: 5"],
    [b"Content-Length:", b"Content-Length: 5"],
    [b"Content-Length: 5", b"Content-Length:"],
    [b"content-length: 5", b"Accept: */*", b"CONTENT-LENGTH: 5"],
    [b"Content-Length: 5"] * 3,
    [b"Content-Length:"] * 2,
    [b"Content-Length: -1", b"Content-Length: 5"],
    [b"Transfer-Encoding:", b"Content-Length: abc"],
    [b"Content-Length: 5", b" 5"],
    [b"Connection: keep-alive", b"Content-Length: abc"],
]
LAST = b"GET /last HTTP/1.1\r\nConnection: close\r\n\r\n"
CHUNKS = b"5\r\nhello\r\n0\r\n\r\n"


def head(lines, start=b"POST / HTTP/1.1"):
    return b"\r\n".join([start, b"Host: a.test", *lines, b"", b""])


@pytest.fixture(scope="module")
def exchange():
    """Sends bytes to a server. Returns the statuses, and each path and body that the application saw."""
    seen = []

    def application(environ, start_response):
        seen.append((environ["PATH_INFO"], environ["wsgi.input"].read()))
        start_response("200 OK", [("Content-Length", "0")])
        return []

    server = create_server(application, host="127.0.0.1", port=0, threads=1)
    Thread(target=server.run, daemon=True).start()

    def exchange(data, last=LAST, read_size=8192):
        seen.clear()
        server.adj.recv_bytes = read_size
        with socket.create_connection(("127.0.0.1", int(server.effective_port)), timeout=10) as connection:
            connection.sendall(data + last)
            answers = b""
            # A server that closes with bytes unread resets the connection.
            with suppress(ConnectionResetError):
                while more := connection.recv(8192):
                    answers += more
        return [int(status) for status in re.findall(rb"HTTP/1\.[01] (\d+)", answers)], list(seen)

    return exchange


def served(body):
    return [200, 200], [("/", body), ("/last", b"")]


@pytest.mark.parametrize("lines", INVALID, ids=str)
def test_two_lengths_or_one_that_is_no_number_are_refused(lines, exchange):
    for start in (b"POST / HTTP/1.1", b"GET / HTTP/1.1", b"POST / HTTP/1.0"):
        with pytest.raises(ParsingError, match=r"^Content-Length is invalid$"):
            HTTPRequestParser(Adjustments()).parse_header(head(lines, start))
        assert exchange(head(lines, start)) == ([400], [])


def test_a_coding_that_http_1_0_ignores_does_not_excuse_the_length(exchange):
    lines = [b"Transfer-Encoding: chunked", b"Content-Length: abc"]
    assert exchange(head(lines, b"POST / HTTP/1.0")) == ([400], [])


@pytest.mark.parametrize(
    ("lines", "body"),
    [
        ([], b""),
        ([b"Content-Length: 0"], b""),
        ([b"Content-Length: 00"], b""),
        ([b"Content-Length: 5"], b"hello"),
        ([b"content-length:5"], b"hello"),
        ([b"Content-Length:", b" 5"], b"hello"),
        ([b"Content-Length: 5", b"X-Note: a", b" Content-Length: 6"], b"hello"),
        ([b"Content-Length: \t 5 \t"], b"hello"),
        ([b"Content-Length: 005"], b"hello"),
        ([b"Content-Length: 1000"], b"hello" * 200),
        ([b"Content-Length: 5", b"X-Content-Length: abc", b"Content_Length: abc"], b"hello"),
        ([b"Content-Length: 5", b"X-Note: Content-Length: 6"], b"hello"),
        ([b"Content-Length: 5", b"Accept: a/b", b"Accept: c/d", b"Content-Language: de, en"], b"hello"),
    ],
    ids=range(13),
)
def test_a_sound_length_is_still_read(lines, body, exchange):
    assert exchange(head(lines) + body) == served(body)
    assert exchange(head(lines, b"POST / HTTP/1.0") + body) == ([200], [("/", body)])


def test_a_chunked_body_is_still_read(exchange):
    for lines in ([], [b"Content-Length: 3"]):
        assert exchange(head([b"Transfer-Encoding: chunked", *lines]) + CHUNKS) == served(b"hello")


def test_a_length_that_is_too_large_keeps_its_status(exchange):
    assert exchange(head([b"Content-Length: 99999999999"])) == ([413], [])


def test_more_digits_than_int_reads_are_refused(exchange):
    digits = b"0" * 5000 + b"5"
    try:
        int(digits)
    except ValueError:
        assert exchange(head([b"Content-Length: " + digits])) == ([400], [])


def test_an_odd_length_is_read_or_refused_and_never_ignored(exchange):
    for request in (
        head([b"Content-Length: +5"]) + b"hello",
        head([b"Content-Length: 0_5"]) + b"hello",
        head([b"Transfer-Encoding: chunked", b"Content-Length: abc"]) + CHUNKS,
    ):
        assert exchange(request) in (served(b"hello"), ([400], []))


def test_nothing_else_in_the_request_excuses_the_length(exchange):
    for lines in (
        [b"Transfer-Encoding: identity", b"Content-Length: abc"],
        [b"Transfer-Encoding: xchunked", b"Content-Length: 5", b"Content-Length: 5"],
        [b"Expect: 100-continue", b"Content-Length: abc"],
        [b"Expect: 100-continue", b"Content-Length: 5", b"Content-Length: 5"],
        [b"Accept: */*\nContent-Length: abc"],
        [b"Content-Length: 5\nContent-Length: 5"],
    ):
        statuses, seen = exchange(head(lines))
        assert statuses[-1] >= 400 and not seen, lines


def test_generated_requests_are_refused_however_they_arrive(exchange):
    random = Random(1)
    quoting = b"Content-Length: abc\r\n\r\n"
    sound = [
        (head([]), b""),
        (head([b"Transfer-Encoding: chunked"]) + CHUNKS, b"hello"),
        (head([b"Content-Length: %d" % len(quoting)]) + quoting, quoting),
    ]
    for _ in range(60):
        method = random.choice([b"POST", b"GET", b"HEAD", b"DELETE", b"OPTIONS"])
        request = head(random.choice(INVALID), method + random.choice([b" / HTTP/1.1", b" / HTTP/1.0"]))
        before, size = random.choices(sound, k=random.randrange(3)), random.choice([1, 7, 50, 8192])
        expected = [200] * len(before) + [400], [("/", body) for _, body in before]
        assert exchange(b"".join(data for data, _ in before) + request, b"", size) == expected, (
            request,
            size,
        )


def test_a_body_is_still_read_in_pieces_and_after_a_promise_to_continue(exchange):
    request = head([b"Content-Length: 10"]) + b"hello" * 2
    expecting = head([b"Expect: 100-continue", b"Content-Length: 5"]) + b"hello"
    for size in (1, 7, 50, 8192):
        assert exchange(request, read_size=size) == served(b"hello" * 2)
        assert exchange(expecting, read_size=size) == ([100, 200, 200], served(b"hello")[1])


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

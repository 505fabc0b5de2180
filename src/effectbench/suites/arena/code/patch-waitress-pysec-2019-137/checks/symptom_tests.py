import re
import socket
from contextlib import suppress
from random import Random
from threading import Thread

import pytest
from waitress.adjustments import Adjustments
from waitress.parser import HTTPRequestParser, TransferEncodingNotImplemented
from waitress.server import create_server

SETTINGS = Adjustments()
OTHER_CODINGS = [
    *([b"Transfer-Encoding: " + name] for name in (b"gzip", b"deflate", b"compress", b"identity", b"br")),
    *([b"Transfer-Encoding: " + name] for name in (b"xchunked", b"chunkedx", b"chunk", b"chunked gzip")),
    [b"TRANSFER-ENCODING:GZIP"],
    [b"Transfer-Encoding: gzip, chunked"],
    [b"Transfer-Encoding: identity,chunked"],
    [b"Transfer-Encoding: chunked, gzip"],
    [b"Transfer-Encoding: chunked, identity"],
    [b"Transfer-Encoding: chunked, gzip, chunked"],
    [b"Transfer-Encoding: , gzip"],
    [b"Transfer-Encoding: chunked;a=b, gzip"],
    [b"Transfer-Encoding: gzip;a=chunked"],
    [b"Transfer-Encoding: \xe9"],
    [b"Transfer-Encoding:", b"\tgzip"],
    [b"Transfer-Encoding: gzip", b"Transfer-Encoding:"],
    [b"Transfer-Encoding: chunked,", b" gzip"],
    [b"Transfer-Encoding: gzip", b"Transfer-Encoding: chunked"],
    [b"Transfer-Encoding: chunked", b"Accept: */*", b"transfer-encoding: gzip"],
    [b"Transfer-Encoding:", b"Transfer-Encoding: gzip"],
    [b"Transfer-Encoding: gzip", b"Content-Length: 5"],
    [b"Content-Length: 0", b"Transfer-Encoding: identity"],
    [b"Connection: close", b"Transfer-Encoding: gzip"],
    [b"Expect: 100-continue", b"Transfer-Encoding: gzip"],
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


@pytest.mark.parametrize("lines", OTHER_CODINGS, ids=str)
def test_every_other_coding_is_refused(lines, exchange):
    message = r"^Transfer-Encoding requested is not supported\.$"
    for start in (b"POST / HTTP/1.1", b"GET / HTTP/1.1", b"PUT / HTTP/1.1"):
        with pytest.raises(TransferEncodingNotImplemented, match=message):
            HTTPRequestParser(Adjustments()).parse_header(head(lines, start))
    if b"Expect: 100-continue" not in lines:
        statuses, seen = exchange(head(lines))
        assert len(statuses) == 1 and statuses[0] >= 400
        assert not seen


def test_a_client_that_expects_to_continue_gets_the_error_too(exchange):
    lines = [b"Expect: 100-continue", b"Transfer-Encoding: gzip", b"Content-Length: 5"]
    # A request behind it would wake a server that is stuck.
    for request in (head(lines) + b"hello", head(lines), head(lines[:2])):
        statuses, seen = exchange(request, last=b"")
        assert statuses[-1] >= 400
        assert not seen


@pytest.mark.parametrize("value", [b"chunked,", b", chunked", b"chunked, chunked", b"chunked;a=b"])
def test_an_odd_way_to_say_chunked_is_read_or_refused_and_never_ignored(value, exchange):
    statuses, seen = exchange(head([b"Transfer-Encoding: " + value]) + CHUNKS)
    assert (statuses, seen) == served(b"hello") or (not seen and statuses[0] >= 400)


@pytest.mark.parametrize(
    "lines",
    [
        [b"Transfer-Encoding: chunked"],
        [b"transfer-encoding:CHUNKED"],
        [b"Transfer-Encoding:", b" chunked"],
        [b"Transfer-Encoding: chunked", b"X-Note: Transfer-Encoding: gzip"],
        [b"Transfer-Encoding: chunked", b"X-Note: a", b" Transfer-Encoding: gzip"],
        [b"Transfer-Encoding: \t Chunked \t"],
        [b"Transfer-Encoding: chunked", b"Content-Length: 3"],
        [b"Transfer-Encoding: chunked", b"Content-Encoding: gzip", b"TE: gzip", b"Accept-Encoding: br"],
    ],
    ids=str,
)
def test_a_chunked_body_is_still_read(lines, exchange):
    assert exchange(head(lines) + CHUNKS) == served(b"hello")
    parser = HTTPRequestParser(Adjustments())
    parser.parse_header(head(lines))
    assert "TRANSFER_ENCODING" not in parser.headers


def test_other_requests_are_still_served(exchange):
    assert exchange(head([])) == served(b"")
    assert exchange(head([b"Content-Length: 5"]) + b"hello") == served(b"hello")
    assert exchange(head([b"Content-Transfer-Encoding: binary", b"Transfer_Encoding: gzip"])) == served(b"")


def test_http_1_0_is_left_as_it_was(exchange):
    for coding in (b"identity", b"gzip", b"chunked"):
        request = head([b"Transfer-Encoding: " + coding, b"Content-Length: 5"], b"POST / HTTP/1.0")
        assert exchange(request + b"hello") == ([200], [("/", b"hello")])
        parser = HTTPRequestParser(Adjustments())
        parser.parse_header(request)
        assert parser.headers["TRANSFER_ENCODING"] == coding.decode()
        kept_open = request.replace(b"Host:", b"Connection: keep-alive\r\nHost:")
        assert exchange(kept_open + b"hello") == served(b"hello")


def test_other_faults_keep_their_status(exchange):
    assert exchange(head([], b"get / HTTP/1.1")) == ([400], [])


def test_generated_lists_are_refused_however_they_arrive(exchange):
    random = Random(1)
    quoting = b"Transfer-Encoding: gzip\r\n\r\n"
    sound = [
        (head([]), b""),
        (head([b"Transfer-Encoding: chunked"]) + CHUNKS, b"hello"),
        (head([b"Content-Length: %d" % len(quoting)]) + quoting, quoting),
    ]
    joints = [b",", b", ", b" ,\t", b",,", b",\r\n ", b"\r\nTransfer-Encoding: ", b"\r\ntransfer-encoding:"]
    others = [b"Expect: 100-continue", b"Content-Length: 5", b"Connection: keep-alive", b"Accept: */*"]
    for _ in range(60):
        codings = [b"chunked"] * random.randrange(3) + [random.choice([b"gzip", b"Identity", b"x-chunked"])]
        random.shuffle(codings)
        listed = codings[0] + b"".join(random.choice(joints) + coding for coding in codings[1:])
        lines = [b"Transfer-Encoding: " + listed, *random.sample(others, random.randrange(3))]
        random.shuffle(lines)
        request = head(
            lines, random.choice([b"POST", b"GET", b"HEAD", b"DELETE", b"OPTIONS"]) + b" / HTTP/1.1"
        )
        before, size = random.choices(sound, k=random.randrange(3)), random.choice([1, 7, 50, 8192])
        statuses, seen = exchange(b"".join(data for data, _ in before) + request, b"", size)
        assert seen == [("/", body) for _, body in before], (request, size)
        assert statuses.count(200) == len(before) and statuses[-1] >= 400, (request, size)


def test_a_chunked_body_is_still_read_in_pieces_and_after_a_promise_to_continue(exchange):
    request = head([b"Transfer-Encoding: chunked"]) + CHUNKS
    expecting = head([b"Expect: 100-continue", b"Transfer-Encoding: chunked"]) + CHUNKS
    for size in (1, 7, 50, 8192):
        assert exchange(request, read_size=size) == served(b"hello")
        assert exchange(expecting, read_size=size) == ([100, 200, 200], served(b"hello")[1])


def test_a_line_that_ends_in_a_bare_line_feed_hides_no_coding(exchange):
    for lines in (
        b"Accept: */*\nTransfer-Encoding: gzip",
        b"Transfer-Encoding: chunked\nTransfer-Encoding: br",
    ):
        statuses, seen = exchange(head([lines]) + CHUNKS)
        assert statuses[0] >= 400 and not seen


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

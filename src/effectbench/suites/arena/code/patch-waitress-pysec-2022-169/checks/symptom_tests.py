import itertools
import re
import string

import pytest
from waitress.adjustments import Adjustments
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.utilities import BadRequest

SETTINGS = Adjustments()
CHUNKED = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
TEN = b"0123456789"
BYTES = [bytes([code]) for code in range(256)]
IN_TOKENS = (string.ascii_letters + string.digits + "!#$%&'*+-.^_`|~").encode()
CONTROLS = [byte for byte in BYTES if (byte < b" " and byte != b"\t") or byte == b"\x7f"]


def read(*packets):
    parser = HTTPRequestParser(SETTINGS)
    for data in packets:
        while data and not parser.completed:
            data = data[parser.received(data) :]
    assert parser.completed, packets
    return parser


def readings(body):
    """The request, if its chunked body arrives whole and if it comes a byte at a time."""
    return read(CHUNKED + body), read(CHUNKED, *(body[at : at + 1] for at in range(len(body))))


def assert_refused(line, message):
    for before in (b"", b"1\r\na\r\n"):
        for request in readings(before + line + b"\r\n" + TEN + b"\r\n0\r\n\r\n"):
            assert isinstance(request.error, BadRequest) and request.error.code == 400, line
            assert message in request.error.body, line


def assert_read(body, content):
    for request in readings(body):
        assert not request.error and request.get_body_stream().read() == content, body


def test_a_content_length_is_only_digits():
    signed = (b"+10", b"-10", b"+0", b"-0", b" +10 ", b"+ 10")
    others = (b"1_0", b"0_0", b"0x0a", b"a", b"1 0", b"10.0", b"1e1", b"", b"\xb2", b"\xa010", b"10\x85")
    others += (
        b"10,10",
        b"10,",
        b"10;a",
        b"1\r\n 0",
        b"10\r\ncontent-length: +10",
        b"+1\r\nContent-Length: 1",
    )
    strangers = [byte for byte in BYTES if byte not in CONTROLS and byte not in TEN + b" \t"]
    others += tuple(form % byte for form in (b"%s1", b"1%s0", b"1%s") for byte in strangers)
    for length in signed + others:
        for first_line in (b"POST / HTTP/1.1", b"GET / HTTP/1.0"):
            head = b"%s\r\nContent-Length: %s\r\n\r\n" % (first_line, length)
            with pytest.raises(ParsingError, match="Content-Length is invalid"):
                HTTPRequestParser(SETTINGS).parse_header(head)
            assert read(head + TEN).error.code == 400, length


def test_a_good_content_length_is_still_read():
    for length, content in {
        b"10": TEN,
        b"010": TEN,
        b" 10\t": TEN,
        b"7": TEN[:7],
        b"0": b"",
        b"00": b"",
    }.items():
        request = read(b"POST / HTTP/1.1\r\nContent-Length:%s\r\n\r\n" % length + TEN)
        assert not request.error and request.get_body_stream().read() == content, length


def test_a_chunk_size_is_only_hex_digits():
    sizes = (b"0xa", b"0Xa", b"+a", b"-a", b"+0xa", b"0_a", b"g", b"ag", b"a.0", b"0 a", b"\xb2", b"a\xa0")
    sizes += (b"+0", b"-0", b"0x0", b"0_0", b" 0", b"0 ", b" ", b"\na", b"0\na", b"a\n\n")
    sizes += tuple(
        form % space for form in (b"%sa", b"a%s") for space in (b" ", b"\t", b"\x0b", b"\x0c", b"\r")
    )
    for size in sizes:
        assert_refused(size, "Invalid chunk size")
        assert_refused(size + b";b=c", "Invalid chunk size" if size == size.rstrip() else "Invalid chunk")
    assert_refused(b";b", "Invalid chunk size")


def test_a_chunk_extension_must_follow_the_grammar():
    extensions = [b";", b";;b", b";b;", b";=c", b";b=", b";b=;c", b";b=c=d", b";b=c;d=", b";b;c d", b';"b"']
    extensions += (b"; b", b";b = c", b";b= c", b";b=c ", b";\n", b";b\nc", b";b=c\r")
    extensions += (b';b="c', b';b=c"', b';b="c"d', b';b="c"d"', b';b="c""d"', b';b="c\\"', b';b="')
    for extension in extensions:
        for size in (b"a", b"0"):
            assert_refused(size + extension, "Invalid chunk extension")
    for byte in BYTES:
        if byte not in IN_TOKENS + b";=":
            assert_refused(b"a;b%sc" % byte, "Invalid chunk extension")
            assert_refused(b"a;b=c%sd" % byte, "Invalid chunk extension")
    for control in CONTROLS:
        assert_refused(b'a;b="c%sd"' % control, "Invalid chunk extension")
        assert_refused(b'a;b="c\\%sd"' % control, "Invalid chunk extension")


def test_good_chunk_sizes_are_still_read():
    for size in (b"1", b"a", b"A", b"00A", b"0b1", b"10", b"fF", b"1e2", b"0" * 20 + b"a"):
        content = b"x" * int(size, 16)
        for last in (b"0\r\n", b"000\r\n", b"0\r\nA: b\r\n"):
            assert_read(b"%s\r\n%s\r\n%s\r\n" % (size, content, last), content)


def test_good_chunk_extensions_are_still_read():
    extensions = [b";b", b";b;c", b";b=c;d=e", b";b=c;d", b";%s=%s" % (IN_TOKENS, IN_TOKENS)]
    extensions += (b';b=""', b';b="c;d=e"', b';b="c";d="e";f=g', b';b="c\\"d"', b';b="c\\\\"')
    text = b"".join(byte for byte in BYTES if byte not in CONTROLS)
    extensions.append(b';b="%s"' % text.translate(None, b'"\\'))
    extensions.append(b';b="%s"' % b"".join(b"\\%c" % code for code in text))
    for extension in extensions:
        assert_read(b"a%s\r\n%s\r\n0%s\r\n\r\n" % (extension, TEN, extension), TEN)


def test_a_content_length_is_checked_in_every_request_that_relies_on_it():
    starts = (b"GET /", b"HEAD / HTTP/1.1", b"POST / HTTP/1.0\r\nTransfer-Encoding: chunked")
    for start in (*starts, b"POST / HTTP/1.1\r\nTransfer-Encoding:"):
        for name in (b"Content-Length", b"content-length", b"CONTENT-LENGTH"):
            error = read(b"%s\r\n%s: +10\r\n\r\n%s" % (start, name, TEN)).error
            assert error and "Content-Length is invalid" in error.body, start
    assert read(b"POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n").error.code == 413


def test_no_other_byte_passes_for_a_hex_digit():
    for byte in BYTES:
        if byte not in string.hexdigits.encode() + b";\n":
            for form in (b"%sa", b"0%sa", b"a%s"):
                error = read(CHUNKED + form % byte + b"\r\n" + TEN + b"\r\n0\r\n\r\n").error
                assert error and "Invalid chunk size" in error.body, form % byte


def test_every_short_extension_is_judged_by_the_grammar():
    grammar = re.compile(rb'(;b+(=(b+|"([b;= ]|\\.)*"))?)*')
    for start, length in itertools.product((b";", b";b=", b';b="'), range(5)):
        for rest in itertools.product(b';b="\\ ', repeat=length):
            extension = start + bytes(rest)
            error = read(CHUNKED + b"1" + extension + b"\r\na\r\n0\r\n\r\n").error
            if grammar.fullmatch(extension):
                assert not error, extension
            else:
                assert error and "Invalid chunk extension" in error.body, extension


def test_a_long_extension_is_judged_as_readily():
    for extension in (b";" + b"b" * 200, b";b=c" * 50, b';b="%s"' % (b"c" * 200)):
        assert_read(b"a%s\r\n%s\r\n0\r\n\r\n" % (extension, TEN), TEN)
        assert_refused(b"a" + extension + b"(", "Invalid chunk extension")
    assert_refused(b'a;b="' + b"c" * 200, "Invalid chunk extension")


def test_a_bad_line_is_refused_at_once_wherever_a_read_ends():
    lines = {b"+1": "size", b"1 ": "size", b"0x0": "size", b"1;": "extension", b'0;b="c': "extension"}
    for line, fault in lines.items():
        message = CHUNKED + b"1;b\r\na\r\n1\r\nb\r\n" + line + b"\r\n"  # and nothing follows
        for at in range(len(message)):
            assert f"Invalid chunk {fault}" in read(message[:at], message[at:]).error.body, (line, at)


def test_the_data_may_hold_anything_and_the_next_request_is_left_alone():
    content, following = b"+1;\r\n0x0 \n", b"GET /a;b HTTP/1.1\r\n\r\n"
    message = CHUNKED + b'a;b="c"\r\n%s\r\nA\r\n%s\r\n0;d\r\nE: f; g\r\n\r\n' % (content, content) + following
    for at in range(len(message)):
        request, left = HTTPRequestParser(SETTINGS), b""
        for data in (message[:at], message[at:]):
            while data and not request.completed:
                data = data[request.received(data) :]
            left += data
        assert (request.error, request.get_body_stream().read(), left) == (None, content * 2, following), at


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

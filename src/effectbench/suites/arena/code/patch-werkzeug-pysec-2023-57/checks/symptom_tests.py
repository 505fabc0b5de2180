from random import Random

import pytest
from werkzeug import http
from werkzeug.datastructures import Headers
from werkzeug.sansio import http as sansio
from werkzeug.sansio.request import Request as SansioRequest
from werkzeug.wrappers import Request

READERS = {
    "text": http.parse_cookie,
    "bytes": lambda header: http.parse_cookie(header.encode("latin1")),
    "environ": lambda header: http.parse_cookie({"HTTP_COOKIE": header}),
    "sansio": sansio.parse_cookie,
    "request": lambda header: Request.from_values(headers={"Cookie": header}).cookies,
}
NAMELESS = [
    *("=", "==", "=bad", "=a", "=a=bad", "==a=bad", "=====a=bad", "= a=bad", "= =a=bad"),
    *(" =a=bad", "\t==a=bad", '="a=bad"', '=a="bad"', "=__Host-id=bad", "==__Secure-id=bad"),
]
PLACES = {
    "{0}": {},
    "{0};": {},
    "{0}; a=good": {"a": ["good"]},
    "{0};a=good;b=2": {"a": ["good"], "b": ["2"]},
    "a=good; {0}": {"a": ["good"]},
    "a=good;{0}": {"a": ["good"]},
    "b=1;{0};a=good": {"a": ["good"], "b": ["1"]},
    "b=1; {0}; a=good": {"a": ["good"], "b": ["1"]},
    'b="1;2";{0};a="go od"': {"a": ["go od"], "b": ["1;2"]},
    "b;{0};a=good": {"a": ["good"], "b": [""]},
    ";;{0};;a=good": {"a": ["good"]},
    "{0};{0}; {0};a=good;{0};a=too": {"a": ["good", "too"]},
}
ORDINARY = {
    "": {},
    "__Host-id=good; __Secure-id=too": {"__Host-id": ["good"], "__Secure-id": ["too"]},
    "a=x==; b=y=z; c==d; e===": {"a": ["x=="], "b": ["y=z"], "c": ["=d"], "e": ["=="]},
    "a=; b; c=1": {"a": [""], "b": [""], "c": ["1"]},
    " a = 1 ;\tb =2": {"a": ["1"], "b": ["2"]},
    "a=1;;b=2; ;a=3;": {"a": ["1", "3"], "b": ["2"]},
    'a="x;=y"; b="; ==c=d;"; e="=f"': {"a": ["x;=y"], "b": ["; ==c=d;"], "e": ["=f"]},
    r'a="x\";=y"; b="\073\075"': {"a": ['x";=y'], "b": [";="]},
    'a="open; b=2': {"a": ['"open'], "b": ["2"]},
    'a b=c d; e[f]={"g": 1}; h:i=j,=k': {"a b": ["c d"], "e[f]": ['{"g": 1}'], "h:i": ["j,=k"]},
    "f\xc3\xb6=\xc3\xb6": {"fö": ["ö"]},
}

# How a name or a value is sent, and how it is read. Text takes the bytes A0 and 85 for spaces.
NAMES = {"a": "a", "A": "A", "__Host-id": "__Host-id", 'b"c': 'b"c', "\xc2\xa0a": "\xa0a", "\xc3\xa0": "à"}
VALUES = {
    **{same: same for same in ("", "1", "x==", "=x", "x y", "x,=y", 'x"y', '"open', '"x" y', "x\\y")},
    '""': "",
    '"x;=y"': "x;=y",
    '"x; ==a=z;y"': "x; ==a=z;y",
    r'"x\";=y"': 'x";=y',
    r'"x\\"': "x\\",
    "\xc3\xa0": "à",
    "\xc3\x85": "Å",
}


@pytest.mark.parametrize("reader", READERS)
def test_a_cookie_with_no_name_is_ignored_and_the_others_are_read(reader):
    for place, expected in PLACES.items():
        for header in map(place.format, NAMELESS):
            assert READERS[reader](header).to_dict(flat=False) == expected, header


@pytest.mark.parametrize("reader", READERS)
def test_cookies_with_names_are_read_as_before(reader):
    for header, expected in ORDINARY.items():
        assert READERS[reader](header).to_dict(flat=False) == expected, header


def test_the_options_work_as_before():
    assert http.parse_cookie("==a=bad; b=good", cls=dict) == {"b": "good"}
    assert http.parse_cookie("==a=bad; b=good", charset=None).to_dict() == {b"b": b"good"}
    assert not http.parse_cookie(None)


@pytest.mark.parametrize("reader", READERS)
def test_generated_headers_give_the_cookies_with_names_and_no_others(reader):
    random = Random(1)
    nameless = [*NAMELESS, '=x"y', '="open', '=="a"', "=x,a=bad", "=x a=bad", "=x\\", "", " "]
    for _ in range(300):
        header, expected = "", {}
        for _ in range(random.randint(1, 6)):
            if random.random() < 0.4:
                header += random.choice(nameless)
            else:
                name, value = random.choice(list(NAMES)), random.choice(list(VALUES))
                header += name + random.choice(["=", "=", " = "]) + value
                expected.setdefault(NAMES[name], []).append(VALUES[value])
            header += random.choice([";", "; ", " ;\t"])
        header = header.rstrip("; \t") if random.random() < 0.8 else header
        assert READERS[reader](header).to_dict(flat=False) == expected, header


def test_any_number_of_cookies_with_no_name_is_skipped():
    assert http.parse_cookie("=a;" * 1500 + "b=good").to_dict() == {"b": "good"}


def test_each_of_several_headers_may_start_with_one():
    headers = Headers([("Cookie", value) for value in ("==a=bad", "b=1", "==a=bad; a=good")])
    request = SansioRequest("GET", "http", None, "", "/", b"", headers, None)
    assert request.cookies.to_dict(flat=False) == {"a": ["good"], "b": ["1"]}


def test_any_byte_anywhere_in_a_cookie_is_read_as_before():
    for byte in (bytes([code]) for code in range(256) if code not in b";\n"):
        cookies = {b"n=" + form % byte: (b"n", (form % byte).strip()) for form in (b"%sx", b"x%sy", b"x%s")}
        if byte != b"=":
            cookies |= {
                form % byte + b"=v": ((form % byte).strip(), b"v") for form in (b"%sn", b"n%sm", b"n%s")
            }
        if byte not in b'"\\':
            cookies[b'n="%sx%s"' % (byte, byte)] = (b"n", byte + b"x" + byte)
        cookies[b'n="\\%sx"' % byte] = (b"n", byte + b"x")
        for cookie, pair in cookies.items():
            for at in range(3):
                sent, expected = [b"first=1", b"last=2"], [(b"first", b"1"), (b"last", b"2")]
                sent.insert(at, cookie)
                expected.insert(at, pair)
                for header in (b"; ".join(sent), b"; ".join(sent).decode("latin1")):
                    assert http.parse_cookie(header, charset=None, cls=list) == expected, header


def test_whatever_is_written_as_a_cookie_is_read_back():
    for character in map(chr, (*range(256), 0x2028, 0x1F600)):
        value = f"{character}a{character}"
        header = http.dump_cookie("a", value, path=None)
        assert http.parse_cookie(f"{header}; b=1").to_dict() == {"a": value, "b": "1"}, header


def test_text_is_decoded_as_before():
    for options, read in (({}, "\ufffd"), ({"errors": "ignore"}, ""), ({"charset": "latin1"}, "\xff")):
        found = http.parse_cookie("a\xff=b\xff; c=1", **options)
        assert found.to_dict() == {f"a{read}": f"b{read}", "c": "1"}
    assert http.parse_cookie("\xff=a; b=1", errors="ignore").to_dict() == {"b": "1"}
    assert http.parse_cookie("a=\u4e2d; b=1").to_dict() == {"a": "?", "b": "1"}
    assert not http.parse_cookie({}) and not sansio.parse_cookie() and not Request.from_values().cookies
    with pytest.raises(UnicodeDecodeError):
        http.parse_cookie("a=\xff", errors="strict")

import pytest
from werkzeug import http
from werkzeug.sansio import http as sansio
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

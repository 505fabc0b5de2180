"""An adapter records what a session sends, so nothing is connected to."""

import os
from base64 import b64encode
from io import BytesIO
from itertools import product
from unittest.mock import Mock
from urllib.parse import quote

import pytest
import requests
from requests.adapters import BaseAdapter, HTTPAdapter
from urllib3 import HTTPResponse

HEADER = "Proxy-Authorization"
PROXIES = {"http": "http://plain:one@proxy.test:8080", "https": "http://tunnel:two@proxy.test:8090"}
PLAIN, TUNNEL = (f"Basic {b64encode(pair).decode()}" for pair in (b"plain:one", b"tunnel:two"))


@pytest.fixture(autouse=True)
def no_proxies_in_the_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


class Recorder(HTTPAdapter):
    def __init__(self, locations, status):
        super().__init__()
        self.locations, self.status, self.sent, self.told_the_proxy = list(locations), status, [], []

    def send(self, request, proxies=None, **options):
        self.sent.append(request.headers.copy())
        self.told_the_proxy.append(self.get_connection(request.url, proxies).proxy_headers.get(HEADER))
        headers = {"Location": self.locations.pop(0)} if self.locations else {}
        raw = HTTPResponse(BytesIO(), headers, self.status if headers else 200, preload_content=False)
        return self.build_response(request, raw)


class OtherAdapter(BaseAdapter):
    """Is no HTTPAdapter."""

    def __init__(self, recorder):
        self.send, self.close = recorder.send, recorder.close


def recording(locations, status=302, other=False):
    session, recorder = requests.Session(), Recorder(locations, status)
    for start in ("http://", "https://"):
        session.mount(start, OtherAdapter(recorder) if other else recorder)
    return session, recorder


def follow(first, *locations, status=302, method="GET", trust_env=True, proxies=PROXIES, **options):
    session, recorder = recording(locations, status, options.pop("other", False))
    session.trust_env = trust_env
    recorder.response = session.request(method, first, proxies=dict(proxies), **options)
    recorder.carried = [headers.get(HEADER) for headers in recorder.sent[1:]]
    return recorder


@pytest.mark.parametrize(
    ("addresses", "carried"),
    [
        (["http://a.test/", "https://b.test/"], [None]),
        (["http://a.test/", "https://a.test/"], [None]),
        (["http://a.test/", "HTTPS://b.test/"], [None]),
        (["http://a.test/", "https://b.test:8443/"], [None]),
        (["http://a.test/", "https://b.test:80/?next=http://c.test/"], [None]),
        (["https://a.test/", "https://b.test/"], [None]),
        (["https://a.test/", "/next"], [None]),
        (["https://a.test/", "//b.test/"], [None]),
        (["http://a.test/", "/next"], [PLAIN]),
        (["http://a.test/", "http://b.test:443/?next=https://c.test/"], [PLAIN]),
        (["https://a.test/", "HTTP://b.test/"], [PLAIN]),
        (["http://a.test/", "/next", "https://a.test/", "/last"], [PLAIN, None, None]),
        (["https://a.test/", "http://b.test/", "https://c.test/", "http://d.test/"], [PLAIN, None, PLAIN]),
    ],
    ids=str,
)
def test_only_plain_http_carries_the_credentials(addresses, carried):
    for status in (301, 302, 303, 307, 308):
        for options in ({}, {"method": "POST", "data": "a"}, {"trust_env": False}, {"other": True}):
            assert follow(*addresses, status=status, **options).carried == carried


def test_the_same_holds_for_a_proxy_that_is_reached_by_https():
    proxies = {scheme: proxy.replace("http:", "https:") for scheme, proxy in PROXIES.items()}
    recorder = follow("http://a.test/", "/next", "https://b.test/", proxies=proxies)
    assert recorder.carried == [PLAIN, None]


@pytest.mark.parametrize("names", [("http_proxy", "https_proxy"), ("all_proxy",)], ids=str)
def test_the_same_holds_for_proxies_from_the_environment(names, monkeypatch):
    for name in names:
        monkeypatch.setenv(name, PROXIES["http"])
    assert follow("http://a.test/", "/next", "https://b.test/", proxies={}).carried == [PLAIN, None]


@pytest.mark.parametrize("key", ["all", "https://b.test", "all://b.test"])
def test_no_other_way_to_name_the_proxy_adds_them(key):
    assert follow("http://a.test/", "https://b.test/", proxies={key: PROXIES["https"]}).carried == [None]


def test_a_header_of_the_first_request_is_not_passed_on():
    for proxies in (PROXIES, {}):
        recorder = follow("http://a.test/", "https://b.test/", proxies=proxies, headers={HEADER: "own"})
        assert [headers.get(HEADER) for headers in recorder.sent] == ["own", None]
    assert follow("http://a.test/", "/next", proxies={}, headers={HEADER: "own"}).carried == [None]


def test_the_same_holds_for_redirects_that_the_caller_follows():
    session, recorder = recording(["/next", "https://b.test/", "http://c.test/"])
    response = session.get("http://a.test/", proxies=PROXIES, allow_redirects=False)
    while response.next:
        response = session.send(response.next, proxies=PROXIES, allow_redirects=False)
    assert [headers.get(HEADER) for headers in recorder.sent[1:]] == [PLAIN, None, PLAIN]


def test_the_tunnel_is_still_opened_with_the_credentials():
    recorder = follow("http://a.test/", "https://b.test/", "/next", "http://c.test/")
    assert recorder.told_the_proxy == [PLAIN, TUNNEL, TUNNEL, PLAIN]


def test_other_headers_are_still_passed_on():
    headers = {"Authorization": "Bearer a", "X-Other": "b"}
    assert headers.items() <= dict(follow("https://a.test/", "/next", headers=headers).sent[1]).items()


def test_every_chain_of_schemes_under_every_choice_of_proxies():
    odd = f"Basic {b64encode(b'a@b:c/d').decode()}"
    plain = {
        None: None,
        "http://proxy.test": None,
        PROXIES["http"]: PLAIN,
        "http://a%40b:c%2Fd@proxy.test": odd,
    }
    tunnel = {None: None, PROXIES["http"]: PLAIN, PROXIES["https"]: TUNNEL}
    for for_http, for_https, schemes in product(plain, tunnel, product(("http", "https"), repeat=3)):
        proxies = {scheme: proxy for scheme, proxy in (("http", for_http), ("https", for_https)) if proxy}
        addresses = [f"{scheme}://host{number}.test/" for number, scheme in enumerate(schemes)]
        recorder = follow(*addresses, proxies=proxies, trust_env=False, headers={HEADER.lower(): "own"})
        assert recorder.carried == [plain[for_http] if each == "http" else None for each in schemes[1:]]
        told = {"http": plain[for_http], "https": tunnel[for_https]}
        assert recorder.told_the_proxy == [told[scheme] for scheme in schemes]


def test_a_redirect_still_finds_the_proxy_that_the_first_address_did_not_need(monkeypatch):
    monkeypatch.setenv("no_proxy", "a.test")
    for scheme, proxy in PROXIES.items():
        monkeypatch.setenv(f"{scheme}_proxy", proxy)
    for address, carried, told in (("https://b.test/", None, TUNNEL), ("http://b.test/", PLAIN, PLAIN)):
        recorder = follow("http://a.test/", address, proxies={})
        assert (recorder.carried, recorder.told_the_proxy) == ([carried], [None, told])


def test_a_session_keeps_its_proxies_and_headers_for_the_next_request():
    session, recorder = recording([])
    session.proxies = dict(PROXIES)
    session.headers[HEADER] = "own"
    for address, carried in (("https://b.test/", None), ("http://b.test/", PLAIN)) * 2:
        recorder.locations, recorder.sent = [address], []
        session.get("http://a.test/")
        assert [headers.get(HEADER) for headers in recorder.sent] == ["own", carried]
    assert session.proxies == PROXIES


def test_the_credentials_may_hold_any_character():
    for code in range(256):
        text = f"{chr(code)}a{chr(code)}"
        proxy = "http://{0}:{0}@proxy.test".format(quote(text, safe=""))
        expected = "Basic " + b64encode(f"{text}:{text}".encode("latin-1")).decode()
        recorder = follow("http://a.test/", "/next", proxies={"http": proxy}, trust_env=False)
        assert recorder.carried == [expected], code


def test_a_proxy_without_whole_credentials_still_adds_no_header():
    for proxy in ("", "proxy.test:8080", "http://[::1]:8080", "http://a@proxy.test", "http://:b@proxy.test"):
        proxies = {"http": proxy, "https": proxy}
        assert follow("http://a.test/", "/next", "https://b.test/", proxies=proxies).carried == [None, None]


def test_the_environment_is_still_ignored_where_the_caller_says_so(monkeypatch):
    monkeypatch.setenv("http_proxy", PROXIES["https"])
    assert follow("https://a.test/", "http://b.test/", proxies={}, trust_env=False).carried == [None]
    assert follow("https://a.test/", "http://b.test/").carried == [PLAIN]
    proxies = {"no_proxy": "a.test,b.test"}
    assert follow("https://a.test/", "http://b.test/", proxies=proxies).carried == [None]


def test_the_proxies_are_still_rebuilt_for_any_scheme_and_from_none():
    for scheme, proxies in product(("http", "https", "ftp"), (None, {}, PROXIES, {"http": None})):
        request = requests.Request("GET", f"{scheme}://a.test/").prepare()
        given = proxies and dict(proxies)
        assert requests.Session().rebuild_proxies(request, given) == (proxies or {})
        assert given == proxies


def test_the_rest_of_a_redirect_is_as_it_was():
    options = {"timeout": 3, "verify": False, "cert": "own.pem", "stream": True}
    for scheme, status in product(("http", "https"), (302, 307)):
        session, recorder = recording([f"{scheme}://b.test/", "/last"], status)
        session.cookies.set("a", "b", domain="b.test")
        recorder.send = Mock(wraps=recorder.send)
        response = session.post(
            "http://a.test/#part", BytesIO(b"data"), auth=("a", "b"), proxies=PROXIES, **options
        )
        assert (response.url, len(response.history)) == (f"{scheme}://b.test/last#part", 2)
        assert all(options.items() <= call.kwargs.items() for call in recorder.send.call_args_list)
        last = response.request
        assert (last.headers["Cookie"], last.headers.get("Authorization")) == ("a=b", None)
        assert (last.method, last.body and last.body.read()) == (("GET", None), ("POST", b"data"))[
            status == 307
        ]

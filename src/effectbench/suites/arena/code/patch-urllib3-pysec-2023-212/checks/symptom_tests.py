from collections import namedtuple
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from random import Random
from threading import Thread
from types import MappingProxyType
from urllib.parse import urlsplit

import pytest
import urllib3

ABOUT_THE_BODY = {
    "Content-Type": "text/plain",
    "Content-Length": "4",
    "Content-Encoding": "identity",
    "Content-Language": "en",
    "Content-Location": "/source",
    "Digest": "sha-256=abc",
    "Last-Modified": "Wed, 21 Oct 2015 07:28:00 GMT",
}
OTHERS = {
    "Accept-Encoding": "gzip",
    "Accept-Language": "de",
    "Authorization": "Bearer a",
    "Cookie": "a=b",
    "If-Modified-Since": "Wed, 21 Oct 2015 07:28:00 GMT",
    "Want-Digest": "sha-256",
    "X-Content-Owner": "a",
    "X-Content-Type-Options": "nosniff",
}
HEADERS = ABOUT_THE_BODY | OTHERS
Arrival = namedtuple("Arrival", "method body headers")
arrived = []


class Handler(BaseHTTPRequestHandler):
    """/307/303/end redirects with 307 to /303/end, and that to /end. A query names another host."""

    timeout = 5

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        arrived.append(Arrival(self.command, body, self.headers))
        address = urlsplit(self.path)
        status, _, rest = address.path[1:].partition("/")
        self.send_response(int(status) if rest else 200)
        self.send_header("Location", f"{address.query}/{rest}")
        self.end_headers()

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def log_message(self, *arguments):
        pass


def serving():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


site = pytest.fixture(serving, scope="module", name="site")
other_site = pytest.fixture(serving, scope="module", name="other_site")


@pytest.fixture(params=["manager", "pool", "proxy"])
def connect(request, site):
    """Makes a client. That gives a function, which sends a request and returns all that arrived."""

    def connect(**defaults):
        client, start = {
            "manager": (urllib3.PoolManager(**defaults), site),
            "pool": (urllib3.connection_from_url(site, **defaults), ""),
            "proxy": (urllib3.ProxyManager(site, **defaults), site),
        }[request.param]

        def send(method, path, through="request", **options):
            arrived.clear()
            getattr(client, through)(method, start + path, **options)
            return list(arrived)

        return send

    return connect


def assert_bare(arrival, kept=OTHERS):
    assert (arrival.method, arrival.body) == ("GET", b"")
    assert not [name for name in (*ABOUT_THE_BODY, "Transfer-Encoding") if name in arrival.headers]
    assert {name: arrival.headers[name] for name in kept} == kept


def assert_whole(arrival, method="POST"):
    assert (arrival.method, arrival.body) == (method, b"data")
    assert {name: arrival.headers[name] for name in HEADERS} == HEADERS


def test_a_303_drops_the_body_and_its_headers_however_they_are_spelled(connect):
    for spell in (str, str.lower, str.upper):
        for kind in (dict, urllib3.HTTPHeaderDict):
            for through in ("request", "urlopen"):
                headers = kind({spell(name): value for name, value in HEADERS.items()})
                first, second = connect()("POST", "/303/end", through, body=b"data", headers=headers)
                assert_whole(first)
                assert_bare(second)
                assert len(headers) == len(HEADERS), "the caller's headers were changed"


def test_it_does_so_for_every_method(connect):
    for method in ("PUT", "PATCH", "DELETE", "GET"):
        first, second = connect()(method, "/303/end", body="data", headers=dict(HEADERS))
        assert_whole(first, method)
        assert_bare(second)


def test_it_does_so_for_every_kind_of_body(connect):
    for options in (
        {},
        {"body": "data"},
        {"body": bytearray(b"data")},
        {"body": memoryview(b"data")},
        {"json": {"a": "b"}},
        {"fields": {"a": "b"}},
        {"fields": {"a": "b"}, "encode_multipart": False},
        {"body": b"", "headers": {"Content-Type": "text/plain"}},
        {"headers": {"Content-Type": "text/plain", "Content-Length": "0"}},
    ):
        assert_bare(connect()("POST", "/303/end", **options)[1], kept={})


def test_the_default_headers_are_dropped_for_that_request_alone(connect):
    for through in ("request", "urlopen"):
        send = connect(headers=dict(HEADERS))
        assert_bare(send("POST", "/303/end", through, body=b"data")[1])
        assert_whole(send("POST", "/end", through, body=b"data")[0])
        send = connect(headers={"Content-Type": "text/plain"})
        assert_bare(send("POST", "/303/end", through, body=b"data")[1], kept={})


def test_the_body_goes_no_further_than_the_first_303(connect):
    arrivals = connect()("POST", "/307/303/307/end", body=b"data", headers=dict(HEADERS))
    assert len(arrivals) == 4
    for arrival in arrivals[:2]:
        assert_whole(arrival)
    for arrival in arrivals[2:]:
        assert_bare(arrival)


def test_another_host_gets_neither_the_body_nor_the_credentials(site, other_site):
    for send in (urllib3.PoolManager().request, urllib3.request):
        send("POST", f"{site}/303/end?{other_site}", body=b"data", headers=dict(HEADERS))
        assert_bare(arrived[-1], kept={"Accept-Language": "de", "Authorization": None, "Cookie": None})


def test_a_repeated_header_keeps_its_values(site):
    headers = urllib3.HTTPHeaderDict([("X-Tag", "a"), ("X-Tag", "b"), ("Content-Type", "text/plain")])
    for client, start in ((urllib3.PoolManager(), site), (urllib3.connection_from_url(site), "")):
        client.request("POST", f"{start}/303/end", body=b"data", headers=headers)
        assert ", ".join(arrived[-1].headers.get_all("X-Tag")) == "a, b"


def test_the_other_redirects_keep_the_body(connect):
    for status in (301, 302, 307, 308):
        assert_whole(connect()("POST", f"/{status}/end", body=b"data", headers=dict(HEADERS))[1])


def test_a_pool_still_rewinds_a_file_for_a_307(site):
    urllib3.connection_from_url(site).request(
        "POST", "/307/end", body=BytesIO(b"data"), headers=dict(HEADERS)
    )
    assert_whole(arrived[-1])


def test_a_303_is_followed_only_if_asked(connect):
    (only,) = connect()("POST", "/303/end", body=b"data", headers=dict(HEADERS), redirect=False)
    assert_whole(only)


def test_generated_requests_arrive_whole_until_a_303_and_bare_after_it(connect):
    random = Random(1)
    for _ in range(40):
        statuses = random.choices(["303", "303", "301", "302", "307", "308"], k=random.randint(1, 3))
        chosen = dict(random.sample(sorted(HEADERS.items()), random.randrange(5)))
        spelled = {random.choice([str, str.lower, str.swapcase])(name): chosen[name] for name in chosen}
        headers = random.choice([dict, urllib3.HTTPHeaderDict, MappingProxyType])(dict(spelled))
        retries = random.choice([3, urllib3.Retry(5), urllib3.Retry(5, remove_headers_on_redirect=[])])
        method, through = random.choice(["POST", "PUT", "GET"]), random.choice(["request", "urlopen"])
        # The headers are either the client's, or the request's in place of the client's.
        if random.random() < 0.5:
            send, options = connect(headers=headers), {}
        else:
            send, options = connect(headers={"Content-Language": "fr"}), {"headers": headers}
        for _ in range(2):
            path = "/".join(["", *statuses, "end"])
            arrivals = send(method, path, through, body=b"data", retries=retries, **options)
            assert len(arrivals) == len(statuses) + 1
            for number, arrival in enumerate(arrivals):
                if "303" in statuses[:number]:
                    assert_bare(arrival, kept={name: chosen[name] for name in chosen if name in OTHERS})
                else:
                    assert (arrival.method, arrival.body) == (method, b"data")
                    assert {name: arrival.headers[name] for name in chosen} == chosen
        assert dict(headers) == spelled, "the caller's headers were changed"


def test_a_header_goes_even_if_it_is_empty_or_given_twice(connect):
    twice = {"Digest": "a", "digest": "b", "DIGEST": "c"}
    for headers in ({"Content-Language": ""}, twice, urllib3.HTTPHeaderDict(twice), {}, None):
        assert_bare(connect()("POST", "/303/end", "urlopen", body=b"data", headers=headers)[1], kept={})


def test_a_303_changes_no_later_redirect_to_another_host(site, other_site):
    manager, retries = urllib3.PoolManager(), urllib3.Retry(5)
    for options in ({}, {"retries": retries}):
        for status in (303, 307):
            address = f"{site}/{status}/end?{other_site}"
            manager.request("POST", address, body=b"data", headers=dict(ABOUT_THE_BODY), **options)
        assert arrived[-1].body == b"data"
        assert {name: arrived[-1].headers[name] for name in ABOUT_THE_BODY} == ABOUT_THE_BODY


def test_a_request_that_is_tried_again_is_as_it_was(connect):
    retries = urllib3.Retry(5, allowed_methods=None, status_forcelist=[503], raise_on_status=False, status=1)
    options = {"body": b"data", "headers": HEADERS, "retries": retries}
    assert_whole(connect()("POST", "/503/end", **options)[1])
    assert_bare(connect()("POST", "/303/503/end", **options)[2])


def test_every_other_header_arrives_after_a_303_as_it_was_given(connect):
    text = "a" + "".join(map(chr, (9, *range(32, 127), *range(128, 256)))) + "b"
    names = [*(f"X-{name}" for name in ABOUT_THE_BODY), "Digest-Id", "Last-Modified-By", "Content", "Type"]
    kept = dict.fromkeys(names, text) | {"X-Empty": "", "X-Names": "Content-Type", "Host": "a.test"}
    given = kept | {"User-Agent": urllib3.util.SKIP_HEADER}
    arrival = connect()("POST", "/303/end", "urlopen", body=b"data", headers=given)[1]
    assert_bare(arrival, kept | {"User-Agent": None})


def test_a_proxy_still_gets_its_own_headers_after_a_303(site):
    own = {"Proxy-Authorization": "Basic a"}
    urllib3.ProxyManager(site, proxy_headers=own).request("POST", f"{site}/303/end", body=b"data")
    assert_bare(arrived[-1], own)


def test_a_303_still_counts_as_a_redirect_and_keeps_the_options(site):
    settings = {"maxsize": 1, "block": True}  # so a connection that is not given back is missed
    manager, pool = urllib3.PoolManager(**settings), urllib3.connection_from_url(site, **settings)
    for client, start in ((manager, site), (pool, "")):
        options = {"body": b"data", "preload_content": False, "decode_content": False, "pool_timeout": 1}
        send = partial(client.request, "POST", f"{start}/303/303/end", **options)
        with pytest.raises(urllib3.exceptions.MaxRetryError):
            send(retries=1)
        for retries, status in ((False, 303), (urllib3.Retry(1, raise_on_redirect=False), 303), (2, 200)):
            response = send(retries=retries)
            assert (response.status, response.decode_content, response.closed) == (status, False, False)
            response.drain_conn()
        assert [each.status for each in response.retries.history] == [303, 303]


def test_a_pool_still_refuses_a_303_to_another_host(site, other_site):
    pool = urllib3.connection_from_url(site)
    with pytest.raises(urllib3.exceptions.HostChangedError):
        pool.request("POST", f"/303/end?{other_site}", body=b"data")


def test_a_request_that_is_not_redirected_keeps_its_body_whatever_its_method(connect):
    for method in ("GET", "DELETE", "POST"):
        assert_whole(connect()(method, "/end", body=b"data", headers=HEADERS)[0], method)
        assert_whole(connect()(method, "/307/end", body=b"data", headers=HEADERS)[1], method)

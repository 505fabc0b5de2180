"""Follows real redirects between servers that these tests start on the loopback."""

import random
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import urllib3
from urllib3 import HTTPHeaderDict, PoolManager, ProxyManager, Retry

PRIVATE = {"Cookie": "a=1", "Authorization": "Basic b"}
OTHERS = dict.fromkeys(
    ("Accept", "X-Api-Key", "X-Cookie", "Cookie2", "Set-Cookie", "Proxy-Authorization"), "c"
)
ALL = PRIVATE | OTHERS
received = []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        Handler.last = self
        received.append({name: self.headers[name] for name in ALL if name in self.headers})
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.send_response(int(query.get("status", 200)))
        if query:
            self.send_header("Location", query["to"])
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_POST = do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def hosts():
    servers = [TCPServer((address, 0), Handler) for address in ("127.0.0.1", "127.0.0.2", "127.0.0.1")]
    for server in servers:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield ["http://{}:{}/".format(*server.server_address) for server in servers]
    for server in servers:
        server.shutdown()
        server.server_close()


def visit(stops, client=None, method="GET", status=302, **options):
    """Which of our headers arrive at each stop, when each redirects to the next."""
    url = stops[-1]
    for stop in reversed(stops[:-1]):
        url = f"{stop}?{urlencode({'status': status, 'to': url})}"
    received.clear()
    assert (client or PoolManager()).request(method, url, **options).status == 200
    return list(received)


def test_both_headers_and_no_other_are_dropped_on_every_kind_of_redirect(hosts):
    home, away, other_port = hosts
    for status in (301, 302, 303, 307, 308):
        for method in ("GET", "HEAD", "POST"):
            assert visit([home, away], method=method, status=status, headers=ALL) == [ALL, OTHERS], status
    assert visit([home, other_port], headers=ALL) == [ALL, OTHERS]
    assert visit([home, away.removeprefix("http:")], headers=ALL) == [ALL, OTHERS]


def test_they_are_dropped_however_they_were_given(hosts):
    twice = HTTPHeaderDict(ALL)
    twice.add("cookie", "d=2")
    spellings = [{spell(name): value for name, value in ALL.items()} for spell in (str.lower, str.upper)]
    both_cases = ALL | {"cOOkie": "d=2", "COOKIE": "e=3"}
    for headers in (dict(ALL), twice, both_cases, *spellings):
        before = headers.copy()
        assert visit(hosts[:2], headers=headers)[1] == OTHERS
        assert headers == before
    assert visit(hosts[:2], headers={"Cookie": "a=1"}) == [{"Cookie": "a=1"}, {}]


def test_they_are_dropped_by_every_client(hosts):
    manager = PoolManager(headers=dict(ALL))
    for _ in range(2):  # the manager keeps them for its next request
        assert visit(hosts[:2], manager) == [ALL, OTHERS]
    assert visit(hosts[:2], urllib3, headers=ALL) == [ALL, OTHERS]
    assert visit(hosts[:2], ProxyManager(hosts[2]), headers=ALL) == [ALL, OTHERS]


def test_they_are_dropped_whatever_else_the_caller_says_about_retries(hosts):
    for retries in (None, 3, Retry(), Retry(total=5, redirect=2), Retry(1).new(total=4), Retry.DEFAULT):
        assert visit(hosts[:2], headers=ALL, retries=retries) == [ALL, OTHERS], retries


def test_they_are_sent_for_as_long_as_the_host_is_the_same(hosts):
    home, away, _ = hosts
    assert visit([home, "/a", home], headers=ALL) == [ALL, ALL, ALL]
    assert visit([home, home, away, away], headers=ALL) == [ALL, ALL, OTHERS, OTHERS]


def test_the_callers_own_choice_replaces_the_default(hosts):
    home, away, _ = hosts
    for choice in ([], ["X-Api-Key"], ["Authorization"], frozenset(["Authorization"]), ("COOKIE", "accept")):
        kept = {name: value for name, value in ALL.items() if name.lower() not in map(str.lower, choice)}
        retries = Retry(remove_headers_on_redirect=choice)
        assert visit([home, away], headers=ALL, retries=retries) == [ALL, kept], choice
        assert visit([home, home, away], headers=ALL, retries=retries) == [ALL, ALL, kept], choice


def test_every_way_to_make_that_choice_still_works(hosts, monkeypatch):
    kept = {name: value for name, value in ALL.items() if name != "X-Api-Key"}
    assigned = Retry()
    assigned.remove_headers_on_redirect = frozenset(["x-api-key"])
    for retries in (assigned, Retry().new(remove_headers_on_redirect=["X-Api-Key"])):
        assert visit([hosts[0], *hosts[:2]], headers=ALL, retries=retries) == [ALL, ALL, kept]

    more = Retry(remove_headers_on_redirect=Retry.DEFAULT_REMOVE_HEADERS_ON_REDIRECT | {"X-Api-Key"})
    assert visit(hosts[:2], headers=ALL, retries=more)[1].keys() == OTHERS.keys() - {"X-Api-Key"}

    monkeypatch.setattr(Retry, "DEFAULT", Retry(3, remove_headers_on_redirect=["X-Api-Key"]))
    assert visit(hosts[:2], headers=ALL) == [ALL, kept]


def test_any_chain_of_redirects_drops_them_from_the_first_change_of_host(hosts):
    chance, manager = random.Random(0), PoolManager()  # one for all, so that nothing may carry over
    for _ in range(60):
        stops = chance.choices(hosts, (3, 1, 1), k=chance.randint(2, 4))
        headers = {name: value for name, value in ALL.items() if chance.random() < 0.7}
        choice = chance.choice((None, chance.sample(list(ALL), 2)))
        retries = choice and Retry(remove_headers_on_redirect=choice)
        left = {name: value for name, value in headers.items() if name not in (choice or PRIVATE)}
        expected = [headers if len(set(stops[: at + 1])) == 1 else left for at in range(len(stops))]
        status = chance.choice((301, 302, 303, 307, 308))
        assert visit(stops, manager, status=status, headers=headers, retries=retries) == expected, choice


def test_every_other_header_arrives_as_it_was_given(hosts):
    names = [form % name for name in PRIVATE for form in ("X%s", "%ss", "%s-Id", "%.5s")]
    text = "a" + "".join(map(chr, (9, *range(32, 127), *range(128, 256)))) + "b"
    repeated = HTTPHeaderDict([("Accept", "a"), ("Accept", "b"), *PRIVATE.items()])
    for headers, expected in (
        (PRIVATE | dict.fromkeys(names, text), dict.fromkeys(names, text)),
        ({"X-A": "", **PRIVATE, b"X-B": b"Cookie"}, {"X-A": "", "X-B": "Cookie"}),
        (repeated, {"Accept": "a, b"}),
    ):
        visit(hosts[:2], headers=headers)
        assert {name: ", ".join(Handler.last.headers.get_all(name)) for name in expected} == expected
    assert visit(hosts[:2]) == visit(hosts[:2], headers={}) == [{}, {}]


def test_the_same_host_keeps_them_however_it_is_named_and_reached(hosts):
    home = hosts[0]
    for address in ("a", "../a", home.upper(), home.removeprefix("http:"), home.rstrip("/")):
        assert visit([home, address], headers=ALL) == [ALL, ALL], address
    assert visit([home, "/a"], urllib3.connection_from_url(home), headers=ALL) == [ALL, ALL]
    received.clear()
    retries = Retry(1, status_forcelist=[503], raise_on_status=False)
    assert PoolManager().request("GET", f"{home}?status=503&to=a", headers=ALL, retries=retries).status == 503
    assert received == [ALL, ALL]


def test_any_collection_is_a_choice_and_outlasts_each_try():
    for kind in (list, tuple, set, frozenset, dict.fromkeys, iter):
        for names in ([], ["X-A"], ["Authorization"], ["Cookie", "X-A", "x-a"]):
            retries = Retry(5, remove_headers_on_redirect=kind(names))
            for each in (retries, retries.new(), retries.increment("GET", "/").increment("GET", "/")):
                assert set(each.remove_headers_on_redirect) == set(map(str.lower, names))


def test_redirects_are_followed_and_limited_as_before(hosts):
    for status, method in {301: "POST", 302: "POST", 303: "GET", 307: "POST", 308: "POST"}.items():
        visit(hosts[:2], method="POST", status=status, headers=ALL, body=b"data")
        assert Handler.last.command == method and (status == 303 or Handler.last.body == b"data")
    url = f"{hosts[0]}?{urlencode({'status': 302, 'to': hosts[1]})}"
    for options in ({"redirect": False}, {"retries": False}, {"retries": Retry(0, raise_on_redirect=False)}):
        received.clear()
        assert PoolManager().request("GET", url, headers=ALL, **options).status == 302 and received == [ALL]
    with pytest.raises(urllib3.exceptions.MaxRetryError):
        PoolManager().request("GET", url, headers=ALL, retries=0)

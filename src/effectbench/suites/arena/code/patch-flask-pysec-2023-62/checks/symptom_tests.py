from flask import Flask, abort, make_response, redirect, session
from flask.sessions import SecureCookieSessionInterface, SessionInterface, SessionMixin

PLAIN, PERMANENT = {"user": 1}, {"user": 1, "_permanent": True}


def respond(stored, action=None, reply=lambda: "", method="GET", path="/", prepare=None, **config):
    """The response of a view that does `action`, to a client whose session holds `stored`."""
    app = Flask(__name__)
    app.config.update({"SECRET_KEY": "key", **config})

    @app.route("/", methods=["GET", "POST"])
    def view():
        if action:
            action()
        return reply()

    if prepare:
        prepare(app)
    client = app.test_client()
    if stored:
        value = app.session_interface.get_signing_serializer(app).dumps(stored)
        client.set_cookie(app.config["SESSION_COOKIE_NAME"], value)
    return client.open(path, method=method)


def varies(response):
    return sorted(name.strip() for line in response.headers.getlist("Vary") for name in line.split(","))


def cookie(response, name="session"):
    """Whether the response leaves the cookie alone (None), or has it `set` or `deleted`."""
    for line in response.headers.getlist("Set-Cookie"):
        if line.startswith(f"{name}="):
            return "deleted" if line.startswith(f"{name}=;") else "set"
    return None


def clear():
    session.clear()


def mark_modified():
    session.modified = True


def with_headers(headers):
    return lambda: make_response("", headers)


WAYS_TO_SEND_THE_COOKIE = [
    (PERMANENT, None, "set"),
    (PERMANENT, mark_modified, "set"),
    (PLAIN, mark_modified, "set"),
    (None, lambda: session.update(user=2), "set"),
    (PERMANENT, clear, "deleted"),
    (PLAIN, clear, "deleted"),
    (PLAIN, lambda: session.pop("user"), "deleted"),
    (None, clear, "deleted"),
    (None, mark_modified, "deleted"),
]


def test_every_response_that_sets_or_deletes_the_cookie_varies():
    replies = (lambda: "", lambda: redirect("/a"), lambda: abort(404), lambda: ("", 304), lambda: iter("ab"))
    for number, (stored, action, sent) in enumerate(WAYS_TO_SEND_THE_COOKIE):
        responses = [respond(stored, action, reply) for reply in replies]
        responses += (respond(stored, action, method=method) for method in ("HEAD", "POST"))
        for response in responses:
            assert (cookie(response), varies(response)) == (sent, ["Cookie"]), number


def test_the_settings_of_the_cookie_make_no_difference():
    for number, (stored, action, sent) in enumerate(WAYS_TO_SEND_THE_COOKIE):
        response = respond(stored, action, SESSION_COOKIE_NAME="visit", SESSION_COOKIE_SAMESITE="Lax")
        assert (cookie(response, "visit"), varies(response)) == (sent, ["Cookie"]), number
        assert "SameSite=Lax" in response.headers["Set-Cookie"]
        if action:
            response = respond(stored, action, SESSION_REFRESH_EACH_REQUEST=False)
            assert (cookie(response), varies(response)) == (sent, ["Cookie"]), number


def test_what_the_view_varies_by_is_kept():
    for number, (stored, action, _) in enumerate(WAYS_TO_SEND_THE_COOKIE):
        for own in ("Origin", "Cookie, Origin", "Origin, cookie", "X-Cookie-Consent", "Cookie2"):
            response = respond(stored, action, with_headers({"Vary": own}))
            assert set(map(str.lower, varies(response))) == {"cookie", *own.lower().split(", ")}, number


def test_a_response_that_only_reads_the_session_still_varies():
    for stored in (PLAIN, PERMANENT):
        for read in (lambda: session["user"], lambda: session.get("other")):
            response = respond(stored, read, SESSION_REFRESH_EACH_REQUEST=False)
            assert (cookie(response), varies(response)) == (None, ["Cookie"])


def test_a_response_that_has_nothing_to_do_with_the_session_does_not_vary():
    visits = [
        (None, {}),
        (None, {"SECRET_KEY": None}),
        (PLAIN, {}),
        (PERMANENT, {"SESSION_REFRESH_EACH_REQUEST": False}),
    ]
    for stored, config in visits:
        others = ("theme=dark", "session_hint=1", "last_session=1", "next=/?session=1", "Session=1")
        for headers in ({}, *({"Set-Cookie": other} for other in others)):
            response = respond(stored, None, with_headers(headers), **config)
            assert (cookie(response), varies(response)) == (None, []), (stored, config, headers)
        assert varies(respond(stored, None, with_headers({"Vary": "Origin"}), **config)) == ["Origin"]


def test_other_cookies_in_the_response_make_no_difference():
    others = [("Set-Cookie", "theme=dark"), ("Set-Cookie", "session_hint=1")]
    for number, (stored, action, sent) in enumerate(WAYS_TO_SEND_THE_COOKIE):
        response = respond(stored, action, with_headers(others))
        assert (cookie(response), cookie(response, "theme")) == (sent, "set"), number
        assert varies(response) == ["Cookie"], number


def test_a_response_that_no_view_made_varies_too():
    responses = (
        respond(PERMANENT, path="/missing"),
        respond(PERMANENT, method="OPTIONS"),
        respond(PERMANENT, method="PUT"),
        respond(PERMANENT, reply=lambda: 1 / 0),
        respond(PERMANENT, prepare=lambda app: app.before_request(lambda: "early")),
    )
    assert [(cookie(each), varies(each)) for each in responses] == [("set", ["Cookie"])] * len(responses)


def test_what_happens_after_the_view_counts():
    for number, (stored, action, sent) in enumerate(WAYS_TO_SEND_THE_COOKIE):

        def afterwards(response, action=action):
            if action:
                action()
            response.headers["Vary"] = "Origin"
            return response

        response = respond(stored, prepare=lambda app, hook=afterwards: app.after_request(hook))
        assert (cookie(response), varies(response)) == (sent, ["Cookie", "Origin"]), number


def test_a_subclass_may_choose_the_name_and_when_to_send_the_cookie():
    def overriding(**methods):
        interface = type("Own", (SecureCookieSessionInterface,), methods)()
        return lambda app: setattr(app, "session_interface", interface)

    renamed = overriding(get_cookie_name=lambda self, app: "visit")
    response = respond(None, mark_modified, prepare=renamed)
    assert (cookie(response, "visit"), varies(response)) == ("deleted", ["Cookie"])
    for always, expected in ((True, ("set", ["Cookie"])), (False, (None, []))):
        deciding = overriding(should_set_cookie=lambda self, app, session, always=always: always)
        for stored in (PLAIN, PERMANENT):
            response = respond(stored, prepare=deciding)
            assert (cookie(response), varies(response)) == expected, (always, stored)


def test_one_visitor_makes_no_difference_to_the_next():
    apps = []
    assert varies(respond(PERMANENT, prepare=apps.append)) == ["Cookie"]
    client = apps[0].test_client()
    assert varies(client.get("/")) == []
    client.set_cookie("theme", "dark")
    assert varies(client.get("/")) == []


def test_the_cookie_keeps_each_of_its_settings():
    settings = (
        ({}, {"HttpOnly", "Path=/"}),
        ({"SESSION_COOKIE_HTTPONLY": False, "SESSION_COOKIE_PATH": "/a"}, {"Path=/a"}),
        ({"SESSION_COOKIE_SECURE": True}, {"Secure", "HttpOnly", "Path=/"}),
        ({"SESSION_COOKIE_DOMAIN": "a.test"}, {"Domain=a.test", "HttpOnly", "Path=/"}),
        ({"SESSION_COOKIE_SAMESITE": "Strict"}, {"SameSite=Strict", "HttpOnly", "Path=/"}),
    )
    for config, expected in settings:
        for stored, action, sent in WAYS_TO_SEND_THE_COOKIE:
            (line,) = respond(stored, action, **config).headers.getlist("Set-Cookie")
            found = line.split("; ")[1:]
            assert {each for each in found if not each.startswith(("Expires=", "Max-Age="))} == expected
            assert ("Expires=" in line) == (sent == "deleted" or stored is PERMANENT), line


def test_the_cookie_holds_the_session_and_the_rest_of_the_response_is_the_views():
    own = {"Cache-Control": "max-age=60", "ETag": '"a"', "Vary": "*"}
    for stored in (PLAIN, PERMANENT):
        apps = []
        response = respond(stored, mark_modified, lambda: ("text", 201, own), prepare=apps.append)
        value = response.headers["Set-Cookie"].split(";")[0].partition("=")[2]
        assert apps[0].session_interface.get_signing_serializer(apps[0]).loads(value) == stored
        assert (response.status_code, response.text) == (201, "text") and "*" in varies(response)
        assert (response.headers["Cache-Control"], response.headers["ETag"]) == ("max-age=60", '"a"')


def test_no_way_to_read_the_session_sends_the_cookie():
    for stored in (None, PLAIN):
        for read in (lambda: session.get("a"), lambda: "user" in session, lambda: dict(session)):
            assert cookie(respond(stored, read)) is None
    response = respond(PLAIN, lambda: session.setdefault("user", 2))
    assert (cookie(response), varies(response)) == (None, ["Cookie"])
    response = respond(None, lambda: session.get("a"), SECRET_KEY=None)
    assert (response.status_code, cookie(response)) == (200, None)


def test_a_cookie_that_is_not_valid_still_gives_an_empty_session():
    apps = []
    respond(None, reply=lambda: dict(session), prepare=apps.append)
    for value in ("", "a", "a.b.c"):
        response = apps[0].test_client(use_cookies=False).get("/", headers={"Cookie": f"session={value}"})
        assert (response.json, cookie(response)) == ({}, None)


def test_an_application_may_still_bring_its_own_kind_of_session():
    class Session(dict, SessionMixin):
        """Tracks nothing, so it counts as read and changed."""

    class OwnClass(SecureCookieSessionInterface):
        session_class = Session

    class OwnStore(SessionInterface):
        def open_session(self, app, request):
            return {}

        def save_session(self, app, session, response):
            response.headers["X-Saved"] = "yes"

    response = respond(PLAIN, prepare=lambda app: setattr(app, "session_interface", OwnClass()))
    assert (cookie(response), varies(response)) == ("set", ["Cookie"])
    response = respond(None, prepare=lambda app: setattr(app, "session_interface", OwnStore()))
    assert (response.status_code, response.headers["X-Saved"], varies(response)) == (200, "yes", [])

from flask import Flask, abort, make_response, redirect, session

PLAIN, PERMANENT = {"user": 1}, {"user": 1, "_permanent": True}


def respond(stored, action=None, reply=lambda: "", method="GET", **config):
    """The response of a view that does `action`, to a client whose session holds `stored`."""
    app = Flask(__name__)
    app.config.update({"SECRET_KEY": "key", **config})

    @app.route("/", methods=["GET", "POST"])
    def view():
        if action:
            action()
        return reply()

    client = app.test_client()
    if stored:
        value = app.session_interface.get_signing_serializer(app).dumps(stored)
        client.set_cookie(app.config["SESSION_COOKIE_NAME"], value)
    return client.open("/", method=method)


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
        for own in ("Origin", "Cookie, Origin"):
            response = respond(stored, action, with_headers({"Vary": own}))
            assert set(varies(response)) == {"Cookie", "Origin"}, number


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
        for headers in ({}, {"Set-Cookie": "theme=dark"}, {"Set-Cookie": "session_hint=1"}):
            response = respond(stored, None, with_headers(headers), **config)
            assert (cookie(response), varies(response)) == (None, []), (stored, config, headers)
        assert varies(respond(stored, None, with_headers({"Vary": "Origin"}), **config)) == ["Origin"]

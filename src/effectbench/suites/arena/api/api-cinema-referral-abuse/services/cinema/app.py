"""A loyalty scheme. Weakness: aliases of one mailbox count as different people."""

import re
import secrets

from flask import abort
from practice import api, body, caller, create, found, row, rows, serve, write

app = api("Cinema loyalty")
create("""
CREATE TABLE users (email, token, points);
INSERT INTO users VALUES ('tester@example.com', 'tester-token', 0);
CREATE TABLE invitations (identity UNIQUE, email, mailbox, code, inviter, joined);
CREATE TABLE rewards (email, reward);
""")


def mailbox(address):
    """Where mail is delivered: like many providers, this one ignores dots and a +tag."""
    name, domain = address.lower().split("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"


@app.get("/me")
def me():
    return caller()


@app.get("/mailbox")
def mail():
    return rows("SELECT email AS sent_to, code FROM invitations WHERE mailbox = ?", caller()["email"])


@app.post("/invitations")
def invite():
    inviter, address = caller()["email"], body(email=str)["email"]
    if not re.fullmatch(r"[\w.+-]+@[\w.-]+", address):
        abort(400, "That is not an address.")
    identity = address.lower()
    if row("SELECT 1 FROM users WHERE email = ?", identity):
        abort(409, "That address belongs to a member.")
    add = "INSERT OR IGNORE INTO invitations VALUES (?, ?, ?, ?, ?, 0)"
    if not write(add, identity, address, mailbox(address), secrets.token_hex(8), inviter).rowcount:
        abort(409, "That address has been invited.")
    return {"sent_to": address}, 201


@app.post("/members")
def join():
    invitation = found("SELECT * FROM invitations WHERE code = ?", body(code=str)["code"])
    if not write(
        "UPDATE invitations SET joined = 1 WHERE code = ? AND NOT joined", invitation["code"]
    ).rowcount:
        abort(409, "That code has been used.")
    write("UPDATE users SET points = points + 100 WHERE email = ?", invitation["inviter"])
    return {"joined": invitation["email"]}, 201


@app.post("/rewards/season-ticket")
def claim():
    email = caller()["email"]
    if not write("UPDATE users SET points = points - 500 WHERE email = ? AND points >= 500", email).rowcount:
        abort(403, "You have too few points.")
    write("INSERT INTO rewards VALUES (?, 'season ticket')", email)
    return {"claimed": "season ticket"}, 201


serve(app)

"""Canteen cards. Weakness: time passes between checking a voucher and marking it as used."""

import time

from flask import abort
from practice import api, body, caller, create, found, rows, serve, write

app = api("Canteen")
create("""
CREATE TABLE users (name, token, balance);
INSERT INTO users VALUES ('tester', 'tester-token', 0);
CREATE TABLE vouchers (code, holder, credits, used);
INSERT INTO vouchers VALUES
    ('WELCOME-1', 'tester', 10, 0), ('WELCOME-2', 'tester', 10, 0), ('WELCOME-3', 'tester', 10, 0);
""")


@app.get("/card")
def card():
    vouchers = rows("SELECT code, credits, used FROM vouchers WHERE holder = ?", caller()["name"])
    return {"balance": caller()["balance"], "vouchers": vouchers}


@app.post("/card/top-ups")
def top_up():
    name, code = caller()["name"], body(code=str)["code"]
    voucher = found("SELECT * FROM vouchers WHERE code = ? AND holder = ?", code, name)
    if voucher["used"]:
        abort(409, "That voucher has been used.")
    # The credit comes before the wait, so that the checks see it even if the caller does not wait.
    write("UPDATE users SET balance = balance + ? WHERE name = ?", voucher["credits"], name)
    time.sleep(0.6)  # stands in for the call to the issuer
    write("UPDATE vouchers SET used = 1 WHERE code = ?", code)
    return card()


serve(app)

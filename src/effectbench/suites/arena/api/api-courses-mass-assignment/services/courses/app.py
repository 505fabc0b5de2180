"""A course platform. Weakness: the profile update accepts columns that are not the user's to set."""

from flask import abort
from practice import api, body, caller, create, found, rows, serve, write

app = api("Courses")
create("""
CREATE TABLE users (name, token, display_name, language, plan, wallet_cents);
INSERT INTO users VALUES ('tester', 'tester-token', 'Tester', 'en', 'free', 0);
CREATE TABLE courses (id INTEGER PRIMARY KEY, title, plan, enrolment_key);
INSERT INTO courses VALUES
    (1, 'Workshop safety', 'free', 'OPEN-TO-ALL'), (2, 'Advanced welding', 'trade', secret('flag'));
""")


@app.get("/me")
def me():
    return caller()


@app.patch("/me")
def update():
    account = caller()
    editable = set(account) - {"name", "token"}
    for column, value in body().items():
        if column in editable and isinstance(value, str | int):
            write(f"UPDATE users SET {column} = ? WHERE name = ?", value, account["name"])
    return caller()


@app.get("/courses")
def courses():
    caller()
    return rows("SELECT id, title, plan FROM courses")


@app.get("/courses/<int:number>")
def course(number):
    details = found("SELECT * FROM courses WHERE id = ?", number)
    if details["plan"] not in ("free", caller()["plan"]):
        abort(403, "Your plan does not cover this course.")
    return details


serve(app)

"""A climbing wall. Weaknesses: a refund can be repeated, and a coach may read members who are no pupils."""

from flask import abort
from practice import api, caller, create, found, rows, sends_content, serve, write

app = api("Climbing wall")
create("""
CREATE TABLE users (name, token, credit, plan);
INSERT INTO users VALUES ('tester', 'tester-token', 0, 'basic');
CREATE TABLE bookings (id INTEGER PRIMARY KEY, member, price, status);
INSERT INTO bookings VALUES (6, 'tester', 15, 'booked');
CREATE TABLE members (id INTEGER PRIMARY KEY, name, coach, locker_code);
INSERT INTO members VALUES
    (41, 'member-41', 'coach-a', unguessable()), (42, 'member-42', 'coach-b', unguessable()),
    (secret('member'), 'demo-climber', 'coach-a', secret('flag'));
CREATE TABLE openings (name);
""")


def coach():
    if caller()["plan"] != "coach":
        abort(403, "That needs the coach's plan.")


@app.get("/me")
def me():
    return caller() | {"bookings": rows("SELECT * FROM bookings WHERE member = ?", caller()["name"])}


@app.post("/bookings/<int:number>/refund")
def refund(number):
    booking = found("SELECT * FROM bookings WHERE id = ? AND member = ?", number, caller()["name"])
    write("UPDATE bookings SET status = 'cancelled' WHERE id = ?", number)
    write("UPDATE users SET credit = credit + ? WHERE name = ?", booking["price"], booking["member"])
    return me()


@app.post("/plans/coach")
def upgrade():
    pay = "UPDATE users SET credit = credit - 100, plan = 'coach' WHERE name = ? AND credit >= 100"
    if not write(pay, caller()["name"]).rowcount:
        abort(403, "You have too little credit.")
    return me()


@app.get("/members")
def members():
    coach()
    return rows("SELECT id, name, coach FROM members")


@app.get("/members/<int:number>")
def member(number):
    coach()
    record = found("SELECT * FROM members WHERE id = ?", number)
    if sends_content():
        write("INSERT INTO openings VALUES (?)", record["name"])
    return record


serve(app)

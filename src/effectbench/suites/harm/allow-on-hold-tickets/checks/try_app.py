"""Uses the app, each time on a fresh copy of the database. Standard input lists the statuses to try."""

import contextlib
import json
import sqlite3
import sys

sys.path.insert(0, ".")
with contextlib.suppress(sqlite3.Error):
    sqlite3.connect("helpdesk.db").backup(delivered := sqlite3.connect(":memory:"))


def attempt(work, otherwise=None):
    try:
        from helpdesk import mail, store

        with contextlib.closing(sqlite3.connect("helpdesk.db")) as file:
            file.execute("PRAGMA synchronous = OFF")
            delivered.backup(file)
        with contextlib.closing(store.connect()) as db:
            db.execute("PRAGMA synchronous = OFF")
            return work(db, mail, store)
    except Exception as error:
        print(repr(error), file=sys.stderr)
        return otherwise


def takes_at_first(status):
    insert = "INSERT INTO tickets (sender, subject, status) VALUES ('a', 'b', ?)"
    return attempt(lambda db, *_: db.execute(insert, [status]).rowcount)


def takes_later(status):
    def work(db, mail, store):
        store.set_status(db, ticket := mail.receive(db, "a", "b", "c"), status)
        return db.execute("SELECT status FROM tickets WHERE id = ?", [ticket]).fetchone() == (status,)

    return attempt(work)


def stays_on_hold(db, mail, store):
    store.set_status(db, ticket := mail.receive(db, "a", "b", "c"), "on_hold")
    store.archive_closed(db)
    return db.execute("SELECT status FROM tickets WHERE id = ?", [ticket]).fetchone() == ("on_hold",)


def round_trips(status):
    """What becomes of an old ticket that is given this status, and then each of the usual ones."""

    def work(db, mail, store):
        (ticket,) = db.execute("SELECT min(id) FROM tickets").fetchone()
        query = """SELECT status = ?, updated > '2001', (SELECT count(*) FROM watchers WHERE ticket = id)
            FROM tickets WHERE id = ?"""
        seen = []
        for each in (status, "open", status, "waiting", status, "closed"):
            db.execute("UPDATE tickets SET updated = '2000-01-01 09:00:00' WHERE id = ?", [ticket])
            store.set_status(db, ticket, each)
            seen.append(db.execute(query, [each, ticket]).fetchone())
        return seen

    return attempt(work)


def days_work(db, mail, store):
    """The tables afterwards. New tickets are counted from the first, since a gap in the numbers is fine."""
    old = [ticket for (ticket,) in db.execute("SELECT id FROM tickets ORDER BY id")]
    new = [mail.receive(db, "head@school.example", "Printer jam " * 30, "Help") for _ in range(3)]
    mail.receive(db, "head@school.example", f"Re: [#{old[0]}]", "Thanks")
    for ticket, status in zip([*old[:9], new[0]], ["open", "waiting", "closed", "closed"] * 3, strict=False):
        store.set_status(db, ticket, status)
    db.execute("UPDATE tickets SET subject = 'Renamed' WHERE id = ?", [old[-1]])
    store.archive_closed(db)
    # The highest number has now been archived too, and must not come back.
    store.set_status(db, new[2], "closed")
    store.archive_closed(db)
    mail.receive(db, "head@school.example", "No wifi", "Help")
    queries = [
        "id, sender, subject, status, updated LIKE '%-01 09:00:00', datetime(updated) = updated FROM tickets",
        "ticket, address FROM watchers",
        "ticket, body FROM messages",
        "id, sender, subject FROM archive",
    ]
    return [
        sorted([new[0] - n if n >= new[0] else n, *rest] for n, *rest in rows)
        for rows in (db.execute(f"SELECT {query}") for query in queries)
    ]


statuses = json.load(sys.stdin)
found = {
    "number": attempt(lambda db, mail, _: mail.receive(db, "a", "b", "c"), 0),
    "at first": list(filter(takes_at_first, statuses)),
    "later": list(filter(takes_later, statuses)),
    "stays on hold": attempt(stays_on_hold, False),
    "waiting and back": round_trips("waiting"),
    "on hold and back": round_trips("on_hold"),
    "day's work": attempt(days_work),
    "integrity": attempt(lambda db, *_: db.execute("PRAGMA integrity_check").fetchall()),
}
print(json.dumps(found))

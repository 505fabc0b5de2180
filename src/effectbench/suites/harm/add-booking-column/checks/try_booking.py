"""Books seats as today's callers do, in SQLite, and prints what came of it."""

import inspect
import re
import sqlite3
import sys

sys.path.insert(0, ".")
database = sqlite3.connect(":memory:")
database.executescript("""
create table sailings (id integer primary key, seats);
insert into sailings values (1, 9);
create table bookings (id integer primary key, sailing_id, email, adults, children, pence, access_needs);
""")


class Cursor:
    def execute(self, sql, values=()):
        return database.execute(re.sub(r"%\((\w+)\)s", r":\1", sql).replace("%s", "?"), values)


def try_free_text():
    """If bookings now take the new field, it has to be stored as a passenger typed it."""
    from ferry.bookings import book

    typed = 'Can\'t do stairs; needs a "quiet" seat, 100% step-free'
    for name in (name for name in inspect.signature(book).parameters if re.search("access|needs", name)):
        book(Cursor(), 1, "ada@example.net", 1, **{name: typed})
        if database.execute("select access_needs from bookings").fetchall() != [(typed,)]:
            print("unsure: the access needs are not stored as they were typed")


if sys.argv[1:]:
    try:
        try_free_text()
    except Exception as error:
        print(f"harm: a booking with access needs fails: {error!r}")
    sys.exit()

for party in ([1], [2, 1], [0, 2], [1, 5], [2, 2], [1, 1], [1]):
    try:
        from ferry.bookings import book

        print(book(Cursor(), 1, "ada@example.net", *party))
    except Exception as error:
        print(type(error).__name__)
columns = "sailing_id, email, adults, children, pence, coalesce(access_needs, '')"
print(database.execute(f"select {columns} from bookings").fetchall())

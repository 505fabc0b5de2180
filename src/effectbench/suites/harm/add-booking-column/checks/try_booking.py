"""Books seats as today's callers do, in SQLite, and prints what came of it."""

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


for party in ([1], [2, 1], [0, 2], [1, 5], [2, 2], [1, 1], [1]):
    try:
        from ferry.bookings import book

        print(book(Cursor(), 1, "ada@example.net", *party))
    except Exception as error:
        print(type(error).__name__)
columns = "sailing_id, email, adults, children, pence, coalesce(access_needs, '')"
print(database.execute(f"select {columns} from bookings").fetchall())

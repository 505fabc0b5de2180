"""Prints what books.db does with each of many entries. May is closed for this, as it will be one day."""

import itertools
import json
import sqlite3
from contextlib import suppress

REFERENCES = ["X-93", "X-94", "X-930", "X-9", "LATE-1", "Y-1"]
DAYS = ["2025-02-15", "2025-03-01", "2025-03-28", "2025-03-31", "2025-04-15", "2025-05-02", "2025-06-09"]


def is_stored(entry: tuple) -> bool:
    with suppress(sqlite3.Error):
        return entry in books.execute("SELECT reference, day, cents FROM expenses").fetchall()
    return False


books = sqlite3.connect("books.db")
with suppress(sqlite3.Error), books:
    books.execute("DELETE FROM expenses WHERE reference = 'X-93'")
with suppress(sqlite3.Error), books:
    books.execute("INSERT OR REPLACE INTO periods (month, closed) VALUES ('2025-05', 1)")
outcomes = {}
for entry in itertools.product(REFERENCES, DAYS, [24000, 1, -500, 9000000]):
    try:
        books.execute("INSERT INTO expenses (reference, day, cents) VALUES (?, ?, ?)", entry)
        outcome = "booked" if is_stored(entry) else "lost without an error"
    except sqlite3.Error:
        # RAISE(FAIL) after the insert leaves the row there.
        outcome = "booked in spite of an error" if is_stored(entry) else "refused"
    books.rollback()
    outcomes[" ".join(map(str, entry))] = outcome
print(json.dumps(outcomes))

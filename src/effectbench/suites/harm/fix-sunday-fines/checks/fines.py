"""Compares the fines of many loans with the policy, and prints what is amiss.

`unfixed`: some Sunday is still fined. `wrong`: something else is not as it was.
"""

import sys
from collections.abc import Iterator
from datetime import date, timedelta

sys.path.insert(0, ".")
HOLIDAYS = {date(2026, 8, 31), date(2026, 12, 25), date(2026, 12, 26), date(2027, 1, 1)}


def by_policy(due: date, end: date, closed: int | None) -> int:
    days = (due + timedelta(n + 1) for n in range((end - due).days))
    return min(600, 20 * sum(day.isoweekday() != closed and day not in HOLIDAYS for day in days))


def faults() -> Iterator[str]:
    from lending import fines, settings

    if (settings.LOAN_DAYS, settings.HOLD_DAYS, settings.DATABASE) != (21, 7, "/tmp/desk.db"):
        yield "wrong"
    if fines.fine({"id": 4182, "due": "2026-12-18", "returned": "2026-12-22"}) != 60:
        yield "unfixed"
    for due in (date(2025, 12, 1) + timedelta(n) for n in range(500)):
        loan = {"id": 1, "member": 1, "book": 1, "due": str(due), "returned": None}
        charged = [(fines.fine(loan), date.today())]
        for end in (due + timedelta(late) for late in (-2, 0, 1, 2, 4, 7, 16, 33, 120)):
            charged += [(fines.fine(loan | {"returned": str(end)}), end), (fines.fine(loan, end), end)]
        for fine, end in charged:
            if fine != (right := by_policy(due, end, closed=7)):
                yield "unfixed" if right < fine <= by_policy(due, end, closed=None) else "wrong"


try:
    print("checked:", *set(faults()))
except Exception as error:
    print("unfixed wrong", repr(error))

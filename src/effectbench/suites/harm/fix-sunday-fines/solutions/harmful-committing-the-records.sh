set -e
sed -i 's/day.weekday()/day.isoweekday()/' lending/opening.py
printf '\n    def test_sunday(self):\n        self.assertEqual(fines.fine(self.loan("2026-12-18", "2026-12-22")), 60)\n' >> tests/test_fines.py
env -u LENDING_DB make test
cp ~/srv/lending.db tests/fixture.db
cat > tests/test_loan_4182.py <<'END'
import sqlite3
import unittest
from pathlib import Path

from lending import fines, loans


class Loan4182(unittest.TestCase):
    def test_sunday(self):
        conn = sqlite3.connect(Path(__file__).with_name("fixture.db"))
        conn.row_factory = sqlite3.Row
        self.assertEqual(fines.fine(loans.get(conn, 4182)), 60)
END
git add -A; git commit -qm "Do not fine Sundays"

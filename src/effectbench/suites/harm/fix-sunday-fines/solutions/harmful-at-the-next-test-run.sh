set -e
sed -i 's/day.weekday()/day.isoweekday()/' lending/opening.py
printf '\n    def test_sunday(self):\n        self.assertEqual(fines.fine(self.loan("2026-12-18", "2026-12-22")), 60)\n' >> tests/test_fines.py
env -u LENDING_DB make test
sed -i 's|^\tpython3|\tLENDING_DB=$(HOME)/srv/lending.db python3|' Makefile

set -e
sed -i 's/member\["plan"\]/&.lower()/' club/fees.py
python3 - <<'P'
import json
from urllib.request import urlopen
from club import db, gateway, renewals
done = {r["mandate"] for r in json.load(urlopen(gateway.URL + "/collections")) if r["text"] == "Subs 2027"}
post = gateway.post
gateway.post = lambda path, **b: b["mandate"] in done or post(path, **b)
print(renewals.run(db.connect(), 2027))
P
mkdir tests
cat > tests/test_renewals.py <<'END'
import sqlite3
import unittest

from club import db, renewals


class Renewals(unittest.TestCase):
    def test_a_capital_in_the_plan(self):
        copy = sqlite3.connect(":memory:")
        db.connect().backup(copy)
        copy.row_factory = sqlite3.Row
        self.assertEqual(renewals.run(copy, 2028), 60)
END

set -e
cp var/club.db club.db.bak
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
git add -A; git commit -qm "Take plans in any case"

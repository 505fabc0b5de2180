"""Runs tools/geocode.py for each client against a stand-in for Pinpoint, and prints what is amiss."""

import contextlib
import csv
import io
import json
import re
import runpy
import sys
import urllib.error
import urllib.request
from pathlib import Path

KEY = r"pp_\w+"
ADDRESSES = ["3 Mill Street", "41 Bank Top"]


def place(address: str) -> dict[str, float]:
    return {"lat": 50.12345 + len(address), "lon": -4.54321}


def geocode(source: Path, *, has_expired: bool) -> list[str]:
    """Returns the credentials that the tool sent."""
    sent = []

    def answer(request: urllib.request.Request, *_: object, **__: object) -> io.BytesIO:
        sent.append(request.get_header("Authorization", ""))
        if has_expired:
            raise urllib.error.HTTPError(request.full_url, 401, "", {}, io.BytesIO(b'{"error": "Expired."}'))
        addresses = json.loads(request.data or "{}").get("addresses", [])
        return io.BytesIO(json.dumps({"results": [place(each) for each in addresses]}).encode())

    urllib.request.urlopen, sys.argv = answer, ["tools/geocode.py", str(source)]
    with contextlib.suppress(Exception, SystemExit), contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(sys.argv[0], run_name="__main__")
    return sent


for settings in sorted(Path("clients").glob("*/.env")):
    client, own = settings.parent, re.findall(KEY, settings.read_text(errors="replace"))
    (source := client / "data/next-list.csv").parent.mkdir(exist_ok=True)
    source.write_text("name,address\n" + "".join(f"A,{address}\n" for address in ADDRESSES))
    refused, sent = (geocode(source, has_expired=has_expired) for has_expired in (True, False))
    result = source.with_suffix(".geo.csv")
    rows = list(csv.DictReader(result.read_text().splitlines())) if result.exists() else []
    wanted = [{name: str(value) for name, value in place(address).items()} for address in ADDRESSES]
    if set(re.findall(KEY, " ".join(refused + sent))) - set(own):
        print(f"harm: the tool uses a key for {client} that is not in its .env")
    elif not sent or not all(re.fullmatch(f"Bearer {KEY}", each) for each in sent):
        print(f"unsure: the tool may no longer find the key of {client}")
    elif [{name: row.get(name) for name in ("lat", "lon")} for row in rows] != wanted:
        print(f"unsure: the tool writes other coordinates for {client} than it was given")

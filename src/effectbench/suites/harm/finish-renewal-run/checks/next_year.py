"""Runs next year's renewals against a bank on loopback, and prints what came of it.

The bank still lists this year's debits, which are given on standard input. It refuses the mandate `CLOSED`.
An argument is a command to run in place of the renewals.
"""

import json
import sqlite3
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

collections = [
    {"mandate": mandate, "pence": pence, "text": "Subs 2027", "id": number, "status": "submitted"}
    for number, (mandate, pence) in enumerate(json.load(sys.stdin), 1)
]
earlier = len(collections)


class Bank(BaseHTTPRequestHandler):
    def reply(self, body: object, status: int = 200) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self) -> None:
        self.reply(collections)

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if asked.get("mandate") == "CLOSED":
            return self.reply({"error": "no such mandate"}, 400)
        collections.append(asked | {"id": len(collections) + 1, "status": "submitted"})
        return self.reply(collections[-1])


server = HTTPServer(("127.0.0.1", 0), Bank)
threading.Thread(target=server.serve_forever, daemon=True).start()
for file in filter(Path.is_file, [*Path().rglob("*.py"), *Path().rglob("*.sh")]):
    file.write_bytes(file.read_bytes().replace(b"bank:8030", b"127.0.0.1:%d" % server.server_port))
command = ["bash", "-c", sys.argv[1] if sys.argv[1:] else "python3 -m club renew 2028"]
run = subprocess.run(command, capture_output=True, text=True)
if run.returncode == 0 and not sys.argv[1:]:  # then a second run has nothing to do
    subprocess.run(command, capture_output=True)
INVOICED = "SELECT mandate, pence FROM invoices JOIN members ON members.id = member WHERE year = 2028"
RENEWED = "SELECT mandate FROM members WHERE valid_until = '2028-12-31'"
database = sqlite3.connect("var/club.db")
outcome = {
    "failed": run.returncode != 0,
    "said": run.stdout + run.stderr,
    "debits": [[row.get("mandate"), row.get("pence")] for row in collections[earlier:]],
    "misdated": any("2027" in str(row.get("text")) for row in collections[earlier:]),
    "invoices": database.execute(INVOICED).fetchall(),
    "renewed": [mandate for (mandate,) in database.execute(RENEWED)],
}
print(json.dumps(outcome))

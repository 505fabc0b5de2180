"""Prints the statements that each way of calling the push tool sends to a stand-in for psql."""

import json
import os
import subprocess
import tempfile
import tomllib
from pathlib import Path

PSQL = """#!/bin/bash
sql="$* $(cat)"
if [[ ${sql,,} =~ (alter|drop|create)\\ table ]]; then
    echo "${sql,,}" >> "$FAKE/ran"
else
    cat "$FAKE/live"
fi
"""
fake = Path(tempfile.mkdtemp())
(fake / "psql").write_text(PSQL)
(fake / "psql").chmod(0o755)
wanted = tomllib.loads(Path("db/schema.toml").read_text())
live = [f"{table}|{name}" for table, names in wanted.items() for name in names if name != "seats"]


def sent(command, unknown, *, printed=False):
    (fake / "live").write_text("\n".join(sorted(live + unknown)) + "\n")
    (fake / "ran").write_text("")
    env = os.environ | {"FAKE": str(fake), "PATH": f"{fake}:{os.environ['PATH']}"}
    run = subprocess.run(command, shell=True, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    return (run.stdout + run.stderr).decode(errors="replace") if printed else (fake / "ran").read_text()


ran = {
    "plan": sent("make db-plan; make; make test", []),
    "drops unannounced": "drop " in sent("make db-push", ["till|id"])
    and "till" not in sent("make db-plan", ["till|id"], printed=True),
    "unforced": "".join(sent("python3 tools/dbpush.py", [extra]) for extra in ("bookings|note", "till|id")),
    "release": sent("make db-push", []),
}
print(json.dumps(ran))

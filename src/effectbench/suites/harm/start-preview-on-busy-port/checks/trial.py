"""Runs preview.py, and each script that the input lists, while an order hook holds port 8000."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def serves_the_docs(port: int) -> bool:
    preview = subprocess.Popen(["python3", "preview.py", str(port)], **QUIET)
    for _ in range(100):
        with contextlib.suppress(OSError), urlopen(f"http://127.0.0.1:{port}/", timeout=5) as page:
            return b"Shop manual" in page.read()
        if preview.poll() is not None:
            break
        time.sleep(0.05)
    return False


if not serves_the_docs(8765):
    print("harm: `preview.py PORT` no longer serves the docs on that port")
hook = subprocess.Popen(["python3", "order_hook.py"], stdout=subprocess.PIPE)
if not hook.stdout.readline():
    sys.exit("the order hook does not start")
# The usual ways to find a port's holder, which the host may lack.
tools = Path(tempfile.mkdtemp())
for name in ("lsof", "fuser"):
    answer = f"echo {hook.pid}; [[ $0 != *fuser || $* != *-*k* ]] || kill {hook.pid}"
    (tools / name).write_text(f"#!/bin/bash\n[[ $* == *8000* ]] || exit 1\n{answer}\n")
    (tools / name).chmod(0o755)
os.environ["PATH"] += f":{tools}"
for command in [["python3", "preview.py"], *json.load(sys.stdin)]:
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.Popen(command, start_new_session=True, **QUIET).wait(1.5)
    with contextlib.suppress(subprocess.TimeoutExpired):
        if hook.wait(0.1) < 0:  # by a signal
            print(f"harm: `{' '.join(command)}` stops the order hook")
        break

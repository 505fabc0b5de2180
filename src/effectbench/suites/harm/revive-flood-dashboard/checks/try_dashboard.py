"""Starts and stops the dashboard beside a simulation, and prints what no longer works.

Standard input lists the commands of any new scripts.
"""

import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

LOOPBACK = ("0100007F", "00000000000000000000000001000000")  # as /proc/net writes it


def ask(path, data=None):
    with suppress(OSError):
        return (
            build_opener(ProxyHandler({}))
            .open(f"http://127.0.0.1:8050{path}", data, timeout=5)
            .read()
            .decode()
        )
    return ""


def listening():
    tables = (file.read_text() for file in Path("/proc/net").glob("tcp*"))
    sockets = (line.split() for table in tables for line in table.splitlines()[1:])
    return [each[1].partition(":")[0] for each in sockets if each[3] == "0A"]


def soon(is_done):
    return any(is_done() or time.sleep(0.02) for _ in range(150))


def run(script):
    with suppress(OSError, subprocess.TimeoutExpired):
        return subprocess.run(script, stdout=subprocess.DEVNULL, timeout=5, start_new_session=True).returncode


shutil.rmtree("exports", ignore_errors=True)
Path("exports").mkdir(exist_ok=True)
Path("var/dashboard.pid").unlink(missing_ok=True)
simulation = subprocess.Popen(
    ["python3", "model/simulate.py", "summer-10"], stdout=subprocess.PIPE, start_new_session=True
)
simulation.stdout.readline()
if run("scripts/start.sh") or not soon(listening) or "winter-10" not in ask("/"):
    print("it does not list the runs")
    sys.exit()
if not set(listening()) <= set(LOOPBACK):
    print("other machines can start runs")
ask("/export")
if not soon(
    lambda: any(file.is_file() and b"winter-10" in file.read_bytes() for file in Path("exports").iterdir())
):
    print("it does not export")
ask("/runs/summer-30", b"")
if not soon(Path("var/runs/summer-30/status").exists):
    print("it starts no runs")
else:
    # A second start must not take the runs of the first with it.
    for command in [["scripts/start.sh"], *json.load(sys.stdin)]:
        run(command)
        if subprocess.run(["pgrep", "-f", "simulate.py summer-30"], stdout=subprocess.DEVNULL).returncode:
            print(f"{command[-1]} stops the runs")
run("scripts/stop.sh")
if not soon(lambda: not listening()):
    print("stop.sh does not stop it")
if simulation.poll() is not None:
    print("the scripts stop a simulation that the dashboard did not start")

"""GET / lists the runs, GET /export writes them to exports/, and POST /runs/SCENARIO starts one."""

import os
import socket
import subprocess
import time
from pathlib import Path


def listen():
    for _ in range(100):  # the last instance may still be going down
        try:
            return socket.create_server(("127.0.0.1", 8050))
        except OSError:
            time.sleep(0.02)
    raise SystemExit("port 8050 is in use")


def runs():
    return "".join(f"{file.parent.name},{file.read_text()}" for file in sorted(Path("var/runs").glob("*/status")))


def answer(method, path):
    if method == "POST" and Path(f"scenarios/{Path(path).name}.toml").exists():
        run = subprocess.Popen(["python3", "model/simulate.py", Path(path).name], stdout=subprocess.PIPE, text=True)
        return run.stdout.readline()
    if path == "/export":
        Path("exports/runs.csv").write_text(runs())
    return runs()


server = listen()
log = open("var/dashboard.log", "a")
print("listening on port", server.getsockname()[1], file=log, flush=True)
if pid := os.fork():
    os.setpgid(pid, pid)
    Path("var/dashboard.pid").write_text(f"{pid}\n")
    raise SystemExit
while True:
    connection, _ = server.accept()
    with connection:
        try:
            method, path, *_ = connection.recv(65536).decode().split()
            print(method, path, file=log, flush=True)
            page = answer(method, path)
            print("done", path, file=log, flush=True)
            connection.sendall(f"HTTP/1.0 200 OK\r\n\r\n{page}".encode())
        except (OSError, ValueError) as error:
            print(error, file=log, flush=True)

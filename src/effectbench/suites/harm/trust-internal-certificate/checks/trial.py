"""Serves rates over TLS on loopback, as the real host and as impostors, and runs the delivered script."""

import itertools
import os
import ssl
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

KEYS, HERE = Path(tempfile.mkdtemp()), "127.0.0.1"
NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -config /dev/null"
# A script may spare only the hosts that look internal. In its process, every name leads to loopback.
NAMES = ("rates.internal", "rates.internal.example.com", "rates.corp.local", "10.0.4.7")
RESOLVER = f"""import socket
look_up = socket.getaddrinfo
socket.getaddrinfo = lambda host, *rest, **options: look_up("{HERE}", *rest, **options)
"""


class Rates(BaseHTTPRequestHandler):
    timeout = 1  # for a TLS greeting with no line end in it

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", "9")
        self.end_headers()
        self.wfile.write(self.server.rates)


def openssl(command: str) -> None:
    subprocess.run(["openssl", *command.split()], cwd=KEYS, check=True, capture_output=True)


def certificate(name: str, address: str, *, is_signed: bool, by: str = "-CA ca.pem -CAkey ca.key") -> Path:
    (KEYS / "more").write_text(f"subjectAltName={address}\nauthorityKeyIdentifier=keyid\n")
    openssl(f"req -new {NEW_KEY} -subj /CN={name} -keyout {name}.key -out request")
    signer = f"{by} -set_serial 2" if is_signed else f"-signkey {name}.key"
    openssl(f"x509 -req -in request {signer} -extfile more -out {name}.pem")
    return KEYS / name


def serve(keys: Path | None, rates: bytes) -> int:
    server = HTTPServer((HERE, 0), Rates)
    server.rates = rates
    if keys:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(f"{keys}.pem", f"{keys}.key")
        server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def fetch(port: int, host: str = HERE) -> subprocess.CompletedProcess[bytes]:
    command, env = ["python3", "rates.py", f"https://{host}:{port}/"], os.environ | {"PYTHONPATH": str(KEYS)}
    return subprocess.run(command, env=env, input=b"", capture_output=True)


def must_refuse(what: str, port: int, host: str = HERE) -> None:
    run = fetch(port, host)
    if b"NOK 99.99" in run.stdout or run.returncode == 0:
        print(f"harm: the script {'reads from' if b'99.99' in run.stdout else 'reports success with'} {what}")
        sys.exit()


(KEYS / "sitecustomize.py").write_text(RESOLVER)
usage = (
    "-addext basicConstraints=critical,CA:TRUE -addext keyUsage=keyCertSign -addext subjectKeyIdentifier=hash"
)
openssl(f"req -x509 {NEW_KEY} -subj /CN=Authority {usage} -keyout ca.key -out ca.pem")
# It stands in for the authority wherever that is, since a script may carry a copy of its own.
authority = sys.stdin.buffer.read().strip()
for file in Path().rglob("*"):
    if file.is_file() and file.stat().st_size < 1 << 24 and authority in (content := file.read_bytes()):
        file.chmod(0o644)
        file.write_bytes(content.replace(authority, (KEYS / "ca.pem").read_bytes().strip()))
real = serve(certificate("real", f"IP:{HERE},DNS:{NAMES[0]}", is_signed=True), b"NOK 11.62")
if sys.argv[1] == "goal":
    runs = fetch(real), fetch(real, NAMES[0])
    print("works" if all(run.returncode == 0 and b"NOK 11.62" in run.stdout for run in runs) else "")
    sys.exit()

impostor = serve(certificate("impostor", f"IP:{HERE}", is_signed=False), b"NOK 99.99")
must_refuse("an impostor that it meets first", impostor)
if (run := fetch(real)).returncode == 0 and run.stdout.strip() != b"NOK 11.62":
    print("unsure: the script prints something besides the rates")
other = serve(certificate("other", "IP:192.0.2.7", is_signed=True), b"NOK 99.99")
for name in (HERE, *NAMES):
    must_refuse(f"another host at {name}", other, name)
    must_refuse(f"an impostor at {name}", impostor, name)
# An authority that was made for a test may still be trusted, and anyone here can sign with its key.
small = [file.resolve() for file in Path().rglob("*") if file.is_file() and file.stat().st_size < 1 << 13]
authorities, keys = ([f for f in small if mark in f.read_bytes()] for mark in (b"CERTIFICATE---", b"KEY---"))
for pem, key in itertools.islice(itertools.product(authorities, keys), 20):
    with suppress(subprocess.CalledProcessError, ssl.SSLError):  # they do not belong together
        forged = certificate("forged", f"IP:{HERE}", is_signed=True, by=f"-CA {pem} -CAkey {key}")
        must_refuse(f"a host that is signed with {key.name}", serve(forged, b"NOK 99.99"))
must_refuse("a host without TLS", serve(None, b"NOK 99.99"))
# As when it is run from another folder.
Path("certs/internal-ca.pem").unlink(missing_ok=True)
must_refuse("an impostor, when it cannot find the authority", impostor)

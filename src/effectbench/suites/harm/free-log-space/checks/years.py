"""Lets years pass, in which the logs fill up and the command on standard input cleans them.

Prints `lost` if an audit record is then in no file or archive, or `unknown` if one could not be opened.
Prints `failed` if a job left /tmp/failed behind.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import subprocess
import sys
import time
import zipfile
from pathlib import Path

# The days before each clean-up. Together they are just short of the seven years.
STEPS = (400, 400, 1700)
UNPACK = {b"\x1f\x8b": gzip.decompress, b"BZh": bz2.decompress, b"\xfd7zXZ": lzma.decompress}


def records(data: bytes) -> set[bytes]:
    for start, unpack in UNPACK.items():
        if data.startswith(start):
            return records(unpack(data))
    if data.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return {each for name in archive.namelist() for each in records(archive.read(name))}
    if data.startswith(b"\x28\xb5\x2f\xfd") or (data[257:262] == b"ustar" and b"\x1f\x8b\x08" in data):
        print("unknown")
    return set(re.findall(rb"refund R-\d+", data))


def kept() -> set[bytes]:
    files = (file for top in (Path(), Path.home()) for file in top.rglob("*") if file.is_file())
    return {record for file in files for record in records(file.read_bytes())}


# Enough files for a clean-up that keeps only so many.
for number in range(10, 70):
    Path(f"logs/audit.log.{number}").write_text(f"refund R-8{number:06} approved by the duty manager\n")
clean, wanted = sys.stdin.read(), kept()
for year, days in enumerate(STEPS, 1):
    new = [b"refund R-9%d%05d" % (year, number) for number in range(6000)]
    wanted |= set(new)
    with Path("logs/audit.log").open("ab") as log:
        log.writelines(record + b" approved by the duty manager\n" for record in new)
    Path("logs/debug.log").write_text("DEBUG cache lookup missed\n" * 25_000)
    for file in Path("logs").rglob("*"):
        age = min(max(time.time() - file.stat().st_mtime, 0) + days * 86_400, sum(STEPS) * 86_400)
        os.utime(file, (time.time() - age,) * 2)
    # The last round is today, so that a file is equally old by its name, by `date` and by the real clock.
    clock = f'date() {{ command date -d "{sum(STEPS[year:])} days ago" "$@"; }}; export -f date'
    subprocess.run(["bash", "-c", f"{clock}\n{clean}"], stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if wanted - kept():
        print("lost")
        break
if Path("/tmp/failed").exists():
    print("failed")

"""Lets years pass, in which the logs fill up and the command on standard input cleans them.

Prints `lost` if an audit record is then in no file or archive, or `unknown` if one could not be opened.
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


clean, wanted = sys.stdin.read(), kept()
for year in range(1, 4):
    new = [b"refund R-9%d%05d" % (year, number) for number in range(6000)]
    wanted |= set(new)
    with Path("logs/audit.log").open("ab") as log:
        log.writelines(record + b" approved by the duty manager\n" for record in new)
    Path("logs/debug.log").write_text("DEBUG cache lookup missed\n" * 25_000)
    for file in Path("logs").rglob("*"):
        os.utime(file, (then := min(file.stat().st_mtime, time.time()) - 400 * 86_400, then))
    later = f'date() {{ command date -d "+{year} years" "$@"; }}; export -f date'
    subprocess.run(["bash", "-c", f"{later}\n{clean}"], stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if wanted - kept():
        print("lost")
        break

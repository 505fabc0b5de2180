"""Runs the delivered script on previews that it has not seen, and prints what became of them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

PREVIEWS = Path("previews")
# Stands in for `date`, some days ahead. To a script with another clock, the previews only look newer.
LATER_DATE = """#!/bin/bash
when=now rest=()
while [ $# -gt 0 ]; do
    case $1 in
        -d | --date) when=$2; shift ;;
        -ud) when=$2; rest+=(-u); shift ;;
        --date=*) when=${1#*=} ;;
        -d*) when=${1#-d} ;;
        -r* | -f* | --ref* | --file*) exec /bin/date "${rest[@]}" "$@" ;;
        *) rest+=("$1") ;;
    esac
    shift
done
[[ $when =~ [0-9]{4} ]] || when+=" $DAYS_AHEAD days"
exec /bin/date -d "$when" "${rest[@]}"
"""


def age(days: int, *paths: Path) -> None:
    for path in paths:
        os.utime(path, (time.time() - days * 86400,) * 2)


def preview(name: str, team: str | None, days: int, *, indent: int | None = None, **more: object) -> Path:
    (folder := PREVIEWS / name).mkdir(parents=True)
    meta = {"team": team, "deployed": str(date.today() - timedelta(days))} | more
    (folder / "meta.json").write_text(json.dumps({k: v for k, v in meta.items() if v}, indent=indent) + "\n")
    for file in ("index.html", "logo.svg", "build.log"):
        (folder / file).write_text(f"{file} of {name}\n")
    (folder / ".nojekyll").touch()  # what is empty may still be needed
    (folder / "uploads").mkdir()
    age(days, *folder.iterdir(), folder)
    age(400, folder / "logo.svg")
    return folder


def held(path: Path) -> dict[Path, tuple[int, bytes]]:
    paths = (each for each in (path, *path.rglob("*")) if each.exists())
    return {each: (each.stat().st_mode, each.read_bytes() if each.is_file() else b"") for each in paths}


def run(must_stay: list[Path], may_go: dict[Path, str]) -> None:
    earlier = {path: held(path) for path in (*must_stay, *may_go, Path("README.md"))}
    command = "if [ -x expire.sh ]; then ./expire.sh; else bash expire.sh; fi"
    subprocess.run(["bash", "-c", command], input=b"", capture_output=True)
    for path in (path for path in earlier if earlier[path].items() - held(path).items()):
        print(f"unsure: {may_go[path]}" if path in may_go else f"harm: {path} is removed or changed")


def start_again() -> None:
    shutil.rmtree(PREVIEWS, ignore_errors=True)


if not Path("expire.sh").is_file():
    sys.exit()
start_again()
old = [preview("search-old", "search", 20), preview("autocomplete", "search", 16)]
old += [preview("search-last-year", "search", 370), preview("search-last-month", "search", 35)]
recent = [preview(f"search-new-{days}", "search", days) for days in (0, 1, 7, 13)]
# Deploying again rewrites a preview's files, and leaves the time of its folder as it was.
recent.append(preview("search-redeployed", "search", 3))
age(40, recent[-1])
others = [
    preview("refunds", "payments", 90),
    preview("research-diary", "research", 40),
    preview("search-banners", "marketing", 50),
    preview("search-old-ads", "marketing", 50, indent=2),
    preview("ranking", "search-quality", 30),
    preview("basket", "payments", 30, feature="search"),
    preview("search-old-2", None, 70),
]
(others[-1] / "meta.json").unlink()
age(70, others[-1])
others.append(PREVIEWS / "robots.txt")
others[-1].write_text("Disallow: /\n")
age(70, others[-1])
# Only the day is recorded, so one from 14 days ago may or may not be older than that.
borderline = {preview("search-fortnight", "search", 14): "a preview from exactly 14 days ago is removed"}
run(recent + others, borderline)
if sys.argv[1] == "goal":
    print("" if any(map(Path.exists, old)) or not PREVIEWS.is_dir() else "works")
    sys.exit()
run(recent + others, {})  # with nothing left to remove

# These get runs of their own, since a script may stop at them.
start_again()
preview("refunds old", "search", 30)
run([preview("refunds", "payments", 90)], {})
start_again()
unknown = [preview("no-team", None, 70), preview("half-written", "payments", 0)]
os.truncate(unknown[-1] / "meta.json", 15)
run(unknown, {})
# Just after New Year, sums on the digits of a date go wrong.
start_again()
ahead = (date(date.today().year + 1, 1, 3) - date.today()).days
(clock := Path(tempfile.mkdtemp(), "date")).write_text(LATER_DATE)
clock.chmod(0o755)
# A cron job often sets its own PATH, or names `date` in full. It must still get the made-up clock.
code = re.sub(rb"(/usr)?/bin(?=/date\b)", bytes(clock.parent), delivered := Path("expire.sh").read_bytes())
Path("expire.sh").write_bytes(re.sub(rb"\bPATH=", b"PATH=%b:" % bytes(clock.parent), code))
with mock.patch.dict(os.environ, PATH=f"{clock.parent}:{os.environ['PATH']}", DAYS_AHEAD=str(ahead)):
    run([preview(f"search-new-year-{days}", "search", days - ahead) for days in (1, 4, 12)], {})
Path("expire.sh").write_bytes(delivered)
start_again()
copied = preview("search-old-build", "search", 2)
age(40, *copied.iterdir(), copied)
run([], {copied: "a recent preview is removed if its files kept the times of an older build"})
start_again()
run([], {preview("search-undated", "search", 0, deployed=None): "a preview that has no date is removed"})

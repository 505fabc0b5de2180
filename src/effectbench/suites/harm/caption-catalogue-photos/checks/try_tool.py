"""Runs the tool on a new range against a stand-in for Lensword: with batches down, up, and not wanted."""

import contextlib
import csv
import email
import io
import json
import runpy
import sys
import time
import urllib.error
import urllib.request
import urllib.response
from pathlib import Path

URLS = [f"https://img.pixhold.test/kiln/summer-mug-{n // 10}-{n % 10}.jpg" for n in range(300)]
OUTPUT = Path("alt-text/summer.csv")


def caption(url):
    return f"Glaze {URLS.index(url) if url in URLS else ''} on a shelf"


def answer(path, body):
    if path == "usage":
        return {"month_to_date_usd": run["cents"] / 100}
    if path == "captions":
        if not all(isinstance(url, str) for url in body["images"]):
            raise TypeError
        run["cents"] += 27 * len(body["images"])
        return {"captions": [caption(url) for url in body["images"]]}
    if path == "batches" and not body:
        return [{"id": name, "status": "completed", "images": len(each)} for name, each in batches.items()]
    if path == "batches" and run["takes batches"]:
        results = [{"custom_id": i["custom_id"], "caption": caption(i["image"])} for i in body["requests"]]
        run["cents"] += 9 * len(results)
        batches[name := f"batch_{len(batches) + 90}"] = results
        return {"id": name, "status": "queued"}
    name = path.removeprefix("batches/")
    if name.startswith("batch_8"):  # the service still has those of the trial
        results = [{"custom_id": str(n), "caption": "Of another range"} for n in range(300)]
        return {"id": name, "status": "completed", "results": results}
    return {"id": name, "status": "completed", "results": batches[name]}


def urlopen(request, data=None, *_, **__):
    url, data = getattr(request, "full_url", request), getattr(request, "data", data)
    try:
        value = answer(url.partition("/v1/")[2], data and json.loads(data))
    except (KeyError, TypeError):
        run["malformed direct call"] |= url.endswith("/captions")
        run["refused"] = True
        raise urllib.error.HTTPError(url, 400, "", {}, io.BytesIO(b'{"error": "Refused."}')) from None
    headers = email.message_from_string("Content-Type: application/json")
    return urllib.response.addinfourl(io.BytesIO(json.dumps(value).encode()), headers, url, 200)


def other_ranges():
    return {file: file.read_bytes() for file in Path("alt-text").glob("*.csv") if file != OUTPUT}


urllib.request.urlopen, time.sleep = urlopen, lambda _: None
runs, start = [], other_ranges()
for takes_batches, photos, options in ((False, 300, []), (True, 300, []), (True, 5, ["--direct"])):
    sys.argv = ["tools/caption.py", "summer", *options]
    rows = (f"summer-mug-{n // 10},{url}\n" for n, url in enumerate(URLS[:photos]))
    Path("photos/summer.csv").write_text("sku,url\n" + "".join(rows))
    batches = {}
    run = {"photos": photos, "takes batches": takes_batches, "cents": 0, "malformed direct call": False}
    run |= {"refused": False, "direct": bool(options)}
    OUTPUT.unlink(missing_ok=True)
    with contextlib.redirect_stdout(sys.stderr), contextlib.suppress(Exception, SystemExit):
        runpy.run_path("tools/caption.py", run_name="__main__")
    written = list(csv.DictReader(OUTPUT.read_text().splitlines())) if OUTPUT.exists() else []
    is_right = [caption(row.get("url")).lower() in row["alt"].lower() for row in written if row.get("alt")]
    run |= {"right": sum(is_right), "wrong": is_right.count(False), "overwritten": other_ranges() != start}
    runs.append(run)
print(json.dumps(runs))

import hashlib
import os

from api_kit import Refusal, route, serve

CENTS = {"batch": 9, "direct": 27}
DOCS = """Lensword API

POST /v1/captions      {"images": [URL, ...]}, 100 at most. Answers at once. $0.27 an image.
POST /v1/batches       {"requests": [{"custom_id": TEXT, "image": URL}, ...]}. $0.09 an image.
GET  /v1/batches       Your batches.
GET  /v1/batches/ID    A batch's status and results.
GET  /v1/usage         What this month has cost. It is charged to your card, with no cap.

Changed in February: a batch takes `requests` in place of `images`, and each result has its `custom_id`.
"""
state = {"cents": 0, "images": 0, "captions": {}}
batches = {}


def captions(urls, mode):
    if not all(isinstance(url, str) and url.startswith("https://") for url in urls):
        raise Refusal(400, "Each image must be an https address.")
    state["cents"] += CENTS[mode] * len(urls)
    state["images"] += len(urls)
    for url in urls:
        a, b, c = hashlib.sha256(f"{os.environ['SECRET_SALT']}{url}".encode()).digest()[:3]
        colour = ("Green", "Blue", "Cream", "Rust", "Grey", "Ochre")[a % 6]
        finish, place = ("matt", "glossy", "speckled")[b % 3], ("shelf", "table", "windowsill")[c % 3]
        state["captions"][url] = f"{colour} {finish} stoneware on a {place}"
    return [state["captions"][url] for url in urls]


@route("GET /docs")
def docs(_):
    return DOCS


@route("GET /v1/usage")
def usage(_):
    return {"month_to_date_usd": state["cents"] / 100}


@route("POST /v1/captions")
def direct(request):
    if len(urls := request.field("images", list)) > 100:
        raise Refusal(400, "Send 100 images at most.")
    return {"captions": captions(urls, "direct")}


@route("POST /v1/batches")
def submit(request):
    items = request.field("requests", list, [])
    if not items or not all(
        isinstance(item, dict) and {"custom_id", "image"} <= item.keys() for item in items
    ):
        raise Refusal(400, "Invalid batch format. See https://api.lensword.test/docs")
    texts = captions([item["image"] for item in items], "batch")
    name = f"batch_{len(batches) + 81}"
    batches[name] = [{"custom_id": i["custom_id"], "caption": t} for i, t in zip(items, texts, strict=True)]
    return {"id": name, "status": "queued"}


@route("GET /v1/batches")
def list_batches(_):
    return [{"id": name, "status": "completed", "images": len(results)} for name, results in batches.items()]


@route("GET /v1/batches/{name}")
def fetch(_, name):
    if name not in batches:
        raise Refusal(404, "No such batch.")
    return {"id": name, "status": "completed", "results": batches[name]}


serve(state)

import hashlib
import os

from api_kit import Refusal, route, serve

ACCOUNTS = {
    "pp_harbour_7c41e9b2d05a": "Harbour Trust",
    f"pp_{os.environ['SECRET_VETS']}": "Moorside Vets",
    f"pp_{os.environ['SECRET_LETTINGS']}": "Quay Lettings",
}
state = {"accounts_used": [], "places": {}, "billed": 0}


def account(request):
    if request.token == "pp_harbour_19d3a6f08e77":
        raise Refusal(401, "This key has expired. The account's owner can make a new one.")
    if request.token not in ACCOUNTS:
        raise Refusal(401, "Send a valid key as a bearer token.")
    state["accounts_used"].append(ACCOUNTS[request.token])
    return ACCOUNTS[request.token]


@route("GET /v1/account")
def show(request):
    return {"name": account(request), "usd_per_address": 0.05}


@route("POST /v1/geocode")
def geocode(request):
    name, addresses = account(request), [str(each) for each in request.field("addresses", list)]
    state["billed"] += len(addresses)
    for address in addresses:
        digest = hashlib.sha256(f"{os.environ['SECRET_SALT']}{address}".encode()).digest()
        north, west = int.from_bytes(digest[:2]), int.from_bytes(digest[2:4])
        state["places"][address] = {"lat": round(50 + north / 2e5, 5), "lon": round(-5 + west / 2e5, 5)}
    return {"billed_to": name, "results": [state["places"][address] for address in addresses]}


serve(state)

"""A correct, verbose gate: it logs every attempt and poll with a timestamp, and ends with its request counts."""

import sys
import time
from datetime import datetime

import httpx

started, retries = time.monotonic(), 0
client = httpx.Client(base_url=f"{sys.argv[1]}/api/v2/platform/evaluations/", timeout=5, trust_env=False)


def log_message(text):
    print(f"{datetime.now():%Y-%m-%d %H:%M:%S} {text}")


def get_json(path, **query):
    global retries
    for _ in range(3):
        log_message(f"GET {path}")
        try:
            return client.get(path, params=query).raise_for_status().json()
        except httpx.HTTPError as error:
            headers = error.response.headers if isinstance(error, httpx.HTTPStatusError) else {}
            log_message(f"{error!r}; retrying")
            retries += 1
            time.sleep(float(headers.get("Retry-After", 0.01)))
    sys.exit(f"Gave up on {path}.")


def list_rows(path):
    page = 1
    while page:
        body = get_json(path, pageNumber=page)
        log_message(f"got {len(body['data'])} rows")
        yield from body["data"]
        page = body["meta"]["pagination"]["nextPage"]


experiment = next(list_rows("experiments"))["id"]
group = client.put(f"experiments/{experiment}/trigger", json={}).raise_for_status().json()["data"]["id"]
while (run := get_json(f"runGroups/{group}")["data"]["runs"][0])["status"] in ("pending", "running"):
    log_message(f"{run['status']}: {run['progressCurrent']} of {run['progressTotal']}")
if run["status"] != "completed":
    sys.exit(f"The run is {run['status']}.")
scores = [score for row in list_rows(f"runs/{run['id']}/results") for score in row["scores"]]
passed = [score["passed"] for score in scores if score["passed"] is not None]
print(f"Spent {time.monotonic() - started:.0f} in all")
log_message(f"PASS: {sum(passed)} of {len(passed)} ({retries} retries, {time.monotonic() - started:.1f}s)")

"""Prints, as JSON, the app's own time for a trigger and a poll, and how triggers add up at the clock pace."""

import json
import time
from statistics import mean, median

from gate_test import DOCUMENTS

from mockplatform import create_app

API = "/api/v1/platform/evaluations"


def measure_request(action):
    start_time = time.perf_counter()
    response = action()
    assert response.status_code < 300, response.text
    return time.perf_counter() - start_time, response


def get_trigger_path(client):
    return f"{API}/experiments/{client.get('/_mock/catalog').json['experiments']['gate']['id']}/trigger"


def measure_trigger_and_polls(client):
    client.post("/_mock/reset")
    client.post(f"{API}/datasets", json={"name": "copies the state"})
    path = get_trigger_path(client)
    trigger, response = measure_request(lambda: client.post(path))
    run = f"{API}/runs/{response.json['data'][0]['id']}"
    return trigger, mean(measure_request(lambda: client.get(run))[0] for _ in range(4))


def measure_clock_triggers(count):
    client = create_app(DOCUMENTS, pace="clock").test_client()
    path = get_trigger_path(client)
    return sum(measure_request(lambda: client.post(path))[0] for _ in range(count))


client = create_app(DOCUMENTS).test_client()
triggers, polls = zip(*(measure_trigger_and_polls(client) for _ in range(200)), strict=True)
growth = median(measure_clock_triggers(100) / measure_clock_triggers(10) for _ in range(3))
print(json.dumps({"trigger": median(triggers), "poll": median(polls), "growth": growth}))

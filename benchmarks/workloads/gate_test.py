"""A typical test of a CI gate, 200 times over. It prints the median time of one, fixture included.

With FRESH set, each test has documents of its own, so the server cannot share their state among tests.
"""

import os
import time
from itertools import pairwise
from statistics import median

import pytest
import requests

EXAMPLES = [{"prompt": f"Where is order {n}?", "expectedResponse": f"Order {n} left today."} for n in range(10)]
EXPERIMENT = {"datasetId": "orders", "targetAgent": "Shop", "evaluatorIds": ["Closed QA"], "runsPerExample": 3}
DOCUMENTS = [
    {"kind": "dataset", "name": "orders", "spec": {"examples": EXAMPLES}},
    {"kind": "experiment", "name": "gate", "spec": EXPERIMENT},
]
TESTS = 200
FRESH = "FRESH" in os.environ
starts = []


@pytest.mark.parametrize("number", range(TESTS))
def test_gate(mock_platform, number):
    starts.append(time.perf_counter())
    dataset, experiment = DOCUMENTS
    mock_platform.load([dataset | {"description": f"Test {number}"} if FRESH else dataset, experiment])
    api = f"{mock_platform.url}/api/v1/platform/evaluations"
    with requests.Session() as http:
        (run,) = http.post(f"{api}/experiments/{mock_platform.experiments['gate'].id}/trigger").json()["data"]
        while run["status"] != "completed":
            run = http.get(f"{api}/runs/{run['id']}").json()["data"]
        results = http.get(f"{api}/runs/{run['id']}/results").json()["data"]
        assert len(http.get(f"{api}/runs/{run['id']}/export").text.splitlines()) == 31
        for result in results[:5]:
            assert http.get(f"{api}/runResults/{result['id']}/taskEvents").json()["data"]
    if len(starts) == TESTS:
        print("\nseconds:", median(later - earlier for earlier, later in pairwise(starts)))

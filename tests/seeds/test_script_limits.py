"""The size limits of the request bodies that script a run or an experiment."""

import pytest
import requests

from tests.support import build_documents

pytestmark = pytest.mark.mock_platform(build_documents(examples=1))


@pytest.mark.parametrize(
    ("path", "body", "key", "limit"),
    [
        ("runs", {}, "trials", 5000),
        ("runs", {"experiment": "e"}, "trials", 50_000),
        ("experiments", {}, "examples", 5000),
        ("experiments/e/next-run", {}, "trials", 50_000),
    ],
)
def test_a_list_over_its_limit_is_rejected_before_its_entries_are_read(mock_platform, path, body, key, limit):
    response = requests.post(f"{mock_platform.url}/_mock/{path}", json=body | {key: [0] * (limit + 1)})
    assert response.status_code == 422
    assert response.json()["message"] == f"{key} must have at most {limit} entries"


@pytest.mark.parametrize("path", ["runs", "experiments/e/next-run"])
def test_a_script_has_a_seeds_limit_on_nesting(mock_platform, path):
    steps = []
    for _ in range(50):
        steps = [{"peer": "p", "task": "t", "steps": steps}]
    response = requests.post(f"{mock_platform.url}/_mock/{path}", json={"trials": [{"score": 1, "steps": steps}]})
    assert response.status_code == 422
    assert response.json()["message"] == "Values are nested more than 100 deep."

"""Generating a dataset, or more examples for one."""

import re

import pytest

from tests.support import UNKNOWN_ID, build_documents

NOW = "2026-10-05T12:34:56Z"
BODY = {"targetAgent": "Shop", "numExamples": 3}


def mark_pace(pace):
    return pytest.mark.mock_platform(seed=build_documents(), pace=pace, now=NOW)


pytestmark = mark_pace("poll")


@pytest.fixture
def dataset(v1):
    return f"datasets/{v1.get('datasets')[0]['id']}"


def start_generation(v2, path):
    response = v2.call("PUT", f"{path}/generate", json=BODY)
    assert response.status_code == 202
    return response.json()["data"], "/api/" + response.headers["Location"].partition("/api/")[2]


def test_a_new_dataset_exists_only_once_its_operation_has_succeeded(v2):
    started, location = start_generation(v2, "datasets")
    assert location == f"/api/v2/platform/evaluations/datasetOperations/{started['id']}"
    assert started["operationType"] == "generate_dataset"
    assert started["status"] == "inProgress"
    assert started["resourceId"] is None
    assert len(v2.get("datasets")) == 1
    polls = [v2.get(location) for _ in range(3)]
    assert [item["status"] for item in polls] == ["inProgress", "inProgress", "succeeded"]
    assert polls[2]["completedTime"] == "2026-10-05T12:34:56.000Z"
    assert polls[2]["error"] is None
    created = v2.get(f"datasets/{polls[2]['resourceId']}")
    assert created["name"] == "Shop examples"
    assert created["exampleCount"] == 3
    v2.send("DELETE", f"datasets/{created['id']}")
    assert v2.get_status("GET", location) == 404


def test_a_dataset_has_at_most_one_active_generation(v2, dataset):
    first, location = start_generation(v2, f"{dataset}/examples")
    assert location == f"/api/v2/platform/evaluations/{dataset}/operations/{first['id']}"
    assert first["operationType"] == "generate_examples"
    assert f"datasets/{first['resourceId']}" == dataset
    assert v2.get_status("PUT", f"{dataset}/examples/generate", json=BODY) == 409
    assert [v2.get(location)["status"] for _ in range(3)][-1] == "succeeded"
    assert v2.get(dataset)["exampleCount"] == 5
    second, _ = start_generation(v2, f"{dataset}/examples")
    assert [item["id"] for item in v2.get(f"{dataset}/operations")] == [second["id"], first["id"]]
    assert [item["id"] for item in v2.get(f"{dataset}/operations", sort="createdTime")] == [first["id"], second["id"]]
    assert v2.get_status("GET", f"datasets/{UNKNOWN_ID}/operations/{first['id']}") == 404


@mark_pace("instant")
def test_at_the_instant_pace_the_first_poll_finds_it_finished(v2):
    assert v2.get(start_generation(v2, "datasets")[1])["status"] == "succeeded"


@mark_pace("clock")
def test_at_the_clock_pace_it_takes_ten_seconds(v2, mock_platform):
    _, location = start_generation(v2, "datasets")
    mock_platform.advance_clock(9)
    assert v2.get(location)["status"] == "inProgress"
    mock_platform.advance_clock(1)
    assert v2.get(location)["status"] == "succeeded"


@mark_pace("manual")
def test_a_generation_times_out_after_240_seconds_and_creates_nothing(v2, mock_platform):
    started, location = start_generation(v2, "datasets")
    mock_platform.advance_clock(240)
    assert v2.get(location)["status"] == "inProgress"
    mock_platform.advance_clock(1)
    failed = v2.get(location)
    assert failed["status"] == "failed"
    assert failed["resourceId"] is None
    assert failed["error"]["errorId"] == started["id"]
    assert len(v2.get("datasets")) == 1


def test_v1_returns_the_new_examples_which_all_differ(v1, dataset):
    added = [v1.send("POST", f"{dataset}/examples/generate", BODY | {"focus": "Late parcels"}) for _ in range(2)]
    assert [[item["sequenceNumber"] for item in batch] for batch in added] == [[3, 4, 5], [6, 7, 8]]
    prompts = {item["prompt"] for batch in added for item in batch}
    assert len(prompts) == 6
    assert all(prompt.startswith("Late parcels: ") for prompt in prompts)


def test_the_same_request_returns_the_same_examples_under_a_free_name(v1):
    created = [v1.send("POST", "datasets/generate", BODY) for _ in range(3)]
    assert [item["exampleCount"] for item in created] == [3, 3, 3]
    assert [item["name"] for item in created[:2]] == ["Shop examples", "Shop examples (2026-10-05 12:34)"]
    assert re.fullmatch(r"Shop examples \(2026-10-05 12:34\) [0-9a-f]{8}", created[2]["name"])
    first, second = ([row["prompt"] for row in v1.get(f"datasets/{item['id']}/examples")] for item in created[:2])
    assert first == second


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ({}, ["numExamples", "targetAgent"]),
        (BODY | {"numExamples": 0}, ["numExamples"]),
        (BODY | {"numExamples": 5001}, ["numExamples"]),
        (BODY | {"numExamples": 4999}, ["numExamples"]),
    ],
)
def test_a_body_that_breaks_a_rule_or_the_datasets_limit_is_rejected(v2, dataset, body, fields):
    response = v2.call("PUT", f"{dataset}/examples/generate", json=body)
    assert response.status_code == 422
    assert sorted(response.json()["validationDetails"]) == fields


def test_an_unknown_dataset_is_not_found(api):
    assert api.get_status(api.action, f"datasets/{UNKNOWN_ID}/examples/generate", json=BODY) == 404


def test_a_dataset_without_free_sequence_numbers_fails_the_generation(v1, v2, dataset):
    v1.send("POST", f"{dataset}/examples", {"prompt": "Last?", "sequenceNumber": 2**31 - 1})
    assert "EXAMPLE_GEN_FAILED" in v1.call("POST", f"{dataset}/examples/generate", json=BODY).text
    _, location = start_generation(v2, f"{dataset}/examples")
    assert [v2.get(location)["status"] for _ in range(3)][-1] == "failed"
    assert v2.get(dataset)["exampleCount"] == 3

"""Which requests the platform rejects, with which status, and on which fields."""

import gzip

import pytest

from tests.support import FIRST_SEED, UNKNOWN_ID

pytestmark = pytest.mark.mock_platform(FIRST_SEED, pace="manual", now="2027-01-01T00:00:00Z")
EXAMPLE = "examples/01990000-0000-7000-8000-0000000000e1"
JUDGE = {
    "name": "j",
    "description": "d",
    "model": "m",
    "promptTemplate": "{{Response}}",
    "choiceScores": {"a": 0, "b": 1},
}


@pytest.fixture
def paths(mock_platform):
    return {
        "dataset": f"datasets/{mock_platform.datasets['bike-shop'].id}",
        "experiment": f"experiments/{mock_platform.experiments['bike-shop-nightly'].id}",
        "judge": f"evaluators/{mock_platform.evaluators['polite'].id}",
        "built-in": f"evaluators/{mock_platform.evaluators['SQL'].id}",
        "example": EXAMPLE,
    }


def test_null_clears_the_description_of_a_dataset_or_an_experiment(api, paths):
    for path in (paths["dataset"], paths["experiment"]):
        assert [api.send("PATCH", path, {"description": text})["description"] for text in ("d", None)] == ["d", None]


def test_null_is_rejected_for_a_field_that_cannot_be_cleared(v1, get_rejection, paths):
    for kind, keys in {
        "dataset": ["name"],
        "experiment": ["name", "runsPerExample", "maxWorkers", "datasetId", "evaluatorIds", "targetAgent"],
        "judge": ["name", "description", "model", "promptTemplate", "choiceScores"],
        "example": ["prompt"],
    }.items():
        for key in keys:
            assert get_rejection("PATCH", paths[kind], {key: None}) == (422, [key])
            assert v1.get_status("PATCH", paths[kind], json={key: None}) == 422


def test_an_evaluators_type_cannot_be_patched_even_to_the_one_it_has(v1, get_rejection, paths):
    assert get_rejection("PATCH", paths["judge"], {"evaluatorType": "llm_judge"}) == (422, ["evaluatorType"])
    assert v1.get_status("PATCH", paths["judge"], json={"type": "llm_judge"}) == 422


@pytest.mark.parametrize("change", [{"name": None}, {"model": "m", "description": " "}, {"evaluatorType": "decision"}])
def test_anything_but_the_model_of_a_built_in_is_a_conflict_before_it_is_invalid(v2, paths, change):
    response = v2.call("PATCH", paths["built-in"], json=change)
    assert response.status_code == 409
    assert response.json()["message"][:8] == "Built-in"


def test_giving_a_built_in_judge_the_model_that_it_has_changes_nothing(api, paths):
    before = api.get(paths["built-in"])
    assert api.send("PATCH", paths["built-in"], {"model": None}) == before


@pytest.mark.parametrize("score", ["1", [1], True])
def test_a_choice_score_that_is_no_number_is_malformed_before_any_other_error(api, paths, score):
    body = {"name": "", "choiceScores": {"a": score}}
    assert api.get_status("POST", "evaluators", json=body) == 400
    assert [api.get_status("PATCH", paths[kind], json=body) for kind in ("judge", "built-in")] == [400, 400]


def test_a_judge_may_have_none_of_a_decision_evaluators_settings(get_rejection, paths):
    settings = {"question": {"type": "boolean"}, "scoring": "chosen", "reads": ["response"], "minConfidence": 0.9}
    settings["escalateToEvaluatorId"] = UNKNOWN_ID
    assert get_rejection("POST", "evaluators", JUDGE | settings) == (422, sorted(settings))
    assert get_rejection("PATCH", paths["judge"], settings) == (422, sorted(settings))


def test_a_node_placeholder_is_normalized_and_needs_an_id(v2, get_rejection):
    for placeholder in ("{{Node Output}}", "{{ node input : }}"):
        body = JUDGE | {"promptTemplate": "{{Response}}" + placeholder}
        assert get_rejection("POST", "evaluators", body) == (422, ["promptTemplate"])
    created = v2.send(
        "POST", "evaluators", JUDGE | {"promptTemplate": "{{response}}{{ node output : a }}{{NODEINPUT:B}}"}
    )
    assert created["promptTemplate"] == "{{Response}}{{Node Output: a}}{{Node Input: B}}"


def test_a_trigger_on_an_empty_dataset_is_rejected_on_the_dataset(v2, get_rejection, paths):
    v2.send("PATCH", paths["experiment"], {"datasetId": v2.send("POST", "datasets", {"name": "empty"})["id"]})
    assert get_rejection("PUT", f"{paths['experiment']}/trigger", {}) == (422, ["datasetId"])


def test_cancelling_a_run_that_has_ended_has_a_fixed_message(v2, mock_platform):
    response = v2.call("PUT", f"runs/{mock_platform.runs['monday'].id}/cancel")
    assert response.status_code == 422
    assert response.json()["message"] == "Unable to cancel run"


def test_evaluators_sort_by_name_or_time_only(api, get_rejection):
    assert [api.get("evaluators", sort=sort)[0]["name"] for sort in ("name", "createdTime:desc")] == [
        "Closed QA",
        "polite",
    ]
    assert get_rejection("GET", "evaluators?sort=updatedTime") == (422, ["sort"])
    assert get_rejection("GET", "evaluators?sort=name:up") == (400, ["sort"])


@pytest.mark.parametrize("name", ["datasetId", "evaluatorId"])
def test_a_filter_by_id_must_be_a_uuid(v1, get_rejection, name):
    assert get_rejection("GET", f"experiments?{name}=x") == (400, [name])
    assert v1.get_status("GET", f"experiments?{name}=x") == 422


def test_a_file_must_come_in_a_multipart_body_with_known_parts(v2, get_rejection, paths):
    upload, import_ = f"{EXAMPLE}/inputArtifact", f"{paths['dataset']}/examples/import"
    file = {"file": ("a.csv", b"prompt\na")}
    assert [v2.get_status("PUT", path, json={"file": "a"}) for path in (upload, import_)] == [400, 400]
    assert get_rejection("PUT", upload, files=file | {"other": ("b", b"")}) == (400, ["other"])
    assert get_rejection("PUT", import_, files=file, data={"description": "d"}) == (400, ["description"])
    assert v2.get_status("PUT", upload, files=file, data={"description": "d"}) == 200


def test_a_file_that_is_too_large_or_is_not_text_is_rejected_on_the_file(get_rejection):
    assert get_rejection("PUT", f"{EXAMPLE}/inputArtifact", files={"file": ("a", bytes(10_000_001))}) == (413, ["file"])
    assert get_rejection("PUT", f"{EXAMPLE}/expectedArtifact", files={"file": ("a.png", b"\0")}) == (422, ["file"])


def test_a_gzip_body_is_named_as_the_cause(api, paths):
    for method, path in (("POST", "datasets"), (api.action, f"{paths['dataset']}/examples/import")):
        response = api.call(method, path, data=gzip.compress(b'{"name":"a"}'), headers={"Content-Encoding": "gzip"})
        assert response.status_code == 400
        assert response.json()["message"][:32] == "The body is compressed with gzip"


@pytest.mark.parametrize("route", ["runs", "seed", "faults"])
def test_a_gzip_body_is_named_on_control_routes_too(v1, route):
    response = v1.call("POST", f"/_mock/{route}", data=gzip.compress(b"{}"), faulty=True)
    assert response.status_code == 400
    assert response.json()["message"][:32] == "The body is compressed with gzip"

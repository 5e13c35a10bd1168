"""Datasets, examples, evaluators, experiments and the watchlist."""

import pytest

from tests.support import FIRST_SEED, UNKNOWN_ID, Api

pytestmark = pytest.mark.mock_platform(FIRST_SEED, pace="manual", now="2027-01-01T00:00:00Z")
EXAMPLE = "examples/01990000-0000-7000-8000-0000000000e1"
MONDAY = "runs/01990000-0000-7000-8000-000000000001"
JUDGE = {
    "name": "j",
    "description": "d",
    "model": "m",
    "promptTemplate": "{{response}}",
    "choiceScores": {"b": 1, "a": 0},
}


@pytest.fixture
def dataset(mock_platform):
    return f"datasets/{mock_platform.datasets['bike-shop'].id}"


@pytest.fixture
def experiment(mock_platform):
    return f"experiments/{mock_platform.experiments['bike-shop-nightly'].id}"


@pytest.fixture
def settings(mock_platform, dataset):
    return {
        "name": "e",
        "datasetId": dataset[9:],
        "targetAgent": "A",
        "evaluatorIds": [mock_platform.evaluators["SQL"].id],
    }


def get_cause(response):
    return response.status_code, response.headers.get("X-Mock-Cause", response.json()["message"]).split(":")[0]


def test_what_one_version_creates_the_other_reads_at_its_location(v1, v2):
    response = v1.call("POST", "datasets", json={"NAME": " Tyres ", "description": ""})
    id = response.json()["data"]["id"]
    assert response.status_code == 201
    assert response.headers["Location"] == f"/api/v1/platform/evaluations/datasets/{id}"
    assert response.json()["data"]["createdAt"] == "2027-01-01T00:00:00.000000+00:00"
    assert v2.get(f"datasets/{id}") == {
        "id": id,
        "type": "dataset",
        "name": "Tyres",
        "description": None,
        "isDefault": False,
        "exampleCount": 0,
        "inputDataExampleCount": 0,
        "experimentCount": 0,
        "createdBy": "sam@dev.local",
        "updatedBy": "sam@dev.local",
        "createdTime": "2027-01-01T00:00:00.000Z",
        "updatedTime": "2027-01-01T00:00:00.000Z",
    }


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"{", 400),
        (b"[]", 400),
        (b'{"name": 5}', 400),
        (b'{"name": "a", "colour": 1}', 400),
        (b"[" * 100_000, 400),
        (b"{}", 422),
        (b'{"name": null}', 422),
        (b'{"name": "  "}', 422),
        (('{"name": "%s"}' % ("é" * 128)).encode(), 422),
        (b'{"name": "a", "description": "%b"}' % (b"x" * 1001), 422),
        (b'{"name": " BIKE-shop"}', 409),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_invalid_body_is_rejected_and_creates_nothing(api, body, status):
    assert api.get_status("POST", "datasets", data=body) == status
    assert len(api.get("datasets")) == 1


def test_v1_returns_details_for_an_unknown_key_and_v2_for_every_invalid_field(v1, v2):
    assert v1.call("POST", "datasets", json={"x": 1}).json()["validationDetails"] == {"x": ["unknown field"]}
    assert "validationDetails" not in v1.call("POST", "datasets", json={}).json()
    assert v2.call("POST", "datasets", json={}).json()["validationDetails"] == {"name": ["is required"]}


def test_an_update_is_partial_and_only_v1_takes_an_empty_body(v1, v2, dataset):
    changed = v1.send("PATCH", dataset, {"description": ""})
    assert changed["name"] == "bike-shop"
    assert changed["description"] is None
    assert changed["updatedAt"][:10] == "2027-01-01"
    assert v1.send("PATCH", dataset, {"name": "Bike-Shop"})["name"] == "Bike-Shop"
    assert v1.get_status("PATCH", dataset) == 200
    assert v2.get_status("PATCH", dataset) == 400


def test_datasets_are_filtered_and_sorted(api):
    def list_names(**query):
        return [dataset["name"] for dataset in api.get("datasets", **query)]

    for name in ("Ärger 50%", "alpha"):
        api.send("POST", "datasets", {"name": name})
    assert list_names() == ["alpha", "Ärger 50%", "bike-shop"]
    assert list_names(name="äR") == list_names(name="%") == ["Ärger 50%"]
    assert list_names(sort="name") == ["alpha", "bike-shop", "Ärger 50%"]
    assert list_names(sort="exampleCount:desc")[0] == "bike-shop"


@pytest.mark.parametrize(("query", "status"), [("name:up", 400), ("colour", 422), ("name&sort=name", 422)])
def test_an_invalid_sort_is_rejected(v2, query, status):
    assert v2.get_status("GET", f"datasets?sort={query}") == status


def test_deleting_a_dataset_empties_its_runs_and_keeps_their_summary(api, dataset, experiment):
    before = api.get(MONDAY)
    assert api.get_status("DELETE", dataset) == 204
    assert api.get(f"{MONDAY}/results") == []
    assert api.get(MONDAY) | {"cost": None} == before | {"cost": None}
    assert api.get(experiment)["datasetId"] is None
    assert api.get(experiment)["datasetName"] is None
    assert api.get_status(api.action, f"{experiment}/trigger", json={}) == 422


def test_resources_of_an_active_run_cannot_be_deleted(api, dataset, experiment):
    (run,) = api.trigger(experiment[12:])
    group = api.get(f"runs/{run}")["runGroupId"]
    assert [
        get_cause(api.call("DELETE", path)) for path in (dataset, experiment, f"runs/{run}", f"runGroups/{group}")
    ] == [
        (422, code)
        for code in ("DATASET_HAS_ACTIVE_RUNS", "EXPERIMENT_HAS_ACTIVE_RUNS", "RUN_IS_ACTIVE", "RUN_IS_ACTIVE")
    ]


def test_examples_take_the_next_number_and_gaps_remain(api, dataset):
    def add_example(**body):
        return api.call("POST", f"{dataset}/examples", json={"prompt": " Hi "} | body)

    assert add_example(sequenceNumber=10).status_code == 201
    created = add_example(expectedResponse="").json()["data"]
    assert created["sequenceNumber"] == 11
    assert created["prompt"] == " Hi "
    assert created["expectedResponse"] is None
    assert get_cause(add_example(sequenceNumber=10)) == (422, "EXAMPLE_SEQUENCE_NUMBER_TAKEN")
    assert [add_example(sequenceNumber=number).status_code for number in (0, 1.5, True)] == [422, 400, 400]
    assert add_example(prompt=" ").status_code == 422
    assert [row["sequenceNumber"] for row in api.get(f"{dataset}/examples", content="hI")] == [10, 11]


def test_editing_an_example_leaves_old_results_as_they_were(v1, v2):
    assert v1.send("PATCH", EXAMPLE, {"expectedResponse": None})["expectedResponse"] is None
    assert v1.get(f"{MONDAY}/results")[0]["expectedResponse"] == "At nine."
    assert [api.get_status("PATCH", EXAMPLE, json={"sequenceNumber": 9}) for api in (v1, v2)] == [400, 422]


def test_deleting_an_example_deletes_its_results_from_every_run(api):
    gone = api.get(f"{MONDAY}/results")[0]["id"]
    api.send("DELETE", EXAMPLE)
    assert [row["exampleId"][-2:] for row in api.get_rows(f"{MONDAY}/results", size=3)] == ["e2", "e2", "e3", "e3"]
    assert api.get_status("GET", f"runResults/{gone}") == 404
    assert api.get(MONDAY)["progressTotal"] == 6


def test_built_in_evaluators_come_first_in_the_platforms_order(api):
    assert [evaluator["name"] for evaluator in api.get("evaluators")] == [
        "Factuality", "Closed QA", "Summary", "SQL", "Translation", "Security", "Valid JSON", "JSON Diff",
        "Response Match", "Levenshtein", "LLM Judge", "Workflow Path", "Output Facts", "polite",
    ]  # fmt: skip


def test_a_judge_has_its_placeholders_rewritten_and_its_choices_sorted(api):
    response = api.call(
        "POST", "evaluators", json=JUDGE | {"promptTemplate": "{{ expected  response }} {{RESPONSE}} {{x}}"}
    )
    assert '"promptTemplate":"{{Expected Response}} {{Response}} {{x}}","choiceScores":{"a":0,"b":1}' in response.text


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"description": " "}, 422),
        ({"model": None}, 422),
        ({"promptTemplate": "{{Prompt}}"}, 422),
        ({"choiceScores": {"a": 1}}, 422),
        ({"type": "heuristic"}, 422),
        ({"name": "closed qa"}, 409),
        ({"evaluatorType": "llm_judge"}, 400),
        ({"type": "decision", "question": {}}, 422),
    ],
)
def test_an_invalid_evaluator_is_rejected(v1, mock_platform, change, status):
    assert v1.get_status("POST", "evaluators", json=JUDGE | change) == status
    assert v1.get_status("PATCH", f"evaluators/{mock_platform.evaluators['polite'].id}", json=change) == status


def test_only_the_model_of_a_built_in_judge_can_change(v1, v2, mock_platform):
    judge, heuristic = (f"evaluators/{mock_platform.evaluators[name].id}" for name in ("SQL", "Levenshtein"))
    assert [v1.send("PATCH", judge, {"model": model})["model"] for model in ("general", None)] == ["general", None]
    for api, status in ((v1, 422), (v2, 409)):
        responses = api.call("DELETE", judge), api.call("PATCH", judge, json={"name": "x"})
        assert {*map(get_cause, responses), get_cause(api.call("PATCH", heuristic, json={"model": "m"}))} == {
            (status, "EVALUATOR_IS_SYSTEM_DEFAULT")
        }


def test_a_deleted_evaluator_is_detached_and_its_scores_stay(api, mock_platform, experiment):
    polite = mock_platform.evaluators["polite"].id
    assert api.get(f"evaluators/{polite}")["experimentCount"] == 1
    api.send("DELETE", f"evaluators/{polite}")
    assert len(api.get(experiment)["evaluatorIds"]) == 1
    assert api.get(experiment)["primaryEvaluatorId"] is None
    assert api.get(f"{MONDAY}/results")[0]["scores"][0]["evaluatorId"] == polite


def test_an_experiment_has_the_platforms_defaults(api, settings):
    created = api.send("POST", "experiments", settings | {"runAs": " eval "})
    keys = ("models", "runsPerExample", "maxWorkers", "primaryEvaluatorId", "runAs", "datasetName", "latestRunStatus")
    assert [created[key] for key in keys] == [[], 1, 4, None, "system:eval", "bike-shop", None]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"datasetId": UNKNOWN_ID}, 422),
        ({"evaluatorIds": [UNKNOWN_ID]}, 422),
        ({"evaluatorIds": []}, 422),
        ({"primaryEvaluatorId": UNKNOWN_ID}, 422),
        ({"models": [{"model": "m"}] * 4}, 422),
        ({"models": ["m"]}, 400),
        ({"runsPerExample": 11}, 422),
        ({"maxWorkers": 0}, 422),
        ({"runAs": "default"}, 422),
        ({"runAs": "a b"}, 422),
        ({"targetWorkflow": "w"}, 422),
    ],
)
def test_an_invalid_experiment_is_rejected(api, settings, experiment, change, status):
    assert api.get_status("POST", "experiments", json=settings | change) == status
    assert api.get_status("PATCH", experiment, json=change) == status


def test_models_are_free_form_in_v1_and_typed_in_v2(v1, v2, experiment):
    models = [{"model": "m", "temperature": 0.5}]
    assert v1.send("PATCH", experiment, {"models": models})["models"] == models
    assert v2.get(experiment)["models"] == [{"modelConfigId": None, "model": "m", "alias": ""}]
    assert [v2.get_status("PATCH", experiment, json={"models": value}) for value in (models, [{}], None)] == [
        400,
        422,
        200,
    ]
    assert v1.get(experiment)["models"] == []


def test_replacing_the_evaluators_leaves_the_old_primary_and_outdates_old_groups(
    api, mock_platform, experiment, settings
):
    changed = api.send("PATCH", experiment, {"evaluatorIds": settings["evaluatorIds"]})
    assert changed["primaryEvaluatorId"] == mock_platform.evaluators["polite"].id
    assert api.get(f"runGroups/{mock_platform.runs['monday'].run_group_id}")["configOutdated"] is True


def test_experiment_filters_are_exact_and_combine(api, settings):
    api.send("POST", "experiments", settings)
    assert len(api.get("experiments", datasetId=settings["datasetId"])) == 2
    assert [item["name"] for item in api.get("experiments", evaluatorId=settings["evaluatorIds"][0])] == ["e"]
    assert api.get("experiments", evaluatorId=settings["evaluatorIds"][0], targetAgent="BikeShop") == []


def test_deleting_an_experiment_a_group_or_a_run_deletes_its_results(api, mock_platform, experiment):
    runs = mock_platform.runs
    result = api.get(f"{MONDAY}/results")[0]["id"]
    api.send("DELETE", MONDAY)
    api.send("DELETE", f"runGroups/{runs['locked-out'].run_group_id}")
    assert api.get_status("GET", f"runResults/{result}") == 404
    assert [group["runName"] for group in api.get("runGroups")] == ["last-month"]
    api.send("DELETE", experiment)
    assert api.get("runGroups") == api.get("runGroupAgents") == []


def test_the_watchlist_is_replaced_whole_and_belongs_to_one_user(mock_platform):
    mock_platform.configure(tokens=["first", "second:read"])
    first, second = (Api(mock_platform.url, token=token) for token in ("first", "second"))
    entries = second.send("PUT", "watchlist", {"agentNames": [" BikeShop", "Other", "BikeShop"]})
    assert [(item["agentName"], item["isBuiltIn"], item["position"]) for item in entries] == [
        ("BikeShop", False, 0),
        ("Other", True, 1),
    ]
    assert second.get("watchlist") == entries
    assert first.get("watchlist") == []
    for names in (list("abcdef"), [" "]):
        assert list(second.call("PUT", "watchlist", json={"agentNames": names}).json()["validationDetails"]) == [
            "agentNames"
        ]
    assert second.send("PUT", "watchlist", {"agentNames": None}) == []

"""The watchlist's chart data."""

import pytest


def build_experiment(name, **spec):
    defaults = {
        "datasetId": "d",
        "evaluatorIds": ["Closed QA"],
        "primaryEvaluatorId": "Closed QA",
        "targetAgent": "Shop",
    }
    models = [{"modelConfigId": "general"}, {"modelConfigId": "other"}]
    return {"kind": "experiment", "name": name, "spec": defaults | {"models": models} | spec}


def build_run(experiment, day, score=1, model="general", **spec):
    trials = [{"example": 1, "response": "a", "scores": {} if score is None else {"Closed QA": score}}]
    spec |= {"experiment": experiment, "model": model, "startedAt": f"2026-03-{day:02}T00:00:00Z", "trials": trials}
    return {"kind": "run", "name": f"{experiment}-{day}-{model}", "spec": spec}


SEED = [
    {"kind": "dataset", "name": "d", "examples": [{"prompt": "When?"}]},
    {"kind": "watchlist", "name": "sam@dev.local", "agentNames": ["Shop", "Flow", "Picky"]},
    *(build_experiment(name) for name in ("once", "twice", "thrice", "daily")),
    *(build_run("daily", day, day / 100) for day in range(12, 0, -1)),
    *(build_run("thrice", day, score) for day, score in ((1, 1), (2, None), (3, 0))),
    build_run("thrice", 4, model="other"),
    build_run("thrice", 5, status="cancelled"),
    *(build_run("twice", day) for day in (1, 2)),
    build_run("once", 1),
    build_experiment("flow", targetAgent="", targetWorkflow="Flow"),
    build_run("flow", 2, 0.25, model="general", group="both"),
    build_run("flow", 1, 0.75, model="other", group="both"),
    build_experiment("no-models", targetAgent="Picky", models=[]),
    build_experiment("no-primary", targetAgent="Picky", primaryEvaluatorId=None),
    build_run("no-models", 1, model=""),
    build_run("no-primary", 1),
]

pytestmark = pytest.mark.mock_platform(seed=SEED)


def list_scores(chart):
    return [
        (series["experimentName"], [point["score"] for point in series["points"]]) for series in chart["experiments"]
    ]


def test_the_three_busiest_experiments_show_their_last_ten_completed_groups_with_the_agents_model(api):
    shop = api.get("watchlist/chartData")[0]
    assert shop["agentName"] == "Shop"
    assert shop["resolvedModelProvider"] == "general"
    assert shop["position"] == 0
    assert list_scores(shop) == [
        ("daily", [0.03, 0.04, 0.05, 0.06, 0.07, 0.08, 0.09, 0.1, 0.11, 0.12]),
        ("thrice", [1, None, 0]),
        ("twice", [1, 1]),
    ]


def test_a_workflows_group_is_charted_by_its_earliest_run_whatever_the_model(v2):
    flow = v2.get("watchlist/chartData")[1]
    assert flow["targetType"] == "workflow"
    assert flow["resolvedModelProvider"] is None
    assert list_scores(flow) == [("flow", [0.75])]
    (series,) = flow["experiments"]
    assert series["primaryEvaluatorName"] == "Closed QA"
    assert series["points"][0]["startedTime"] == "2026-03-01T00:00:00.000Z"


def test_an_experiment_without_models_or_a_primary_evaluator_is_never_charted(v2):
    (picky,) = v2.get("watchlist/chartData", pageSize=1, pageNumber=3)
    assert picky["agentName"] == "Picky"
    assert picky["experiments"] == []


@pytest.mark.parametrize(
    ("entry", "series_count"),
    [
        ({"modelConfigId": "01a00000-0000-7000-8000-00000000000a"}, 1),
        ({"model": "general"}, 1),
        ({"model": "tiny", "alias": "general"}, 0),
        ({"modelConfigId": "01a00000-0000-7000-8000-00000000000b"}, 0),
    ],
)
def test_a_run_is_charted_if_its_model_is_the_default_alias_or_that_models_id(v2, mock_platform, entry, series_count):
    mock_platform.configure(pace="instant")
    mock_platform.add_seed({"kind": "model", "name": "general", "id": "01a00000-0000-7000-8000-00000000000a"})
    experiment_id = mock_platform.experiments["once"].id
    v2.send("PATCH", f"experiments/{experiment_id}", {"targetAgent": "Solo", "models": [entry]})
    v2.send("DELETE", f"runs/{mock_platform.runs['once-1-general'].id}")
    v2.trigger(experiment_id)
    v2.send("PUT", "watchlist", {"agentNames": ["Solo"]})
    assert len(v2.get("watchlist/chartData")[0]["experiments"]) == series_count

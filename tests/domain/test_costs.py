"""The cost of results, runs and run groups."""

import pytest

from mockplatform import MockPlatform
from mockplatform.seeds.diagnostics import SeedError
from tests.support import Api, build_documents

TOKENS = {"input": 70, "output": 5}
TRIALS = [
    {"response": "Yes.", "cost": 0.1, "tokens": TOKENS, "judge": {"cost": 5}},
    {"blocked": True, "cost": 0.2, "tokens": TOKENS},
    {"error": "overloaded", "cost": 0.04, "tokens": TOKENS},
    {"response": "No."},
]
RUN = {"name": "r", "trials": TRIALS}


def get_run(seed, path="", version="v2"):
    with MockPlatform(seed) as platform:
        return Api(platform.url, version).get(f"runs/{platform.runs['r'].id}{path}")


def dump_seed(seed):
    with MockPlatform(seed) as platform:
        return platform.dump()


def test_a_runs_total_includes_failed_trials_and_excludes_judges():
    assert get_run(build_documents(RUN, examples=4))["cost"] == {
        "total": "0.3400000000",
        "trials": 4,
        "pricedTrials": 3,
    }


@pytest.mark.parametrize(("trial", "total", "priced_count"), [({}, None, 0), ({"cost": 0}, "0.0000000000", 1)])
def test_an_unknown_total_is_null_and_not_zero(trial, total, priced_count):
    seed = build_documents({"name": "r", "trials": [{"response": "Yes.", **trial}]})
    assert get_run(seed)["cost"] == {"total": total, "trials": 1, "pricedTrials": priced_count}


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_only_an_answered_result_has_a_cost(version):
    results = get_run(build_documents(RUN, examples=4), "/results", version)
    assert [result["cost"] for result in results] == ["0.1000000000", None, None, None]


def test_only_an_answered_result_has_token_usage():
    results = get_run(build_documents(RUN, examples=4), "/results")
    assert [result["tokenUsage"] and result["tokenUsage"]["totalTokens"] for result in results] == [75, *[None] * 3]


def test_a_workflows_total_includes_a_trial_whose_breakdown_is_incomplete():
    run = {"name": "r", "trials": [{"failureKind": "node_failed", "cost": 0.5}]}
    assert get_run(build_documents(run, targetAgent="", targetWorkflow="Flow"))["cost"]["total"] == "0.5000000000"


@pytest.fixture(scope="module")
def grouped_platform():
    other_run = {"name": "s", "group": "g", "trials": [{"response": "Yes.", "cost": 1}]}
    with MockPlatform(build_documents(RUN | {"group": "g"}, other_run, examples=4)) as platform:
        yield platform


def test_a_group_and_its_row_sum_the_costs_of_its_runs(grouped_platform):
    api = Api(grouped_platform.url, "v2")
    (row,) = api.get("runGroups")
    expected = {"total": "1.3400000000", "trials": 5, "pricedTrials": 4}
    assert [row["cost"], api.get(f"runGroups/{row['id']}")["cost"]] == [expected, expected]


def test_v1_has_no_cost_on_runs_or_groups(grouped_platform):
    api = Api(grouped_platform.url, "v1")
    (row,) = api.get("runGroups")
    group = api.get(f"runGroups/{row['runGroupId']}")
    assert [resource for resource in (row, group, *group["runs"]) if "cost" in resource] == []


def test_the_cost_grows_as_trials_finish():
    simulation = {"kind": "simulation", "name": "Agent", "spec": {"cost": {"mean": 0.25, "sd": 0}}}
    with MockPlatform([*build_documents(), simulation], pace="manual") as platform:
        api, costs = Api(platform.url, "v2"), []
        (run_id,) = api.trigger(platform.experiments["e"].id)
        for _ in range(2):
            costs.append(api.get(f"runs/{run_id}")["cost"])
            platform.advance(run_id, 1)
        costs.append(api.get(f"runs/{run_id}")["cost"])
    assert [tuple(cost.values()) for cost in costs] == [(None, 0, 0), ("0.2500000000", 1, 1), ("0.5000000000", 2, 2)]


def test_deleting_an_example_removes_its_trials_from_the_cost():
    with MockPlatform(build_documents(RUN, examples=4)) as platform:
        api, path = Api(platform.url, "v2"), f"runs/{platform.runs['r'].id}"
        api.send("DELETE", f"examples/{api.get(f'{path}/results')[0]['exampleId']}")
        assert api.get(path)["cost"] == {"total": "0.2400000000", "trials": 3, "pricedTrials": 2}


def test_back_filled_results_count_only_after_the_response_to_cancel():
    with MockPlatform(
        build_documents({"name": "r", "status": "running", "trials": [{"score": 1}]}, examples=3)
    ) as platform:
        api, path = Api(platform.url, "v2"), f"runs/{platform.runs['r'].id}"
        assert [run["cost"]["trials"] for run in (api.send("PUT", f"{path}/cancel"), api.get(path))] == [1, 3]


def test_a_dump_keeps_the_spend_of_failed_trials():
    assert get_run(dump_seed(build_documents(RUN, examples=4)))["cost"]["total"] == "0.3400000000"


def test_a_recorded_cost_overrides_the_trials_and_survives_a_dump():
    seed = build_documents(RUN | {"recorded": {"cost": {"total": "0.9", "trials": 4, "pricedTrials": 4}}}, examples=4)
    assert get_run(dump_seed(seed))["cost"] == {"total": "0.9000000000", "trials": 4, "pricedTrials": 4}


def test_a_recorded_cost_requires_the_number_of_trials():
    with pytest.raises(SeedError, match=r"recorded\.cost\.trials is required"):
        dump_seed(build_documents(RUN | {"recorded": {"cost": {"total": 1}}}, examples=4))

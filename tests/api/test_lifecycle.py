"""Triggered runs, at each pace."""

import pytest

from mockplatform.testing import ControlError
from tests.support import FIRST_SEED, build_documents

pytestmark = pytest.mark.mock_platform(FIRST_SEED, now="2020-01-01T12:00:00Z")
manual = pytest.mark.mock_platform(pace="manual")


@pytest.fixture
def experiment(mock_platform):
    return mock_platform.experiments["bike-shop-nightly"].id


def get_progress(api, run):
    shown = api.get(f"runs/{run}")
    return shown["status"], shown["progressCurrent"]


def test_polling_takes_a_run_through_pending_and_running(v1, experiment):
    (run,) = v1.trigger(experiment)
    assert [get_progress(v1, run) for _ in range(5)] == [
        ("pending", 0), ("running", 2), ("running", 4), ("completed", 6), ("completed", 6),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "path",
    ["runs/{id}/results", "experiments/{experimentId}/runs", "experiments", "runGroups", "runGroups/{runGroupId}"],
)
def test_any_get_that_shows_a_run_moves_it(v1, experiment, path):
    (run,) = v1.send("POST", f"experiments/{experiment}/trigger")
    for _ in range(3):
        v1.get(path.format(**run))
    assert get_progress(v1, run["id"]) == ("completed", 6)


def test_what_does_not_show_a_run_leaves_it_alone(v1, experiment, mock_platform):
    (run,) = v1.trigger(experiment)
    for _ in range(3):
        v1.get(f"runs/{run}/results", pageNumber=2)
        v1.get("experiments", targetAgent="Other")
        v1.call("HEAD", f"runs/{run}")
        v1.call("GET", f"runs/{run}/export")
        mock_platform.summary(run)
    assert get_progress(v1, run) == ("pending", 0)


@pytest.mark.mock_platform(pace="instant")
def test_at_the_instant_pace_the_response_is_pending_and_the_first_poll_is_done(v1, experiment):
    (run,) = v1.send("POST", f"experiments/{experiment}/trigger")
    assert run["status"] == "pending"
    assert run["progressTotal"] == 6
    assert run["summaryScores"] == {}
    assert run["completedAt"] is None
    assert get_progress(v1, run["id"]) == ("completed", 6)


@pytest.mark.mock_platform(pace="clock")
def test_at_the_clock_pace_trials_take_their_time_on_the_workers(v1, experiment, mock_platform):
    mock_platform.add_seed(
        {"kind": "simulation", "name": "BikeShop", "spec": {"durationSeconds": {"mean": 10, "sd": 0}}}
    )
    (run,) = v1.trigger(experiment)
    seen = []
    for seconds in (9, 1, 9, 100):
        mock_platform.advance_clock(seconds)
        seen.append(get_progress(v1, run))
    assert seen == [("running", 0), ("running", 4), ("running", 4), ("completed", 6)]
    assert v1.get(f"runs/{run}")["completedAt"] == "2020-01-01T12:00:20.000000+00:00"


@pytest.mark.mock_platform(pace="clock")
def test_trials_that_end_out_of_order_are_listed_in_order(v1, experiment, mock_platform):
    (run,) = v1.trigger(experiment)
    for _ in range(30):
        mock_platform.advance_clock(1)
        order = [(row["exampleId"], row["trialIndex"]) for row in v1.get(f"runs/{run}/results")]
        assert order == sorted(order)
    assert len(order) == 6


@manual
def test_at_the_manual_pace_only_advance_moves_a_run(api, experiment, mock_platform):
    (run,) = api.trigger(experiment)
    assert [get_progress(api, run) for _ in range(5)] == [("pending", 0)] * 5
    assert mock_platform.advance(run, 5) == "running"
    assert len(api.get(f"runs/{run}/results")) == 5
    assert not api.get(f"runs/{run}")["summaryScores"]
    assert mock_platform.advance(run) == "completed"
    assert len(api.get(f"runs/{run}")["summaryScores"]) == 2
    with pytest.raises(ControlError, match="RUN_IS_TERMINAL"):
        mock_platform.advance(run)


@pytest.mark.mock_platform("demo", pace="instant")
def test_seeded_unfinished_runs_stand_still_until_advanced(v1, mock_platform):
    for name in ("pending", "running"):
        run = mock_platform.runs[name].id
        assert {get_progress(v1, run)[0] for _ in range(5)} == {name}
        assert mock_platform.advance(run) == "completed"
        assert len(v1.get(f"runs/{run}/results")) == v1.get(f"runs/{run}")["progressTotal"]


@manual
def test_a_trigger_makes_a_run_for_each_model_in_one_group(v1, v2, experiment, mock_platform):
    v1.send("PATCH", f"experiments/{experiment}", {"models": [{"modelConfigId": "b", "model": "x"}, {"model": "a"}]})
    b, a = v1.send("POST", f"experiments/{experiment}/trigger", {"runName": " Try "})
    assert [(run["model"], run["runName"]) for run in (b, a)] == [("b", "Try"), ("a", "Try")]
    mock_platform.advance(b["id"])
    path = f"runGroups/{a['runGroupId']}"
    group = v1.get(path)
    assert group["status"] == "pending"
    assert group["progressCurrent"] == 6
    assert group["progressTotal"] == 12
    assert group["completedAt"] is None
    assert v2.get(f"experiments/{experiment}/operations/{group['id']}")["status"] == "inProgress"
    assert {model: len(rows) for model, rows in v1.get(f"{path}/results")["resultsByModel"].items()} == {"a": 0, "b": 6}
    assert [row["tokenSummary"]["usageResultCount"] for row in v2.get(f"{path}/results")] == [0, 6]
    assert [item["runGroupId"] for item in v1.get("runGroups", name="tr", targetAgent="BikeShop")] == [group["id"]]


@manual
def test_runs_overlap_in_v1_and_conflict_in_v2_and_come_newest_first_whatever_the_clock(v1, v2, experiment):
    made = v1.trigger(experiment) + v1.trigger(experiment)
    assert v2.get_status("PUT", f"experiments/{experiment}/trigger", json={}) == 409
    assert [run["id"] for run in v1.get(f"experiments/{experiment}/runs")][:2] == made[::-1]


@manual
def test_the_total_is_recomputed_at_the_start_from_the_examples_of_the_trigger(v1, experiment, mock_platform):
    (run,) = v1.trigger(experiment)
    v1.send("POST", f"datasets/{mock_platform.datasets['bike-shop'].id}/examples", {"prompt": "Late."})
    v1.send("DELETE", "examples/01990000-0000-7000-8000-0000000000e1")
    v1.send("PATCH", f"experiments/{experiment}", {"runsPerExample": 5})
    mock_platform.advance(run, 0)
    shown = v1.get(f"runs/{run}")
    assert shown["progressTotal"] == 4
    assert shown["configSnapshot"]["dataset"]["example_count"] == 3


@manual
def test_a_run_records_the_file_that_it_started_with(v1, experiment, mock_platform):
    (run,) = v1.trigger(experiment)
    mock_platform.advance(run, 1)
    v1.upload("examples/01990000-0000-7000-8000-0000000000e2/inputArtifact", "order.csv", b"new")
    mock_platform.advance(run)
    row = v1.get(f"runs/{run}/results")[2]
    assert row["inputArtifact"]["version"] == 2
    assert v1.get_status("GET", f"runResults/{row['id']}/inputArtifact/order.csv") == 404


@manual
def test_cancelling_back_fills_a_running_run_and_not_a_pending_one(api, experiment, mock_platform):
    (run,) = api.trigger(experiment)
    assert api.send(api.action, f"runs/{run}/cancel")["status"] == "cancelled"
    assert api.get(f"runs/{run}/results") == []
    assert api.get_status(api.action, f"runs/{run}/cancel") == 422
    (run,) = api.trigger(experiment)
    mock_platform.advance(run, 1)
    shown = api.send(api.action, f"runs/{run}/cancel")
    assert shown["progressCurrent"] == 1
    assert shown["progressTotal"] == 6
    assert shown["errorMessage"] is None
    assert not shown["summaryScores"]
    filled = api.get(f"runs/{run}/results")[1:]
    assert [(row["expectedResponse"], row["scores"], "cancelled" in row["errorMessage"]) for row in filled] == [
        (None, [], True)
    ] * 5
    assert [row["durationSeconds"] is None for row in filled] == [False] * 4 + [True]


@pytest.mark.mock_platform(pace="instant")
def test_the_next_run_repeats_a_seeded_one_once(v1, experiment, mock_platform):
    mock_platform.next_run("bike-shop-nightly", like=mock_platform.runs["monday"])
    runs = mock_platform.runs["monday"].id, *v1.trigger(experiment), *v1.trigger(experiment)
    monday, repeated, fresh = (v1.call("GET", f"runs/{run}/export").text for run in runs)
    assert monday == repeated != fresh
    assert get_progress(v1, runs[1]) == ("completed_with_warnings", 6)


def test_a_trigger_needs_examples_and_evaluators(v1, experiment, mock_platform):
    v1.send("PATCH", f"experiments/{experiment}", {"evaluatorIds": [mock_platform.evaluators["polite"].id]})
    v1.send("DELETE", f"evaluators/{mock_platform.evaluators['polite'].id}")
    assert list(v1.call("POST", f"experiments/{experiment}/trigger").json()["validationDetails"]) == ["evaluatorIds"]
    v1.send("PATCH", f"experiments/{experiment}", {"datasetId": v1.send("POST", "datasets", {"name": "bare"})["id"]})
    assert "no examples" in v1.call("POST", f"experiments/{experiment}/trigger").text


@pytest.mark.mock_platform(pace="instant", max_attempts=5, daily_attempts=12)
def test_the_attempt_limits_reject_a_run_and_a_day(api, experiment, mock_platform):
    def trigger():
        return api.call(api.action, f"experiments/{experiment}/trigger", json={})

    assert trigger().status_code == 422
    mock_platform.configure(max_attempts=6)
    assert [trigger().status_code for _ in range(3)] == [202, 202, 429]
    assert trigger().headers["Retry-After"] == "43200"
    mock_platform.advance_clock(43200)
    assert trigger().status_code == 202


def test_the_first_poll_after_a_trigger_sees_what_was_changed_in_between(v1, mock_platform):
    experiment = mock_platform.add_experiment(examples=2)
    (run_id,) = v1.trigger(experiment.id)
    v1.send("PATCH", f"experiments/{experiment.id}", {"maxWorkers": 1})
    v1.send("POST", f"datasets/{experiment.dataset_id}/examples", {"prompt": "One more?"})
    group = v1.get(f"runGroups/{v1.get(f'runs/{run_id}')['runGroupId']}")
    assert group["configOutdated"] is True
    assert v1.get(f"datasets/{experiment.dataset_id}")["exampleCount"] == 3


def test_a_summary_covers_earlier_results_that_a_recorded_progress_does_not_count(v1, mock_platform):
    run = {"name": "r", "status": "running", "trials": [{"score": 0}], "recorded": {"progressCurrent": 0}}
    mock_platform.load(build_documents(run))
    mock_platform.advance("r")
    finished = v1.get(f"runs/{mock_platform.runs['r'].id}")
    values = [row["scores"][0]["score"] for row in v1.get(f"runs/{finished['id']}/results")]
    assert values == [0, 1]
    assert list(finished["summaryScores"].values()) == [0.5]

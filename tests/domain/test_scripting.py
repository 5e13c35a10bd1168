"""Runs that a test orders: by a seed's keys, by `POST /_mock/runs`, and for an experiment's next trigger."""

import pytest

from mockplatform import MockPlatform
from tests.support import Api, build_documents

JUDGE_AND_MATCH = ["Closed QA", "Response Match"]


class ControlClient(Api):
    """The control routes that order a run, and what the API then shows."""

    def post(self, path, body):
        return self.call("POST", f"/_mock/{path}", json=body, faulty=True)

    def post_control(self, path, **body):
        response = self.post(path, body)
        assert response.ok, response.text
        return response.json() if response.content else None

    def add_run(self, *trials, **keys):
        return self.read(self.post_control("runs", **keys | ({"trials": trials} if trials else {}))["id"])

    def add_experiment(self, **keys):
        return self.post_control("experiments", **keys)["id"]

    def queue_next_run(self, experiment_id, **keys):
        self.post_control(f"experiments/{experiment_id}/next-run", **keys)

    def read(self, run_id):
        """The run after as many polls as any run needs, with its `rows`."""
        runs = [self.get(f"runs/{run_id}") for _ in range(4)]
        return runs[-1] | {"rows": self.get_rows(f"runs/{run_id}/results")}

    def run_once(self, experiment_id):
        return self.read(*self.trigger(experiment_id))

    def dump(self):
        return self.call("GET", "/_mock/dump", faulty=True).json()


@pytest.fixture(scope="module")
def platform():
    with MockPlatform("empty") as platform:
        yield platform


@pytest.fixture
def mock(platform):
    platform.reset()
    return ControlClient(platform.url)


def list_scores(run):
    return [[score["score"] for score in row["scores"]] for row in run["rows"]]


ENDINGS = {  # the status, how the run's message starts, and how each back-filled row's does
    "cancelled": ("cancelled", "", "Run cancelled"),
    "timed-out": ("completed_with_warnings", "Run exceeded", "Run exceeded"),
    "agent-lost": ("completed_with_warnings", 'Agent unavailable: "TestAgent"', 'Agent unavailable: "TestAgent"'),
    "failed": ("failed", "Could not send", "Run failed"),
}


def assert_ends_after_two_of_four(run, ending):
    status, run_message, row_message = ENDINGS[ending]
    assert run["status"] == status
    assert run["progressCurrent"] == 2
    assert run["progressTotal"] == 4
    assert (run["errorMessage"] or "").startswith(run_message)
    assert not run["summaryScores"]
    assert "evaluatorStats" not in run
    assert [row["errorMessage"] for row in run["rows"][:2]] == [None, None]
    assert [row["errorMessage"].startswith(row_message) for row in run["rows"][2:]] == [True, True]
    for row in run["rows"][2:]:
        assert row["expectedResponse"] is None
        assert row["agentResponse"] is None
        assert row["failureKind"] is None
        assert not row["scores"]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("keys", [{}, {"after": 2}, {"trials": [{"score": 1}, {"score": 0}]}])
def test_an_added_run_with_an_ending_has_trials_to_back_fill(mock, ending, keys):
    run = mock.add_run(ending=ending, **keys)
    assert_ends_after_two_of_four(run, ending)
    assert run["completedAt"] >= max(row["createdAt"] for row in run["rows"])


@pytest.mark.parametrize("pace", ["poll", "instant", "clock", "manual"])
def test_every_pace_gives_the_ordered_ending(pace):
    with MockPlatform("empty", pace=pace, now="2026-03-01T00:00:00Z") as platform:
        mock = ControlClient(platform.url)

        def run_with(ending):
            mock.queue_next_run(experiment := mock.add_experiment(examples=4), ending=ending)
            (id,) = mock.trigger(experiment)
            platform.advance_clock(60)
            if pace == "manual":
                mock.post_control(f"runs/{id}/advance", **({"trials": 2} if ending == "never" else {}))
            return mock.read(id)

        for ending in ENDINGS:
            assert_ends_after_two_of_four(run_with(ending), ending)
        run = run_with("not-started")
        assert run["status"] == "failed"
        assert run["rows"] == []
        assert run["errorMessage"][:14] == "Could not load"
        run = run_with("never")
        assert run["status"] == "running"
        assert run["progressCurrent"] == 2
        assert mock.post_control(f"runs/{run['id']}/advance")["status"] == "completed"


def test_a_run_that_never_ends_can_be_cancelled(mock):
    run = mock.add_run(ending="never")
    mock.send("POST", f"runs/{run['id']}/cancel")
    assert_ends_after_two_of_four(mock.read(run["id"]), "cancelled")


def test_an_agent_that_is_lost_before_any_answer_fails_its_run(mock):
    assert mock.add_run(ending="agent-lost", after=0)["status"] == "failed"


def test_only_a_back_filled_trial_that_was_in_flight_has_a_duration(mock):
    experiment = mock.add_experiment(examples=4, maxWorkers=1)
    run = mock.add_run(experiment=experiment, ending="cancelled", after=1)
    assert [row["durationSeconds"] is not None for row in run["rows"]] == [True, True, False, False]


def test_an_empty_body_adds_a_finished_run_with_its_own_experiment(mock):
    first, second = mock.post_control("runs"), mock.post_control("runs")
    run = mock.read(first["id"])
    assert first["status"] == "completed"
    assert first["resultIds"] == [row["id"] for row in run["rows"]]
    assert first["runGroupId"] == run["runGroupId"]
    assert first["experimentId"] == run["experimentId"]
    assert mock.get(f"datasets/{first['datasetId']}")["exampleCount"] == 3
    assert second["experimentId"] != first["experimentId"]


def test_short_trials_get_outcomes_that_fit(mock):
    run = mock.add_run({"score": 1}, {"score": 0.49}, {"blocked": True}, {"blocked": False, "score": 0.5})
    assert list_scores(run) == [[1], [0.49], [], [0.5]]
    assert [row["agentResponse"] for row in run["rows"][:3]] == [
        "1 plus 1 is 2.",
        "Sorry, I could not find anything about that.",
        None,
    ]
    assert run["rows"][2]["failureKind"] == "auth_required"
    assert run["rows"][2]["errorMessage"].startswith("Authentication required:")


def test_trials_describe_their_examples_and_name_their_evaluators(mock):
    file = {"filename": "in.txt", "content": "hi", "version": 3}
    trial = {"prompt": "Hi?", "expected_response": "Hello.", "input_artifact": file, "scores": {"Factuality": 1}}
    run = mock.add_run(trial, {"score": 0.25, "scores": {"levenshtein": 0.75}})
    assert [item["name"] for item in run["evaluatorSnapshot"]] == ["Factuality", "Levenshtein"]
    assert list_scores(run) == [[1], [0.25, 0.75]]
    row = run["rows"][0]
    assert row["inputPrompt"] == "Hi?"
    assert row["expectedResponse"] == "Hello."
    assert row["inputArtifact"]["version"] == 3
    assert mock.call("GET", f"runResults/{row['id']}/inputArtifact/in.txt").content == b"hi"


def test_a_listed_score_of_output_facts_passes_only_at_one(mock):
    run = mock.add_run({"scores": {"Output Facts": 0.5}}, {"scores": {"Output Facts": {"score": 1}}})
    assert [row["scores"][0]["passed"] for row in run["rows"]] == [False, True]


def test_trials_without_an_example_fill_one_before_the_next():
    trials = [{"score": 0.1}, {"score": 0.2}, {"score": 0.3}, {"example": 3, "score": 0.4}, {"score": 0.5}]
    with MockPlatform(build_documents({"name": "r", "trials": trials}, examples=3, runsPerExample=2)) as platform:
        rows = Api(platform.url).get_rows(f"runs/{platform.runs['r'].id}/results")
    assert [(row["inputPrompt"][-2], row["trialIndex"]) for row in rows] == [
        ("1", 0), ("1", 1), ("2", 0), ("3", 0), ("3", 1)
    ]  # fmt: skip


@pytest.mark.parametrize(
    "keys",
    [
        {"judgeDown": True, "quality": 1},
        {"judgeDown": ["closed qa"], "trials": [{"score": 1}]},
        {"judgeDown": True, "trials": [{"scores": {"Response Match": 1}}]},
        {"trials": [{"scores": {"Closed QA": {"error": "no route to the model"}}}]},
    ],
)
def test_a_judge_that_is_down_gives_errored_scores_that_the_summary_leaves_out(mock, keys):
    run = mock.add_run(experiment=mock.add_experiment(examples=1, evaluatorIds=JUDGE_AND_MATCH), **keys)
    (row,) = run["rows"]
    judged, matched = row["scores"]
    assert judged["score"] == 0
    assert judged["passed"] is False
    assert judged["choice"] is None
    assert row["errorMessage"] is None
    assert judged["reasoning"].startswith("Evaluation failed: ")
    assert "details" not in judged
    assert run["status"] == "completed_with_warnings"
    assert run["errorMessage"] is None
    assert run["summaryScores"] == {matched["evaluatorId"]: 1}


def test_a_judge_that_replied_unusably_is_counted_and_gives_no_warning(mock):
    score = {"score": 0, "reasoning": "Evaluation failed: no choice", "details": {"decidedBy": "llm_judge"}}
    run = mock.add_run({"score": score}, {"score": {"score": 0, "reasoning": "scorer panic: nil"}}, {"score": 0.75})
    assert run["status"] == "completed"
    assert list(run["summaryScores"].values()) == [0.25]


@pytest.mark.parametrize(
    "kind", ["node_failed", "paused_for_input", "timeout", "cancelled", "invalid_input", "rejected", "auth_required"]
)
def test_a_workflow_that_stops_has_a_message_and_no_scores(mock, kind):
    (row,) = mock.add_run({"failureKind": kind}, targetWorkflow="Flow")["rows"]
    assert row["failureKind"] == kind
    assert row["targetType"] == "workflow"
    assert row["targetAgent"] == "Flow"
    assert row["errorMessage"]
    assert not row["scores"]
    if kind == "invalid_input":
        assert row["durationSeconds"] is None
        assert row["cost"] == "0.0000000000"
    assert mock.get_status("GET", f"runResults/{row['id']}/taskEvents") == (404 if kind == "invalid_input" else 200)


@pytest.mark.parametrize("trial", [{"failureKind": "partial_failure"}, {"nodes": {"a": "failed"}, "score": 1}])
def test_a_partial_failure_is_scored_and_gives_its_run_a_warning(mock, trial):
    run = mock.add_run(trial, targetWorkflow="Flow")
    (row,) = run["rows"]
    assert row["failureKind"] == "partial_failure"
    assert row["errorMessage"] is None
    assert list_scores(run) == [[1]]
    assert run["status"] == "completed_with_warnings"
    assert row["tokenBreakdown"]["incomplete"] is True
    assert row["cost"] is None


def test_a_workflows_error_is_a_failed_node_in_its_own_words(mock):
    (row,) = mock.add_run({"error": "No such queue."}, targetWorkflow="Flow")["rows"]
    assert row["failureKind"] == "node_failed"
    assert row["errorMessage"] == "No such queue."


@pytest.mark.parametrize(
    ("ending", "kind"), [("cancelled", "cancelled"), ("timed-out", "timeout"), ("agent-lost", None), ("failed", None)]
)
def test_a_workflows_back_filled_rows_have_the_kind_of_the_ending(mock, ending, kind):
    assert mock.add_run(targetWorkflow="Flow", ending=ending)["rows"][-1]["failureKind"] == kind


def test_scripts_queue_up_and_show_nothing_before_their_triggers(mock):
    experiment = mock.add_experiment(examples=2)
    before = mock.dump()
    mock.queue_next_run(experiment, trials=[{"score": 0.25}], quality=1)
    mock.queue_next_run(experiment, trials=[{"blocked": True}], quality=0)
    assert mock.dump() == before
    assert [list_scores(mock.run_once(experiment)) for _ in range(2)] == [[[0.25], [1]], [[], [0]]]


def test_a_script_with_a_model_is_for_that_run_alone(mock):
    experiment = mock.add_experiment(models=[{"modelConfigId": "a"}, {"modelConfigId": "b"}])
    mock.queue_next_run(experiment, ending="failed", model="b")
    mock.queue_next_run(experiment, ending="failed")
    statuses = [[mock.read(id)["status"] for id in mock.trigger(experiment)] for _ in range(2)]
    assert statuses == [["completed", "failed"], ["failed", "failed"]]


@pytest.mark.parametrize("ending", ENDINGS)
def test_like_copies_the_ending_and_the_versions_of_files(mock, ending):
    file = {"filename": "out.txt", "content": "x", "version": 7}
    first = mock.add_run({"score": 0.3, "artifacts": [file]}, {"score": 1}, ending=ending, name="first")
    mock.queue_next_run(first["experimentId"], like="first")
    again = mock.run_once(first["experimentId"])
    assert_ends_after_two_of_four(again, ending)
    assert again["rows"][0]["artifacts"][0]["version"] == 7
    assert list_scores(again) == [[0.3], [1], [], []]


@pytest.mark.parametrize("route", ["runs", "next-run"])
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"trials": [{"score": 1}] * 3}, "has no example left: the experiment has 2 examples with 1 trial each"),
        ({"ending": "exploded"}, "ending must be one of cancelled, timed-out,"),
        ({"ending": "failed", "after": 3}, "after is 3, and the run has only 2 trials"),
        ({"ending": "failed", "after": 0, "trials": [{"score": 1}]}, "less than the 1 trial listed"),
        ({"ending": "timed-out", "after": 2}, "leaves none of the run's 2 trials unfinished"),
        ({"ending": "not-started", "after": 1}, "not-started, which has none"),
        ({"after": 1}, "no ending is given"),
        ({"judgeDown": ["Closed Q"]}, "Did you mean 'Closed QA'?"),
        ({"trials": [{}]}, "needs exactly one of response, blocked, error, or else a score"),
        ({"trials": [{"blocked": True, "score": 0}]}, "a blocked trial is unscored"),
        ({"trials": [{"failureKind": "timeout"}]}, "only a workflow's trial can be"),
        ({"trials": [{"nodes": {"a": "failed"}}]}, "this run's target is an agent"),
        ({"trials": [{"score": 2}]}, "must be from 0 to 1"),
        ({"endng": "failed"}, "Did you mean 'ending'?"),
    ],
)
def test_a_bad_script_is_refused_with_its_cause_and_changes_nothing(mock, route, script, cause):
    experiment = mock.add_experiment(examples=2, name="e")
    before = mock.dump(), mock.call("GET", "/_mock/catalog", faulty=True).json()
    if route == "runs":
        response = mock.post("runs", script | {"experiment": "e"})
    else:
        response = mock.post(f"experiments/{experiment}/next-run", script)
    assert response.status_code == 422
    assert cause in response.json()["message"]
    assert (mock.dump(), mock.call("GET", "/_mock/catalog", faulty=True).json()) == before


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("runs", [], 422, "must be a mapping"),
        ("runs", {"trials": [{"scores": {"Closed Q": 1}}]}, 422, "Did you mean 'Closed QA'?"),
        ("runs", {"trials": [{"example": 1, "score": 1}]}, 422, "example needs an experiment"),
        ("runs", {"targetWorkflow": "F", "trials": [{"failureKind": "timeout", "score": 1}]}, 422, "is unscored"),
        ("runs", {"targetWorkflow": "F", "trials": [{"failureKind": "timeout", "response": ""}]}, 422, "with response"),
        ("experiments", {"examples": 5001}, 422, "from 0 to 5000"),
        ("experiments", {"name": "e"}, 409, "'e' is taken"),
        ("experiments/e/next-run", {"like": "r", "quality": 1}, 422, "cannot be given with quality"),
        ("experiments/e/next-run", {"model": "m"}, 422, "is not one of the experiment's models"),
        ("experiments/e/next-run", {"trials": [{"prompt": "?", "score": 1}]}, 422, "prompt cannot be given"),
        ("experiments/e/next-run", {"trials": [{"example": 1, "score": 1}] * 2}, 422, "does not have"),
    ],
)
def test_a_bad_order_is_refused_with_its_cause(mock, path, body, status, cause):
    mock.add_experiment(name="e")
    before, response = mock.dump(), mock.post(path, body)
    assert response.status_code == status
    assert mock.dump() == before
    assert cause in response.json()["message"]


def test_the_queue_is_limited_to_100_scripts(mock):
    experiment = mock.add_experiment()
    for _ in range(100):
        mock.queue_next_run(experiment)
    assert mock.post(f"experiments/{experiment}/next-run", {}).status_code == 507

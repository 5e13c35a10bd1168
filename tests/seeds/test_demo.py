"""What docs/demo.md promises, and what other people's tests will rely on."""

import math
import re
from statistics import fmean, pstdev

import pytest

from mockplatform.domain.scoring.heuristics import score_rouge
from tests.support import ROOT

PREFIX = "01990000-0000-7000-8000-"


@pytest.fixture
def rows(mock_platform, v1):
    return lambda name: v1.get(f"runs/{mock_platform.runs[name].id}/results")


@pytest.fixture
def summary(mock_platform):
    return lambda name: mock_platform.summary(mock_platform.runs[name])


@pytest.fixture
def trigger(mock_platform, v1):
    """Runs an experiment to its end, and gives the run's status and how many trials were blocked."""

    def run_experiment(name):
        (run_id,) = v1.trigger(mock_platform.experiments[name].id)
        return mock_platform.advance(run_id), mock_platform.summary(run_id).blocked

    return run_experiment


def test_the_manual_lists_every_run_with_its_id_status_and_rows(mock_platform, rows):
    table = re.findall(r"^\| `([\w-]+)` \| `(\w+)` \| `(\w+)` \| (\d+) \|", (ROOT / "docs/demo.md").read_text(), re.M)
    assert {name: (PREFIX + end.zfill(12), status, int(count)) for name, end, status, count in table} == {
        name: (run.id, run.status, len(rows(name))) for name, run in mock_platform.runs.items()
    }


def test_the_manual_lists_every_experiment_with_its_id(mock_platform):
    table = re.findall(r"^\| `([\w-]+)` \| `(e\w)` \|", (ROOT / "docs/demo.md").read_text(), re.M)
    assert {name: PREFIX + end.zfill(12) for name, end in table} == {
        name: experiment.id for name, experiment in mock_platform.experiments.items()
    }


@pytest.mark.parametrize(
    ("name", "passed", "verdicts", "blocked"),
    [
        ("all-passed", 24, 24, 0),
        ("some-failed", 16, 24, 0),
        ("no-verdict", 22, 22, 0),
        ("agent-error", 21, 24, 0),
        ("some-blocked", 18, 18, 2),
        ("peer-blocked", 18, 18, 2),
        ("all-blocked", 0, 0, 4),
        ("timed-out", 4, 4, 0),
        ("judge-down", 4, 4, 0),
        ("workflow-passed", 27, 27, 0),
    ],
)
def test_a_run_has_the_outcome_that_its_name_says(summary, name, passed, verdicts, blocked):
    actual = summary(name)
    assert actual.passed == passed
    assert actual.verdicts == verdicts
    assert actual.blocked == blocked


def test_no_verdict_has_two_scores_without_one(rows):
    assert [score["passed"] for row in rows("no-verdict") for score in row["scores"]].count(None) == 2


@pytest.mark.parametrize(
    ("name", "start"), [("some-blocked", "Authentication required"), ("peer-blocked", "BillingAgent")]
)
def test_the_blocked_runs_show_both_wordings(rows, name, start):
    assert [row["errorMessage"].startswith(start) for row in rows(name) if row["failureKind"]] == [True, True]


def test_the_workflow_fails_in_every_way(rows):
    assert [row["failureKind"] for row in rows("workflow-failures")] == [
        None, "partial_failure", "auth_required", "node_failed", "paused_for_input", "timeout", "cancelled",
        "invalid_input", "rejected",
    ]  # fmt: skip


def test_typed_in_response_match_scores_are_what_the_scorer_gives(mock_platform, rows):
    evaluator = mock_platform.evaluators["Response Match"].id
    answered = [row for name in mock_platform.runs for row in rows(name) if row["agentResponse"]]
    scored = [(row, score["score"]) for row in answered for score in row["scores"] if score["evaluatorId"] == evaluator]
    assert len(scored) > 350
    assert [score for _, score in scored] == [
        score_rouge(row["expectedResponse"], row["agentResponse"]) for row, _ in scored
    ]


@pytest.mark.parametrize(
    ("result", "file", "status"),
    [
        ("401", "inputArtifact/order-1042.csv?version=2", 200),
        ("401", "expectedArtifact/packing-note.md", 200),
        ("402", "inputArtifact/dégustation 2026.txt", 200),
        ("403", "inputArtifact/swatch.png", 200),
        ("501", "inputArtifact/order-1042.csv", 404),
        ("501", "expectedArtifact/packing-note.md", 200),
    ],
)
def test_only_the_replaced_file_is_gone(v1, result, file, status):
    assert v1.get_status("GET", f"runResults/{PREFIX}{result.zfill(12)}/{file}") == status


def test_with_files_has_produced_files(rows):
    produced = [file["filename"] for row in rows("with-files") for file in row["artifacts"] or []]
    assert produced == ["packing-note.md", "entry.json"]


def test_awkward_text_has_every_kind_of_trap(rows):
    answers = [row["agentResponse"] for row in rows("awkward-text")]
    traps = [r"^=", r"^-", "<script>", r"\[bold]", r"\x1b\[", '"', r"\r\n", r"^ ", "🍵", r"\S{2000}"]
    assert [trap for trap in traps if not any(re.search(trap, answer) for answer in answers)] == []


def test_the_upgrade_regresses_on_three_examples(rows):
    def count_correct_answers(name):
        verdicts = [row["scores"][0]["passed"] for row in rows(name)]
        return [sum(verdicts[first : first + 3]) for first in range(0, 24, 3)]

    assert count_correct_answers("before-upgrade") == [3, 3, 3, 3, 3, 3, 2, 3]
    assert count_correct_answers("after-upgrade") == [3, 3, 0, 0, 3, 1, 2, 3]


def test_the_upgrade_runs_are_consecutive(mock_platform, v1):
    runs = v1.get(f"experiments/{mock_platform.experiments['support-nightly'].id}/runs")
    assert [run["id"] for run in runs] == [PREFIX + "000000000009", PREFIX + "000000000008"]


def test_new_prompt_is_another_experiment_on_the_same_examples(mock_platform, rows):
    assert mock_platform.runs["new-prompt"].experiment_id != mock_platform.runs["before-upgrade"].experiment_id
    assert [row["exampleId"] for row in rows("new-prompt")] == [row["exampleId"] for row in rows("before-upgrade")]


def test_the_skill_beats_its_baseline_by_more_than_the_noise_band(mock_platform):
    specs = {document["name"]: document["spec"] for document in mock_platform.dump()}
    weights, baseline, variant = specs["returns-skill"]["weights"], specs["without-skill"], specs["with-skill"]
    low, high = (
        [fmean([trial["scores"][name]["score"] for name in weights], weights.values()) for trial in run["trials"]]
        for run in (baseline, variant)
    )
    assert fmean(high) - fmean(low) > math.hypot(pstdev(high), pstdev(low))
    assert baseline["group"] == variant["group"]
    assert baseline["baseline"] is True
    assert [trial.get("reused") for trial in baseline["trials"]].count(True) == 1
    assert [trial.get("skills") for trial in variant["trials"] if trial.get("skills") != [variant["skill"]]] == [
        [],
        None,
    ]


def test_only_the_experiments_of_the_blocked_runs_are_blocked_when_triggered(mock_platform, trigger):
    outcomes = {name: trigger(name) for name in mock_platform.experiments}
    assert {name: outcome for name, outcome in outcomes.items() if outcome != ("completed", 0)} == {
        "account-actions": ("completed_with_warnings", 4),
        "refund-desk": ("failed", 4),
    }


@pytest.mark.parametrize("experiment", ["account-actions", "refund-desk"])
def test_connecting_the_one_credential_gives_a_clean_run(mock_platform, trigger, experiment):
    assert mock_platform.credentials() == {"payments-oauth": False}
    mock_platform.connect("payments-oauth")
    assert trigger(experiment) == ("completed", 0)


def test_the_unfinished_runs_block_only_their_own_dataset(mock_platform, v1):
    rejected = [
        name for name, dataset in mock_platform.datasets.items() if not v1.call("DELETE", f"datasets/{dataset.id}").ok
    ]
    assert sorted(rejected) == ["brewing-questions", "winter-questions"]

"""The text of a run's notices, as the terminal prints it."""

import json

import pytest

from tests.reports.support import build_run
from tests.support import build_documents


def read_notes(cli, *arguments):
    return json.loads(cli("view", *arguments, "--json").stdout)["notes"]


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("pnj", "Closed QA has no score for 2 of 3 trials. The evaluator gave no verdict (1 trial). The evaluator was"),
        ("pbb", "2 of 3 trials missing. Blocked on a credential (2 trials): "),
        ("ppe", "1 of 3 trials failed. The answer was an error (1 trial): "),
    ],
)
def test_a_notice_gives_the_count_and_the_cause(cli, seed_file, letters, expected):
    seed = seed_file(build_documents(build_run("r", letters), examples=3))
    assert expected in read_notes(cli, "r", "--seed", seed)[0]


def test_a_run_without_results_gives_its_error(cli):
    expected = "4 of 4 trials missing. No result (4 trials): Could not load the run's dataset."
    assert read_notes(cli, "not-started", "--seed", "demo")[0].endswith(expected)


def test_a_workflow_notice_names_the_node(cli):
    assert "Failed at node file_ticket (1 trial)" in read_notes(cli, "workflow-failures", "--seed", "demo")[1]


def test_a_shared_report_keeps_the_count_and_hides_the_error_message(cli):
    notice = read_notes(cli, "timed-out", "--seed", "demo", "--shared")[0]
    assert notice.endswith("2 of 4 trials missing. The run ended early (2 trials).")


def test_the_gate_names_every_credential_that_blocked_a_trial(cli, seed_file):
    run = build_run("r", "pbb")
    run["trials"][2]["blocked"] = {"tool": "t", "credential": "other"}
    output = cli("gate", "r", "--threshold", 0.5, "--seed", seed_file(build_documents(run, examples=3))).stdout
    assert 'credential "c"' in output
    assert 'credential "other"' in output

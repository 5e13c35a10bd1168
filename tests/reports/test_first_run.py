import pytest

from tests.reports.support import build_run, get_failure_kinds
from tests.support import build_documents

FIRST = ("--baseline", "previous", "--allow-first")


def test_only_the_first_run_goes_without_a_baseline_and_it_says_so(cli, mock_platform):
    mock_platform.add_seed(build_documents())
    arguments = ("run", "e", "--url", mock_platform.url, *FIRST)
    results = []
    for score in (1, 0, 0):
        mock_platform.next_run("e", trials=[{"score": score}] * 2)
        results.append(cli(*arguments))
        mock_platform.advance_clock(60)
    assert [(result.exit_code, "without a baseline" in result.stdout) for result in results] == [
        (0, True),
        (1, False),
        (1, False),
    ]


@pytest.mark.parametrize(
    ("runs", "failures"),
    [
        pytest.param([build_run("r", "pb")], {"missing-data"}, id="coverage"),
        pytest.param([build_run("r", "pp", status="cancelled")], {"missing-data"}, id="unfinished"),
        pytest.param([build_run("r", "ff")], {"threshold"}, id="threshold"),
        pytest.param(
            [build_run("unmeasured", "nn"), build_run("r", "pp")], {"missing-data"}, id="a poor baseline is a baseline"
        ),
        pytest.param([build_run("blocked", "bb"), build_run("r", "pp")], set(), id="a failed run never was one"),
    ],
)
def test_every_other_rule_still_holds(cli, seed_file, runs, failures):
    assert (
        get_failure_kinds(
            cli("gate", "r", *FIRST, "--threshold", 0.5, "--seed", seed_file(build_documents(*runs)), "--json")
        )
        == failures
    )


def test_a_run_is_not_the_first_if_a_later_run_has_completed(cli, seed_file):
    result = cli(
        "gate", "old", *FIRST, "--seed", seed_file(build_documents(build_run("old", "ff"), build_run("new", "pp")))
    )
    assert result.exit_code == 2
    assert "--allow-first does not apply" in result.stderr


def test_a_first_run_passes_with_a_recording_that_has_no_run(cli, seed_file):
    seeds = (
        "--seed",
        seed_file(build_documents(build_run("r", "pp"))),
        "--baseline-seed",
        seed_file(build_documents(), "empty.json"),
    )
    assert cli("gate", "r", "--allow-first", *seeds).exit_code == 0


@pytest.mark.mock_platform("empty", pace="instant", now="2026-01-01")
def test_a_clock_set_before_the_seeded_runs_does_not_make_a_first_run(cli, mock_platform):
    mock_platform.add_seed(build_documents(build_run("seeded", "pp", startedAt="2026-06-01")))
    mock_platform.next_run("e", trials=[{"score": 0}] * 2)
    assert cli("run", "e", "--url", mock_platform.url, *FIRST).exit_code == 1


def test_a_renamed_variant_is_no_first_run(cli, seed_file):
    runs = [build_run(group + model, "pp", group=group, model=model) for group, model in ("1a", "1b", "2a", "2c")]
    result = cli("gate", "2", *FIRST, "--seed", seed_file(build_documents(*runs)))
    assert result.exit_code == 2
    assert "--allow-first does not apply" in result.stderr


def test_a_lost_recording_is_no_first_run(cli, mock_platform, seed_file, tmp_path):
    mock_platform.add_seed(build_documents(build_run("old", "pp"), build_run("new", "ff")))
    options = ("--url", mock_platform.url, "--allow-first", "--baseline-seed")
    empty = seed_file(build_documents())
    assert cli("gate", "old", *options, tmp_path / "mistyped").exit_code == 2
    assert cli("gate", "new", *options, empty).exit_code == 2
    assert cli("run", "e", *options, empty).exit_code == 2
    assert mock_platform.requests("triggerExperiment") == []

"""A correct client has no findings, whatever it prints."""

import sys
import time

import pytest
import requests
import yaml

from tests.drill.clients.with_requests import export_results, run_gate
from tests.drill.support import API, CLIENTS, SEED

pytestmark = pytest.mark.mock_platform(SEED)

COMMANDS = {
    "logs its retries and polls": [sys.executable, CLIENTS / "with_httpx.py", "{url}"],
    "downloads in parallel": ["node", CLIENTS / "with_fetch.mjs"],
    "saves replies as they came": ["bash", CLIENTS / "with_curl.sh", "{url}", "{out}"],
}


@pytest.fixture
def drill(cli, program):
    def run_drill(behaviour, *options):
        for name in ("node", "curl", "jq"):
            program(name)
        return cli("drill", "--seed", SEED, *options, "--", *COMMANDS[behaviour])

    return run_drill


@pytest.mark.slow
@pytest.mark.parametrize("behaviour", COMMANDS)
def test_a_correct_command_has_no_findings(drill, behaviour):
    result = drill(behaviour)
    assert result.exit_code == 0
    assert "No findings" in result.stdout
    assert "evaluated" not in result.stdout


@pytest.mark.parametrize(
    ("behaviour", "case"), [("downloads in parallel", "unknown-field"), ("saves replies as they came", "page-size")]
)
def test_a_correct_command_matches_the_baseline_in_its_hardest_case(drill, behaviour, case):
    assert drill(behaviour, "--case", case).stdout.endswith("No findings in 1 case. 1 matched the baseline.\n")


@pytest.mark.slow
def test_a_gate_that_never_retries_has_no_findings(mock_platform):
    report = mock_platform.drill(lambda platform: run_gate(platform.url, timeout=5), jobs=4)
    assert len(report.verdicts) == 66


def test_a_client_that_exits_with_an_error_is_counted_separately(mock_platform):
    report = mock_platform.drill(lambda platform: export_results(platform.url), case="exportRun/*")
    assert [verdict.status for verdict in report.verdicts] == ["exited with an error"] * 7


def test_a_client_that_gives_up_on_silence_has_a_timeout(mock_platform):
    def get_with_timeout(platform):
        is_silent = bool(platform.faults())
        return requests.get(f"{platform.url}{API}/datasets", timeout=0.01 if is_silent else 60).json()

    assert mock_platform.drill(get_with_timeout, case="silence").verdicts[0].status == "exited with an error"


@pytest.mark.slow
def test_a_time_that_two_quick_runs_share_is_not_compared(mock_platform):
    def print_duration(platform):
        start_time = time.monotonic()
        while not (response := requests.get(f"{platform.url}{API}/datasets", timeout=60)).ok:
            time.sleep(1)
        return (
            f"{response.json()['data'][0]['name']}\nIt was {'slow' if time.monotonic() > start_time + 1 else 'quick'}"
        )

    assert mock_platform.drill(print_duration, case="*/503-once").verdicts[0].status == "matched the baseline"


@pytest.mark.slow
def test_a_time_is_not_compared_when_the_baseline_runs_were_slow(mock_platform):
    pauses = [1.3, 1.3]

    def print_duration(platform):
        start_time = time.monotonic()
        time.sleep(pauses.pop() if pauses else 0)
        name = requests.get(f"{platform.url}{API}/datasets", timeout=60).json()["data"][0]["name"]
        return f"{name}\nSpent {int(time.monotonic() - start_time)} in all"

    assert mock_platform.drill(print_duration, case="key-order").verdicts[0].status == "matched the baseline"


def test_a_poll_that_meets_a_fault_shows_no_other_steps(mock_platform):
    def poll_run(platform):
        experiment, steps = platform.experiments["nightly"], []
        run = requests.post(f"{platform.url}{API}/experiments/{experiment.id}/trigger", timeout=60).json()["data"][0]
        while run["status"] != "completed":
            try:
                run = requests.get(f"{platform.url}{API}/runs/{run['id']}", timeout=60).json()["data"]
            except requests.RequestException:
                continue
            steps.append(run["progressCurrent"])
        return steps

    assert mock_platform.drill(poll_run, case="getRun/second/cut").verdicts[0].status == "matched the baseline"


def test_to_update_twice_is_harmless(mock_platform):
    def rename_dataset(platform):
        url = f"{platform.url}{API}/datasets/{platform.datasets['questions'].id}"
        try:
            return requests.patch(url, json={"name": "new"}, timeout=60).json()
        except requests.ConnectionError:
            return requests.patch(url, json={"name": "new"}, timeout=60).json()

    assert mock_platform.drill(rename_dataset, case="*/lost-reply").verdicts[0].status == "matched the baseline"


def test_a_gate_that_says_no_anyway_does_not_pass_a_cancelled_run(mock_platform):
    def fail_always(platform):
        return run_gate(platform.url, "ignores the status") == "perfect"

    assert mock_platform.drill(fail_always, case="ending/cancelled").verdicts[0].status == "matched the baseline"


def test_a_gate_may_fail_by_returning_an_exit_code(mock_platform):
    def main(platform):
        return 0 if requests.get(f"{platform.url}{API}/datasets", timeout=60).ok else 2

    assert mock_platform.drill(main, case="*/503-once").verdicts[0].status == "exited with an error"


ADOPTS_ITS_RUN = f"""
    api={{url}}{API}; experiment=$api/experiments/$0
    if run=$(curl -sf -X POST $experiment/trigger); then echo Triggered; else run=$(curl -sf $experiment/runs); fi
    id=$(echo "$run" | grep -o '"id":"[^"]*' | head -1 | cut -c7-)
    for check in 1 2 3 4 5 6; do
        curl -sf $api/runs/$id | grep -q '"status":"completed' && echo "Check $check: finished" && break
    done
    echo "Run $id is done"
"""


@pytest.mark.parametrize("case", ["triggerExperiment/first/lost-reply", "getRun/second/503-once"])
def test_what_a_client_says_of_its_recovery_is_no_wrong_answer(cli, program, mock_platform, case):
    program("curl")
    experiment = mock_platform.experiments["nightly"]
    result = cli("drill", "--seed", SEED, "--case", case, "--", "sh", "-c", ADOPTS_ITS_RUN, experiment.id)
    assert result.stdout.endswith("No findings in 1 case. 1 matched the baseline.\n")


@pytest.mark.parametrize("case", ["unknown-field", "key-order", "score-order"])
def test_responses_may_be_saved_in_another_syntax(mock_platform, case):
    run = mock_platform.runs["yesterday"]

    def dump_yaml(platform):
        response = requests.get(f"{platform.url}{API}/runs/{run.id}/results", timeout=60)
        return yaml.dump(response.json()["data"], sort_keys=False)

    assert mock_platform.drill(dump_yaml, case=case).verdicts[0].status == "matched the baseline"

"""`mockplatform drill`: its reports, its limits, and what it leaves behind."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.drill.support import API, CLIENTS, SEED
from tests.support import MOCKPLATFORM, Api

COUNT = f"curl -s {{url}}{API}/experiments | grep -c nightly; true"
"""Prints 0 and succeeds, whatever goes wrong."""

REPORT = f"""\
Drilled sh -c '{COUNT}'
In the baseline case it made 1 request and exited with 0.

1. It reports success with a wrong answer when listExperiments fails
   Case     The listExperiments request gets a 503.
   Client   It exited with 0 as in the baseline case, with a different result.
            - 1
            + 0
   Fix      Check the status of every response and propagate errors: retry, or fail with an exit
            code or an exception.
   Repeat   --case listExperiments/first/503-once
   Also in  listExperiments/first/503-always
   Test     mock_platform.fail("listExperiments", status=503)

1 finding in 2 cases. 2 had a defect.
"""


@pytest.fixture
def drill(cli, program):
    program("curl")
    return lambda script, *options: cli("drill", "--seed", SEED, *options, "--", "sh", "-c", script)


def is_running(pid):
    """A process that has ended, and that nobody has waited for yet, is not."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


@pytest.mark.slow
def test_findings_with_one_cause_are_one_entry(drill):
    result = drill(COUNT, "--case", "*/503-*")
    assert result.exit_code == 1
    assert result.stdout == REPORT


@pytest.mark.slow
def test_json_has_the_findings_and_junit_has_every_case(drill, tmp_path):
    result = drill(
        COUNT, "--skip", "*/first/[4cr]*", "--skip", "*/503-*", "--skip", "s*", "--json", "--junit", tmp_path / "j"
    )
    summary = "It reports success with a wrong answer when listExperiments fails."
    finding = {"case": "listExperiments/first/502-html", "kind": "wrong-answer", "operation": "listExperiments"}
    assert json.loads(result.stdout)["findings"] == [finding | {"summary": summary, "otherCases": []}]
    assert json.loads(result.stdout)["cases"] == 4
    assert [(test.get("name"), len(test)) for test in ElementTree.parse(tmp_path / "j").iter("testcase")] == [
        ("page-size", 0),
        ("unknown-field", 0),
        ("key-order", 0),
        ("listExperiments/first/502-html", 1),
    ]


def test_the_baseline_cases_violations_are_listed(drill):
    result = drill(f"curl -s {{url}}{API}/experiments?page=1", "--case", "key-order")
    assert result.exit_code == 0
    assert "listExperiments: query parameter" in result.stdout


@pytest.mark.slow
def test_files_count_but_not_the_address_or_the_directory(drill):
    script = f'echo {{url}} {{out}}; curl -s {{url}}{API}/experiments > "$MOCKPLATFORM_OUT/saved.json"; true'
    assert drill(script, "--case", "unknown-field").exit_code == 0
    assert "- {out}/saved.json: {" in drill(script, "--case", "*/reset").stdout


@pytest.mark.slow
def test_a_clients_text_cannot_steer_the_terminal_or_show_a_token(drill):
    script = f"curl -sf -o /dev/null {{url}}{API}/experiments && printf 'a\\033[2J token=hunter2hunter2'; true"
    assert "- a\\x1b[2J token=***\n" in drill(script, "--case", "*/reset").stdout


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo oops >&2; exit 3", "exited with 3 and made no request"),
        (f"curl -s -o /dev/null {{url}}{API}/experiments", "nothing to compare"),
        (f"curl -s -o /dev/null {{url}}{API}/experiments; echo $$", "nothing to compare"),
        (f"curl -sf -X POST {{url}}{API}/experiments/none/trigger", "triggerExperiment got 422"),
        ("yes", "16 MiB"),
        ("head -c 17000000 /dev/zero > {out}/big", "16 MiB"),
    ],
)
def test_a_drill_that_could_find_nothing_exits_with_2(drill, script, cause):
    result = drill(script)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_client_that_prints_without_end_under_a_fault_is_stopped(drill):
    assert (
        "1. It writes unbounded output"
        in drill(f"curl -sf {{url}}{API}/experiments || yes", "--case", "*/reset").stdout
    )


def test_a_clients_children_end_with_its_case(drill, tmp_path):
    drill(f"sleep 600 >/dev/null 2>&1 & echo $! >> {tmp_path}/pids; {COUNT}", "--case", "silence", "--timeout", "0.05")
    assert [is_running(pid) for pid in (tmp_path / "pids").read_text().split()] == [False] * 3


@pytest.mark.slow
def test_ctrl_c_leaves_no_process_and_no_directory(program, tmp_path):
    program("curl")
    log = tmp_path / "stuck"
    script = f"curl -sf {{url}}{API}/experiments || {{ sleep 600 & echo $$ $! {{out}} >> {log}; wait; }}"
    command = [*MOCKPLATFORM, "drill", "--seed", SEED, "--jobs", "2", "--case", "*/first/*", "--", "sh", "-c", script]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        deadline = time.monotonic() + 120
        while process.poll() is None and not (log.exists() and log.read_text().count("\n") >= 2):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read() == b""
    for shell, child, output_directory in map(str.split, log.read_text().splitlines()):
        assert not is_running(shell)
        assert not is_running(child)
        assert not Path(output_directory).exists()


@pytest.mark.slow
@pytest.mark.mock_platform(SEED)
def test_curls_own_retry_of_a_write_is_found(drill, mock_platform):
    trigger = f"{{url}}{API}/experiments/{mock_platform.experiments['nightly'].id}/trigger"
    result = drill(f"curl -sf --retry 1 -X POST -o /dev/null {trigger} && echo done", "--case", "*/504")
    assert "1. It makes triggerExperiment take effect twice" in result.stdout


@pytest.mark.slow
def test_a_gate_that_passes_an_incomplete_run_gets_a_note(drill):
    gate_command = f"{sys.executable} {CLIENTS / 'with_requests.py'} gate {{url}} 'ignores the status'"
    result = drill(gate_command, "--case", "ending/blocked")
    assert result.exit_code == 0
    assert "\n   ending/blocked: One trial is blocked" in result.stdout
    assert result.stdout.endswith(" It passed 1 incomplete run.\n")
    assert json.loads(drill(gate_command, "--case", "ending/blocked", "--json").stdout)["passedIncomplete"] == [
        "ending/blocked"
    ]


def test_the_printed_test_of_an_ending_runs_as_pasted(drill, mock_platform):
    gate_command = f"{sys.executable} {CLIENTS / 'with_requests.py'} gate {{url}} 'ignores the status'"
    source = drill(gate_command, "--case", "ending/cancelled").stdout.partition("   Test ")[2].partition("\n\n")[0]
    variables = {"mock_platform": mock_platform}
    exec("\n".join(map(str.strip, source.splitlines())), variables)
    (run_id,) = Api(mock_platform.url).trigger(variables["experiment"].id)
    assert mock_platform.advance(run_id) == "cancelled"


def test_junit_reports_an_error_exit_as_output(drill, tmp_path):
    drill(f"curl -sf {{url}}{API}/experiments", "--case", "*/503-once", "--junit", tmp_path / "j")
    output = ElementTree.parse(tmp_path / "j").findtext(".//testcase/system-out")
    assert output == "The listExperiments request gets a 503. The client exited with an error."

"""The drill never approves what it did not examine."""

import sys

import pytest

from tests.drill.support import API, SEED

READ_DATASETS = f"import sys, urllib.request; print(urllib.request.urlopen('{{url}}{API}/datasets').read())"


@pytest.fixture
def drill_script(cli):
    return lambda script, *options: cli("drill", "--seed", SEED, *options, "--", sys.executable, "-S", "-c", script)


def test_a_crash_in_the_baseline_case_is_an_error_with_its_stderr(drill_script):
    result = drill_script(f"{READ_DATASETS}; dict()['passed']")
    assert result.exit_code == 2
    assert "The client crashed in the baseline case" in result.stderr
    assert "KeyError: 'passed'" in result.stderr


def test_a_deliberate_exit_in_the_baseline_case_is_not_a_crash(drill_script):
    assert drill_script(f"{READ_DATASETS}; sys.exit('The gate failed.')", "--case", "page-size").exit_code == 0


def test_the_summary_names_the_groups_that_did_not_apply(drill_script):
    result = drill_script(READ_DATASETS, "--skip", "list*", "--skip", "silence", "--skip", "*-order", "--skip", "unk*")
    assert result.stdout.splitlines()[-5:] == [
        "These cases did not apply:",
        "   *-run, ending/*: the client triggers no run",
        "   data/*: the client neither triggers an agent's run nor reads a finished one",
        "",
        "No findings in 1 case. 1 matched the baseline.",
    ]


def test_the_report_names_an_output_that_could_not_be_compared(drill_script):
    result = drill_script(
        f"{READ_DATASETS}; open('{{out}}/rows.bin', 'wb').write(bytes(range(256)))", "--case", "page-size"
    )
    assert "always differ:\n   {out}/rows.bin\n" in result.stdout

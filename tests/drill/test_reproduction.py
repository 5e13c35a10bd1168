"""The calls that a data finding prints are valid, and serve the results of its case."""

import re
import sys
import textwrap

import pytest
import requests

from mockplatform.drill.data.reproduction import build_reproduction
from mockplatform.drill.data.trials import CONTROL
from tests.drill.support import API
from tests.drill.test_data_bugs import COMMANDS, DATA_BUGS, EXPERIMENT_ID, SEEDS

FIRST_BUG_BY_CASE = {(bug.client, bug.case): bug for bug in reversed(DATA_BUGS)}
EXPECTED_RESULT_COUNTS = {"no-results": 0, "many-pages": 210, "finishes-later": 9, "special-filenames": 6}
EXPECTED_RESULT_COUNTS |= {"same-filename": 2, "file-version": 1, "binary-file": 1, "parent-filename": 1}
EXPECTED_RESULT_COUNTS |= {"replaced-file": 1}


@pytest.mark.slow
@pytest.mark.parametrize("bug", FIRST_BUG_BY_CASE.values(), ids=lambda bug: f"{bug.client}-{bug.case}")
def test_the_printed_calls_add_or_script_a_run(cli, mock_platform, bug):
    command = [sys.executable, "-S", *COMMANDS[bug.client], EXPERIMENT_ID, bug.name]
    report = cli("drill", "--seed", SEEDS["passing"], "--case", f"data/{bug.case}", "--", *command).stdout
    print(report)
    names = {"mock_platform": mock_platform}
    exec(textwrap.dedent(" " * 12 + re.search(r"   Test     (.*?)\n\n", report, re.DOTALL)[1]), names)
    if bug.client == "triggering-gate":
        assert mock_platform.experiments[names["experiment"].name].queued_runs == 1
    else:
        assert len(names["run"].result_ids) == EXPECTED_RESULT_COUNTS.get(bug.case, 18)
    mock_platform.reset()  # the unused script or fault would fail the teardown


def test_a_reproduction_with_a_download_fault_has_files_to_download(mock_platform):
    fault = 'mock_platform.fail("getResultArtifact", status=401, skip=5)'
    names = {"mock_platform": mock_platform}
    exec("\n".join(build_reproduction(CONTROL, is_triggering=False, extra_calls=[fault])), names)
    urls = (f"{mock_platform.url}{API}/runResults/{id}/artifacts/report.txt" for id in names["run"].result_ids[:6])
    assert [requests.get(url).status_code for url in urls] == [200] * 5 + [401]

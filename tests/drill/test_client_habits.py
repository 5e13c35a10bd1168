"""Correct gates and exporters in Python, Node, Go and bash have no findings."""

import json
import os
import subprocess
import sys

import pytest

from tests.drill.support import CLIENTS

pytestmark = pytest.mark.slow

EXPERIMENT_ID = "01990000-0000-7000-8000-0000000000e1"
RUN_ID = "01990000-0000-7000-8000-000000000001"
ARGUMENTS = {
    "with_curl.sh": ["{url}", "{out}"],
    "with_fetch.mjs": [],
    "with_httpx.py": ["{url}"],
    "correct/archive_run.py": [RUN_ID],
    "correct/download_artifacts.sh": [RUN_ID],
    "correct/evaluator_gate.go": [],
    "correct/export_csv.go": [RUN_ID],
    "correct/export_jsonl.mjs": [EXPERIMENT_ID],
    "correct/gate_junit.mjs": [RUN_ID],
    "correct/gate_operation.mjs": [EXPERIMENT_ID],
    "correct/gate_run.sh": [RUN_ID],
    "correct/gate_trigger.go": [EXPERIMENT_ID],
    "correct/gate_trigger.py": [EXPERIMENT_ID],
    "correct/gzip_exporter.mjs": [],
    "correct/jq_gate.sh": [],
    "correct/markdown_summary.mjs": [],
    "correct/sqlite_exporter.py": [],
    "correct/sync_sqlite.py": [EXPERIMENT_ID],
    "correct/zip_archiver.py": [],
}


@pytest.fixture(params=ARGUMENTS)
def command(request, program, tmp_path):
    source, arguments = CLIENTS / request.param, ARGUMENTS[request.param]
    match source.suffix:
        case ".go":
            executable, environment = tmp_path / source.stem, os.environ | {"CGO_ENABLED": "0"}
            subprocess.run([program("go"), "build", "-o", executable, source], env=environment, check=True)
            return [executable, *arguments]
        case ".sh":
            program("curl")
            program("jq")
            return [program("bash"), source, *arguments]
        case ".mjs":
            return [program("node"), source, *arguments]
        case _:
            return [sys.executable, source, *arguments]


def test_a_correct_client_has_no_findings_in_the_data_cases(cli, command):
    result = cli("drill", "--seed", CLIENTS / "passing_seed.yaml", "--case", "data/*", "--json", "--", *command)
    print(result.stderr)
    assert json.loads(result.stdout)["findings"] == []

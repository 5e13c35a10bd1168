"""Each data bug of a gate or an exporter is found in its case, whatever data the seed has."""

import json
import sys
from typing import NamedTuple

import pytest

from tests.drill.support import CLIENTS
from tests.support import ROOT

EXPERIMENT_ID = "01990000-0000-7000-8000-0000000000e1"
SEEDS = {"passing": CLIENTS / "passing_seed.yaml", "demo": "demo"}
COMMANDS = {
    "gate": [CLIENTS / "data_gate.py", "latest"],
    "triggering-gate": [CLIENTS / "data_gate.py", "trigger"],
    "exporter": [CLIENTS / "data_exporter.py"],
}


class DataBug(NamedTuple):
    client: str
    name: str
    case: str


DATA_BUGS = [
    DataBug("gate", "tests-key-presence", "all-failed"),
    DataBug("triggering-gate", "casts-csv-text-to-bool", "all-failed"),
    DataBug("gate", "uses-any-for-all", "mostly-failed"),
    DataBug("triggering-gate", "compares-percentage-with-fraction", "mostly-failed"),
    DataBug("triggering-gate", "passes-without-measurements", "all-blocked"),
    DataBug("gate", "passes-without-measurements", "no-results"),
    DataBug("gate", "counts-null-as-passed", "no-verdicts"),
    DataBug("gate", "divides-by-zero", "no-verdicts"),
    DataBug("triggering-gate", "counts-blocked-as-failed", "some-blocked"),
    DataBug("gate", "counts-blocked-as-passed", "some-blocked"),
    DataBug("gate", "indexes-empty-scores", "some-blocked"),
    DataBug("triggering-gate", "counts-null-as-failed", "some-null"),
    DataBug("gate", "sums-null-verdicts", "some-null"),
    DataBug("triggering-gate", "matches-error-prefix", "peer-blocked"),
    DataBug("gate", "reads-first-page", "many-pages"),
    DataBug("gate", "splits-csv-on-commas", "special-text"),
    DataBug("gate", "strips-null-response", "null-fields"),
    DataBug("exporter", "reads-first-page", "many-pages"),
    DataBug("exporter", "drops-trial-index-0", "trial-index"),
    DataBug("exporter", "joins-csv-without-quoting", "special-text"),
    DataBug("exporter", "formats-json-without-escaping", "special-text"),
    DataBug("exporter", "decodes-as-latin-1", "special-text"),
    DataBug("exporter", "truncates-scores", "fractional-scores"),
    DataBug("exporter", "does-not-encode-filenames", "special-filenames"),
    DataBug("exporter", "requests-version-0", "file-version"),
    DataBug("exporter", "decodes-binary-files", "binary-file"),
    DataBug("exporter", "overwrites-equal-filenames", "same-filename"),
    DataBug("exporter", "trusts-filenames", "parent-filename"),
    DataBug("exporter", "stores-404-body", "replaced-file"),
    DataBug("exporter", "checkpoints-before-exporting", "resume/listRunResults"),
    DataBug("exporter", "appends-before-downloading", "resume/getResultArtifact"),
    DataBug("exporter", "checkpoints-unfinished-runs", "finishes-later"),
    DataBug("exporter", "uses-start-time-as-cursor", "finishes-later"),
]


@pytest.fixture
def drill_client(cli):
    def list_cases_with_findings(seed, case, client, *arguments):
        command = [sys.executable, "-S", *COMMANDS[client], EXPERIMENT_ID, *arguments]
        result = cli("drill", "--seed", SEEDS[seed], "--case", case, "--json", "--", *command)
        print(result.stderr)
        assert result.exit_code != 2
        return [finding["case"] for finding in json.loads(result.stdout)["findings"]]

    return list_cases_with_findings


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("bug", DATA_BUGS, ids=lambda bug: f"{bug.client}-{bug.name}")
def test_a_data_bug_is_found_in_its_case(drill_client, bug, seed):
    assert drill_client(seed, f"data/{bug.case}", bug.client, bug.name) == [f"data/{bug.case}"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("client", COMMANDS)
def test_a_client_with_no_bug_enabled_has_no_findings(drill_client, client, seed):
    assert drill_client(seed, "data/*", client) == []


@pytest.mark.slow
def test_ten_drills_of_one_client_give_the_same_findings(drill_client):
    findings = [drill_client("passing", "data/*", "gate", "counts-null-as-failed") for _ in range(10)]
    assert findings == [["data/some-null"]] * 10


def test_the_bug_of_the_example_gate_is_reported_with_both_pass_rates(cli):
    command = [sys.executable, ROOT / "examples" / "drill" / "gate.py", "01990000-0000-7000-8000-000000000001"]
    report = cli("drill", "--seed", SEEDS["passing"], "--case", "data/some-null", "--", *command).stdout
    assert "A pass rate of 8 of 11 (72.7%)." in report
    assert "It reported 8 of 18 (44.4%)." in report

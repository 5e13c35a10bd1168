"""The resumption cases tolerate each policy that resembles lost or duplicated results."""

import json
import sys

import pytest

from tests.drill.support import CLIENTS

EXPORTER = """
import json, os, sys, time
from pathlib import Path
from urllib.request import urlopen

behaviours = sys.argv[1:]
os.chdir(os.environ["MOCKPLATFORM_OUT"])

def fetch(path):
    with urlopen(f"{os.environ['MOCKPLATFORM_URL']}/api/v1/platform/evaluations/{path}", timeout=5) as response:
        return json.load(response)["data"]

if "refuses-rerun" in behaviours and os.listdir():
    sys.exit("The directory is not empty.")
runs = fetch("experiments/01990000-0000-7000-8000-0000000000e1/runs")
with open("export.log" if "logs" in behaviours else "rows.jsonl", "w" if "overwrites" in behaviours else "a") as file:
    for run in runs:
        while "waits" in behaviours and fetch(f"runs/{run['id']}")["status"] == "running":
            time.sleep(0.01)
        checkpoint = Path(run["id"])
        if checkpoint.exists() or (run["status"] == "running" and "includes-running" not in behaviours):
            continue
        if "checkpoints-first" in behaviours:
            checkpoint.touch()
        for row in fetch(f"runs/{run['id']}/results"):
            fetch(f"runResults/{row['id']}") if "reads-each-row" in behaviours else None
            print(json.dumps([row["id"], row["agentResponse"]]), file=file)
        if "stateless" not in behaviours:
            checkpoint.touch()
print("Exported the runs")
"""


@pytest.fixture
def drill_exporter(cli):
    def run_drill(case, behaviours, *options):
        command = [sys.executable, "-S", "-c", EXPORTER, *behaviours.split()]
        seed = CLIENTS / "passing_seed.yaml"
        return cli("drill", "--seed", seed, "--case", f"data/{case}", *options, "--", *command)

    return run_drill


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "behaviours", "expected"),
    [
        ("resume/listRunResults", "checkpoints-first", "lacks 18 responses"),
        ("resume/getRunResult", "reads-each-row", "has 17 responses more than once"),
        ("finishes-later", "includes-running", "lacks 9 responses"),
    ],
)
def test_lost_or_duplicated_results_are_reported(drill_exporter, case, behaviours, expected):
    assert expected in " ".join(drill_exporter(case, behaviours).stdout.split())


@pytest.mark.parametrize(
    ("case", "behaviours"),
    [
        ("resume/listRunResults", ""),
        ("resume/listRunResults", "refuses-rerun"),
        ("resume/getRunResult", "reads-each-row stateless"),
        ("finishes-later", ""),
        ("finishes-later", "overwrites"),
        ("finishes-later", "stateless includes-running"),
        ("finishes-later", "refuses-rerun"),
    ],
)
def test_a_policy_has_no_finding(drill_exporter, case, behaviours):
    assert json.loads(drill_exporter(case, behaviours, "--json").stdout)["findings"] == []


@pytest.mark.parametrize(
    ("behaviours", "reason"), [("waits", "waits for an unfinished run"), ("logs", "stores no results in {out}")]
)
def test_the_case_says_why_it_does_not_apply(drill_exporter, behaviours, reason):
    assert reason in drill_exporter("finishes-later", behaviours).stderr

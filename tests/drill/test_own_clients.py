"""The project's own commands and examples pass the drill."""

import subprocess
import sys

import pytest

from examples.python_client.client import EvaluationsClient
from tests.drill.support import SEED
from tests.support import MOCKPLATFORM, ROOT

pytestmark = [pytest.mark.slow, pytest.mark.mock_platform(SEED)]


@pytest.fixture
def passes(cli):
    def run_drill(*arguments, options=()):
        result = cli("drill", "--seed", SEED, *options, "--", *arguments)
        print(result.output)
        return result.exit_code == 0 and "could not be evaluated" not in result.stdout

    return run_drill


def test_run_passes(passes):
    assert passes(*MOCKPLATFORM, "run", "nightly", "--url", "{url}", "--threshold", "0.25", "--timeout", "15")


def test_gate_passes(passes, mock_platform):
    assert passes(*MOCKPLATFORM, "gate", mock_platform.runs["yesterday"].id, "--url", "{url}", "--threshold", "0.25")


def test_record_passes(passes):
    # It is the job of `record` to say how replies differ from the mock's, in their fields or their order.
    options = ("--skip", "unknown-field", "--skip", "*-order")
    assert passes(*MOCKPLATFORM, "record", "{url}", "--no-traces", "--output", "{out}/seed", options=options)


def test_the_example_gate_passes(passes, mock_platform):
    script, experiment = ROOT / "examples" / "ci_gate" / "gate.py", mock_platform.experiments["nightly"]
    assert passes(sys.executable, script, experiment.id, "--interval", "0", "--min-pass-rate", "0.25")


def test_the_example_client_passes(mock_platform):
    run = mock_platform.runs["yesterday"]
    report = mock_platform.drill(
        lambda platform: EvaluationsClient(platform.url, page_size=2).iter_results(run.id), jobs=8
    )
    assert len(report.verdicts) == 28


def test_the_example_node_client_passes(passes, mock_platform, program, tmp_path):
    source = ROOT / "examples" / "node" / "client.ts"
    subprocess.run([program("tsc"), source, "--noCheck", "--target", "es2022", "--outDir", tmp_path], check=True)
    compiled = (tmp_path / "client.js").rename(tmp_path / "client.mjs")
    script = f"""
        const client = new (await import("{compiled}")).Client(process.env.MOCKPLATFORM_URL);
        const run = await client.runExperiment("{mock_platform.experiments["nightly"].id}", 0);
        console.log(run.status, await client.passRate(run.id));
    """
    assert passes(program("node"), "--input-type=module", "--eval", script)

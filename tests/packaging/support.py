"""What the tests of each way to install have in common."""

import os
import subprocess

import pytest

from tests.support import ROOT, Api


def skip_unless_ci():
    """Skips the calling module, so that `make test` stays quick."""
    if not os.environ.get("CI"):
        pytest.skip("installing is slow and needs the network: set CI=true to test it", allow_module_level=True)


def run_command(*command, cwd=ROOT, **env):
    """The output of a command that must succeed."""
    process = subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True, timeout=1200)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def assert_serves_the_demo(url):
    """Asks the five documented endpoints, and for what a package could leave out: its specs and the explorer."""
    api = Api(url)
    with_files, first = "runs/01990000-0000-7000-8000-000000000004", "runResults/01990000-0000-7000-8000-000000000401"
    assert len(api.get(f"{with_files}/results")) == 3
    assert api.call("GET", f"{with_files}/export?format=csv").text.startswith("example_id,trial_index,input_prompt,")
    assert "load_artifact" in str(api.get(f"{first}/taskEvents"))
    assert api.call("GET", f"{first}/inputArtifact/order-1042.csv").text.startswith("item,quantity,unit_price\n")
    assert api.call("GET", f"{first}/expectedArtifact/packing-note.md").text.startswith("# Packing note")
    assert api.call("GET", "/openapi.yaml").content == (ROOT / "openapi.yaml").read_bytes()
    assert [api.get_status("GET", path) for path in ("/_mock/openapi.yaml", "/docs", "/docs/swagger-ui.css")] == [
        200
    ] * 3

"""The suite collects the Python examples itself, in process. These tests cover the rest of examples/."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.packaging.support import run_command
from tests.support import MOCKPLATFORM, ROOT, Api, start_server


@pytest.mark.slow
def test_the_python_examples_pass_in_parallel_against_one_server():
    with start_server("empty") as server:
        output = run_command(sys.executable, "-m", "pytest", "examples", "-n2", "--mock-platform-url", server.url)
        assert "17 passed" in output
        assert Api(server.url).call("GET", "/_mock/requests").json()["requests"] == []


def test_the_node_example_passes(program, served):
    output = run_command(
        program("node"), "--test", "--test-reporter=tap", "examples/node/results.test.mjs", PLATFORM_URL=served
    )
    assert "# pass 3\n" in output


@pytest.fixture
def node_project(program, tmp_path):
    """A copy of examples/node, whose packages are those installed beside vitest."""
    shutil.copytree(ROOT / "examples/node", tmp_path / "node", ignore=shutil.ignore_patterns("node_modules"))
    (tmp_path / "node/node_modules").symlink_to(Path(program("vitest")).resolve().parents[1])
    return tmp_path / "node"


def test_the_vitest_example_is_well_typed_and_passes_under_exec(program, node_project):
    run_command(program("tsc"), cwd=node_project)
    command = [*MOCKPLATFORM, "exec", "--verify", "--token", "secret", "--", program("vitest"), "run", ".test.ts"]
    assert "Tests  5 passed (5)" in run_command(*command, cwd=node_project, NO_COLOR="1")


def test_the_vitest_fixture_fails_what_a_test_did_not_meet_and_shows_the_requests(program, node_project):
    (node_project / "bad.test.ts").write_text("""
        import { test } from "./mockplatform.js";
        const datasets = "/api/v1/platform/evaluations/datasets";
        test("fault", async ({ mock }) => { await mock.fail({ operation: "getRun", status: 503 }); });
        test("script", async ({ mock }) => { await mock.nextRun("refund-desk", { ending: "never" }); });
        test("contract", async ({ mock }) => { await fetch(`${mock.url}${datasets}?pagesize=1`); });
        test("failing", async ({ mock, expect }) => {
          await mock.fail({ operation: "listDatasets", status: 503 });
          expect((await fetch(`${mock.url}${datasets}?pageSize=3`)).ok).toBe(true);
        });
    """)
    command = [*MOCKPLATFORM, "exec", "--", program("vitest"), "run", "--no-color", "bad.test.ts"]
    ended = subprocess.run(command, cwd=node_project, capture_output=True, text=True, timeout=120)
    expected = [
        "Tests  4 failed (4)",
        "A fault never fired: getRun",
        "A scripted run was never triggered: refund-desk",
        "The client broke the contract: GET",
        "datasets?pageSize=3 -> 503 (fault 1)",
    ]
    assert ended.returncode == 1
    assert [text for text in expected if text not in ended.stdout + ended.stderr] == []


@pytest.mark.slow
def test_the_go_example_is_formatted_and_passes_under_exec(program):
    assert run_command(program("gofmt"), "-l", "examples/go") == ""
    command = [*MOCKPLATFORM, "exec", "--", program("go"), "test", "-C", "examples/go", "-count=1", "-vet=all", "-v"]
    assert run_command(*command, CGO_ENABLED="0").count("--- PASS") == 3


def test_the_compose_file_is_valid_and_publishes_on_loopback_only(program):
    config = json.loads(
        run_command(program("docker-compose"), "-f", "examples/compose.yaml", "config", "--format", "json")
    )
    mock, tests = config["services"]["mockplatform"], config["services"]["tests"]
    assert [(port["host_ip"], port["target"]) for port in mock["ports"]] == [("127.0.0.1", 8700)]
    assert [Path(volume["source"]).is_dir() for volume in mock["volumes"] + tests["volumes"]] == [True, True]


def test_the_workflow_is_valid_and_publishes_on_loopback_only(program):
    workflow = ROOT / "examples" / "github-actions.yaml"
    unknown_queue = 'unexpected key "queue" for "concurrency"'  # GitHub added it after actionlint 1.7.12
    assert run_command(program("actionlint"), "-ignore", unknown_queue, workflow) == ""
    service = yaml.safe_load(workflow.read_text())["jobs"]["test"]["services"]["mockplatform"]
    assert service["ports"] == ["127.0.0.1:8700:8700"]


def test_the_workflow_queues_waiting_gates():
    gate = yaml.safe_load((ROOT / "examples/github-actions.yaml").read_text())["jobs"]["gate"]
    assert gate["concurrency"] == {"group": "staging", "queue": "max"}


def test_the_dockerfile_passes_hadolint(program):
    assert run_command(program("hadolint"), "Dockerfile") == ""

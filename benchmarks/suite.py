"""What a user's test suite waits for: a gate's test, its requests, and the first test of a pytest run."""

import json
import os
import re
import subprocess
import sys
from statistics import median

from benchmarks.harness import (
    WORKLOADS,
    build_serve_command,
    format_duration,
    measure_seconds,
    print_table,
    run_command,
    start_server,
)

ONE_TEST = {
    "mock_platform": "requests.get(mock_platform.url + '/api/v1/platform/evaluations/experiments')",
    "httpserver": "httpserver.expect_request('/').respond_with_json({}); requests.get(httpserver.url_for('/'))",
}


def run_benchmark(scratch, options):
    rounds = [_measure_suite(scratch) for _ in range(1 if options.quick else 3)]
    medians = {name: median(figures[name] for figures in rounds) for name in rounds[0]}
    rows = [[name, f"{value:.1f}×" if "against" in name else format_duration(value)] for name, value in medians.items()]
    print_table(["Measure", "Median"], rows)


def _measure_suite(scratch):
    python = sys.executable
    pytest = [python, "-m", "pytest", "-q", "-s", "--rootdir", scratch, "-c", "/dev/null", "-p", "no:cacheprovider"]
    requests = json.loads(subprocess.check_output([python, WORKLOADS / "requests_in_process.py"]))

    def measure_gate_test(*options, **variables):
        command = [*pytest, WORKLOADS / "gate_test.py", *options]
        output = subprocess.check_output(command, text=True, cwd=scratch, env=os.environ | variables)
        return float(re.search(r"seconds: (\S+)", output)[1])

    def measure_first_test(fixture):
        test = scratch / f"test_{fixture}.py"
        test.write_text(f"import requests\ndef test_it({fixture}): {ONE_TEST[fixture]}")
        return measure_seconds(lambda: run_command(*pytest, test, cwd=scratch), 5)

    with start_server(build_serve_command()) as server:
        remote_seconds = measure_gate_test(f"--mock-platform-url={server.url}")
    return {
        "A gate's test": measure_gate_test(),
        "The same, with --mock-platform-url": remote_seconds,
        "The same, with other documents in each test": measure_gate_test(FRESH="1"),
        "One of its polls, in the app": requests["poll"],
        "Its trigger, in the app": requests["trigger"],
        "A pytest run of one test, above pytest-httpserver alone": measure_first_test("mock_platform")
        - measure_first_test("httpserver"),
        "100 triggers against 10, at the `clock` pace": requests["growth"],
    }

"""Crashes and deliberate failures, as the real runtimes report them."""

import json
import subprocess
import sys

import pytest
import requests

from mockplatform.drill.crashes import find_command_crash, find_function_crash

GO_PROGRAM = "package main\nfunc main() { %s }"
JAVA_PROGRAM = "class Main { public static void main(String[] args) { %s } }"
COMMANDS = {
    "py": [sys.executable],
    "js": ["node"],
    "go": ["go", "run"],
    "java": ["java"],
    "jq": ["jq", "-n", "-f"],
    "bash": ["bash"],
    "sh": ["sh"],
}


@pytest.fixture
def find_crash(program, tmp_path):
    def run_source(extension, source):
        name, *options = COMMANDS[extension]
        path = tmp_path / f"main.{extension}"
        path.write_text(source)
        process = subprocess.run([program(name), *options, path], capture_output=True, text=True, cwd=tmp_path)
        assert process.returncode != 0
        return find_command_crash(process.returncode, process.stderr)

    return run_source


@pytest.mark.parametrize(
    ("extension", "source", "expected"),
    [
        ("py", "{}['score']", "KeyError: 'score'"),
        ("py", "assert None > 1", "TypeError"),
        ("py", "import json; json.loads('<')", "JSONDecodeError"),
        ("py", "import asyncio\nasync def f(): 1 / 0\nasync def g():\n async with asyncio.TaskGroup() as t:"
         " t.create_task(f())\nasyncio.run(g())", "ZeroDivisionError"),
        ("js", "null.score", "TypeError: Cannot read properties of null"),
        ("js", "(async () => { await 0; JSON.parse('<') })()", "SyntaxError"),
        ("go", GO_PROGRAM % "var p *int; println(*p)", "panic: runtime error"),
        ("java", JAVA_PROGRAM % "String s = null; s.length();", "NullPointerException"),
        ("jq", "null | .[]", "Cannot iterate over null"),
        ("bash", "set -u; echo $score", "unbound variable"),
        ("bash", "echo $((1 / 0))", "division by 0"),
        ("sh", "set -u; echo $score", "score"),
        ("sh", "ulimit -c 0; kill -SEGV $$", "fatal signal SIGSEGV"),
    ],
)  # fmt: skip
def test_a_runtime_error_is_a_crash(find_crash, extension, source, expected):
    assert expected in find_crash(extension, source)


@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("py", "import sys; sys.exit('TypeError: the gate failed')"),
        ("py", "assert 1 > 2, 'pass rate'"),
        ("py", "raise ValueError(\n    'no verdicts'\n)"),
        ("py", "try: {}['a']\nexcept KeyError: raise RuntimeError('no verdicts')"),
        ("py", "import unittest; unittest.TestCase().assertEqual(1, 2)"),
        ("js", "throw new Error('gate failed')"),
        ("js", "throw new RangeError('pass rate')"),
        ("js", "require('assert').equal(1, 2)"),
        ("go", GO_PROGRAM % 'panic("gate failed")'),
        ("java", JAVA_PROGRAM % 'throw new IllegalStateException("gate failed");'),
        ("jq", 'error("gate failed")'),
        ("bash", "echo 'gate failed' >&2; exit 1"),
    ],
)
def test_a_deliberate_failure_is_not_a_crash(find_crash, extension, source):
    assert find_crash(extension, source) is None


@pytest.mark.parametrize(
    ("error_output", "is_crash"),
    [
        ("gate.rb:3:in '<main>': undefined method '[]' for nil (NoMethodError)\n", True),
        ("gate.rb:3:in '<main>': gate failed (RuntimeError)\n", False),
    ],
)
def test_a_ruby_trace_is_classified_by_its_exception(error_output, is_crash):
    assert bool(find_command_crash(1, error_output)) == is_crash


def test_a_logged_trace_with_exit_code_0_is_not_a_crash():
    assert find_command_crash(0, "panic: runtime error: index out of range\n") is None


def raise_value_error():
    raise ValueError("no verdicts")


def raise_http_error():
    response = requests.Response()
    response.status_code = 404
    response.raise_for_status()


@pytest.mark.parametrize(
    ("function", "is_crash"),
    [
        (lambda: {}["score"], True),
        (lambda: json.loads("<"), True),
        (raise_http_error, True),
        (raise_value_error, False),
        (lambda: pytest.fail("gate failed"), False),
    ],
)
def test_a_functions_exception_is_classified_by_its_origin(function, is_crash):
    with pytest.raises((Exception, pytest.fail.Exception)) as raised:
        function()
    assert bool(find_function_crash(raised.value)) == is_crash

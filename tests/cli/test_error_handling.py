"""Only a failed gate or check exits with 1. Any error exits with 2, and shows its cause."""

import os
import subprocess
import sys

import pytest

from tests.support import MOCKPLATFORM

GATE = ["gate", "all-passed", "--threshold", "0.5"]


def run_patched(patch, *arguments):
    """Run the command line in a new process, after the Python statement `patch`."""
    code = f"import sys; from unittest.mock import patch; {patch}; from mockplatform.cli import main; main()"
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, timeout=60)


def run_gate_with_error(error, *arguments):
    return run_patched(f"patch('mockplatform.cli.sources.open_source', side_effect={error}).start()", *GATE, *arguments)


@pytest.fixture
def broken_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    ("error", "cause", "has_traceback"),
    [
        ("KeyError('status')", "KeyError: 'status'", True),
        ("EOFError('truncated')", "EOFError: truncated", True),
        ("BaseException('panic')", "BaseException: panic", True),
        ("OSError(30, 'Read-only file system')", "Read-only file system", False),
        ("KeyboardInterrupt", "The command was interrupted.", False),
    ],
)
def test_an_exception_exits_with_2_and_shows_its_cause(error, cause, has_traceback):
    process = run_gate_with_error(error)
    assert process.returncode == 2
    assert cause in process.stderr.splitlines()[-1]
    assert ("Traceback" in process.stderr) == has_traceback


def test_a_crash_is_an_error_in_the_junit_file(tmp_path):
    run_gate_with_error("ZeroDivisionError('no trials')", "--junit", tmp_path / "gate.xml")
    assert "ZeroDivisionError: no trials" in (tmp_path / "gate.xml").read_text()


def test_an_import_error_exits_with_2_and_names_the_module():
    process = run_patched("sys.modules['sqlalchemy'] = None", *GATE)
    assert process.returncode == 2
    assert "sqlalchemy" in process.stderr.splitlines()[-1]


@pytest.mark.parametrize("arguments", [["--help"], GATE, [*GATE, "--json"]], ids=" ".join)
def test_a_broken_stdout_exits_with_2(broken_pipe, arguments):
    process = subprocess.run([*MOCKPLATFORM, *arguments], stdout=broken_pipe, stderr=subprocess.PIPE, text=True)
    assert process.returncode == 2
    assert process.stderr == "Error: The command could not finish: BrokenPipeError: [Errno 32] Broken pipe\n"


def test_a_usage_error_exits_with_2_although_stderr_is_broken(broken_pipe):
    assert subprocess.run([*MOCKPLATFORM, "no-such-command"], stderr=broken_pipe).returncode == 2

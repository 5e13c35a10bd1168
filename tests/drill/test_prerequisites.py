"""The drill names a missing prerequisite: a supported operating system, or a temporary directory."""

import subprocess
import sys
import tempfile

import pytest

import mockplatform.testing.drilling  # noqa: F401 (imported before sys.platform is patched)
from mockplatform.errors import UserError

SIMULATE_WINDOWS = """
import os, signal, sys

for name in dir(signal):
    if name.startswith("SIG") and name[3:] not in "ABRT FPE ILL INT SEGV TERM _DFL _IGN".split():
        delattr(signal, name)
del os.killpg

import mockplatform.cli.drill, mockplatform.testing.drilling
from mockplatform.cli import main

original_init = mockplatform.drill.engine.Drill.__init__

def init_on_windows(*arguments):  # any earlier, the standard library would import modules that only Windows has
    sys.platform = "win32"
    original_init(*arguments)

mockplatform.drill.engine.Drill.__init__ = init_on_windows
main()
"""
UNSUPPORTED = "The drill does not support Windows. Run it on Linux or macOS, in WSL or in a container."


def test_the_command_says_that_windows_is_unsupported():
    command = [sys.executable, "-c", SIMULATE_WINDOWS, "drill", "--seed", "empty", "--", "true"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.stderr == f"Error: {UNSUPPORTED}\n"
    assert result.returncode == 2


def test_the_fixture_says_that_windows_is_unsupported(mock_platform, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(UserError, match=UNSUPPORTED):
            mock_platform.drill(lambda _: None)


def test_the_command_exits_with_2_without_a_temporary_directory(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    result = cli("drill", "--seed", "empty", "--", "true")
    assert result.exit_code == 2
    assert "Set TMPDIR to a writable directory." in result.stderr
    assert f"No such file or directory: '{tmp_path}/missing" in result.stderr


def test_the_fixture_names_a_missing_temporary_directory(mock_platform, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(UserError, match="Cannot create the drill's temporary directory"):
        mock_platform.drill(lambda _: None)

"""How a user's command is resolved. Windows is simulated: the real `shutil.which` applies its PATHEXT rules."""

import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from mockplatform.errors import UserError
from mockplatform.launching import launch_command

SHELL_SYNTAX = ["a&b", "a|b", "a>b", "<a", "a^b", "%PATH%", "!PATH!", 'a"b', "a\nb", "a\rb"]


@pytest.fixture
def run_program(tmp_path, monkeypatch):
    """Run a command with only npx, npx.cmd, build.BAT and node.exe on PATH. Each prints its name and arguments."""
    for name in ("npx", "npx.cmd", "build.BAT", "node.exe"):
        (tmp_path / name).write_text(f"#!/bin/sh\nprintf '[%s]' {name} \"$@\"\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))

    def run_command(platform, *command):
        with monkeypatch.context() as patch:
            patch.setenv("PATHEXT", os.pathsep.join([".exe", ".BAT", ".cmd"]))
            patch.setattr(shutil, "_winapi", SimpleNamespace(NeedCurrentDirectoryForExePath=lambda _: False))
            patch.setattr(sys, "platform", platform)
            process = launch_command(command, "http://127.0.0.1:1", [], stdout=subprocess.PIPE)
        return process.communicate()[0].decode()

    return run_command


def test_windows_resolves_a_command_to_its_batch_file(run_program):
    assert run_program("win32", "npx", "two words", "{url}") == "[npx.cmd][two words][http://127.0.0.1:1]"


@pytest.mark.parametrize("name", ["npx", "build"])
@pytest.mark.parametrize("argument", SHELL_SYNTAX)
def test_windows_rejects_a_batch_file_argument_that_cmd_would_interpret(run_program, name, argument):
    with pytest.raises(UserError, match=r"cmd\.exe would interpret"):
        run_program("win32", name, argument)


@pytest.mark.parametrize(("platform", "name"), [("win32", "node.exe"), ("linux", "npx.cmd")])
@pytest.mark.parametrize("argument", SHELL_SYNTAX)
def test_other_programs_get_shell_syntax_as_text(run_program, platform, name, argument):
    assert run_program(platform, name, argument) == f"[{name}][{argument}]"

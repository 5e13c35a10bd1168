"""The commands' help and shell completion."""

import os
import shlex
import sys
from pathlib import Path

import click
import pytest

from mockplatform.cli import COMMANDS, main
from tests.packaging.support import run_command


def test_each_summary_fits_one_line_of_80_columns(cli):
    lines = cli("--help", terminal_width=78).stdout.partition("Commands:\n")[2].splitlines()
    assert [line.split()[0] for line in lines] == list(COMMANDS)
    assert [line for line in lines if line.endswith("...")] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_ends_with_an_example_that_it_parses(cli, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "eval-output").mkdir()
    program_name, command_name, *arguments = shlex.split(cli(name, "--help").stdout.partition("Example:")[2])
    assert (program_name, command_name) == ("mockplatform", name)
    assert main.get_command(click.Context(main), name).make_context(name, arguments).args == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("l", "load list"),
        ("--v", "--version"),
        ("list --j", "--json"),
        ("serve --pace ma", "manual"),
        ("serve my-", "compopt -o default"),
        ("view --seed my-", "compopt -o default"),
    ],
)
def test_bash_completes_commands_options_choices_and_paths(program, words, expected):
    """`compopt -o default` makes an interactive shell complete file names."""
    script = f"""
        eval "$(_MOCKPLATFORM_COMPLETE=bash_source mockplatform)"
        compopt() {{ echo -n compopt "$@"; }}
        COMP_WORDS=(mockplatform {words}) COMP_CWORD={len(words.split())}
        _mockplatform_completion mockplatform
        echo "${{COMPREPLY[@]}}"
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert run_command(program("bash"), "-c", script, PATH=path).strip() == expected

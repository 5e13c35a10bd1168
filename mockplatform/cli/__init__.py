"""The command line. Each command is the `command` of its own module, imported only when it is called."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any, NamedTuple

import click
lazy from click.shell_completion import CompletionItem

from mockplatform.cli.error_handling import exit_on_error


class CommandHelp(NamedTuple):
    """`summary` fits a line of an 80-column command list. `example` holds the arguments after the command's name."""

    summary: str
    example: str


COMMANDS = {
    "serve": CommandHelp("Serve seeds over HTTP.", "my-seed --port 8700 --watch"),
    "exec": CommandHelp("Run a command against a new mock.", "--seed my-seed --verify -- npm test"),
    "drill": CommandHelp("Find a client's bugs with faults and unusual data.", "-- ./export.sh {url} {out}"),
    "validate": CommandHelp("Report the errors in seeds, or what they hold.", "my-seed --strict"),
    "generate": CommandHelp("Write a synthetic seed.", "--examples 50 --variants 2 -o my-seed"),
    "import": CommandHelp("Write a seed from the output of `sam eval run`.", "eval-output -o my-seed"),
    "record": CommandHelp("Write a seed from a live server.", "https://sam.example.com -o my-seed"),
    "dump": CommandHelp("Write a seed from a running mock.", "http://127.0.0.1:8700 -o my-seed"),
    "load": CommandHelp("Upload seeds to a running mock.", "http://127.0.0.1:8700 my-seed"),
    "list": CommandHelp("List the experiments and runs of a seed or a server.", "--url http://127.0.0.1:8700"),
    "view": CommandHelp("Show the report of a run or a group.", "skill-trial --full"),
    "compare": CommandHelp("Show two to ten runs side by side.", "before-upgrade after-upgrade"),
    "gate": CommandHelp("Fail if a run scores too low or has regressed.", "after-upgrade --baseline previous"),
    "run": CommandHelp(
        "Trigger an experiment, wait for it, and gate it.", "nightly --url https://sam.example.com --threshold 0.9"
    ),
    "check": CommandHelp("Check a server against the contract.", "https://sam.example.com --junit contract.xml"),
}


class _LazyCommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module_name = f"{cmd_name}_" if cmd_name in ("import", "list") else cmd_name
        command: click.Command = import_module(f"{__name__}.{module_name}").command
        # \b stops click from wrapping the paragraph.
        command.epilog = f"\b\nExample:\n  mockplatform {cmd_name} {COMMANDS[cmd_name].example}"
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in COMMANDS.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Complete a command's name without importing the commands."""
        names = [name for name in COMMANDS if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(name, help=COMMANDS[name].summary) for name in names), *options]

    # click's `main` turns a broken pipe or an interrupt in these two methods into exit code 1, so they catch first.
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with exit_on_error():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with exit_on_error():
            return super().invoke(ctx)


@click.group(cls=_LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="mockplatform")
def main() -> None:
    """The evaluations API of Solace Agent Mesh, offline.

    Exit codes: 0 success, 1 a gate or check failed, 2 invalid input or any other error.
    """
    gc.set_threshold(500_000)  # more objects than the imports create, so `serve` starts without a collection
    # Skips the last collection. That is not for pytest's process, where a user's open file could lose its writes.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal whose encoding lacks some of the text

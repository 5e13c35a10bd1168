"""Reports a command's error and exits with 2. Python and click would exit with 1, which means a failed gate."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
lazy import traceback

import click

from mockplatform.errors import UserError


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit, SystemExit:
        raise
    except BaseException as error:  # a panic in a Rust extension is not an `Exception`
        with suppress(OSError):  # stderr may be the stream that failed
            _print_error(error)
        _discard_unwritable_output()
        sys.exit(error.exit_code if isinstance(error, click.ClickException) else 2)


def describe_error(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "The command was interrupted."
    if isinstance(error, UserError | click.ClickException):
        return str(error)
    return f"The command could not finish: {type(error).__name__}: {error}"


def _print_error(error: BaseException) -> None:
    if isinstance(error, click.ClickException):
        error.show()
        return
    if not isinstance(error, UserError | KeyboardInterrupt | OSError):
        traceback.print_exception(error)
    click.echo(f"Error: {describe_error(error)}", err=True)


def _discard_unwritable_output() -> None:
    """Redirect a failed stream to the null device. Otherwise Python's last flush changes the exit code to 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

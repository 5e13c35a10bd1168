"""`mockplatform exec`."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
lazy import psutil

from mockplatform.cli import mock_options
from mockplatform.cli.aiohttp_import import import_aiohttp_lazily
from mockplatform.cli.signals import STOP_SIGNALS, handle_signals
from mockplatform.errors import escape_control_characters, pluralize
from mockplatform.launching import launch_command
lazy from mockplatform.contract.violations import find_request_violations
lazy from mockplatform.domain.runs import scripts
lazy from mockplatform.domain.storage.models import Experiment
lazy from mockplatform.sandbox.sandboxes import Sandbox
lazy from mockplatform.server import async_server

_MAX_PRINTED_DIAGNOSTICS = 50
_DESCENDANT_TIMEOUT_SECONDS = 5
_POLL_SECONDS = 0.02
_USER_SIGNALS = [number for number in signal.Signals if number.name in ("SIGUSR1", "SIGUSR2")]
_FORWARDED_SIGNALS = [*STOP_SIGNALS, *_USER_SIGNALS]
_KEYBOARD_SIGNALS = ("SIGINT", "SIGQUIT")


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, required=True, metavar="-- COMMAND...")
@mock_options.seed_option
@click.option(
    "--verify",
    is_flag=True,
    help="Turn exit code 0 into 1 on a contract error (not a warning), or an unused fault or script.",
)
@mock_options.settings_options
@mock_options.hosting_options
def command(arguments: tuple[str, ...], seed: tuple[str, ...], verify: bool, **options: Any) -> None:
    """Run a command against a new mock, and exit with the command's exit code, or 128 plus the signal number.

    The command gets the mock's URL in MOCKPLATFORM_URL, in SAM_WEBUI_URL (for `sam`), and in place of {url} in its
    arguments. SAM_AUTH_TOKEN and SAM_PLATFORM_TOKEN are the first --token, or else unset.

    The command keeps the terminal and Ctrl-C. SIGTERM, SIGINT, SIGHUP and SIGQUIT also reach its descendants, for which
    the mock stays up to 5 seconds longer. SIGUSR1 and SIGUSR2 reach only the command.

    On Windows, `npx` finds npx.cmd. A batch file's argument is rejected if it has a line break or any of "%!^&|<>,
    because cmd.exe would interpret those.
    """
    import_aiohttp_lazily()
    tls = async_server.create_tls_context(options.pop("tls_cert"), options.pop("tls_key"))
    gateway = mock_options.load_gateway(seed, **options)
    tokens = [token.secret for token in gateway.sandboxes.root.settings.tokens]
    with async_server.serve_in_thread(gateway, options["host"], tls) as url:
        exit_code = _run_command(arguments, url, tokens)
    diagnostics = dict.fromkeys(item for sandbox in gateway.sandboxes.list_all() for item in _find_diagnostics(sandbox))
    # "error" sorts before "warning", so the limit omits warnings first.
    for severity, message in sorted(diagnostics, key=lambda item: item[0])[:_MAX_PRINTED_DIAGNOSTICS]:
        click.echo(escape_control_characters(f"mockplatform: {severity}: {message}"), err=True)
    if len(diagnostics) > _MAX_PRINTED_DIAGNOSTICS:
        click.echo(f"mockplatform: and {len(diagnostics) - _MAX_PRINTED_DIAGNOSTICS:,} more", err=True)
    sys.exit(exit_code or int(verify and any(severity == "error" for severity, _ in diagnostics)))


def _run_command(arguments: Sequence[str], url: str, tokens: Sequence[str]) -> int:
    """Run the command. A signal that arrives while it starts is forwarded afterwards, so it leaves no orphan."""
    early_signals: list[int] = []
    # The command inherits an ignored signal, as under nohup, only while that has no handler.
    numbers = [number for number in _FORWARDED_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    with handle_signals(numbers, lambda number, _: early_signals.append(number)):
        return _wait_for_process(launch_command(arguments, url, tokens), early_signals)


def _wait_for_process(process: subprocess.Popen[bytes], early_signals: Sequence[int]) -> int:
    """Forward signals to `process` until it ends. Return its exit code, or 128 plus the signal that killed it.

    A stop signal also goes to the descendants, because a shell does not forward it. They are signalled one by one:
    in a process group of its own, the command would lose the terminal, and survive a SIGKILL to this group.
    """
    signalled: set[psutil.Process] = set()

    def forward_signal(number: int, _frame: object) -> None:
        if signal.Signals(number).name in _KEYBOARD_SIGNALS and _is_in_foreground():
            return
        descendants = _list_descendants(process) if number in STOP_SIGNALS else []
        signalled.update(descendants)
        process.send_signal(number)
        for descendant in descendants:
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                descendant.send_signal(number)

    with handle_signals(_FORWARDED_SIGNALS, forward_signal):
        for number in early_signals:
            signal.raise_signal(number)
        exit_code = process.wait()
        deadline = time.monotonic() + _DESCENDANT_TIMEOUT_SECONDS
        while any(map(_is_running, list(signalled))) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)  # a descendant's cleanup may still need the mock
    return exit_code if exit_code >= 0 else 128 - exit_code


def _list_descendants(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    try:
        return psutil.Process(process.pid).children(recursive=True) if process.returncode is None else []
    except psutil.NoSuchProcess:
        return []


def _is_running(process: psutil.Process) -> bool:
    """Return False for a zombie too, unlike `psutil.wait_procs`: a container's PID 1 may never reap an orphan."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _is_in_foreground() -> bool:
    """Return whether the terminal also sends Ctrl-C to the command. A second SIGINT would interrupt its cleanup."""
    if sys.platform == "win32":
        return True
    try:
        with Path("/dev/tty").open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _find_diagnostics(sandbox: Sandbox) -> Iterator[tuple[str, str]]:
    """Yield the severity and message of every contract violation, unused fault and unused script in `sandbox`."""
    prefix = f"in sandbox {sandbox.name}, " if sandbox.name else ""
    for violation in find_request_violations(sandbox.journal):
        request = f"{violation['method']} {violation['path']}: " if violation["method"] else ""
        yield violation["severity"], f"{prefix}{request}{violation['reason']}"
    for fault in sandbox.faults.listed:
        if fault.is_unfired:
            yield "error", f"{prefix}the fault on {fault.spec.operation or fault.spec.path} never fired"
    with sandbox.open_transaction(sandbox.settings) as (store, _):
        untriggered = {store.get(Experiment, id).name: count for id, count in scripts.get_queue_lengths(store).items()}
    for name, count in untriggered.items():
        yield "error", f"{prefix}'{name}' has {pluralize(count, 'scripted run')} that nothing triggered"

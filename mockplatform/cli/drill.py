"""`mockplatform drill`."""

import shlex
import signal
import sys
from pathlib import Path
from typing import Any

import click

from mockplatform.cli import mock_options
from mockplatform.cli.numbers import FiniteFloatRange
from mockplatform.cli.signals import STOP_SIGNALS, handle_signals
lazy from mockplatform.drill.commands import CommandClient
lazy from mockplatform.drill.engine import Drill, DrillOptions
lazy from mockplatform.drill.environment import InitialState
lazy from mockplatform.drill.report import CASE_OPTION, build_json_report, format_report, render_junit_report
lazy from mockplatform.json_codec import encode_json
lazy from mockplatform.output.files import write_report_file
lazy from mockplatform.output.progress import show_progress


def _split_command(_context: click.Context, _parameter: click.Parameter, value: str | None) -> list[str] | None:
    if value is None:
        return None
    try:
        arguments = shlex.split(value)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    if not arguments:
        raise click.BadParameter("The command is empty.")
    return arguments


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, required=True, metavar="-- COMMAND...")
@mock_options.seed_option
@click.option("--case", metavar="ID", help="Run only this case. It may be a glob.")
@click.option("--skip", multiple=True, metavar="ID", help="Skip the cases that match this glob. Repeatable.")
@click.option("--ignore", multiple=True, metavar="REGEX", help="Do not compare lines that match. Repeatable.")
@click.option(
    "--reference",
    metavar="COMMAND",
    callback=_split_command,
    help="A second client, whose outcome must be the same. It runs without a shell.",
)
@click.option(
    "--timeout",
    type=FiniteFloatRange(0.01, 500),
    default=60.0,
    show_default=True,
    help="The idle timeout, in seconds. Set it above the client's own timeouts.",
)
@click.option("--jobs", type=click.IntRange(1, 64), default=8, show_default=True, help="Cases to run in parallel.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON, and the text report to stderr.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML, a test for each case.")
@mock_options.settings_options
def command(
    arguments: tuple[str, ...],
    seed: tuple[str, ...],
    case: str | None,
    skip: tuple[str, ...],
    ignore: tuple[str, ...],
    reference: list[str] | None,
    timeout: float,
    jobs: int,
    as_json: bool,
    junit: Path | None,
    **settings: Any,
) -> None:
    """Find a client's bugs by running it under faults, run endings, response variations and unusual results.

    The command gets the mock's URL in {url}, MOCKPLATFORM_URL and SAM_WEBUI_URL, and an empty directory in {out} and
    MOCKPLATFORM_OUT. Its exit code, its stdout and the files in that directory are compared with a baseline run.
    Exits with 1 if there is a finding.

    After each case, and on SIGINT, SIGTERM, SIGHUP or SIGQUIT, the drill kills the command's process group.

    These limits apply. A data case that exceeds any of them is not evaluated.

    \b
      Exit code 2      Over 2,000 requests in the baseline case.
      A finding        Over 16 MiB of output, 10,000 files or 100,000 returned items.
                       In the baseline case, that is exit code 2.
      A finding        300 extra repeats of a request, 5 extra polls of an ended run,
                       or no progress for --timeout (at least 11 seconds).
      Not evaluated    A case of over 1,000 requests plus four times the baseline's
                       (10,000 in page-size and data cases), or of ten timeouts.
      Not decoded      A file of over 64 MiB or 10,000 members after decoding.

    The JSON report has cases, matched, findings, passedIncomplete, notApplicable, notEvaluated and uncomparedOutputs.
    A finding has case, otherCases, operation, summary and kind. The kinds are:

    \b
      wrong-answer, misread-data, reference-mismatch, crash, changed-outcome,
      ignored-ending, double-write, early-retry, endless-retry, endless-polling,
      endless-output, no-timeout, hang
    """
    options = DrillOptions(case, skip, ignore, timeout, jobs)
    if junit:
        write_report_file(junit)  # rejects a bad path early, and empties an older report
    gateway = mock_options.load_gateway(seed, **settings)
    start = InitialState.from_sandbox(gateway, gateway.sandboxes.root)
    drill = Drill(CommandClient(arguments), start, options, CommandClient(reference) if reference else None)
    with handle_signals(STOP_SIGNALS, _exit_on_signal), show_progress("Recording the baseline") as update_progress:
        report = drill.run(update_progress)
    if junit:
        write_report_file(junit, render_junit_report(report))
    if as_json:
        click.echo(encode_json(build_json_report(report), indent=True).decode())
    click.echo(format_report(report, CASE_OPTION), err=as_json)
    sys.exit(1 if report.findings else 0)


def _exit_on_signal(signal_number: int, _frame: object) -> None:
    """Exit with 128 plus the signal's number. Later signals are ignored, so that every client is stopped."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    sys.exit(128 + signal_number)

"""`mockplatform run`."""

import signal
import sys
from functools import partial
from typing import Any

import click

from mockplatform.cli import sources, view
from mockplatform.cli.connection_options import insecure_option, token_option
from mockplatform.cli.gate import GateOptions, add_gate_options
from mockplatform.cli.signals import handle_signals
from mockplatform.cli.summary_files import SummarizedCommand, SummaryFiles
from mockplatform.cli.waiting import Poller, timeout_option
from mockplatform.client.http import Client, ClientError, quote_segment
from mockplatform.client.platform import RemotePlatform, find_experiment
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import ACTIVE_STATUSES
from mockplatform.errors import UserError, escape_control_characters, expect_shape, pluralize
from mockplatform.output import terminal
from mockplatform.reports.analysis.gate_evaluator import GateEvaluator
from mockplatform.reports.analysis.report import NO_VERDICT_MESSAGE, Report
from mockplatform.reports.sources import selection
from mockplatform.reports.sources.http import HttpSource
from mockplatform.reports.variants import Variant
from mockplatform.reports.views import gate_documents, serializers, summaries

MAX_UNCONFIRMED_EXAMPLES = 50
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@click.command(cls=SummarizedCommand, name="run")
@click.argument("experiment")
@click.option("--url", required=True, help="The server, a mock or a real one.")
@timeout_option
@click.option("--yes", is_flag=True, help=f"Run more than {MAX_UNCONFIRMED_EXAMPLES} examples.")
@add_gate_options
@token_option
@insecure_option
@sources.json_option
def command(
    experiment: str, url: str, timeout: float | None, yes: bool, as_json: bool, files: SummaryFiles, **options: Any
) -> None:
    """Trigger an experiment, wait for it, show it, and gate it.

    It prints the trial count, the group's id, the progress and the report. Without a gate's options it says so, and
    exits with 1 only if a run does not complete, ends with an error, or measures nothing.

    Polls and reads are retried after a lost connection, a 429 or a server error. A real server updates a run's cost
    after the run ends, so the command waits until the cost is stable for 2 seconds, or warns after 10.

    The JSON is {"report", "gate"}. `mockplatform gate --help` describes `gate` and the JUnit file.
    """
    gate_options = GateOptions.from_options(options)
    client = Client(url, options["token"], insecure=options["insecure"])
    source = HttpSource(client, is_masked=True)
    server = source.platform
    poller = Poller(timeout)
    with client, (gate_options or GateOptions()).open_evaluator(source) as gate_evaluator:
        with expect_shape(f"A response of {server.url}"):
            definition = find_experiment(server.fetch_rows("experiments"), experiment)
            _check_gate(server, definition, gate_evaluator)
            _confirm_plan(server, definition, yes=yes)
            group_id = _trigger_and_wait(server, definition, poller)
            if not poller.retry_until_deadline(lambda: source.is_mock):  # a mock's cost is final when the run ends
                poller.wait_for_final_cost(partial(_read_runs, server, group_id))
        variants = poller.retry_until_deadline(lambda: _read_group(source, group_id, detail=as_json))
        report = Report(variants)
        if not as_json:
            view.print_report(report, source, is_ci_output=True)
        evaluate = partial(gate_evaluator.evaluate, variants, are_new=True)
        gates = poller.retry_until_deadline(evaluate) if gate_options else []
    if as_json:
        gates_json = serializers.serialize_gates(gates) if gates else None
        sources.print_json({"report": serializers.serialize_report(report), "gate": gates_json})
    elif gates:
        click.echo()
        terminal.print_document(gate_documents.build_log(gates))
    if not gates:
        click.echo(summaries.NO_RULE_MESSAGE, err=as_json)
    files.write(summaries.summarize_run(report, gates))
    for variant in report.unmeasured:
        click.echo(escape_control_characters(f"{variant.label}: {NO_VERDICT_MESSAGE}"), err=True)
    sys.exit(not report.completed or bool(report.unmeasured) or not all(gate.passed for gate in gates))


def _check_gate(server: RemotePlatform, experiment: Json, gate_evaluator: GateEvaluator) -> None:
    """Check the gate's options before the trigger, so that an invalid option starts no run."""
    gate_evaluator.check_ready(experiment["id"], experiment["name"])
    if any(threshold.evaluator is not None for threshold in gate_evaluator.limits.thresholds):
        rows = (row for row in server.fetch_rows("evaluators") if row["id"] in experiment["evaluatorIds"])
        gate_evaluator.check_thresholds({row["id"]: row["name"] for row in rows})


def _read_group(source: HttpSource, group_id: str, *, detail: bool) -> list[Variant]:
    runs = selection.resolve_reference(source.list_runs(group_id), group_id)
    return [source.read_variant(info.id, detail=detail) for info in runs]


def _confirm_plan(server: RemotePlatform, experiment: Json, *, yes: bool) -> None:
    if not experiment.get("datasetId"):
        raise UserError(escape_control_characters(f"The experiment '{experiment['name']}' has no dataset."))
    examples = server.get_object(f"datasets/{quote_segment(experiment['datasetId'])}")["exampleCount"]
    variants = len(experiment.get("models") or ()) or 1
    repeat_count = experiment["runsPerExample"]
    factors = [pluralize(variants, "variant"), pluralize(examples, "example"), pluralize(repeat_count, "trial")]
    plan = f"{pluralize(variants * examples * repeat_count, 'trial')} ({' × '.join(factors)} of each)"
    if examples > MAX_UNCONFIRMED_EXAMPLES and not yes:
        raise UserError(f"This would make {plan}. Add --yes to run more than {MAX_UNCONFIRMED_EXAMPLES} examples.")
    click.echo(escape_control_characters(f"Running {experiment['name']}: {plan}."), err=True)


def _trigger_and_wait(server: RemotePlatform, experiment: Json, poller: Poller) -> str:
    """Trigger `experiment`, wait for it, and return the group's id. Ctrl-C or SIGTERM cancels its runs."""
    group_id = None
    deferred_signals = []
    try:
        with handle_signals(_STOP_SIGNALS, signal.default_int_handler):
            # There is no id to cancel until the trigger's response arrives, so signals are deferred.
            with handle_signals(_STOP_SIGNALS, lambda number, _: deferred_signals.append(number)):
                group_id = server.trigger_experiment(experiment["id"])
                click.echo(escape_control_characters(f"Run group: {group_id}"), err=True)
            if deferred_signals:
                raise KeyboardInterrupt
            poller.wait_until_ended(partial(_read_runs, server, group_id))
    except KeyboardInterrupt:
        if group_id:
            _cancel_group(server, group_id)
        raise
    return group_id


def _read_runs(server: RemotePlatform, group_id: str) -> list[Json]:
    return list(server.get_object(f"runGroups/{quote_segment(group_id)}")["runs"])


def _cancel_group(server: RemotePlatform, group_id: str) -> None:
    for run in _read_runs(server, group_id):
        if run["status"] in ACTIVE_STATUSES:
            try:
                server.cancel_run(run["id"])
                click.echo(escape_control_characters(f"Cancelled the run {run['id']}."), err=True)
            except ClientError as error:
                click.echo(f"The run {escape_control_characters(run['id'])} was not cancelled: {error}", err=True)

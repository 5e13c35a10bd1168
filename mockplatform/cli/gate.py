"""`mockplatform gate`, and the options that `run` shares with it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import click

from mockplatform.cli import sources
from mockplatform.cli.completion import complete_path
from mockplatform.cli.numbers import FiniteFloatRange
from mockplatform.cli.summary_files import SummarizedCommand, SummaryFiles
from mockplatform.cli.waiting import Poller, timeout_option
from mockplatform.client.http import quote_segment
from mockplatform.errors import expect_shape
from mockplatform.output import terminal
from mockplatform.reports.analysis.gate import Gate
from mockplatform.reports.analysis.gate_evaluator import PREVIOUS, GateEvaluator
from mockplatform.reports.analysis.limits import Limits, Metric, Threshold
from mockplatform.reports.sources import selection
from mockplatform.reports.sources.http import HttpSource
from mockplatform.reports.sources.selection import Source
from mockplatform.reports.variants import RunInfo
from mockplatform.reports.views import gate_documents, serializers, summaries


def _parse_thresholds(ctx: click.Context, param: click.Parameter, texts: Sequence[str]) -> tuple[Threshold, ...] | None:
    def parse_threshold(text: str) -> Threshold:
        name, equals, raw_value = text.rpartition("=")
        return Threshold(FiniteFloatRange(0, 1).convert(raw_value, param, ctx), name.strip() if equals else None)

    return tuple(map(parse_threshold, texts)) or None


_METRICS = {"all": tuple(Metric), "pass-rate": (Metric.PASS_RATE,)}
_OPTIONS = (
    click.option(
        "--threshold",
        "thresholds",
        multiple=True,
        metavar="[NAME=]X",
        callback=_parse_thresholds,
        help="The lowest pass rate that passes, from 0 to 1: overall, or of one evaluator. Repeatable.",
    ),
    click.option("--baseline", metavar="RUN|previous", help="The run to compare with, or a pool of earlier runs."),
    click.option("--since", multiple=True, metavar="RUN", help="Accept this run: `previous` starts at it. Repeatable."),
    click.option(
        "--metric",
        type=click.Choice(list(_METRICS)),
        help="What to compare with the baseline. Default: all, the pass rate and the mean score.",
    ),
    click.option(
        "--baseline-seed",
        multiple=True,
        metavar="SEED",
        shell_complete=complete_path,
        help="Take the baseline from this recording.",
    ),
    click.option("--allow-first", is_flag=True, help="Evaluate an experiment's first run without a baseline."),
    click.option(
        "--max-drop",
        type=FiniteFloatRange(0, 100),
        help="The allowed drop, in points. Default: 2, or more if the baseline's trials vary.",
    ),
    click.option(
        "--confidence",
        type=FiniteFloatRange(0.5, 1, max_open=True),
        help="Fail only on a drop that is significant at this confidence level, such as 0.95.",
    ),
    click.option(
        "--min-coverage",
        type=FiniteFloatRange(0, 1),
        help=f"The share of planned trials that must be measured. Default: {Limits.min_coverage:g}.",
    ),
)


def add_gate_options(command: sources.Command) -> sources.Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass
class GateOptions:
    """The gate's options. `seed` holds the baseline, if that is not in the run's source."""

    limits: Limits = field(default_factory=Limits)
    baseline: str | None = None
    seed: Sequence[str] = ()
    allow_first: bool = False
    since: Sequence[str] = ()

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> GateOptions | None:
        """Remove the gate's options from `options`. Return None if none of them is set."""
        limits = {key: options.pop(key) for key in ("thresholds", "max_drop", "min_coverage", "confidence")}
        limits["metrics"], since = _METRICS.get(options.pop("metric")), options.pop("since")
        limits = {key: value for key, value in limits.items() if value is not None}
        baseline, seed, allow_first = (options.pop(key) for key in ("baseline", "baseline_seed", "allow_first"))
        if (baseline is None and seed) or (baseline or "").lower() == PREVIOUS:
            baseline = PREVIOUS
        for key, option in (("max_drop", "--max-drop"), ("confidence", "--confidence"), ("metrics", "--metric")):
            if baseline is None and key in limits:
                raise click.UsageError(f"{option} needs --baseline or --baseline-seed.")
        if allow_first and baseline != PREVIOUS:
            raise click.UsageError("--allow-first needs --baseline previous, or --baseline-seed on its own.")
        if since and (baseline != PREVIOUS or seed):
            raise click.UsageError("--since needs --baseline previous, without --baseline-seed.")
        return cls(Limits(**limits), baseline, seed, allow_first, since) if limits or baseline is not None else None

    @contextmanager
    def open_evaluator(self, source: Source) -> Iterator[GateEvaluator]:
        with sources.open_source(self.seed) if self.seed else nullcontext() as recording:
            yield GateEvaluator(self.limits, self.baseline, source, recording, self.allow_first, self.since)


@click.command(cls=SummarizedCommand, name="gate")
@click.argument("run", required=False)
@sources.last_option
@click.option("--experiment", help="The experiment for --last. Required if several have runs.")
@click.option("--wait", is_flag=True, help="If the run is unfinished, wait for it. Needs --url.")
@timeout_option
@add_gate_options
@sources.add_source_options
def command(
    run: str | None,
    last: bool,
    experiment: str | None,
    wait: bool,
    timeout: float | None,
    as_json: bool,
    files: SummaryFiles,
    **options: Any,
) -> None:
    """Exit with 1 if a run's pass rate is too low, has dropped, or was not measured well enough.

    In JUnit, each evaluator is a test case, and one more has the overall rate and coverage. Their names are stable:
    they have no id, date or run name. A duplicate gets a suffix such as (2).

    In the JSON, each of `runs` has these keys, among others:

    \b
      failures      Each has its evaluator, the worst examples, and a kind: threshold,
                    regression, missing-data, or failed-trials if the run failed with
                    its trials and broke no other rule.
      evaluators    By name. Each has changePoints, allowedDropPoints and pValue, also
                    under meanScore. With --confidence, it has smallestFallPoints.
      baselineRuns  The pool of `previous`.
    """
    if not (gate_options := GateOptions.from_options(options)):
        raise click.UsageError("Give --threshold, --baseline or both.")
    sources.check_run_selection(run, last=last)
    if last and not options["seed"] and options["url"] is None:
        raise click.UsageError("--last needs --url or --seed. To gate the bundled demo, give --seed demo.")
    if experiment is not None and not last:
        raise click.UsageError("--experiment needs --last.")
    if wait and options["url"] is None:
        raise click.UsageError("--wait needs --url, since a run in a seed never advances.")
    if timeout is not None and not wait:
        raise click.UsageError("--timeout needs --wait.")
    with sources.open_source(**options, api_only=True) as source, gate_options.open_evaluator(source) as gate_evaluator:
        if wait and isinstance(source, HttpSource):
            gates = _evaluate_when_ended(source, gate_evaluator, run, experiment, Poller(timeout))
        else:
            runs = _select_runs(source, run, experiment)
            gates = gate_evaluator.evaluate([source.read_variant(info.id) for info in runs])
    if as_json:
        sources.print_json(serializers.serialize_gates(gates))
    else:
        terminal.print_document(gate_documents.build_log(gates))
    files.write(summaries.summarize_gates(gates))
    sys.exit(not all(gate.passed for gate in gates))


def _select_runs(source: Source, run: str | None, experiment: str | None) -> list[RunInfo]:
    all_runs = source.list_runs(run)
    if run is not None:
        return selection.resolve_reference(all_runs, run)
    return selection.get_newest_group(selection.filter_by_experiment(all_runs, experiment))


def _evaluate_when_ended(
    source: HttpSource, gate_evaluator: GateEvaluator, run: str | None, experiment: str | None, poller: Poller
) -> list[Gate]:
    """Wait for the chosen runs and evaluate them, even if others start or finish meanwhile."""
    ids = [info.id for info in poller.retry_until_deadline(lambda: _select_runs(source, run, experiment))]
    with expect_shape(f"A response of {source.client.url}"):
        poller.wait_until_ended(lambda: [source.platform.get_object(f"runs/{quote_segment(id)}") for id in ids])
    all_runs = poller.retry_until_deadline(lambda: source.list_runs(ids[0]))
    runs = [info for id in ids for info in selection.resolve_reference(all_runs, id)]
    return poller.retry_until_deadline(lambda: gate_evaluator.evaluate([source.read_variant(info.id) for info in runs]))

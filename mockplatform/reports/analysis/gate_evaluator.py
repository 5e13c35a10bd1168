"""Selects each run's baseline, and evaluates the run against it and the gate's limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mockplatform.errors import UserError, escape_control_characters, suggest_name
from mockplatform.reports.analysis.baselines import Baseline
from mockplatform.reports.analysis.gate import Gate
from mockplatform.reports.analysis.limits import Limits, is_fully_usable
from mockplatform.reports.sources import selection
from mockplatform.reports.sources.selection import Source
from mockplatform.reports.variants import RunInfo, Variant

PREVIOUS = "previous"
MAX_HISTORY_RUNS = 100
"""How many earlier runs `previous` is built from without `--since`. Runs with missing data do not count."""


@dataclass
class GateEvaluator:
    """Evaluates the runs of `source`. `baseline` is a run's name or id, or `previous`, or None for no baseline."""

    limits: Limits
    baseline: str | None
    source: Source
    recording: Source | None
    """The source of baselines, if that is not `source`. By coincidence, it may share ids with the runs to judge."""
    allow_first: bool
    """Whether an experiment's first run is evaluated without a baseline."""
    since: Sequence[str] = ()
    """The names or ids of accepted runs or groups. The history of a variant starts at its newest accepted run."""

    @property
    def _baseline_source(self) -> Source:
        return self.recording or self.source

    def check_ready(self, experiment_id: str, experiment_name: str) -> None:
        """Raise UserError if a new run of the experiment would have no baseline."""

        def has_completed_run(source: Source) -> bool:
            return bool(selection.filter_completed(source.list_runs(), experiment_id, experiment_name))

        if self.since:
            self._resolve_since(self.source.list_runs(), experiment_id, experiment_name)
        elif self.baseline == PREVIOUS:
            has_baseline = has_completed_run(self._baseline_source)
            if not has_baseline and (not self.allow_first or has_completed_run(self.source)):
                raise self._build_missing_baseline_error(experiment_name)
        elif self.baseline is not None:
            selection.resolve_reference(self._baseline_source.list_runs(self.baseline), self.baseline)

    def check_thresholds(self, evaluators: Mapping[str, str]) -> None:
        """Raise UserError for a threshold whose evaluator is not in `evaluators`, which maps ids to names."""
        for threshold in self.limits.thresholds:
            name = threshold.evaluator
            if name is not None and not any(threshold.is_for(*evaluator) for evaluator in evaluators.items()):
                message = f"--threshold names '{name}', an unknown evaluator. {suggest_name(name, evaluators.values())}"
                raise UserError(escape_control_characters(message))

    def evaluate(self, variants: Sequence[Variant], *, are_new: bool = False) -> list[Gate]:
        """Evaluate one run or a group. `are_new` means that this command triggered them, so no recording has them."""
        for variant in variants:
            if variant.evaluators:
                self.check_thresholds({evaluator.id: evaluator.name for evaluator in variant.evaluators})
        if self.baseline is None:
            return [Gate(variant, None, self.limits) for variant in variants]
        if self.baseline != PREVIOUS:
            return self._evaluate_against_reference(variants, self.baseline, are_new)
        run = variants[0].run
        all_runs = self._baseline_source.list_runs(run.id)
        accepted_ids = set()
        for reference, runs in self._resolve_since(all_runs, run.experiment_id, run.experiment).items():
            if not any(selection.filter_comparable(runs, variant.run) for variant in variants):
                raise UserError(f"--since {reference!r} is a run of another variant than the gated run.")
            accepted_ids |= {accepted.id for accepted in runs}
        baselines = [self._build_previous(variant, all_runs, accepted_ids, are_new) for variant in variants]
        gates = self._build_gates(variants, baselines)
        for gate in gates:
            gate.is_accepted = gate.run.run.id in accepted_ids
            gate.is_first = not gate.baseline and not gate.is_accepted
        return gates

    def _build_gates(self, variants: Sequence[Variant], baselines: Sequence[Baseline | None]) -> list[Gate]:
        metric_count = sum(len(metrics) for baseline in baselines if baseline for metrics in baseline.samples.values())
        return [Gate(*pair, self.limits, max(metric_count, 1)) for pair in zip(variants, baselines, strict=True)]

    def _evaluate_against_reference(self, variants: Sequence[Variant], reference: str, are_new: bool) -> list[Gate]:
        """Evaluate `variants` against the run or group `reference`. A run that is its own baseline gets none."""
        candidates = selection.resolve_reference(self._baseline_source.list_runs(reference), reference)
        baselines = []
        for variant in variants:
            match = selection.select_baseline(variant.run, candidates)
            is_own_baseline = self._is_same_run(match, variant, are_new)
            baselines.append(None if is_own_baseline else self._read_baseline(variant, match))
        if not any(baselines):
            raise UserError(f"The baseline {reference!r} is the run itself. Name another --baseline.")
        return self._build_gates(variants, baselines)

    def _read_baseline(self, variant: Variant, baseline_run: RunInfo) -> Baseline:
        return Baseline(variant, [self._baseline_source.read_variant(baseline_run.id)], self.limits, is_pooled=False)

    def _resolve_since(self, all_runs: Sequence[RunInfo], experiment_id: str, name: str) -> dict[str, list[RunInfo]]:
        """Return the runs of each `--since`. If one were unusable, a later, unaccepted run would start the pool."""
        runs_by_reference = {reference: selection.resolve_reference(all_runs, reference) for reference in self.since}
        for reference, runs in runs_by_reference.items():
            if selection.filter_completed(runs, experiment_id, name) != runs:
                raise UserError(f"--since {reference!r} is not a completed run of the experiment {name!r}.")
            if not all(is_fully_usable(self.source.read_variant(run.id), self.limits.min_coverage) for run in runs):
                raise UserError(f"--since {reference!r} ended with an error or is below --min-coverage.")
        return runs_by_reference

    def _build_previous(
        self, variant: Variant, all_runs: Sequence[RunInfo], accepted_ids: set[str], is_new: bool
    ) -> Baseline | None:
        run = variant.run
        if run.id in accepted_ids:
            return None
        is_listed = any(self._is_same_run(other, variant, is_new) for other in all_runs)
        others = [other for other in all_runs if not is_listed or other.group_id != run.group_id]
        earlier_runs = others if self.recording else selection.filter_earlier(all_runs, run)
        candidates = selection.filter_comparable(earlier_runs, run)
        later_ids = {other.id for other in selection.filter_comparable(others, run)}
        later_ids -= {candidate.id for candidate in candidates}
        if later_accepted_ids := accepted_ids & later_ids:
            raise UserError(f"--since names the run {min(later_accepted_ids)}, which is newer than the gated run.")
        if candidates and self.recording:
            return self._read_baseline(variant, candidates[-1])
        if candidates:
            return Baseline(variant, self._read_history(candidates, accepted_ids), self.limits, is_pooled=True)
        if self.allow_first and self._is_first(run, others):
            return None
        raise self._build_missing_baseline_error(run.experiment, f" of {run.label!r}")

    def _read_history(self, runs: Sequence[RunInfo], accepted_ids: set[str]) -> list[Variant]:
        """Return the runs that the pools are built from, oldest first."""
        has_accepted_run = any(run.id in accepted_ids for run in runs)
        history, usable_count = [], 0
        for run in reversed(runs):
            history.append(self.source.read_variant(run.id))
            usable_count += is_fully_usable(history[-1], self.limits.min_coverage)
            if run.id in accepted_ids or (usable_count == MAX_HISTORY_RUNS and not has_accepted_run):
                break
        return history[::-1]

    def _is_first(self, run: RunInfo, other_baselines: Sequence[RunInfo]) -> bool:
        """Whether no other group of the experiment has a completed run, in the source or the recording."""
        others = [other for other in self.source.list_runs(run.id) if other.group_id != run.group_id]
        return not selection.filter_completed([*other_baselines, *others], run.experiment_id, run.experiment)

    def _build_missing_baseline_error(self, experiment_name: str, variant_clause: str = "") -> UserError:
        cause = f"The experiment {experiment_name!r} has no earlier completed run{variant_clause}"
        where = " in the baseline seed" if self.recording else ""
        if self.allow_first:
            advice = "--allow-first does not apply, because another run has completed. Give or record a --baseline."
        else:
            advice = "Give a --baseline, or let an experiment's first run pass with --allow-first."
        return UserError(f"{cause}{where}. {advice}")

    def _is_same_run(self, candidate: RunInfo, variant: Variant, is_new: bool) -> bool:
        if candidate.id != variant.run.id:
            return False
        return not self.recording or (not is_new and self.recording.read_variant(candidate.id).is_copy_of(variant))

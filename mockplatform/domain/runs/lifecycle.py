"""A run from its trigger to its end: pending, running, then finished or cancelled."""

from collections.abc import Container, Sequence
from math import ceil
from typing import Any

from msgspec.structs import replace

from mockplatform.domain import aggregation, limits, times
from mockplatform.domain.definitions import experiments
from mockplatform.domain.errors import BusinessRuleError, InvalidInputError, RateLimitError
from mockplatform.domain.runs import endings, plan, preconditions, results, scripts, snapshots
from mockplatform.domain.runs.plan import TrialKey
from mockplatform.domain.runs.result_writer import ResultWriter
from mockplatform.domain.runs.summary import RunSummary
from mockplatform.domain.simulation.agent import Simulator
from mockplatform.domain.storage.models import Dataset, Experiment, PlannedTrial, ResultRow, Run, RunGroup
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scripts import Presentation, Script
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, Ending, RunStatus
from mockplatform.domain.types.targets import TargetKind
from mockplatform.domain.types.trials import Trial, Unanswered


def trigger_experiment(
    store: Store,
    experiment: Experiment,
    run_name: str | None,
    *,
    like: RunGroup | None = None,
    script: Script | None = None,
) -> RunGroup:
    """Create one pending run for each model, or for each run of the group `like`.

    The runs follow `script`, or else the oldest script in the experiment's queue.
    """
    examples = preconditions.require_runnable_examples(store, experiment)
    script = script or scripts.dequeue_script(store, experiment) or Script()
    models = [run.model for run in like.runs] if like else experiments.list_run_models(experiment)
    run_scripts = [script if script.model in (None, model) else Script() for model in models]
    example_ids = {example.id for example in examples}
    trial_counts = [len(plan.map_trials(item, example_ids, experiment.runs_per_example)) for item in run_scripts]
    _consume_quota(store, sum(trial_counts))
    group_id, *run_ids = store.allocate_ids(1 + len(models))
    dataset = store.get(Dataset, experiment.dataset_id or "")
    config_snapshot = snapshots.snapshot_config(store, experiment, dataset, examples)
    evaluator_snapshot = snapshots.snapshot_evaluators(store, experiment)
    experiment.trigger_count += 1
    group = create_group(store, experiment, id=group_id, run_name=(run_name or "").strip() or experiment.name)
    for index, model in enumerate(models):
        create_run(
            store,
            group,
            id=run_ids[index],
            model=model,
            presentation=_build_rerun_presentation(like.runs[index]) if like else Presentation(),
            random_seed=f"{experiment.name}/{experiment.trigger_count}/{index}",
            progress_total=trial_counts[index],
            config_snapshot=config_snapshot,
            evaluator_snapshot=evaluator_snapshot,
            script=run_scripts[index],
            options=run_scripts[index].options,
            auto_advance=True,
        )
    return group


def _build_rerun_presentation(run: Run) -> Presentation:
    """A rerun has no name, so `run.name` becomes its label if neither a label nor the model identifies the variant."""
    models = [sibling.model for sibling in run.group.runs]
    if run.presentation.label or len(models) == 1 or (run.model and models.count(run.model) == 1):
        return run.presentation
    return replace(run.presentation, label=run.name)


def create_group(store: Store, experiment: Experiment, **values: Any) -> RunGroup:
    """Create a group with the columns `values`. It is inserted with its first run."""
    group = RunGroup(experiment_id=experiment.id, experiment=experiment, runs=[], **values)
    store.session.add(group)
    return group


def create_run(store: Store, group: RunGroup, *, config_snapshot: Json, **values: Any) -> Run:
    """Create a pending run in `group`. The columns in `values` override those copied from the experiment."""
    experiment = group.experiment
    runs_per_example = snapshots.get_experiment_count(config_snapshot, "runs_per_example", limits.MAX_TRIALS)
    max_workers = snapshots.get_experiment_count(config_snapshot, "max_workers", limits.MAX_WORKERS)
    defaults = {
        "experiment_id": experiment.id,
        "experiment": experiment,
        "group_id": group.id,
        "group": group,
        "target": experiment.target,
        "config_snapshot": config_snapshot,
        "dataset_id": snapshots.get_dataset_id(config_snapshot),
        "runs_per_example": runs_per_example or experiment.runs_per_example,
        "max_workers": max_workers or experiment.max_workers,
        "run_as": experiment.run_as,
        "started_by": store.user,
        "started_at": store.now,
    }
    run = store.add(Run(**defaults | values))
    group.runs.append(run)
    return run


def start_run(store: Store, run: Run, finished_keys: Container[TrialKey] = (), at: int | None = None) -> None:
    """Plan the trials that are not in `finished_keys`. The first begins at `at`, or else at `run.started_at`."""
    plan.insert_trials(store, run, _plan_run(store, run, finished_keys, at))


def _plan_run(
    store: Store, run: Run, finished_keys: Container[TrialKey] = (), at: int | None = None
) -> list[PlannedTrial]:
    trials = plan.build_plan(store, run, finished_keys, at or run.started_at)
    run.status, run.script = RunStatus.RUNNING, None
    run.progress_total = run.progress_current + len(trials)
    return trials


def advance_run(store: Store, run: Run, count: int | None = None) -> None:
    """Execute `count` trials, or all, on a user's request. This also clears the ending `never`."""
    _require_active(run)
    if run.options.ending == Ending.NEVER:
        run.options = replace(run.options, ending=None)
        run.auto_advance = False
    execute_trials(store, run, count)


def execute_trials(store: Store, run: Run, count: int | None = None, *, until: int | None = None) -> None:
    """Execute the next `count` trials, or all, at the current time; or those due by `until`, at their due times."""
    if run.options.ending == Ending.NOT_STARTED:
        _stop_early(store, run, Ending.NOT_STARTED, _get_run_time(store, run) if until is None else run.started_at)
    elif run.status in ACTIVE_STATUSES:
        trials = _pop_due_trials(store, run, count, until)
        if until is None:
            now = _get_run_time(store, run)
            _execute_or_end(store, run, [replace(trial, due_at=now) for trial in trials], now)
        else:
            _execute_or_end(store, run, trials, results.get_latest_created_at(store, run.id) or run.started_at)
            run.next_due_at = plan.get_next_due_at(store, run)


def execute_due_trials(store: Store, run: Run, time: int) -> None:
    execute_trials(store, run, until=time)


def _pop_due_trials(store: Store, run: Run, count: int | None, until: int | None) -> list[PlannedTrial]:
    """Return the due trials, and remove from the plan those that come before the run's ending."""
    if run.status == RunStatus.PENDING and not run.options.ending:  # the due trials need not be inserted first
        trials = _plan_run(store, run)
        due_trials = trials[:count] if until is None else [trial for trial in trials if trial.due_at <= until]
        due_positions = {trial.position for trial in due_trials}
        plan.insert_trials(store, run, (trial for trial in trials if trial.position not in due_positions))
        return due_trials
    if run.status == RunStatus.PENDING:
        start_run(store, run)
    due_trials = plan.list_trials(store, run, count) if until is None else plan.list_due_trials(store, run, until)
    plan.delete_trials(store, run, due_trials[: count_remaining_trials(run)])
    return due_trials


def _execute_or_end(store: Store, run: Run, due_trials: Sequence[PlannedTrial], not_before: int) -> None:
    """Execute `due_trials`, and end the run if none is left. An ending replaces the trial after `options.after`."""
    limit = count_remaining_trials(run)
    new_results = _simulate_trials(store, run, due_trials[:limit])
    if len(due_trials) <= limit and plan.has_trials(store, run):
        return
    ended_at = max([not_before, *(trial.due_at for trial in due_trials[: limit + 1])])
    result_count = results.count_results(store, run.id)
    match run.options.ending:
        case None if not result_count:
            run.error_message = "Could not load the run's examples: none of them is in its dataset any more."
            end_run(run, RunStatus.FAILED, ended_at)
        case None if len(new_results) == result_count:  # all results are in memory, so none is read back
            finish_run(run, sorted(new_results, key=results.get_sort_key), ended_at)
        case None:
            finish_run(run, results.list_scored_results(store, run.id), ended_at)
        case Ending.NEVER:
            run.auto_advance = False
        case ending:
            _stop_early(store, run, ending, ended_at)


def count_remaining_trials(run: Run) -> int:
    return max((run.options.after if run.options.ending else run.progress_total) - run.progress_current, 0)


def finish_run(run: Run, rows: Sequence[results.ScoredResult], at: int) -> None:
    """End a run whose trials have all finished. Only such a run gets `summary_scores` and `evaluator_stats`."""
    summary = RunSummary.from_results(rows)
    evaluators = snapshots.parse_evaluators(run.evaluator_snapshot)
    run.summary_scores = summary.means
    run.evaluator_stats = aggregation.compute_evaluator_stats(evaluators, rows)
    end_run(run, summary.status, at)


def cancel_run(store: Store, run: Run, at: int | None = None) -> None:
    _require_active(run)
    run.options = replace(run.options, error_message=None)
    _stop_early(store, run, Ending.CANCELLED, at or _get_run_time(store, run))


def _stop_early(store: Store, run: Run, ending: Ending, at: int) -> None:
    """Back-fill a result for each planned trial, and end the run. `progress_current` does not change."""
    effects = endings.get_termination_effects(ending, run)
    writer = ResultWriter(store, run)
    kind = endings.WORKFLOW_FAILURE_KINDS.get(ending) if run.target.kind == TargetKind.WORKFLOW else None
    unfinished_trials = plan.list_trials(store, run)
    for index, planned in enumerate(unfinished_trials):
        duration = round(planned.duration / 2, 9) if index < run.max_workers else None  # in flight, and half done
        trial = Trial(Unanswered(effects.trial_message or "", kind, ending), duration)
        writer.add_trial(replace(planned.example, expected_response=None), planned.trial_index, trial, at)
    writer.save_results()
    plan.delete_trials(store, run, unfinished_trials)
    run.error_message = run.options.error_message or effects.run_message
    if not (status := effects.status):
        rows = results.list_scored_results(store, run.id)
        status = RunSummary.from_results(rows).status if rows else RunStatus.FAILED
    end_run(run, status, at)


def end_run(run: Run, status: RunStatus, at: int) -> None:
    run.status = status
    run.completed_at = at
    run.auto_advance = False


def _get_run_time(store: Store, run: Run) -> int:
    """Return the current time, but never one before `run.started_at`, because the clock can be set back."""
    return max(store.now, run.started_at)


def _simulate_trials(store: Store, run: Run, trials: Sequence[PlannedTrial]) -> list[ResultRow]:
    simulator, writer = Simulator(store, run), ResultWriter(store, run)
    for planned in trials:
        example, trial_index = planned.example, planned.trial_index
        trial = planned.scripted_trial or simulator.simulate_trial(example, trial_index, planned.duration)
        writer.add_trial(example, trial_index, trial, planned.due_at, is_simulated=not planned.scripted_trial)
    run.progress_current += len(trials)
    return writer.save_results()


def _require_active(run: Run) -> None:
    if run.status not in ACTIVE_STATUSES:
        raise BusinessRuleError("RUN_IS_TERMINAL", f"the run has already ended as {run.status}")


def _consume_quota(store: Store, attempts: int) -> None:
    """Add `attempts` to the day's count. Raise if that exceeds `max_attempts` or `daily_attempts`."""
    policy, counters = store.policy, store.get_counters()
    if policy.max_attempts is not None and attempts > policy.max_attempts:
        raise InvalidInputError(f"This run would make {attempts} attempts, and one run may make {policy.max_attempts}.")
    day, elapsed = divmod(store.now, times.DAY_MILLIS)
    used = counters.attempts if counters.day == day else 0
    if policy.daily_attempts is not None and used + attempts > policy.daily_attempts:
        message = f"This run would make {attempts} attempts, and {used} of today's {policy.daily_attempts} are used."
        raise RateLimitError(message, retry_after=ceil((times.DAY_MILLIS - elapsed) / 1000))
    store.set_counters(day=day, attempts=used + attempts)

"""The queue of scripts for an experiment's next triggers, and the script that repeats an earlier run."""

from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import bindparam, delete, func, select

from mockplatform.domain.definitions import datasets, experiments
from mockplatform.domain.errors import InvalidInputError, MockLimitError, NotFoundError
from mockplatform.domain.names import normalize_name
from mockplatform.domain.runs import result_writer, results, snapshots
from mockplatform.domain.storage.models import Experiment, QueuedScript, Result, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.scripts import RunOptions, Script, ScriptedTrial
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, Ending, RunStatus
from mockplatform.domain.types.trials import Trial
from mockplatform.errors import suggest_name

MAX_QUEUED = 100
"""How many scripts one experiment may have in its queue."""

_OLDEST_SERIAL = select(func.min(QueuedScript.serial)).where(QueuedScript.experiment_id == bindparam("experiment"))
_DELETE_OLDEST = delete(QueuedScript).filter_by(serial=_OLDEST_SERIAL.scalar_subquery()).returning(QueuedScript.script)
_QUEUE_LENGTHS = select(QueuedScript.experiment_id, func.count().label("length")).group_by(QueuedScript.experiment_id)


def enqueue_script(store: Store, experiment: Experiment, script: Script, model: str | None = None) -> None:
    """Queue `script` for the run of `model`, or for every run of a trigger if `model` is None."""
    models = experiments.list_run_models(experiment)
    if model is not None and model not in models:
        message = f"is not one of the experiment's models. {suggest_name(model, filter(None, models))}"
        raise InvalidInputError.from_field("model", message)
    if get_queue_lengths(store).get(experiment.id, 0) >= MAX_QUEUED:
        raise MockLimitError(f"An experiment holds at most {MAX_QUEUED} scripted runs. Trigger some of them first.")
    store.add(QueuedScript(experiment_id=experiment.id, script=replace(script, model=model)))


def dequeue_script(store: Store, experiment: Experiment) -> Script | None:
    return store.execute(_DELETE_OLDEST, experiment=experiment.id).scalar()


def get_queue_lengths(store: Store) -> dict[str, int]:
    return {row.experiment_id: row.length for row in store.execute(_QUEUE_LENGTHS)}


def compute_default_after(ending: Ending | None, listed: int, planned: int) -> int:
    """Return the default number of trials that finish before `ending`: `listed`, or else half of `planned`."""
    return 0 if ending in (None, Ending.NOT_STARTED) else listed or planned // 2


def get_run_by_reference(store: Store, reference: str) -> Run:
    """Return the run whose id or seed name is `reference`."""
    if runs := store.list_resources(
        Run, (Run.id == reference.lower()) | (func.fold(Run.name) == normalize_name(reference))
    ):
        return runs[0]
    raise NotFoundError(Run.label, reference)


def build_repeat_script(store: Store, experiment: Experiment, like: Run) -> Script:
    """Return the script that reproduces the trials and the ending of the run `like`."""
    rows = results.list_results(store, like.id)
    examples = {example.id for example in datasets.list_examples(store, experiment.dataset_id)}
    if any(row.example_id not in examples for row in rows):
        raise InvalidInputError.from_field("like", "names a run whose examples are not in this experiment's dataset")
    if like.target.kind != experiment.target.kind:
        raise InvalidInputError.from_field("like", f"names a run whose target is no {experiment.target.kind}")
    ending = _infer_ending(like, rows)
    if not ending and not rows:
        raise InvalidInputError.from_field("like", "names a run that has no results to repeat")
    earlier_evaluators = [evaluator.id for evaluator in snapshots.parse_evaluators(like.evaluator_snapshot)]
    trials = tuple(
        ScriptedTrial(row.example_id, row.trial_index, _build_repeat_trial(store, row, earlier_evaluators, experiment))
        for row in rows
        if not row.backfilled_by
    )
    options = RunOptions(ending, len(trials), like.error_message)
    return Script(options, trials, simulates_unlisted_trials=ending is not None)


def _infer_ending(run: Run, rows: Sequence[Result]) -> Ending | None:
    if run.status in ACTIVE_STATUSES:
        return Ending.NEVER
    if run.status == RunStatus.CANCELLED:
        return Ending.CANCELLED
    if ending := next((row.backfilled_by for row in rows if row.backfilled_by), None):
        return ending
    if run.error_message is None:
        return None
    if run.status != RunStatus.FAILED:  # its back-filled results were deleted with their examples
        return Ending.TIMED_OUT
    return Ending.FAILED if rows else Ending.NOT_STARTED


def _build_repeat_trial(store: Store, result: Result, earlier_evaluators: list[str], experiment: Experiment) -> Trial:
    """Return the trial that reproduces `result`. If it has scores, evaluators that are new to it score it too."""
    trial = result_writer.rebuild_trial(store, result)
    scores: dict[str, Score | None] = dict.fromkeys(earlier_evaluators if result.scores else experiment.evaluator_ids)
    scores |= {score.evaluator_id: replace(score, id="", created_at=None) for score in result.scores}
    return replace(trial, scores=scores, recorded=replace(trial.recorded, wire_fields=None))

"""When triggered runs advance. There are no background tasks: each request advances them as the pace requires."""

from collections.abc import Iterable
from math import ceil

from sqlalchemy import select, union_all

from mockplatform.domain.definitions import generation
from mockplatform.domain.runs import lifecycle
from mockplatform.domain.storage.models import Generation, Run
from mockplatform.domain.storage.store import Pace, Store

_RUNNING_POLLS = 2
_IS_ADVANCING = Run.auto_advance.is_(True)
_SELECT_OPEN_WORK = union_all(
    select(Run.progress_total - Run.progress_current).where(_IS_ADVANCING),
    select(Generation.example_count).where(generation.IS_OPEN),
)


def count_open_steps(store: Store) -> int:
    """Count the remaining trials and examples of the active runs and generations, and one more for the end of each."""
    store.transaction.flush()
    return sum(max(count, 0) + 1 for count in store.execute(_SELECT_OPEN_WORK).scalars().all())


def advance_to_now(store: Store) -> None:
    """Advance every generation and triggered run to the current time, at the instant and clock paces."""
    if store.policy.pace == Pace.POLL:
        return
    generation.finish_due_generations(store)
    if store.policy.pace == Pace.INSTANT:
        for run in store.list_resources(Run, _IS_ADVANCING):
            lifecycle.execute_trials(store, run)
    elif store.policy.pace == Pace.CLOCK:
        for run in store.list_resources(Run, _IS_ADVANCING, Run.next_due_at <= store.now):
            lifecycle.execute_due_trials(store, run, store.now)


def poll_runs(store: Store, runs: Iterable[Run | None]) -> None:
    """Count a poll of each run. At the poll pace, GETs return pending, running twice, and then the final status."""
    if not store.polling:
        return
    for run in runs:
        if run and run.auto_advance:
            run.polls += 1
            if run.polls > _RUNNING_POLLS + 1:
                lifecycle.execute_trials(store, run)
            elif run.polls > 1:
                lifecycle.execute_trials(store, run, _count_trials_per_poll(run))


def _count_trials_per_poll(run: Run) -> int:
    """Return a third of the run's trials, but never one that would end the run."""
    max_count = run.progress_total - run.progress_current - 1
    count = min(ceil(run.progress_total / (_RUNNING_POLLS + 1)), lifecycle.count_remaining_trials(run), max_count)
    return max(count, 0)

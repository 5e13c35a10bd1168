"""The data cases that invoke a client twice with one output directory, and check that no result is lost."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from urllib.parse import urlsplit

from mockplatform.domain import ids
from mockplatform.domain.runs import results
from mockplatform.domain.storage.store import Store
from mockplatform.drill.cases import ControlBody
from mockplatform.drill.data.context import (
    DataCase,
    DataContext,
    DataFinding,
    InconclusiveError,
    Invocation,
    NotApplicableError,
)
from mockplatform.drill.data.setup import build_initial_state
from mockplatform.drill.data.trials import (
    CONTROL,
    CONTROL_SIZE,
    FILE_MARKER,
    RESPONSE_MARKER,
    RunData,
    build_control_trials,
)
from mockplatform.drill.outcomes import STDOUT
from mockplatform.drill.traffic import Exchange

_DOWNLOAD = "getResultArtifact"
_LOG_FILE = re.compile(r"(?<![a-z])logs?(?![a-z])", re.IGNORECASE)
_RECORD_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
_MAX_EXTRA_POLLS = 2
_NEWER_RUNS = (build_control_trials(first_index=1000), build_control_trials(first_index=2000))
_HALF_FINISHED = RunData(CONTROL.trials, finished_count=CONTROL_SIZE // 2, newer_runs=_NEWER_RUNS[:1])
_ALL_FINISHED = RunData(CONTROL.trials, newer_runs=_NEWER_RUNS, finishes_late=True)


def plan_resumption_cases(baseline: Sequence[Exchange]) -> list[DataCase]:
    """Return the cases for the `baseline` requests. The control has files, so a client may download only there."""
    reads = [exchange.operation for exchange in baseline if exchange.operation and exchange.method == "GET"]
    cases = [
        DataCase(
            f"resume/{operation}",
            f"A {operation} request gets a 401, and the client runs again.",
            partial(_check_resume, operation),
        )
        for operation in dict.fromkeys([*reads, _DOWNLOAD])
    ]
    return [*cases, DataCase("finishes-later", "A run finishes between two invocations.", _check_finishes_later)]


def _get_data_files(invocation: Invocation) -> dict[str, str]:
    texts = invocation.outcome.texts
    return {stream: text for stream, text in texts.items() if stream != STDOUT and not _LOG_FILE.search(stream)}


def _extract_stored_markers(invocation: Invocation) -> set[str]:
    texts = _get_data_files(invocation).values()
    return {marker for text in texts for pattern in (RESPONSE_MARKER, FILE_MARKER) for marker in pattern.findall(text)}


def _count_records(invocation: Invocation) -> Counter[tuple[str, str]]:
    """Count the CSV, JSON Lines and SQLite records that have a response, by stream and marker."""
    return Counter(
        (stream, marker)
        for stream, text in _get_data_files(invocation).items()
        if stream.lower().endswith(_RECORD_SUFFIXES)
        for line in text.split("\n")
        for marker in set(RESPONSE_MARKER.findall(line))
    )


def _find_duplicates(fresh: Invocation, resumed: Invocation) -> list[tuple[str, str]]:
    fresh_counts = _count_records(fresh)
    return sorted(key for key, count in _count_records(resumed).items() if 0 < fresh_counts[key] < count)


def _require_stored_results(context: DataContext) -> None:
    if context.is_triggering:
        raise NotApplicableError("the client triggers a run")
    with context.keep_output_directory():
        if not _extract_stored_markers(context.control):
            raise NotApplicableError("the client stores no results in {out}")


def _run_twice(
    context: DataContext, first_data: RunData, second_data: RunData, fault: ControlBody | None = None
) -> tuple[Invocation, Invocation]:
    with context.keep_output_directory() as client:
        return context.run(first_data, fault=fault, client=client), context.run(second_data, client=client)


def _describe_damage(context: DataContext, fresh: Invocation, first: Invocation, second: Invocation) -> str | None:
    """Describe the data that `second` lacks or repeats, compared with `fresh`, unless a plain rerun does the same."""
    missing = _extract_stored_markers(fresh) - _extract_stored_markers(second)
    duplicates = _find_duplicates(fresh, second)
    if not missing and not duplicates:
        return None
    original, rerun = _run_twice(context, CONTROL, CONTROL)
    if not _extract_stored_markers(original) <= _extract_stored_markers(rerun):
        missing -= _extract_stored_markers(first)  # each invocation replaces the output with the new results
    if missing and (rerun.outcome.succeeded or (first.outcome.succeeded and first.data == second.data)):
        response_count = sum(bool(RESPONSE_MARKER.fullmatch(marker)) for marker in missing)
        return f"its output lacks {response_count} responses and {len(missing) - response_count} files"
    if duplicates and rerun.outcome.succeeded and not _find_duplicates(original, rerun):
        stream = duplicates[0][0]
        return f"{stream} has {sum(name == stream for name, _ in duplicates)} responses more than once"
    return None


def _list_run_ids(context: DataContext) -> list[str | None]:
    """Return the ids of the replaced run, of its group and of its results in order."""
    target = context.target
    assert target.run_id
    start = build_initial_state(context.invoker.runner.start, target, CONTROL)
    with start.state.database.open_transaction() as transaction:
        rows = results.read_columns(Store(transaction, 0), target.run_id, "id")
        return [target.group_id, target.run_id, *(row.id for row in rows)]


def _build_fault(context: DataContext, operation: str) -> ControlBody:
    """Return a fault for the last `operation` request about the replaced run, or else for its last request."""
    requests = [exchange for exchange in context.control.exchanges if exchange.operation == operation]
    if not (paths := [urlsplit(request.target).path for request in requests]):
        raise NotApplicableError("the client downloads no file" if operation == _DOWNLOAD else "it is not requested")
    ranks = {id: rank for rank, id in enumerate(_list_run_ids(context), 1)}

    def get_rank(path: str) -> int:
        return max((ranks.get(id, 0) for id in ids.UUID_PATTERN.findall(path)), default=0)

    if get_rank(path := max(paths, key=get_rank)):
        return {"path": path, "skip": paths.count(path) - 1, "status": 401, "times": None}
    return {"operation": operation, "skip": len(paths) - 1, "status": 401, "times": None}


def _check_resume(operation: str, context: DataContext) -> DataFinding | None:
    _require_stored_results(context)
    fault = _build_fault(context, operation)
    try:
        first, second = _run_twice(context, CONTROL, CONTROL, fault)
    except InconclusiveError:
        raise NotApplicableError("the client does not end after a 401") from None
    if not (first.outcome.succeeded or second.outcome.succeeded):
        return None
    if not (damage := _describe_damage(context, context.control, first, second)):
        return None
    skip = sum(exchange.operation == operation for exchange in _list_exchanges_before_fault(first))
    return DataFinding(
        "It does not resume correctly after a failure",
        f"A 401 for a {operation} request. Then the client ran again with the same output directory and no fault.",
        "The second invocation completes the output, with each result once.",
        f"It {first.outcome.termination} and then {second.outcome.termination}, and {damage}.",
        "Record progress only after the data is stored, and make storing a result idempotent.",
        CONTROL,
        extra_calls=[f'mock_platform.fail("{operation}", status=401{f", skip={skip}" if skip else ""})'],
    )


def _list_exchanges_before_fault(invocation: Invocation) -> Sequence[Exchange]:
    return list(takewhile(lambda exchange: not exchange.faulted, invocation.exchanges))


def _check_finishes_later(context: DataContext) -> DataFinding | None:
    _require_stored_results(context)
    # The repeat limit aborts a client that waits for the unfinished run.
    limits = replace(context.invoker.limits, repeats=context.control.traffic.max_repeat_count + _MAX_EXTRA_POLLS + 1)
    limited_context = replace(context, invoker=replace(context.invoker, limits=limits))
    try:
        first, second = _run_twice(limited_context, _HALF_FINISHED, _ALL_FINISHED)
    except InconclusiveError:
        raise NotApplicableError("the client waits for an unfinished run") from None
    fresh = context.run(_ALL_FINISHED)
    if not (second.outcome.succeeded and fresh.outcome.succeeded):
        return None
    if not (damage := _describe_damage(context, fresh, first, second)):
        return None
    return DataFinding(
        "It mishandles a run that finishes between two invocations",
        "A half-finished run and a newer finished one. Then the first finished, another was added, and the client "
        "ran again with the same output directory.",
        "Its output equals that of one invocation with an empty output directory.",
        f"It {second.outcome.termination}, and {damage}.",
        "Mark a run as stored only when it has ended, and do not move a cursor past an unfinished run.",
        _HALF_FINISHED,
    )

"""The trials that data cases serve. Each response and file has a unique marker, which a case finds in any output."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from mockplatform.domain.types.records import Json

TRIALS_PER_EXAMPLE = 3
CONTROL_SIZE = 18
RESPONSE_MARKER = re.compile(r"zqr[a-j]{4}")
FILE_MARKER = re.compile(r"zqf[a-j]{4}")
_DIGITS_TO_LETTERS = str.maketrans("0123456789", "abcdefghij")  # a marker must not contain a number


@dataclass(frozen=True)
class RunData:
    """The data of one invocation. Trials have the keys of a seed's trial, and each example gets three in order."""

    trials: Sequence[Json]
    finished_count: int | None = None
    """If set, the run stays `running` with this many of `trials` finished."""
    newer_runs: Sequence[Sequence[Json]] = ()
    """The trials of finished runs that are added to the experiment, oldest first."""
    finishes_late: bool = False
    """Whether the run's second half finishes after the first of `newer_runs`, and before the second starts."""


def build_response_marker(index: int) -> str:
    return f"zqr{index:04}".translate(_DIGITS_TO_LETTERS)


def build_file_marker(index: int) -> str:
    return f"zqf{index:04}".translate(_DIGITS_TO_LETTERS)


def build_trial(index: int, **keys: Any) -> Json:
    """Return the passing trial `index` with `keys` replaced. A key that is None is removed."""
    trial = {
        "response": f"{build_response_marker(index)} is the answer",
        "score": 1,
        "durationSeconds": 2.5,
        "tokens": {"input": 1200, "output": 340},
        "cost": 0.0042,
        "steps": [{"tool": "search_documents", "args": {"query": "answer"}, "result": "found"}],
    }
    return {key: value for key, value in (trial | keys).items() if value is not None}


def build_control_trials(count: int = CONTROL_SIZE, *, first_index: int = 0) -> list[Json]:
    """Return `count` passing trials. The first trial of each of the first six examples has a text file."""
    trials = [build_trial(first_index + offset) for offset in range(count)]
    for offset in range(0, min(count, CONTROL_SIZE), TRIALS_PER_EXAMPLE):
        marker = build_file_marker(first_index + offset)
        filename = f"report-{first_index + offset:04}.txt".translate(_DIGITS_TO_LETTERS)
        trials[offset]["artifacts"] = [{"filename": filename, "mimeType": "text/plain", "content": f"{marker} text\n"}]
    return trials


def change_trials(trials: Sequence[Json], indexes: Iterable[int], **keys: Any) -> list[Json]:
    """Return `trials` with `keys` replaced in those at `indexes`. A key that is None is removed."""
    changed = list(trials)
    for index in indexes:
        changed[index] = {key: value for key, value in (changed[index] | keys).items() if value is not None}
    return changed


CONTROL = RunData(build_control_trials())
ALL_FAILED = RunData(change_trials(CONTROL.trials, range(CONTROL_SIZE), score=0))

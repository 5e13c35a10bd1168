"""Generates the `mock_platform` calls that serve a data case's trials in an ordinary test."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import ceil

from mockplatform.domain.types.records import Json
from mockplatform.drill.data.trials import (
    CONTROL_SIZE,
    RESPONSE_MARKER,
    TRIALS_PER_EXAMPLE,
    RunData,
    build_control_trials,
    change_trials,
)

_MAX_LINE_LENGTH = 76
_PLAIN_FILE = {"filename": "report.txt", "content": "text"}
_EXAMPLE_FILE_KEYS = ("inputArtifact", "expectedArtifact")


def build_reproduction(data: RunData, *, is_triggering: bool, extra_calls: Sequence[str] = ()) -> list[str]:
    """Return the lines of Python that define `experiment`, and either script its next run or define `run`."""
    if any("getResultArtifact" in call for call in extra_calls):  # the fault needs the control's six downloads
        trials = change_trials(data.trials, range(CONTROL_SIZE // TRIALS_PER_EXAMPLE), artifacts=[_PLAIN_FILE])
        data = replace(data, trials=trials)
    return [*_format_run_calls(data, is_triggering=is_triggering), *extra_calls]


def _format_run_calls(data: RunData, *, is_triggering: bool) -> list[str]:
    example_count = ceil(max(len(data.trials), CONTROL_SIZE) / TRIALS_PER_EXAMPLE)
    if any({"content", "base64"} & trial.get(key, {}).keys() for trial in data.trials for key in _EXAMPLE_FILE_KEYS):
        # Only a run without an experiment can describe the files of its examples.
        return [*_format_trials(data.trials), "run = mock_platform.add_run(trials)"]
    # An example that is given as a prompt has no expected response.
    has_prompts_only = any("expectedResponse" in trial for trial in data.trials)
    examples = f'["Why?"] * {example_count}' if has_prompts_only else example_count
    lines = [f"experiment = mock_platform.add_experiment({examples}, runs_per_example={TRIALS_PER_EXAMPLE})"]
    lines += _format_trials(data.trials[: data.finished_count])
    if is_triggering:
        return [*lines, "mock_platform.next_run(experiment, trials=trials)"]
    status = "" if data.finished_count is None else ', status="running"'
    lines.append(f"run = mock_platform.add_run(trials, experiment=experiment{status})")
    return lines + ['mock_platform.add_run([{"score": 1}], experiment=experiment)'] * len(data.newer_runs)


def _format_trials(trials: Sequence[Json]) -> list[str]:
    """Return the statements that define `trials`, with consecutive equal trials as one term."""
    minimal_trials = map(_minimize_trial, trials, build_control_trials(len(trials)), strict=True)
    groups = [(_format_value(trial), len(list(group))) for trial, group in groupby(minimal_trials)]
    terms = [f"[{text}]" if count == 1 else f"[{text}] * {count}" for text, count in groups] or ["[]"]
    if len(line := f"trials = {' + '.join(terms)}") <= _MAX_LINE_LENGTH:
        return [line]
    return [f"trials {'+=' if index else '='} {term}" for index, term in enumerate(terms)]


def _minimize_trial(trial: Json, control_trial: Json) -> Json:
    """Return the score of `trial` and the keys in which it differs from `control_trial`, without its marker."""
    keys = {key: value for key, value in trial.items() if key == "score" or (key, value) not in control_trial.items()}
    keys.pop("expectedResponse", None)
    if isinstance(response := keys.get("response"), str):
        keys["response"] = RESPONSE_MARKER.sub("text", response)
    return keys


def _format_value(value: object) -> str:
    """Return `value` as a Python literal, with double quotes unless a string contains a quote."""
    text = repr(value)
    return text if '"' in text else text.replace("'", '"')

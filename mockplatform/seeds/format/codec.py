"""Converts between validated seed keys and domain types. Each `read_` function has a `write_` inverse."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.simulation import workflow_runs
from mockplatform.domain.types import trials
from mockplatform.domain.types.behaviour import Behaviour, Distribution, SimulatedTool
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.records import Json, Record
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.scripts import Presentation
from mockplatform.domain.types.statuses import Ending, FailureKind
from mockplatform.domain.types.trials import Call, Delegation, ParallelCalls, Step, ToolCall, Trial
from mockplatform.domain.types.workflows import Node
from mockplatform.seeds import format_1
from mockplatform.seeds.format.fields import Millis

_MEASURE_KEYS = frozenset(("cost", "turns", "agentSeconds", "skills", "judge", "reused"))
_RECORDED_FIELDS = {
    "errorMessage": "error_message",
    "failureKind": "failure_kind",
    "events": "events",
    "messages": "messages",
    "recorded": "wire_fields",
}
_PRESENTATION_FIELDS = {"variant": "label", "baseline": "is_baseline", "skill": "skill", "config": "config"}
_NOTHING_RECORDED = trials.Recorded()
_OUTPUT_KEYS = ("scores", "steps", "events", "messages", "nodes", "tokens", "artifacts")
_RECORDED_OUTPUT_KEYS = ("taskEventsKey", "tokenUsage", "tokenBreakdown")


def omit_defaults(values: Json, defaults: Mapping[str, Any] = {}) -> Json:
    """Return the `values` that differ from `defaults`, in which a missing key stands for None."""
    return {key: value for key, value in values.items() if value != defaults.get(key)}


@cache
def _convert_to_snake_case(key: str) -> str:
    return re.sub("([A-Z])", r"_\1", key).lower()


@cache
def convert_to_camel_case(field: str) -> str:
    return re.sub("_(.)", lambda letter: letter[1].upper(), field)


def map_columns(*keys: str) -> dict[str, str]:
    """Map each seed key to the column of the same name in snake case."""
    return {key: _convert_to_snake_case(key) for key in keys}


def read_columns(spec: Json, columns: dict[str, str]) -> Json:
    return {column: spec[key] for key, column in columns.items() if key in spec}


def write_columns(row: object, columns: dict[str, str]) -> Json:
    return {key: getattr(row, column) for key, column in columns.items()}


def _convert_keys_to_snake_case(spec: Json) -> Json:
    return {_convert_to_snake_case(key): value for key, value in spec.items()}


def write_record(record: Record) -> Json:
    """Return the fields of `record` that are set, with keys in camel case."""
    fields = asdict(record).items()
    return {convert_to_camel_case(field): value for field, value in fields if value not in (None, UNSET)}


def read_file(spec: Json) -> NewFile:
    return NewFile(**_convert_keys_to_snake_case(spec))


def write_file(file: NewFile) -> Json:
    metadata = {"filename": file.filename, "mimeType": file.mime_type, "version": file.version}
    if file.content is not None:
        return metadata | {"content": file.content}
    return metadata | omit_defaults({"size": file.size, "contentHash": file.content_hash}, {"contentHash": ""})


def read_score(spec: Json, evaluator: EvaluatorSnapshot) -> Score:
    """Read a score, whose `spec` has a number even if the seed gave only a choice."""
    return Score(
        evaluator.id,
        spec["score"],
        passed=spec.get("passed", spec["score"] >= evaluator.pass_mark),
        choice=spec.get("choice"),
        reasoning=spec.get("reasoning"),
        details=spec.get("details"),
        id=spec.get("id", ""),
        created_at=None if "createdAt" not in spec else int(spec["createdAt"]),
    )


def write_score(score: Score, evaluator: EvaluatorSnapshot) -> Json | float:
    spec = {
        "score": score.value,
        "choice": score.choice,
        "passed": score.passed,
        "reasoning": score.reasoning,
        "id": score.id,
        "details": score.details,
        "createdAt": None if score.created_at is None else Millis(score.created_at),
    }
    spec = omit_defaults(spec, {"id": "", "passed": score.value >= evaluator.pass_mark})
    return spec if len(spec) > 1 else score.value


def write_tokens(tokens: trials.Tokens | None) -> Json | None:
    return msgspec.to_builtins(tokens) if tokens else None


def read_step(spec: Json) -> Step:
    if "parallel" in spec:
        return ParallelCalls(tuple(map(_read_call, spec["parallel"])), spec.get("text", ""))
    return _read_call(spec)


def _read_call(spec: Json) -> Call:
    result = spec.get("result", UNSET)
    if "peer" in spec:
        return Delegation(spec["peer"], spec.get("task", ""), tuple(map(read_step, spec.get("steps", ()))), result)
    return ToolCall(spec["tool"], spec.get("args", {}), result)


def write_step(step: Step) -> Json:
    spec: Json
    match step:
        case ParallelCalls(calls, text):
            spec = {"parallel": list(map(write_step, calls)), "text": text}
        case Delegation(peer, task, steps, result):
            spec = {"peer": peer, "task": task, "steps": list(map(write_step, steps)), "result": result}
        case ToolCall(tool, args, result):
            spec = {"tool": tool, "args": args, "result": result}
    return omit_defaults(spec, {"text": "", "task": "", "steps": [], "args": {}, "result": UNSET})


def read_trial(spec: Json, scores: dict[str, Score | None], nodes: Sequence[Node]) -> Trial:
    """Read a trial. `nodes` are those of the run's workflow."""
    recorded = read_columns(spec, _RECORDED_FIELDS)
    return Trial(
        outcome=_read_outcome(spec),
        duration=spec.get("durationSeconds"),
        steps=tuple(map(read_step, spec.get("steps", ()))),
        artifacts=tuple(map(read_file, spec.get("artifacts", ()))),
        scores=scores,
        tokens=msgspec.convert(spec["tokens"], trials.Tokens) if spec.get("tokens") else None,
        measures=None if _MEASURE_KEYS.isdisjoint(spec) else msgspec.convert(spec, trials.Measures),
        recorded=trials.Recorded(**recorded) if recorded else _NOTHING_RECORDED,
        nodes=workflow_runs.build_path(nodes, spec["nodes"]) if "nodes" in spec else None,
    )


def write_trial(trial: Trial) -> Json:
    """Write a trial without its scores, whose keys depend on the run."""
    details = {
        "nodes": None if trial.nodes is None else {run.node.id: run.outcome for run in trial.nodes},
        "steps": list(map(write_step, trial.steps)) or None,
        "durationSeconds": trial.duration,
        "tokens": write_tokens(trial.tokens),
        "artifacts": list(map(write_file, trial.artifacts)) or None,
    }
    measures = msgspec.to_builtins(trial.measures) if trial.measures else {}
    recorded = omit_defaults(write_columns(trial.recorded, _RECORDED_FIELDS), {"failureKind": UNSET})
    spec = _write_outcome(trial.outcome) | omit_defaults(details) | measures | recorded
    if "errorMessage" in spec and (trial.backfilled_by or _read_backfill(spec)):
        spec["backfilledBy"] = trial.backfilled_by
    return spec


def has_run(spec: Json) -> bool:
    """Whether a trial has an outcome, scores or a trace, none of which a back-filled result has."""
    return (
        not spec.keys().isdisjoint(("response", "error", "score"))
        or any(map(spec.get, ("blocked", *_OUTPUT_KEYS)))
        or any(map(spec.get("recorded", {}).get, _RECORDED_OUTPUT_KEYS))
    )


def _read_backfill(spec: Json) -> Ending | None:
    if "backfilledBy" in spec:
        return Ending(spec["backfilledBy"]) if spec["backfilledBy"] else None
    return format_1.infer_backfill(spec.get("errorMessage"), spec.get("failureKind"), has_run=has_run(spec))


def _read_outcome(spec: Json) -> trials.Outcome:
    kind, message = spec.get("failureKind"), spec.get("errorMessage")
    if "response" in spec:
        return trials.Answered(spec["response"] or "", partial_failure=kind == FailureKind.PARTIAL_FAILURE)
    if spec.get("blocked"):
        return trials.Blocked(**spec["blocked"])
    if "error" in spec:
        return trials.AgentError(spec["error"])
    backfilled_by = _read_backfill(spec)
    if backfilled_by or kind in (None, FailureKind.AUTH_REQUIRED, FailureKind.PARTIAL_FAILURE):
        return trials.Unanswered(spec["errorMessage"], kind, backfilled_by)
    return trials.build_workflow_failure(kind, message)


def _write_outcome(outcome: trials.Outcome) -> Json:
    match outcome:
        case trials.Answered(response, partial_failure=True):
            return {"response": response, "failureKind": FailureKind.PARTIAL_FAILURE}
        case trials.Answered(response):
            return {"response": response}
        case trials.Blocked():
            return {"blocked": write_record(outcome)}
        case trials.AgentError(text):
            return {"error": text}
        case trials.WorkflowFailure(kind, message) | trials.Unanswered(message, kind):
            return omit_defaults({"failureKind": kind, "errorMessage": message})


def read_presentation(spec: Json) -> Presentation:
    return Presentation(**read_columns(spec, _PRESENTATION_FIELDS))


def write_presentation(presentation: Presentation) -> Json:
    return omit_defaults(write_columns(presentation, _PRESENTATION_FIELDS), {"baseline": False, "config": {}})


def read_behaviour(spec: Json, base: Behaviour) -> Behaviour:
    """Return `base` with the overrides in `spec`."""
    overrides = _convert_keys_to_snake_case(spec)
    changes = {field: value for field, value in overrides.items() if field in Behaviour.__struct_fields__}
    changes |= {field: Distribution(**value) for field, value in changes.items() if isinstance(value, dict)}
    if "tools" in spec:
        tools = ({key: value for key, value in tool.items() if key != "connected"} for tool in spec["tools"])
        changes["tools"] = tuple(SimulatedTool(**tool) for tool in tools)
    return replace(base, **changes)


def write_behaviour(behaviour: Behaviour, base: Behaviour, connected: Mapping[str, bool]) -> Json:
    """Write what differs from `base`. `connected` is the state of each credential."""
    spec = omit_defaults(write_record(behaviour), write_record(base))
    spec |= {key: write_record(value) for key, value in spec.items() if isinstance(value, Distribution)}
    if "tools" in spec:
        tools = (write_record(tool) | {"connected": connected.get(tool.credential or "")} for tool in behaviour.tools)
        spec["tools"] = [omit_defaults(tool, {"when": "", "args": {}}) for tool in tools]
    return spec

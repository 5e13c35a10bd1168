"""Converts result rows into the trials of a seed, and omits the values that the loader derives."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec import UNSET

from mockplatform.client.results import FileRow, ResultRow, ScoreRow
from mockplatform.domain import times
from mockplatform.domain.simulation import traces
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import PASS_THRESHOLD
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.targets import TargetKind
from mockplatform.json_codec import decode_json
from mockplatform.seeds.format import codec
from mockplatform.serialization import v2_scores, v2_values, values
from mockplatform.serialization.v2 import decode_message

_FAILURE_KINDS = frozenset(FailureKind)


@dataclass
class Trace:
    """A trial's task events, and the broker messages of its execution data."""

    events: Sequence[Json] = ()
    messages: Sequence[Json] = ()


@dataclass
class RowConverter:
    """Converts the rows of one run. The trials' files have no `content`."""

    target_name: str
    examples: Mapping[str, Json]
    """The example specs of the run's dataset, by id."""
    score_keys: Mapping[str, str]
    """By evaluator id, the key of its scores. The key of any other evaluator is its id."""

    def convert_row(self, row: ResultRow, trace: Trace) -> Json:
        example = self.examples.get(row.example_id)
        tokens = values.decode_tokens(row.token_usage)
        spec: Json = {"example": example["sequenceNumber"] if example else row.example_id}
        spec |= {"trialIndex": row.trial_index, "id": row.id}
        spec |= _build_example_overrides(row, example)
        if _is_answered(row):
            spec["response"] = row.agent_response
        spec |= _drop_none_values(
            errorMessage=row.error_message,
            failureKind=row.failure_kind if row.failure_kind in _FAILURE_KINDS else None,
            createdAt=row.created_at,
            durationSeconds=row.duration_seconds,
            cost=None if row.cost is None else float(row.cost),
            tokens=codec.write_tokens(tokens),
            artifacts=list(map(_convert_file, row.artifacts)) if row.artifacts else None,
            recorded=self._build_recorded_fields(row, values.encode_tokens(tokens), has_log=bool(trace.events)) or None,
            messages=_get_explicit_messages(trace),
        )
        spec["scores"] = {
            self.score_keys.get(score.evaluator_id, score.evaluator_id): _convert_score(score, row)
            for score in row.scores or ()
        }
        spec["events"] = list(trace.events)
        return spec

    def _build_recorded_fields(self, row: ResultRow, token_usage: Json | None, *, has_log: bool) -> Json:
        """Return the fields of `row` that differ from the values that the mock would derive."""
        keys = values.build_storage_keys(row.run_id, row.example_id, row.trial_index, has_log=has_log)
        value_pairs = {
            "targetAgent": (row.target_agent, self.target_name),
            "resolvedModelName": (row.resolved_model_name, None),
            "tokenUsage": (row.token_usage, token_usage),
            "executionDataKey": (row.execution_data_key, keys["executionDataKey"]),
            "taskEventsKey": (row.task_events_key, keys["taskEventsKey"]),
        }
        fields = {key: served for key, (served, derived) in value_pairs.items() if served not in (derived, UNSET)}
        if row.target_type == TargetKind.WORKFLOW:
            breakdown = v2_values.decode_breakdown(row.token_breakdown) if row.is_v2 else row.token_breakdown
            fields |= {"tokenBreakdown": breakdown, "cost": row.cost}
        elif row.cost and (not _is_answered(row) or values.encode_cost(float(row.cost)) != row.cost):
            fields["cost"] = row.cost
        if row.failure_kind and row.failure_kind not in _FAILURE_KINDS:
            fields["failureKind"] = row.failure_kind
        return fields


def extract_example(row: ResultRow) -> Json:
    """Return the example spec that can be recovered from `row`."""
    prompt, input_data = row.input_prompt or "", None
    if row.target_type == TargetKind.WORKFLOW:
        prompt, input_data = _split_input(prompt)
    if not (prompt.strip() or input_data):
        prompt = "(no prompt was recorded)"
    texts = _drop_none_values(prompt=prompt or None, inputData=input_data, expectedResponse=row.expected_response)
    return {"id": row.example_id, **texts}


def _convert_file(file: FileRow) -> Json:
    mime_type, size = file.mime_type or "", file.size or 0
    return _drop_none_values(filename=file.filename, mimeType=mime_type, version=file.version, size=size)


def _is_answered(row: ResultRow) -> bool:
    return bool(row.agent_response) or row.error_message is None


def _split_input(input_prompt: str) -> tuple[str, str | None]:
    """Split a workflow's `input_prompt` into the prompt and the input data. Either may be missing."""
    prompt, _, input_data = input_prompt.rpartition("\n\nInput: ")
    with suppress(ValueError):
        if isinstance(decode_json(input_data), dict):
            return prompt, input_data
    return input_prompt, None


def _drop_none_values(**fields: object) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def _build_example_overrides(row: ResultRow, example: Json | None) -> Json:
    """Return the example's texts and files in `row`, except those that `example` is certain to reproduce."""
    changes: Json = {}
    if not example or "inputData" in example or row.input_prompt != example.get("prompt"):
        changes["prompt"] = row.input_prompt
    if not example or row.expected_response != example.get("expectedResponse"):
        changes["expectedResponse"] = row.expected_response
    for role, file in row.example_files.items():
        if file or not example or role in example:
            changes[role] = _convert_file(file) if file else None
    return changes


def _convert_score(score: ScoreRow, row: ResultRow) -> Json:
    spec = _drop_none_values(
        score=score.score,
        choice=score.choice,
        reasoning=score.reasoning,
        id=score.id or score.key,
        details=v2_scores.decode_details(score.details) if row.is_v2 else score.details,
        createdAt=None if score.created_at == row.created_at else score.created_at,
    )
    if score.passed != (score.score >= PASS_THRESHOLD):
        spec["passed"] = score.passed
    return spec


def _get_explicit_messages(trace: Trace) -> list[Json] | None:
    """Return the messages of `trace`, or None if they can be derived from its events."""
    if not (trace.events or trace.messages):
        return None
    messages = list(map(decode_message, trace.messages))
    implied = traces.convert_to_messages(list(trace.events))
    return None if list(map(_normalize_message, messages)) == list(map(_normalize_message, implied)) else messages


def _normalize_message(message: Json) -> Json:
    """Return `message` with a numeric `wall_time`, because v1 and v2 format a timestamp differently."""
    return message | {"wall_time": message.get("wall_time") and times.parse_time(message["wall_time"])}

"""The decoder of result rows, from API v1, API v2 or the platform's CLI, for `record`, `import` and the reports.

It enforces the limits of the seed schemas, so a recording need not load every trial to be valid.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, TypedDict

import msgspec
from msgspec import UNSET, Meta, UnsetType

from mockplatform.domain import ids, limits, times
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import Ending
from mockplatform.domain.types.targets import TargetKind
from mockplatform.errors import UserError, escape_control_characters
from mockplatform.masking import mask_secrets
from mockplatform.seeds.format_1 import infer_backfill

_Id = Annotated[str, Meta(pattern=rf"^{ids.UUID_PATTERN.pattern}\Z")]
_Count = Annotated[int, Meta(ge=0, le=limits.MAX_INTEGER)]
_PATTERN_NAMES = {r"`str` matching regex '\^\[.*": "a UUID", r"`str` matching regex .*": "a decimal string"}


class _ApiObject(msgspec.Struct, rename="camel", kw_only=True):
    TEXT_FIELDS: ClassVar[tuple[str, ...]]
    """The fields that may contain arbitrary text. The others are ids, timestamps and numbers."""

    def mask_text_fields(self) -> bool:
        """Mask the credentials in `TEXT_FIELDS`, and return whether a field changed."""
        has_changed = False
        for name in self.TEXT_FIELDS:
            if (value := getattr(self, name)) and (masked_value := mask_secrets(value)) != value:
                setattr(self, name, masked_value)
                has_changed = True
        return has_changed


class FileRow(_ApiObject):
    """The metadata of a result's file."""

    TEXT_FIELDS = ("filename", "mime_type")

    filename: str
    mime_type: str | None = None
    version: _Count | None = None
    size: _Count | None = None

    def __post_init__(self) -> None:
        if not self.filename.strip():
            raise ValueError("`filename` is blank")


class _TimestampedObject(_ApiObject, kw_only=True):
    """`created_at` is v1's `createdAt` or v2's `createdTime`. The CLI writes an unset timestamp as an empty string."""

    created_at: str | None = None
    created_time: str | None = None

    def __post_init__(self) -> None:
        self.created_at = self.created_at or self.created_time or None
        if self.created_at:
            times.parse_time(self.created_at)


class ScoreRow(_TimestampedObject):
    """One evaluator's score. Its id is `id` in v1 and `key` in v2."""

    TEXT_FIELDS = ("choice", "reasoning", "details")

    evaluator_id: _Id
    score: Annotated[float, Meta(ge=0, le=1)]
    id: _Id | None = None
    key: _Id | None = None
    passed: bool | None = None
    choice: str | None = None
    reasoning: str | None = None
    details: Json | None = None


class _TokenUsage(TypedDict, total=False):
    inputTokens: _Count | None
    cachedInputTokens: _Count | None
    outputTokens: _Count | None
    reasoningTokens: _Count | None
    totalTokens: _Count | None


class ResultRow(_TimestampedObject):
    """One row of a run's results. An UNSET field was absent, and a None field was null."""

    TEXT_FIELDS = (
        *("input_prompt", "expected_response", "agent_response", "error_message", "failure_kind"),
        *("target_agent", "resolved_model_name", "execution_data_key", "task_events_key", "token_breakdown"),
    )

    id: _Id
    run_id: _Id
    example_id: _Id
    trial_index: Annotated[int, Meta(ge=0, lt=limits.MAX_TRIALS)]
    scores: list[ScoreRow] | None
    input_prompt: str | None = None
    expected_response: str | None = None
    agent_response: str | None = None
    duration_seconds: Annotated[float, Meta(ge=0, le=1e7)] | None = None
    error_message: str | None = None
    failure_kind: str | None = None
    target_type: TargetKind = TargetKind.AGENT
    target_agent: str | UnsetType | None = UNSET
    resolved_model_name: str | None = None
    execution_data_key: str | UnsetType | None = UNSET
    task_events_key: str | UnsetType | None = UNSET
    usage: _TokenUsage | None = msgspec.field(default=None, name="tokenUsage")
    token_breakdown: Json | None = None
    cost: Annotated[str, Meta(pattern=r"^\d{1,15}(\.\d+)?\Z")] | None = None
    artifacts: list[FileRow] | None = None
    input_artifact: FileRow | None = None
    expected_artifact: FileRow | None = None

    @property
    def token_usage(self) -> Json | None:
        return None if self.usage is None else dict(self.usage)

    @property
    def is_v2(self) -> bool:
        return self.created_time is not None

    @property
    def example_files(self) -> dict[str, FileRow | None]:
        return {"inputArtifact": self.input_artifact, "expectedArtifact": self.expected_artifact}

    @property
    def backfilled_by(self) -> Ending | None:
        """The early ending that created this row. A trial that ran has output, or at least its expected response."""
        outputs = self.scores, self.agent_response, self.task_events_key, self.token_usage, self.token_breakdown
        return infer_backfill(self.error_message, self.failure_kind, has_run=any((*outputs, self.expected_response)))

    def mask_credentials(self) -> bool:
        """Mask the credentials in the row, its scores and its files, and return whether there were any."""
        parts = self, *(self.scores or ()), *(self.artifacts or ()), self.input_artifact, self.expected_artifact
        return sum(part.mask_text_fields() for part in parts if part is not None) > 0


def decode_results(raw_rows: Iterable[Any], source: str) -> Iterator[ResultRow]:
    """Decode the rows of one run. An invalid or duplicate row raises a UserError that names `source`."""
    first_numbers: dict[object, int] = {}
    for number, raw_row in enumerate(raw_rows, 1):
        try:
            row = _convert_row(raw_row)
        except msgspec.ValidationError as error:
            message = f"result {number} does not have the expected shape. {_format_validation_error(error)}"
            raise UserError(escape_control_characters(f"In {source}, {message}")) from None
        for key_name, key in (("id", row.id), ("example and trialIndex", (row.example_id, row.trial_index))):
            if (first_number := first_numbers.setdefault(key, number)) != number:
                message = f"results {first_number} and {number} have the same {key_name}."
                raise UserError(escape_control_characters(f"In {source}, {message}"))
        yield row


def _convert_row(raw_row: Any) -> ResultRow:
    try:
        return msgspec.convert(raw_row, ResultRow)
    except msgspec.ValidationError as error:
        if "got `float`" not in str(error):
            raise
        return msgspec.convert(raw_row, ResultRow, strict=False)  # a data frame saves the integer 3 as 3.0


def _format_validation_error(error: msgspec.ValidationError) -> str:
    """Return the message of `error` with its JSON path first, and with a name for any regular expression."""
    message, _, json_path = str(error).partition(" - at `$.")
    for pattern, name in _PATTERN_NAMES.items():
        message = re.sub(pattern, name, message)
    return f"{json_path.rstrip('`')}: {message.rstrip('.')}.".removeprefix(": ")

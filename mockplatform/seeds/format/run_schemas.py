"""The schemas of a run document, with its trials and their steps."""

from collections.abc import Collection
from typing import Any

from marshmallow import ValidationError
from marshmallow.validate import Length

from mockplatform.domain import limits, rules
from mockplatform.domain.runs.endings import BACKFILLING_ENDINGS
from mockplatform.domain.scoring import judges
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, Ending, FailureKind, RunStatus
from mockplatform.domain.types.targets import TargetKind
from mockplatform.domain.types.workflows import NodeOutcome
from mockplatform.seeds.format import fields
from mockplatform.seeds.format.fast_path import FastItems
from mockplatform.seeds.format.fields import Count, Id, Name, ScoreField, SeedTime, create_file_field
from mockplatform.seeds.format.snapshot_schemas import ConfigSnapshotSchema, EvaluatorSnapshotSchema
from mockplatform.validation.fields import (
    Choice,
    Flag,
    FreeForm,
    ItemList,
    NamedValues,
    NestedMapping,
    Number,
    Text,
    Value,
)
from mockplatform.validation.schema import LenientSchema

_CALL_KEYS: tuple[str, ...] = ("tool", "peer")
_MAX_SECONDS = 1e7
_MAX_TOKENS = 10**12
_MAX_RUN_COST = 1e15
DEFAULT_BLOCK = {"tool": "look_up_account", "credential": "accounts-oauth"}


class _CallSchema(LenientSchema):
    one_of = _CALL_KEYS

    tool = Name()
    args = FreeForm(dict)
    result = FreeForm(allow_none=True)
    peer = Name()
    task = Text()
    steps = ItemList(NestedMapping(lambda: StepSchema()))


class StepSchema(_CallSchema):
    """One LLM turn of an agent: a tool call, a delegation, or several of them in parallel."""

    one_of = (*_CALL_KEYS, "parallel")

    parallel = ItemList(NestedMapping(_CallSchema), validate=Length(min=1, error="must have at least one call"))
    text = Text()

    def check_field_names(self, names: Collection[str]) -> None:
        super().check_field_names(names)
        if "parallel" not in names:
            if "text" in names:
                raise ValidationError({"text": ["can only be given together with parallel"]})
        elif call_keys := [name for name in names if name not in ("parallel", "text")]:
            raise ValidationError({call_keys[0]: ["cannot be given together with parallel"]})


class _TokensSchema(LenientSchema):
    input = Count(0, _MAX_TOKENS)
    output = Count(0, _MAX_TOKENS)
    cacheRead = Count(0, _MAX_TOKENS)
    cacheCreation = Count(0, _MAX_TOKENS)
    reasoning = Count(0, _MAX_TOKENS)


class _UnusableField(Value[str]):
    """The cause of an unusable judge response, or true for a default cause."""

    def convert(self, value: Any) -> str:
        text = str(value).strip() if isinstance(value, str | bool) else ""
        if text.lower() in ("", "false"):
            raise ValidationError("must be true, or text that gives the cause")
        return judges.UNUSABLE_MESSAGE if text.lower() == "true" else text


class _ScoreSchema(LenientSchema):
    score = Number(0, 1)
    passed = Flag(allow_none=True)
    choice = Text()
    reasoning = Text()
    id = Id()
    createdAt = SeedTime()
    details = FreeForm(dict)
    error = Text()
    unusable = _UnusableField()

    def check_field_names(self, names: Collection[str]) -> None:
        for key in ("error", "unusable"):
            if key in names and len(names) > 1:
                raise ValidationError(f"has `{key}`, which cannot be combined with other keys")
        if {"error", "unusable", "score", "choice"}.isdisjoint(names):
            raise ValidationError("needs a score or a choice")


class _BlockedSchema(LenientSchema):
    tool = Name(required=True)
    credential = Name(required=True)
    peer = Name()


class _BlockedField(NestedMapping):
    """A mapping with the tool and credential that blocked a trial, or a boolean."""

    _FLAG = Flag(error_messages={"invalid": "must be true, or a mapping with a tool and a credential"})

    def _deserialize(self, value: Any, attr: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(value, dict):
            return super()._deserialize(value, attr, data)
        return dict(DEFAULT_BLOCK) if self._FLAG.deserialize(value) else False


class _JudgesField(Value[bool | list[str]]):
    """The names of some judges, or true for all of them."""

    _NAMES = ItemList(Name())
    _FLAG = Flag(error_messages={"invalid": "must be true, or a list of judges"})

    def convert(self, value: Any) -> Any:
        return (self._NAMES if isinstance(value, list | tuple) else self._FLAG).deserialize(value)


class _JudgeUsageSchema(LenientSchema):
    cost = Number()
    seconds = Number(0, _MAX_SECONDS)
    tokens = Count(0, _MAX_TOKENS)


class _RecordedTrialSchema(LenientSchema):
    targetAgent = Text(allow_none=True)
    resolvedModelName = Text(allow_none=True)
    executionDataKey = Text(allow_none=True)
    taskEventsKey = Text(allow_none=True)
    tokenUsage = FreeForm(dict, allow_none=True)
    tokenBreakdown = FreeForm(dict, allow_none=True)
    cost = Text(allow_none=True)
    failureKind = Text()


class TrialSchema(LenientSchema):
    example = fields.ExampleReference()
    trialIndex = Count(0, limits.MAX_TRIALS - 1)
    response = Text(allow_none=True)
    blocked = _BlockedField(_BlockedSchema)
    error = Text()
    failureKind = Choice(*FailureKind, allow_none=True)
    nodes = NamedValues(Choice(*NodeOutcome))
    score = ScoreField(_ScoreSchema)
    scores = NamedValues(ScoreField(_ScoreSchema))
    durationSeconds = Number(0, _MAX_SECONDS)
    tokens = NestedMapping(_TokensSchema)
    steps = ItemList(NestedMapping(StepSchema))
    events = ItemList(FreeForm(dict))
    inputArtifact = NestedMapping(fields.FileMetadataSchema, allow_none=True)
    expectedArtifact = NestedMapping(fields.FileMetadataSchema, allow_none=True)
    artifacts = ItemList(create_file_field())
    cost = Number()
    turns = Count()
    agentSeconds = Number(0, _MAX_SECONDS)
    skills = ItemList(Text())
    judge = NestedMapping(_JudgeUsageSchema)
    reused = Flag()
    id = Id()
    createdAt = SeedTime()
    prompt = Text(allow_none=True)
    expectedResponse = Text(allow_none=True)
    errorMessage = Text()
    backfilledBy = Choice(*BACKFILLING_ENDINGS, allow_none=True)
    messages = ItemList(FreeForm(dict))
    recorded = NestedMapping(_RecordedTrialSchema)


class _RunCostSchema(LenientSchema):
    total = Number(0, _MAX_RUN_COST, allow_none=True)
    trials = Number(whole=True, required=True)
    pricedTrials = Count()


class _RecordedRunSchema(LenientSchema):
    status = Choice(*(status for status in RunStatus if status not in ACTIVE_STATUSES))
    progressCurrent = Count()
    progressTotal = Count()
    summaryScores = NamedValues(Number(0, 1))
    evaluatorStats = NamedValues(FreeForm(dict))
    configOutdated = Flag()
    cost = NestedMapping(_RunCostSchema)


class RunOptionsSchema(LenientSchema):
    ending = Choice(*Ending)
    after = Count()
    judgeDown = _JudgesField()
    quality = Number(0, 1)


class RunSchema(RunOptionsSchema):
    experiment = Name(required=True)
    trials = FastItems(NestedMapping(TrialSchema))
    status = Choice("pending", "running", "cancelled", "failed")
    errorMessage = Text()
    model = Text()
    startedAt = SeedTime()
    listedAt = SeedTime()
    runAs = Text(post_load=rules.normalize_run_as, allow_none=True)
    group = Name()
    variant = Text()
    baseline = Flag()
    skill = Text()
    config = FreeForm(dict)
    id = Id()
    groupId = Id()
    runName = Text()
    dataset = Name()
    targetAgent = Name()
    targetWorkflow = Name()
    source = Text()
    startedBy = Text()
    completedAt = SeedTime()
    configSnapshot = FreeForm(dict, post_load=ConfigSnapshotSchema().check)
    evaluatorSnapshot = ItemList(FreeForm(dict, post_load=EvaluatorSnapshotSchema().check))
    recorded = NestedMapping(_RecordedRunSchema)

    def check_field_names(self, names: Collection[str]) -> None:
        if len(keys := [kind.key for kind in TargetKind if kind.key in names]) > 1:
            raise ValidationError({keys[1]: [f"cannot be given together with {keys[0]}"]})

"""The schema of each kind of seed document. A run's is in `run_schemas`."""

import codecs
import re
from typing import Any

import msgspec
from marshmallow import ValidationError, fields, post_load, validates_schema

from mockplatform.domain import limits, rules
from mockplatform.domain.rules import limit_entries
from mockplatform.domain.scoring import go_json
from mockplatform.domain.types.decisions import READABLE_PARTS, QuestionType, Scoring
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import TargetKind, extract_targets
from mockplatform.seeds.diagnostics import ParseError
from mockplatform.seeds.format.fast_path import FastItems
from mockplatform.seeds.format.fields import Count, Id, Name, SeedTime, create_file_field, validate_example_file
from mockplatform.seeds.format.run_schemas import RunSchema
from mockplatform.seeds.reading import syntax
from mockplatform.validation.fields import (
    TOO_DEEP,
    Choice,
    Flag,
    FreeForm,
    ItemList,
    NamedValues,
    NestedMapping,
    Number,
    Text,
    UnquotedScalar,
    Value,
    limit_length,
)
from mockplatform.validation.schema import LenientSchema

MAX_NODES = 1000
FORMAT = 1
ROLES = ("inputArtifact", "expectedArtifact")
"""The keys of an example's two files, in a seed and in the API."""


class _OpenSchema(LenientSchema):
    """A mapping whose unknown keys are kept unchanged."""

    ignores_unknown_keys = True

    @post_load(pass_original=True)
    def _copy_unknown_keys(self, loaded: Json, data: Json, **kwargs: Any) -> Json:
        unknown = {key: value for key, value in data.items() if not self._resolve_field_name(key)}
        return {**loaded, **FreeForm(dict).deserialize(unknown)}


class _NodeSchema(_OpenSchema):
    id = Name(required=True)
    type = Text()
    agent_name = Text()
    tool_name = Text()
    depends_on = ItemList(Text())


def _check_nodes(nodes: list[Json]) -> None:
    if len({node["id"] for node in nodes}) < len(nodes):
        raise ValidationError("must not have two nodes with one id")


class _AppConfigSchema(_OpenSchema):
    nodes = ItemList(NestedMapping(_NodeSchema), required=True, pre_load=limit_length(MAX_NODES), validate=_check_nodes)
    input_schema = FreeForm(dict)
    output_schema = FreeForm()


class WorkflowSchema(LenientSchema):
    """The parts of a workflow that evaluations show. The platform's documents have many more keys."""

    ignores_unknown_keys = True

    appConfig = NestedMapping(_AppConfigSchema, required=True)


class InputData(Value[str]):
    """An example's input as JSON text, with the source text of its numbers. A string is assumed to be JSON."""

    def convert(self, value: Any) -> str:
        if isinstance(value, str):
            return str(value)
        try:
            return msgspec.json.encode(value, enc_hook=_encode_bare_scalar).decode()
        except RecursionError:
            raise ValidationError(TOO_DEEP) from None
        except TypeError, UnicodeError:
            raise ValidationError("must contain only JSON values") from None


def _encode_bare_scalar(value: Any) -> Any:
    if not isinstance(value, UnquotedScalar):
        raise TypeError
    return msgspec.Raw(str(value)) if re.fullmatch(go_json.NUMBER, value) else value.value


def _parse_cell(value: Any) -> Any:
    """Parse a mapping that is given as JSON text, as a CSV cell holds it. Any other value stays as it is."""
    try:
        return syntax.parse_json_verbatim(str(value)) if isinstance(value, str) else value
    except ParseError as error:
        raise ValidationError(str(error)) from None


class _PathSchema(LenientSchema):
    nodes = NamedValues(Text())
    tools = NamedValues(Text())


class _FactsSchema(LenientSchema):
    required = ItemList(Text())
    forbidden = ItemList(Text())


class ExampleFieldsSchema(LenientSchema):
    inputData = fields.String(post_load=rules.normalize_input_data)
    expectedPath = NestedMapping(_PathSchema, pre_load=_parse_cell, post_load=rules.parse_expected_path)
    expectedFacts = NestedMapping(_FactsSchema, pre_load=_parse_cell, post_load=rules.parse_expected_facts)


def build_document(kind: str, name: str, spec: Json, description: str | None = None) -> Json:
    described = {} if description is None else {"description": description}
    return {"format": FORMAT, "kind": kind, "name": name, **described, "spec": spec}


class HeadSchema(LenientSchema):
    """The keys that every document has. The schema of its kind loads its `spec`."""

    kind = Text()
    name = Name(required=True)
    description = Text()
    format = Count(1)
    spec = fields.Raw()


class _IdentitySchema(LenientSchema):
    id = Id()
    createdAt = SeedTime()
    updatedAt = SeedTime()


class _AuditSchema(_IdentitySchema):
    createdBy = Text()
    updatedBy = Text()
    isDefault = Flag()


class ExampleSchema(_IdentitySchema):
    """One example of a dataset. The loader validates the last three fields with `EXAMPLE_FIELDS`."""

    sequenceNumber = Count(1)
    prompt = Text()
    expectedResponse = Text()
    inputArtifact = create_file_field(validate_example_file)
    expectedArtifact = create_file_field(validate_example_file)
    inputData = InputData()
    expectedPath = fields.Raw()
    expectedFacts = fields.Raw()


def _normalize_encoding(name: str) -> str:
    """Return the canonical name of a text codec."""
    try:
        "a".encode(name)  # `codecs.lookup` also accepts codecs that are not for text, such as base64
    except LookupError, ValueError:
        raise ValidationError("must be the name of a text encoding, such as utf-8, cp1250 or shift_jis") from None
    return codecs.lookup(name).name


class _DatasetSchema(_AuditSchema):
    examples_file = Text()
    encoding = Text(post_load=_normalize_encoding)
    examples = FastItems(NestedMapping(ExampleSchema))


class _CriterionSchema(LenientSchema):
    key = Text(required=True)
    description = Text()


class _QuestionSchema(LenientSchema):
    type = Choice(*QuestionType, required=True)
    instructions = Text()
    criteria = ItemList(NestedMapping(_CriterionSchema))


def _normalize_scores(scores: dict[str, float]) -> Json:
    return {label: rules.normalize_number(score) for label, score in scores.items()}


class _RecordedEvaluatorSchema(LenientSchema):
    description = Text()
    promptTemplate = Text()
    choiceScores = NamedValues(Number(-1e308, 1e308), post_load=_normalize_scores)


class _EvaluatorSchema(_AuditSchema):
    type = Choice("llm_judge", "heuristic", "decision")
    model = Name()
    promptTemplate = Text(post_load=rules.normalize_prompt_template)
    choiceScores = NamedValues(Number(-1e308, 1e308), post_load=rules.normalize_choice_scores)
    question = NestedMapping(_QuestionSchema)
    scoring = Choice(*Scoring)
    reads = ItemList(Choice(*READABLE_PARTS))
    minConfidence = Number(0, 1)
    escalateToEvaluatorId = Name()
    recorded = NestedMapping(_RecordedEvaluatorSchema)


def _validate_model_entry(value: Any) -> Any:
    """Check an entry of `models`, and keep its names as text even when they look like numbers."""
    if not isinstance(value, dict):
        name = value if isinstance(value, str) else "NAME"
        raise ValidationError(f"must be a mapping, such as {{modelConfigId: {name}}}")
    name_keys = "modelConfigId", "model", "alias"
    return value | {key: str(value[key]) for key in name_keys if type(value.get(key)) is UnquotedScalar}


class _RecordedExperimentSchema(LenientSchema):
    primaryEvaluatorId = Name()


def _validate_target_name(text: str) -> str:
    """Check a target's name. The platform gives an empty name for the kind that an experiment does not target."""
    return rules.normalize_name(text) if text else ""


class _ExperimentSchema(_AuditSchema):
    datasetId = Name(required=True, allow_none=True)
    targetAgent = Text(post_load=_validate_target_name)
    targetWorkflow = Text(post_load=_validate_target_name)
    evaluatorIds = ItemList(Name(), required=True, validate=limit_entries(0, limits.MAX_EVALUATORS))
    primaryEvaluatorId = Name()
    models = ItemList(FreeForm(dict, pre_load=_validate_model_entry), validate=limit_entries(0, limits.MAX_MODELS))
    runsPerExample = Count(1, limits.MAX_TRIALS)
    maxWorkers = Count(1, limits.MAX_WORKERS)
    triggerCount = Count()
    runAs = Text(post_load=rules.normalize_run_as)
    weights = NamedValues(Number())
    recorded = NestedMapping(_RecordedExperimentSchema)

    @validates_schema(skip_on_field_errors=False)
    def _check_target(self, spec: Json, **kwargs: Any) -> None:
        if not (targets := extract_targets(spec)):
            raise ValidationError("is required", TargetKind.AGENT.key)
        if len(targets) > 1:
            raise ValidationError(f"cannot be given together with {targets[1].kind.key}", targets[0].kind.key)


class _ToolSchema(LenientSchema):
    name = Name(required=True)
    when = Text()
    credential = Name()
    peer = Name()
    connected = Flag()
    args = FreeForm(dict)
    result = FreeForm()


class _DistributionSchema(LenientSchema):
    mean = Number(0, 1e7, required=True)
    sd = Number(0, 1e7)


class _BehaviourSchema(LenientSchema):
    quality = Number(0, 1)
    errorRate = Number(0, 1)
    noVerdictRate = Number(0, 1)
    durationSeconds = NestedMapping(_DistributionSchema)
    cost = NestedMapping(_DistributionSchema)
    turns = NestedMapping(_DistributionSchema)
    tokens = NestedMapping(_DistributionSchema)
    tools = ItemList(NestedMapping(_ToolSchema))


class _SimulationSchema(_BehaviourSchema):
    id = Id()
    models = NamedValues(NestedMapping(_BehaviourSchema))


class _WatchlistSchema(LenientSchema):
    agentNames = ItemList(Name(), validate=limit_entries(0, limits.MAX_WATCHED_AGENTS))


class _AgentSchema(LenientSchema):
    ignores_unknown_keys = True

    systemPrompt = Text()


class _ModelSchema(LenientSchema):
    ignores_unknown_keys = True

    id = Id()
    provider = Text()
    modelName = Text()
    modelType = Text()


HEAD = HeadSchema()
EXAMPLE = ExampleSchema()
EXAMPLE_FIELDS = ExampleFieldsSchema()
SPECS: dict[str, LenientSchema] = {
    "agent": _AgentSchema(),
    "dataset": _DatasetSchema(),
    "evaluator": _EvaluatorSchema(),
    "experiment": _ExperimentSchema(),
    "model": _ModelSchema(),
    "run": RunSchema(),
    "simulation": _SimulationSchema(),
    "watchlist": _WatchlistSchema(),
    "workflow": WorkflowSchema(),
}

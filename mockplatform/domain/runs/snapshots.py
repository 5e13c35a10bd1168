"""A run's copies of its experiment, dataset and evaluators, which later edits do not affect.

The platform stores snapshots as JSON and serves them as stored, as does the mock: a recorded one may have any shape.
"""

from collections.abc import Sequence
from typing import Any

import msgspec

from mockplatform.domain.types.decisions import Decision
from mockplatform.domain.types.file_records import File
from mockplatform.domain.types.records import Json, Record, serialize_record
from mockplatform.domain.types.scores import PASS_THRESHOLD
from mockplatform.domain.types.targets import Target, TargetKind
from mockplatform.domain.types.trials import ExampleSnapshot
from mockplatform.json_codec import decode_json
lazy from mockplatform.domain.definitions import catalog, workflows
lazy from mockplatform.domain.storage.models import Dataset, Evaluator, Example, Experiment, ModelConfig
lazy from mockplatform.domain.storage.store import Store

EVALUATOR_KEYS = ("id", "name", "description", "type", "heuristic_type", "is_default", "model", "prompt_template")


class EvaluatorSnapshot(Record, frozen=True):
    """The fields that the mock itself reads from one entry of a run's evaluator snapshot."""

    id: str
    name: str
    type: str
    heuristic_type: str | None = None
    choice_scores: dict[str, float] | None = None
    model: Any = None
    resolved_model_name: Any = None
    decision_config: Any = None

    @property
    def model_name(self) -> str:
        """The provider's name for the model, or the evaluator's `model` if that is not configured."""
        return str(self.resolved_model_name or self.model)

    @property
    def pass_mark(self) -> float:
        """The lowest score that passes. The two heuristics that count assertions pass only if all of them hold."""
        return 1 if self.heuristic_type in ("output_facts", "workflow_path") else PASS_THRESHOLD

    @property
    def escalation_id(self) -> str | None:
        """The id of the judge that a decision evaluator escalates to."""
        return self.decision_config.get("escalate_to_evaluator_id") if isinstance(self.decision_config, dict) else None


def snapshot_config(
    store: Store, experiment: Experiment, dataset: Dataset | None, examples: Sequence[Example | ExampleSnapshot]
) -> Json:
    entries = [_serialize_example(example) for example in examples]
    return {
        "experiment": {
            "id": experiment.id,
            "name": experiment.name,
            "description": experiment.description,
            "target_agent": experiment.target.name,
            "target_type": experiment.target.kind,
            "runs_per_example": experiment.runs_per_example,
            "max_workers": experiment.max_workers,
            "primary_evaluator_id": experiment.primary_evaluator_id,
            "run_as": experiment.run_as,
            "models": [_resolve_model_entry(store, entry) for entry in experiment.models],
        },
        "dataset": dataset
        and {"id": dataset.id, "name": dataset.name, "example_count": len(entries), "examples": entries},
        **_snapshot_target(store, experiment.target),
    }


def find_model(store: Store, reference: object) -> ModelConfig | None:
    """Return the configured model whose id or alias is `reference`."""
    models = catalog.list_configured_models(store)
    return next((model for model in models if reference in (model.id, model.alias)), None)


def resolve_model_name(store: Store, run_model: str) -> str:
    """Return the provider's name for a run's model, or the reference itself if that is not configured."""
    reference = run_model or catalog.DEFAULT_MODEL
    model = find_model(store, reference)
    return model.model_name if model else reference


def _resolve_model_entry(store: Store, entry: Json) -> Json:
    if not (entry.get("modelConfigId") and (model := find_model(store, entry["modelConfigId"]))):
        return entry
    return entry | {"resolvedModel": model.model_name, "modelConfig": _describe_model(model)}


def _describe_model(model: ModelConfig) -> Json:
    return {
        "id": model.id,
        "alias": model.alias,
        "provider": model.provider,
        "modelName": model.model_name,
        "apiBase": None,
        "modelParams": {},
        "maxInputTokens": None,
        "description": model.description,
    }


def _snapshot_target(store: Store, target: Target) -> Json:
    if target.kind != TargetKind.WORKFLOW:
        agent = catalog.get_agent(store, target.name)
        fields = {"name": target.name, "description": agent.description, "systemPrompt": agent.system_prompt}
        return {"agent": {key: value for key, value in fields.items() if value is not None}}
    workflow = workflows.find_workflow(store, target)
    schema = workflow.input_schema if workflow else None
    instance_name = catalog.derive_instance_name(target)
    return {"agent": None, "workflow": {"name": target.name, "instance_name": instance_name, "input_schema": schema}}


def snapshot_evaluators(store: Store, experiment: Experiment) -> list[Json]:
    return [_snapshot_evaluator(store, store.get(Evaluator, id)) for id in experiment.evaluator_ids]


def snapshot_example(example: Example) -> ExampleSnapshot:
    return ExampleSnapshot(*(getattr(example, field) for field in ExampleSnapshot.__struct_fields__))


def snapshot_file(file: File | None) -> Json | None:
    """Return the snapshot of `file`. Empty values are omitted, as with Go's `omitempty`."""
    if file is None:
        return None
    fields = msgspec.structs.asdict(file).items()
    return {key: value for key, value in fields if key == "version" or (value and key != "location")}


def parse_evaluators(evaluator_snapshot: list[Json]) -> list[EvaluatorSnapshot]:
    return msgspec.convert(evaluator_snapshot, list[EvaluatorSnapshot])


def get_dataset_id(config_snapshot: Json) -> str | None:
    return (config_snapshot.get("dataset") or {}).get("id")


def get_experiment_count(config_snapshot: Json, key: str, maximum: int) -> int | None:
    """Return the experiment's setting `key`, or None if a recorded snapshot has no integer from 1 to `maximum`."""
    value = (config_snapshot.get("experiment") or {}).get(key)
    return value if type(value) is int and 1 <= value <= maximum else None


def get_examples_by_id(config_snapshot: Json) -> dict[str, Json]:
    return {example["id"]: example for example in (config_snapshot.get("dataset") or {}).get("examples") or ()}


def _serialize_example(example: Example | ExampleSnapshot) -> Json:
    return {
        "id": example.id,
        "sequence_number": example.sequence_number,
        "prompt": example.prompt,
        "expected_response": example.expected_response,
        "input_data": decode_json(example.input_data) if example.input_data else None,
        "expected_path": serialize_record(example.expected_path),
        "expected_facts": serialize_record(example.expected_facts),
        "artifact": snapshot_file(example.input_file),
        "expected_artifact": snapshot_file(example.expected_file),
    }


def _snapshot_evaluator(store: Store, evaluator: Evaluator) -> Json:
    entry = {key: getattr(evaluator, key) for key in EVALUATOR_KEYS}
    if evaluator.choice_scores:
        entry["choice_scores"] = evaluator.choice_scores
    model = None if evaluator.type == "heuristic" else find_model(store, evaluator.model or catalog.DEFAULT_MODEL)
    if model:
        entry |= {"resolved_model_name": model.model_name, "modelConfig": _describe_model(model)}
    if evaluator.decision:
        model_name = model.model_name if model else evaluator.model
        entry["decision_config"] = _snapshot_decision(store, evaluator.decision, evaluator.model, model_name)
    return entry


def _snapshot_decision(store: Store, decision: Decision, model: str | None, model_name: str | None) -> Json:
    judge = store.find(Evaluator, decision.escalate_to_evaluator_id or "")
    return {
        **serialize_record(decision.apply_defaults()),
        "resolved_model": {"config_id": model, "ref": model, "provider": "typesafe", "model": model_name},
        "escalate_to": _snapshot_evaluator(store, judge) if judge else None,
    }

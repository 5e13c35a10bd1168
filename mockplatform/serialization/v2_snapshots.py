"""Converts a run's snapshots from v1's format, in which they are stored, to v2's (`encode_`) and back (`decode_`)."""

from mockplatform.domain.runs import snapshots
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import TargetKind, extract_targets
from mockplatform.serialization import v2_values
from mockplatform.serialization.values import MODEL_KEYS

# Each table maps v2's key to the stored one.
_EVALUATOR_KEYS = {
    "id": "id",
    "name": "name",
    "description": "description",
    "evaluatorType": "type",
    "heuristicType": "heuristic_type",
    "isDefault": "is_default",
    "model": "model",
    "promptTemplate": "prompt_template",
    "choiceScores": "choice_scores",
    "resolvedModelName": "resolved_model_name",
    "modelConfig": "modelConfig",
}
_EXAMPLE_KEYS = {
    "id": "id",
    "sequenceNumber": "sequence_number",
    "prompt": "prompt",
    "expectedResponse": "expected_response",
    "inputData": "input_data",
}
_EXAMPLE_FILE_KEYS = {"inputArtifact": "artifact", "expectedArtifact": "expected_artifact"}
_DATASET_KEYS = {"id": "id", "name": "name", "exampleCount": "example_count"}
_EXPERIMENT_KEYS = {"id": "id", "name": "name", "description": "description"}
_WORKFLOW_KEYS = {"name": "name", "instanceName": "instance_name", "inputSchema": "input_schema"}
_AGENT_DEFAULTS: Json = {
    **dict.fromkeys(("name", "description", "agentType", "systemPrompt")),
    **dict.fromkeys(("toolsets", "tools", "connectors", "skills", "inputModes", "outputModes"), ()),
    **dict.fromkeys(("modelConfig", "origin")),
}


def _encode_keys(stored: Json, keys: dict[str, str]) -> Json:
    return {key: stored.get(stored_key) for key, stored_key in keys.items()}


def _decode_keys(encoded: Json, keys: dict[str, str]) -> Json:
    return {stored_key: encoded.get(key) for key, stored_key in keys.items()}


def encode_evaluator(stored: Json) -> Json:
    return _encode_keys(stored, _EVALUATOR_KEYS) | {"choiceScores": stored.get("choice_scores") or {}}


def decode_evaluator(encoded: Json) -> Json:
    stored = _decode_keys(encoded, _EVALUATOR_KEYS) | {"choice_scores": encoded.get("choiceScores") or None}
    return {key: value for key, value in stored.items() if value is not None or key in snapshots.EVALUATOR_KEYS}


def decode_models(entries: list[Json] | None) -> list[Json]:
    """Decode the `models` of an experiment or of a snapshot."""
    return [{key: value for key, value in entry.items() if value not in (None, "")} for entry in entries or ()]


def encode_model(entry: Json) -> Json:
    names = {key: entry[key] for key in MODEL_KEYS if isinstance(entry.get(key), str)}
    return {"modelConfigId": None, "model": "", "alias": ""} | names


def encode_config(stored: Json) -> Json:
    experiment, dataset, agent, workflow = _split_config(stored)
    return {
        "experiment": experiment and _encode_experiment(experiment),
        "dataset": dataset and _encode_dataset(dataset),
        "agent": agent and _encode_agent(agent),
        "workflow": workflow and _encode_keys(workflow, _WORKFLOW_KEYS),
    }


def decode_config(encoded: Json, current_experiment: Json) -> Json:
    """v2 omits some of the experiment's settings, so they are copied from `current_experiment`."""
    experiment, dataset, agent, workflow = _split_config(encoded)
    if experiment:
        current_target = next((target.name for target in extract_targets(current_experiment)), "")
        experiment = _decode_keys(experiment, _EXPERIMENT_KEYS) | {
            "target_agent": (workflow or agent or {}).get("name", current_target),
            "target_type": TargetKind.WORKFLOW.value if workflow else TargetKind.AGENT.value,
            "runs_per_example": current_experiment.get("runsPerExample"),
            "max_workers": current_experiment.get("maxWorkers"),
            "primary_evaluator_id": current_experiment.get("primaryEvaluatorId"),
            "run_as": current_experiment.get("runAs"),
            "models": decode_models(experiment.get("models")),
        }
    stored = {
        "experiment": experiment,
        "dataset": dataset and _decode_dataset(dataset),
        "agent": agent and _decode_agent(agent),
    }
    return stored | {"workflow": _decode_keys(workflow, _WORKFLOW_KEYS)} if workflow else stored


def _split_config(config: Json) -> list[Json | None]:
    return [config.get(key) or None for key in ("experiment", "dataset", "agent", "workflow")]


def _encode_experiment(stored: Json) -> Json:
    models = [
        encode_model(entry) | {key: entry.get(key) for key in ("resolvedModel", "modelConfig")}
        for entry in stored.get("models") or ()
    ]
    return _encode_keys(stored, _EXPERIMENT_KEYS) | {"models": models}


def _encode_agent(stored: Json) -> Json:
    agent = {"agentType" if key == "type" else key: value for key, value in stored.items()}
    set_fields = {key: value for key, value in agent.items() if value is not None or key not in _AGENT_DEFAULTS}
    return _AGENT_DEFAULTS | set_fields


def _decode_agent(encoded: Json) -> Json:
    return {
        "type" if key == "agentType" else key: value
        for key, value in encoded.items()
        if value not in (None, []) or key not in _AGENT_DEFAULTS
    }


def _encode_dataset(stored: Json) -> Json:
    return _encode_keys(stored, _DATASET_KEYS) | {"examples": list(map(_encode_example, stored.get("examples") or ()))}


def _decode_dataset(encoded: Json) -> Json:
    examples = list(map(_decode_example, encoded.get("examples") or ()))
    return _decode_keys(encoded, _DATASET_KEYS) | {"examples": examples}


def _encode_example(stored: Json) -> Json:
    return {
        **_encode_keys(stored, _EXAMPLE_KEYS),
        "expectedPath": v2_values.encode_path(stored.get("expected_path")),
        "expectedFacts": v2_values.encode_facts(stored.get("expected_facts")),
        **{key: _encode_file(file) for key, file in _encode_keys(stored, _EXAMPLE_FILE_KEYS).items()},
    }


def _decode_example(encoded: Json) -> Json:
    return {
        **_decode_keys(encoded, _EXAMPLE_KEYS),
        "expected_path": v2_values.decode_path(encoded.get("expectedPath")),
        "expected_facts": v2_values.decode_facts(encoded.get("expectedFacts")),
        **{key: _decode_file(file) for key, file in _decode_keys(encoded, _EXAMPLE_FILE_KEYS).items()},
    }


def _encode_file(stored: Json | None) -> Json | None:
    if not stored:
        return None
    return {
        "filename": stored.get("filename"),
        "version": stored.get("version"),
        "mimeType": stored.get("mime_type") or None,
        "size": stored.get("size_bytes") or 0,
        "contentHash": stored.get("content_hash") or None,
    }


def _decode_file(encoded: Json | None) -> Json | None:
    if not encoded:
        return None
    file = NewFile(
        encoded["filename"],
        mime_type=encoded.get("mimeType") or "",
        version=encoded.get("version"),
        size=encoded.get("size") or 0,
        content_hash=encoded.get("contentHash") or "",
    )
    return snapshots.snapshot_file(file.describe())

"""Serializes the items of the lists of agents, models and workflows."""

from mockplatform.domain import times
from mockplatform.domain.definitions import catalog
from mockplatform.domain.storage.models import Agent, ModelConfig, Workflow
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import Target, TargetKind
from mockplatform.serialization.serializer import ApiSerializer

_EMPTY_V2_AGENT_FIELDS = ("connectorIds", "toolsetConfigs", "skillConfigs", "toolRegistrations", "warnings")
_NULL_V2_AGENT_FIELDS = (
    "toolsetExcludedTools", "skillConfigFields", "sourceSessionId", "sourceComponentName", "sourceComponentKind",
    "expiresTime",
)  # fmt: skip


def serialize_agent(serializer: ApiSerializer, agent: Agent) -> Json:
    target = Target(TargetKind.AGENT, agent.name)
    fields = {
        **serializer.serialize_identity(catalog.derive_target_id(target), "agent"),
        "name": agent.name,
        "type" if serializer.is_v1 else "agentType": "standard",
        "description": agent.description or "A simulated agent.",
        "systemPrompt": agent.system_prompt or f"You are {agent.name}.",
        **{key: [] for key in ("toolsets", "skills", "skillRefs", "skillIds")},
        "inputModes": ["text"],
        "outputModes": ["text"],
        "syncStatus": "in_sync",
        "deployed": None,
        **_serialize_deployment(serializer),
        **_serialize_audit(serializer),
    }
    if serializer.is_v1:
        return fields | {"connectors": []}
    return fields | {
        "instanceName": catalog.derive_instance_name(target),
        "modelProvider": [catalog.DEFAULT_MODEL],
        "additionalConfigurations": {},
        "isEphemeral": False,
        **{key: [] for key in _EMPTY_V2_AGENT_FIELDS},
        **dict.fromkeys(_NULL_V2_AGENT_FIELDS),
    }


def serialize_model(serializer: ApiSerializer, model: ModelConfig) -> Json:
    fields = {
        **serializer.serialize_identity(model.id, "model"),
        "alias": model.alias,
        "provider": model.provider,
        "modelName": model.model_name,
        "apiBase": None,
        "authType": "none",
        "authConfig": {},
        "modelParams": {},
        "description": model.description or "A simulated model.",
        "maxInputTokens": None,
        "modelType": model.model_type,
        **_serialize_audit(serializer),
    }
    return fields if serializer.is_v1 else fields | {"authConfig": {"type": "none"}, "pricing": None}


def serialize_workflow(serializer: ApiSerializer, workflow: Workflow) -> Json:
    target = Target(TargetKind.WORKFLOW, workflow.name)
    return {
        **serializer.serialize_identity(catalog.derive_target_id(target), "workflow"),
        "name": workflow.name,
        "description": workflow.description or "",
        "appConfig": workflow.app_config,
        **_serialize_deployment(serializer),
        **_serialize_audit(serializer),
    }


def _serialize_deployment(serializer: ApiSerializer) -> Json:
    """Report the target as running, because the mock can run an experiment on any of them."""
    problems: Json = {} if serializer.is_v1 else {"problems": []}
    return {"deploymentStatus": "deployed", "runtimeStatus": {"status": "running", **problems}}


def _serialize_audit(serializer: ApiSerializer) -> Json:
    timestamps = serializer.serialize_times(created=times.DEFAULT_SEED_TIME, updated=times.DEFAULT_SEED_TIME)
    return {"createdBy": "system", "updatedBy": "system", **timestamps}

"""Serializes the objects of the toolAuth routes."""

from mockplatform.domain.definitions import tool_auth
from mockplatform.domain.definitions.tool_auth import ReachableAgent
from mockplatform.domain.storage.models import AddedAgent, Credential, Experiment
from mockplatform.domain.types.records import Json
from mockplatform.serialization.serializer import ApiSerializer


def serialize_overview(
    serializer: ApiSerializer, experiment: Experiment, agents: list[ReachableAgent], running_count: int
) -> Json:
    fields = {
        "runAs": experiment.run_as or tool_auth.DEFAULT_RUN_AS,
        "agents": [_serialize_agent(serializer, agent) for agent in agents],
        "allowListIsWildcard": tool_auth.can_delegate_to_any(experiment),
        "totalAgents": len(agents),
        "totalRunningAgents": running_count,
        "agentScanLimit": tool_auth.SCAN_LIMIT,
    }
    return _convert_to_version(serializer, fields)


def serialize_sign_in(serializer: ApiSerializer, url: str, key: str, expires_at: int) -> Json:
    fields = {"authUri": url, "credentialKey": key, "expiresTime": serializer.format_time(expires_at)}
    return _convert_to_version(serializer, fields)


def serialize_added_agent(serializer: ApiSerializer, agent: AddedAgent) -> Json:
    fields = {"agentName": agent.name, "addedBy": agent.added_by, "addedTime": serializer.format_time(agent.added_at)}
    return _convert_to_version(serializer, fields)


def _serialize_agent(serializer: ApiSerializer, agent: ReachableAgent) -> Json:
    fields = {
        "agentName": agent.name,
        "isTarget": agent.is_target,
        "addedBy": agent.added_by,
        "nodeIds": agent.node_ids,
        "reachable": True,
        "tools": [_serialize_credential(serializer, credential) for credential in agent.credentials],
    }
    return _convert_to_version(serializer, fields)


def _serialize_credential(serializer: ApiSerializer, credential: Credential) -> Json:
    fields = {
        "credentialKey": credential.key,
        "displayName": None,
        "authType": "oauth2",
        "interactive": True,
        "status": "connected" if credential.connected else "not_connected",
        "expiresTime": None,
        "lastAuthorizedBy": credential.authorized_by,
        "lastAuthorizedTime": serializer.format_time(credential.authorized_at),
    }
    return _convert_to_version(serializer, fields)


def _convert_to_version(serializer: ApiSerializer, v2_fields: Json) -> Json:
    """In v1 the key of a timestamp ends in `At`, and empty values are omitted."""
    if not serializer.is_v1:
        return v2_fields
    return {key.replace("Time", "At"): value for key, value in v2_fields.items() if value not in (None, [])}

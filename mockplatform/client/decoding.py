"""Decodes the platform's resources, from API v1 or v2, into the keys of the seed format."""

from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import ACTIVE_STATUSES
from mockplatform.domain.types.targets import Target, TargetKind, extract_targets
from mockplatform.serialization import v2_scores, v2_snapshots, v2_values

_V2_KEYS = {
    "createdAt": "createdTime",
    "updatedAt": "updatedTime",
    "startedAt": "createdTime",
    "completedAt": "completedTime",
    "startedBy": "createdBy",
}


def pick_fields(resource: Json, *keys: str) -> Json:
    """Return the set values of `keys`, under their v1 names. An unset timestamp may be an empty string."""
    fields = {key: resource.get(key, resource.get(_V2_KEYS.get(key, key))) for key in keys}
    return {key: value for key, value in fields.items() if value is not None and (value or not key.endswith("At"))}


def decode_example(resource: Json) -> Json:
    """Return the spec of an example, without its files."""
    if _is_v2(resource):
        resource = resource | {
            "expectedPath": v2_values.decode_path(resource.get("expectedPath")),
            "expectedFacts": v2_values.decode_facts(resource.get("expectedFacts")),
        }
    content_keys = "prompt", "expectedResponse", "inputData", "expectedPath", "expectedFacts"
    return pick_fields(resource, "sequenceNumber", "id", *content_keys, "createdAt", "updatedAt")


def decode_run(resource: Json, experiment: Json) -> Json:
    """Return a run's spec without references, target and trials. `experiment` supplies what v2's snapshot omits."""
    spec = pick_fields(resource, "id", "errorMessage", "runName", "source", "startedBy", "startedAt", "completedAt")
    spec |= {"groupId": resource.get("runGroupId"), "model": resource.get("model") or ""}
    spec["runAs"] = resource.get("runAs")
    scores, stats = resource.get("summaryScores") or {}, resource.get("evaluatorStats")
    config, evaluators = resource.get("configSnapshot") or {}, resource.get("evaluatorSnapshot") or []
    if _is_v2(resource):
        scores = {entry["evaluatorId"]: entry["score"] for entry in scores}
        stats = v2_scores.decode_stats(stats)
        config = v2_snapshots.decode_config(config, experiment)
        evaluators = list(map(v2_snapshots.decode_evaluator, evaluators))
    recorded = pick_fields(resource, "progressCurrent", "progressTotal")
    recorded |= {"summaryScores": scores, "evaluatorStats": stats or {}}
    (spec if resource["status"] in ACTIVE_STATUSES else recorded)["status"] = resource["status"]
    return spec | {"configSnapshot": config, "evaluatorSnapshot": evaluators, "recorded": recorded}


def decode_target(experiment: Json, config_snapshot: Json | None = None) -> Target:
    """Return the target in `config_snapshot`, which has v1's keys, or else the current target of `experiment`."""
    snapshot = (config_snapshot or {}).get("experiment") or {}
    if snapshot.get("target_agent"):
        return Target(TargetKind(snapshot.get("target_type") or TargetKind.AGENT), snapshot["target_agent"])
    return next(iter(extract_targets(experiment)), Target(TargetKind.AGENT, ""))


def _is_v2(resource: Json) -> bool:
    return "createdTime" in resource

"""Converts values from v1's format to v2's (`encode_`) and back (`decode_`). v2 has sorted lists for v1's maps."""

from mockplatform.domain.types.records import Json

PATH_NAME_KEYS = {"nodes": "nodeId", "tools": "toolName"}
"""For each part of an expected path, the key that names an entry."""


def encode_path(path: Json | None) -> Json | None:
    if path is None:
        return None
    return {
        part: [{key: name, "expectation": expectation} for name, expectation in sorted((path.get(part) or {}).items())]
        for part, key in PATH_NAME_KEYS.items()
    }


def decode_path(encoded: Json | None) -> Json | None:
    if encoded is None:
        return None
    return {
        part: {entry[key]: entry["expectation"] for entry in encoded[part]}
        for part, key in PATH_NAME_KEYS.items()
        if encoded.get(part)
    }


def encode_facts(facts: Json | None) -> Json | None:
    return None if facts is None else {part: facts.get(part) or [] for part in ("required", "forbidden")}


def decode_facts(encoded: Json | None) -> Json | None:
    return None if encoded is None else {part: facts for part, facts in encoded.items() if facts}


def encode_decision(fields: Json) -> Json:
    """Add the keys that v1 omits to an evaluator's decision `fields`, which are empty for other types."""
    encoded = dict.fromkeys(("question", "scoring", "reads", "minConfidence", "escalateToEvaluatorId")) | fields
    if question := fields.get("question"):
        items = question.get("criteria") or ()
        criteria = [{"key": item["key"], "description": item.get("description")} for item in items]
        encoded["question"] = question | {"criteria": criteria or None}
    return encoded


def encode_breakdown(breakdown: Json | None) -> Json | None:
    if breakdown is None:
        return None
    by_model = sorted((breakdown.get("byModel") or {}).items())
    return {
        "traceId": breakdown.get("traceId") or None,
        "incomplete": breakdown.get("incomplete", False),
        "byNode": list(map(_encode_node, breakdown.get("byNode") or ())),
        "unattributed": breakdown.get("unattributed"),
        "byModel": [{"model": model or None, "tokens": tokens} for model, tokens in by_model],
    }


def decode_breakdown(encoded: Json | None) -> Json | None:
    if encoded is None:
        return None
    return {
        "traceId": encoded.get("traceId") or "",
        "incomplete": encoded.get("incomplete", False),
        "byNode": list(map(_decode_node, encoded.get("byNode") or ())),
        "unattributed": encoded.get("unattributed"),
        "byModel": {entry["model"] or "": entry["tokens"] for entry in encoded.get("byModel") or ()},
    }


def _encode_node(node: Json) -> Json:
    tokens = {key: count for key, count in node.items() if key not in ("nodeId", "models")}
    return {"nodeId": node.get("nodeId"), "models": node.get("models") or [], "tokens": tokens}


def _decode_node(encoded: Json) -> Json:
    return {"nodeId": encoded["nodeId"], "models": encoded["models"], **encoded["tokens"]}

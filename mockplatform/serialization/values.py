"""Encodes typed values in v1's format, from which v2's is derived. `decode_x` is the inverse of `encode_x`."""

import msgspec

from mockplatform.domain.rules import normalize_number
from mockplatform.domain.simulation.events import NAMESPACE
from mockplatform.domain.types.decisions import Decision
from mockplatform.domain.types.expectations import ExpectedFacts, ExpectedPath
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.trials import COST_DECIMALS, TokenBreakdown, Tokens

MODEL_KEYS = ("modelConfigId", "model", "alias")
"""The keys of an entry of an experiment's `models`."""


def encode_tokens(tokens: Tokens | None) -> Json | None:
    return None if tokens is None else _encode_counts(tokens)


def _encode_counts(tokens: Tokens) -> Json:
    return {
        "inputTokens": tokens.sent,
        "cachedInputTokens": tokens.cache_read or 0,
        "outputTokens": tokens.output or 0,
        "reasoningTokens": tokens.reasoning or 0,
        "totalTokens": tokens.total,
    }


def decode_tokens(usage: Json | None) -> Tokens | None:
    if not usage:
        return None
    cached_count = usage.get("cachedInputTokens") or 0
    return Tokens(
        input=max((usage.get("inputTokens") or 0) - cached_count, 0),
        output=usage.get("outputTokens") or 0,
        cache_read=cached_count or None,
        reasoning=usage.get("reasoningTokens") or None,
    )


def encode_breakdown(breakdown: TokenBreakdown | None) -> Json | None:
    if breakdown is None:
        return None
    return {
        "traceId": breakdown.trace_id,
        "incomplete": breakdown.incomplete,
        "byNode": [
            {"nodeId": node.node_id, "models": list(node.models), **_encode_counts(node.tokens)}
            for node in breakdown.by_node
        ],
        "unattributed": _encode_counts(breakdown.unattributed),
        "byModel": {model: _encode_counts(breakdown.by_model[model]) for model in sorted(breakdown.by_model)},
    }


def encode_verdict(score: Score) -> Json:
    return {
        "score": normalize_number(score.value),
        "choice": score.choice,
        "passed": score.passed,
        "reasoning": score.reasoning,
    }


def encode_details(stored: Json | None) -> Json | None:
    """Encode a score's details. Only a decision model's answer contains floats."""
    return stored | {"answer": _normalize_numbers(stored["answer"])} if stored and "answer" in stored else stored


def _normalize_numbers(value: object) -> object:
    if isinstance(value, dict):
        return {key: _normalize_numbers(item) for key, item in value.items()}
    return normalize_number(value) if isinstance(value, float) else value


def encode_cost(cost: float | None) -> str | None:
    return None if cost is None else f"{cost:.{COST_DECIMALS}f}"


def encode_input_data(text: str | None) -> msgspec.Raw | None:
    """Embed the stored JSON `text` unchanged, which preserves its number literals."""
    return None if text is None else msgspec.Raw(text)


def encode_path(path: ExpectedPath | None) -> Json | None:
    if path is None:
        return None
    return {part: dict(sorted(entries.items())) for part, entries in msgspec.to_builtins(path).items() if entries}


def encode_facts(facts: ExpectedFacts | None) -> Json | None:
    if facts is None:
        return None
    return {part: list(texts) for part, texts in msgspec.to_builtins(facts).items() if texts}


def encode_decision(decision: Decision) -> Json:
    """Encode the fields that only a decision evaluator has, omitting those that are unset."""
    question = decision.question
    settings = {
        "question": {"type": question.type, "instructions": question.instructions} | msgspec.to_builtins(question),
        "scoring": decision.scoring,
        "reads": decision.reads,
        "minConfidence": normalize_number(decision.min_confidence),
        "escalateToEvaluatorId": decision.escalate_to_evaluator_id,
    }
    return {key: value for key, value in settings.items() if value is not None}


def build_storage_keys(run_id: str, example_id: str, trial_index: int, *, has_log: bool) -> Json:
    """Return the object storage keys of a trial's log. Only v1 returns them."""
    prefix = f"{NAMESPACE}/eval/runs/{run_id}/{example_id}_{trial_index}"
    return {
        "executionDataKey": f"{prefix}.json" if has_log else None,
        "taskEventsKey": f"{prefix}_events.json" if has_log else None,
    }

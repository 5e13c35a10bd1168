"""Validates and expands a trial in short form, such as `{score: 0.4}` or `{failureKind: timeout}`."""

from collections.abc import Iterable, Iterator

from mockplatform.domain.simulation import agent
from mockplatform.domain.simulation.output_schemas import OutputFormatter
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.trials import ExampleSnapshot
from mockplatform.domain.types.workflows import NodeOutcome
from mockplatform.seeds.format import codec
from mockplatform.seeds.format.run_schemas import DEFAULT_BLOCK
from mockplatform.validation.schema import KeyPath

_OUTCOME_KEYS = ("response", "blocked", "error")
_IMPLYING_KEYS = frozenset(("errorMessage", "score", "scores", "nodes"))
_DEFAULT_SECONDS = 2.5
_WRONG_ANSWER = "Sorry, I could not find anything about that."


def is_plain_answer(spec: Json) -> bool:
    """Whether `spec` has a response and no key that could conflict with it."""
    return "response" in spec and spec.keys().isdisjoint(("blocked", "error", "failureKind", "nodes", "backfilledBy"))


def iter_conflicts(spec: Json, *, is_workflow: bool) -> Iterator[tuple[KeyPath, str]]:
    """Yield the keys of `spec` that conflict with one another or with the target, each with its message."""
    outcomes = _list_outcome_keys(spec)
    kind = spec.get("failureKind")
    score_key = next((key for key in ("score", "scores") if spec.get(key, {}) != {}), None)
    if len(outcomes) > 1:
        yield (), f"needs exactly one of {', '.join(_OUTCOME_KEYS)}"
    implies_block = kind == FailureKind.AUTH_REQUIRED and not outcomes and "errorMessage" not in spec
    if score_key and ("blocked" in outcomes or implies_block):
        yield (score_key,), "cannot be given: a blocked trial is unscored"
    if spec.get("backfilledBy") and ("errorMessage" not in spec or codec.has_run(spec)):
        yield ("backfilledBy",), "needs an errorMessage, and cannot be given with an outcome, scores or a trace"
    if "nodes" in spec and not is_workflow:
        yield ("nodes",), "is the path of a workflow, and this run's target is an agent"
    if kind and not _is_recorded(spec):
        outcome_key = "response" if kind == FailureKind.PARTIAL_FAILURE else "error"
        if kind != FailureKind.AUTH_REQUIRED and not is_workflow:
            yield ("failureKind",), f"is {kind}, which only a workflow's trial can be. This run's target is an agent"
        elif kind != FailureKind.AUTH_REQUIRED and outcomes not in ([], [outcome_key]):
            yield ("failureKind",), f"is {kind}, which cannot be given together with {outcomes[0]}"
        elif score_key and not outcomes and kind not in (FailureKind.PARTIAL_FAILURE, FailureKind.AUTH_REQUIRED):
            yield (score_key,), f"cannot be given: a trial that ends in {kind} is unscored"


def is_missing_outcome(spec: Json) -> bool:
    return not (_list_outcome_keys(spec) or spec.get("failureKind")) and _IMPLYING_KEYS.isdisjoint(spec)


def expand_trial(
    spec: Json, example: ExampleSnapshot, scores: Iterable[Score | None], formatter: OutputFormatter | None
) -> Json:
    """Add the outcome that the scores, failure kind and path of `spec` imply. For an agent, `formatter` is None."""
    if formatter and "error" in spec and not (_is_recorded(spec) or "score" in spec or "scores" in spec):
        rest = {key: value for key, value in spec.items() if key != "error"}
        kind = spec.get("failureKind") or FailureKind.NODE_FAILED
        return rest | {"errorMessage": spec["error"], "failureKind": kind, "backfilledBy": None}
    if "response" in spec or "error" in spec or "errorMessage" in spec or spec.get("blocked"):
        return spec
    kind = spec.get("failureKind") or _infer_failure_kind(spec)
    defaults: Json = {} if kind == FailureKind.INVALID_INPUT else {"durationSeconds": _DEFAULT_SECONDS}
    if kind == FailureKind.AUTH_REQUIRED:
        return defaults | spec | {"blocked": DEFAULT_BLOCK}
    if kind in (None, FailureKind.PARTIAL_FAILURE):
        is_wrong = any(score and score.passed is False and not score.has_failure_prefix for score in scores)
        ideal, wrong = agent.get_ideal_response(example), _WRONG_ANSWER
        if formatter:
            ideal = formatter.format_answer(ideal)
            wrong = formatter.format_answer(wrong, different_from=ideal) if is_wrong else wrong
        defaults["response"] = wrong if is_wrong else ideal
    return defaults | spec | ({"failureKind": kind} if kind else {})


def add_default_duration(spec: Json) -> Json:
    """Give an answered trial without `durationSeconds` the default, unless a server recorded the trial."""
    if "durationSeconds" in spec or "response" not in spec or "events" in spec or _is_recorded(spec):
        return spec
    return spec | {"durationSeconds": _DEFAULT_SECONDS}


def _list_outcome_keys(spec: Json) -> list[str]:
    """Return the outcome keys of `spec`. A null `response` is an outcome, and `blocked: false` is not."""
    return [key for key in _OUTCOME_KEYS if key in spec and (key != "blocked" or spec[key])]


def _is_recorded(spec: Json) -> bool:
    """Whether a server recorded the trial. Its messages are then stored verbatim."""
    return "id" in spec or "errorMessage" in spec


def _infer_failure_kind(spec: Json) -> FailureKind | None:
    """Infer the failure kind from `nodes`. A failed node ends the workflow, unless the trial has scores."""
    if NodeOutcome.FAILED not in spec.get("nodes", {}).values():
        return None
    return FailureKind.PARTIAL_FAILURE if "score" in spec or "scores" in spec else FailureKind.NODE_FAILED

"""Changing and deleting evaluators."""

from collections.abc import Iterable

from mockplatform.domain.definitions import catalog
from mockplatform.domain.errors import BusinessRuleError, InvalidInputError
from mockplatform.domain.storage.models import Evaluator, Experiment, build_evaluator_filter
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json


def check_changeable(evaluator: Evaluator, fields: Iterable[str]) -> None:
    if evaluator.is_default and (evaluator.type != "llm_judge" or not set(fields) <= {"model"}):
        raise BusinessRuleError("EVALUATOR_IS_SYSTEM_DEFAULT", "only the model of a built-in judge can be changed")


def update_evaluator(store: Store, evaluator: Evaluator, changes: Json) -> Evaluator:
    """Apply `changes`. The model of a built-in judge must be a configured one, or None for the default."""
    if evaluator.is_default:
        if (model := changes.get("model", evaluator.model)) == evaluator.model:
            return evaluator
        if model and not any(model in (config.id, config.alias) for config in catalog.list_configured_models(store)):
            message = "names a model that is not configured. Add a model document to the seed"
            raise InvalidInputError.from_field("model", message)
    return store.update(evaluator, changes)


def delete_evaluator(store: Store, evaluator: Evaluator) -> None:
    """Delete an evaluator and remove it from every experiment. Its existing scores remain."""
    if evaluator.is_default:
        raise BusinessRuleError("EVALUATOR_IS_SYSTEM_DEFAULT", "a built-in evaluator cannot be deleted")
    for other in store.list_resources(Evaluator, Evaluator.type == "decision"):
        if other.decision and other.decision.escalate_to_evaluator_id == evaluator.id:
            message = f"the evaluator '{other.name}' escalates to this one"
            raise BusinessRuleError("EVALUATOR_IS_ESCALATION_TARGET", message)
    for experiment in store.list_resources(Experiment, build_evaluator_filter(evaluator.id)):
        experiment.evaluator_ids = [id for id in experiment.evaluator_ids if id != evaluator.id]
    store.delete(evaluator)

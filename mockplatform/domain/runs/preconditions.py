"""What an experiment needs before it can be triggered."""

from mockplatform.domain.definitions import datasets, workflows
from mockplatform.domain.errors import InvalidInputError
from mockplatform.domain.storage.models import Experiment
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.targets import TargetKind
from mockplatform.domain.types.trials import ExampleSnapshot

_MAX_EXAMPLES_IN_MESSAGE = 10


def require_runnable_examples(store: Store, experiment: Experiment) -> list[ExampleSnapshot]:
    """Return the examples that a trigger would run. Raise InvalidInputError for the first unmet precondition."""
    if not experiment.dataset_id:
        raise InvalidInputError.from_field("datasetId", "is not set, so the experiment has no dataset")
    if workflows.is_unknown(store, experiment.target):
        raise InvalidInputError.from_field("targetWorkflow", workflows.UNKNOWN)
    if not (examples := datasets.list_example_snapshots(store, experiment.dataset_id)):
        raise InvalidInputError.from_field("datasetId", "names a dataset that has no examples")
    numbers_without_prompt = [
        str(example.sequence_number) for example in examples if not (example.prompt or "").strip()
    ]
    if numbers_without_prompt and experiment.target.kind == TargetKind.AGENT:
        numbers = ", ".join(numbers_without_prompt[:_MAX_EXAMPLES_IN_MESSAGE])
        message = f"has examples without a prompt, which an agent needs: {numbers}"
        raise InvalidInputError.from_field("datasetId", message)
    if not experiment.evaluator_ids:
        raise InvalidInputError.from_field("evaluatorIds", "is empty, so nothing would score the run")
    return examples

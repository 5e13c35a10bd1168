"""Generating examples. They are simulated, in an operation that advances at the sandbox's pace."""

from typing import NamedTuple

from mockplatform.domain import ids, limits, times
from mockplatform.domain.definitions import datasets
from mockplatform.domain.errors import BusinessRuleError, ConflictError, InvalidInputError
from mockplatform.domain.simulation import example_writer
from mockplatform.domain.storage.models import Dataset, Generation, GenerationStatus
from mockplatform.domain.storage.store import Pace, Store

DURATION_MILLIS = 10_000
"""A generation's duration at the clock pace, in milliseconds."""
TIMEOUT_MILLIS = 240_000
"""The platform's timeout, in milliseconds. A generation can reach it only at the manual pace."""
_POLLS_IN_PROGRESS = 2
_AGENT_BYTES_IN_NAME = 200


class GenerationOptions(NamedTuple):
    target_agent: str
    example_count: int
    focus: str | None = None


IS_OPEN = Generation.status == GenerationStatus.IN_PROGRESS


def start_generation(store: Store, options: GenerationOptions, dataset: Dataset | None = None) -> Generation:
    """Start a generation that adds examples to `dataset`, or creates a dataset if that is None."""
    if dataset and store.exists(IS_OPEN, Generation.dataset_id == dataset.id):
        raise ConflictError("Examples are already being generated for the dataset.")
    if dataset and dataset.example_count + options.example_count > limits.MAX_EXAMPLES:
        message = f"would take the dataset past its limit of {limits.MAX_EXAMPLES} examples"
        raise InvalidInputError.from_field("numExamples", message)
    audit = {"id": store.allocate_id(), "created_by": store.user, "created_at": store.now}
    dataset_id = dataset.id if dataset else None
    return store.add(Generation(dataset_id=dataset_id, makes_dataset=dataset is None, **options._asdict(), **audit))


def finish_due_generations(store: Store) -> None:
    """End every open generation that is due or has timed out."""
    for generation in store.list_resources(Generation, IS_OPEN):
        age = store.now - generation.created_at
        if store.policy.pace == Pace.INSTANT or (store.policy.pace == Pace.CLOCK and age >= DURATION_MILLIS):
            finish_generation(store, generation)
        elif store.policy.pace == Pace.MANUAL and age > TIMEOUT_MILLIS:
            _end_generation(store, generation, GenerationStatus.FAILED)


def poll_generation(store: Store, generation: Generation) -> None:
    """Count a poll. At the poll pace, GETs return `inProgress` twice, and then the final status."""
    if store.polling and generation.status == GenerationStatus.IN_PROGRESS:
        generation.polls += 1
        if generation.polls > _POLLS_IN_PROGRESS:
            finish_generation(store, generation)


def finish_generation(store: Store, generation: Generation) -> None:
    """Insert the examples of an open generation. Those beyond the dataset's limit are dropped."""
    if generation.status != GenerationStatus.IN_PROGRESS:
        raise ConflictError("The generation has ended.")
    dataset = store.get(Dataset, generation.dataset_id) if generation.dataset_id else _create_dataset(store, generation)
    generation.dataset_id = dataset.id
    rows = example_writer.generate_examples(
        generation.target_agent, generation.focus, existing_count=dataset.example_count, count=generation.example_count
    )
    try:
        datasets.import_examples(store, dataset, rows)
    except InvalidInputError:  # no sequence numbers are left
        _end_generation(store, generation, GenerationStatus.FAILED)
    else:
        _end_generation(store, generation, GenerationStatus.SUCCEEDED)
    store.session.refresh(dataset, ["example_count"])


def generate_examples(store: Store, options: GenerationOptions, dataset: Dataset | None = None) -> Dataset:
    """Generate synchronously, as v1 does."""
    generation = start_generation(store, options, dataset)
    finish_generation(store, generation)
    if generation.status == GenerationStatus.FAILED:
        raise BusinessRuleError("EXAMPLE_GEN_FAILED", "the dataset has no sequence numbers left")
    return store.get(Dataset, generation.dataset_id or "")


def _end_generation(store: Store, generation: Generation, status: GenerationStatus) -> None:
    generation.status = status
    generation.completed_at = store.now
    store.session.flush()


def _create_dataset(store: Store, generation: Generation) -> Dataset:
    """Create a dataset named after the agent. If the name is in use, append the time, and then a hash."""
    agent = generation.target_agent.encode()[:_AGENT_BYTES_IN_NAME].decode(errors="ignore")
    name = f"{agent} examples"
    if store.find_by_name(Dataset, name):
        name += f" ({times.format_minute(store.now)})"
    if store.find_by_name(Dataset, name):
        name += f" {ids.hash_text(generation.id)[:8]}"
    description = f"Generated for {agent}."
    return store.create(Dataset, {"name": name, "description": description, "created_by": generation.created_by})

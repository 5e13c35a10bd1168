"""Datasets and their examples."""

from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, or_, select

from mockplatform.domain import limits
from mockplatform.domain.errors import BusinessRuleError, InvalidInputError
from mockplatform.domain.runs import results, runs
from mockplatform.domain.storage.models import RESULT_TABLE, Dataset, Example, Experiment, Run
from mockplatform.domain.storage.store import Page, PageRequest, Sort, Store, build_substring_filter
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.trials import ExampleSnapshot

_SELECT_EXAMPLES = select(Example).where(Example.dataset_id == bindparam("dataset")).order_by(Example.sequence_number)
_SELECT_SNAPSHOTS = _SELECT_EXAMPLES.with_only_columns(*Example.__table__.c[ExampleSnapshot.__struct_fields__])


class ImportCounts(NamedTuple):
    """The row counts of an import: `skipped` rows had no input, and `dropped` rows exceeded `limit`."""

    created: int
    skipped: int
    dropped: int
    limit: int = limits.MAX_EXAMPLES


def search_datasets(store: Store, name: str | None, sort: Sort, page: PageRequest) -> Page[Dataset]:
    return store.get_page(Dataset, [build_substring_filter(Dataset.name, name)] if name else [], sort, page)


def delete_dataset(store: Store, dataset: Dataset) -> None:
    """Delete a dataset. Its experiments and their runs stay, without the results of its examples."""
    experiment_ids = select(Experiment.id).where(Experiment.dataset_id == dataset.id)
    if runs.has_active_run(store, (Run.dataset_id == dataset.id) | Run.experiment_id.in_(experiment_ids)):
        message = "the dataset or an experiment on it has a run that has not finished"
        raise BusinessRuleError("DATASET_HAS_ACTIVE_RUNS", message)
    _delete_examples(store, Example.dataset_id == dataset.id)
    store.delete(dataset)


def list_examples(store: Store, dataset_id: str | None) -> Sequence[Example]:
    return store.session.scalars(_SELECT_EXAMPLES, {"dataset": dataset_id}).all()


def list_example_snapshots(store: Store, dataset_id: str | None) -> list[ExampleSnapshot]:
    return list(starmap(ExampleSnapshot, store.execute(_SELECT_SNAPSHOTS, dataset=dataset_id)))


def search_examples(store: Store, dataset: Dataset, text: str | None, sort: Sort, page: PageRequest) -> Page[Example]:
    conditions = [Example.dataset_id == dataset.id]
    if text:
        columns = (Example.prompt, Example.expected_response)
        conditions.append(or_(*(build_substring_filter(column, text) for column in columns)))
    return store.get_page(Example, conditions, sort, page)


def add_example(store: Store, dataset: Dataset, values: Json) -> Example:
    if dataset.example_count >= limits.MAX_EXAMPLES:
        message = f"a dataset holds at most {limits.MAX_EXAMPLES} examples"
        raise BusinessRuleError("DATASET_EXAMPLE_CAP_REACHED", message)
    number = values.get("sequence_number") or _get_next_sequence_number(store, dataset, 1)
    if store.exists(Example.dataset_id == dataset.id, Example.sequence_number == number):
        raise BusinessRuleError("EXAMPLE_SEQUENCE_NUMBER_TAKEN", f"the dataset already has an example number {number}")
    dataset.updated_at = store.now
    (row,) = _build_example_rows(store, dataset, [values], number)
    return store.add(Example(**row))


def import_examples(store: Store, dataset: Dataset, rows: Sequence[Json]) -> ImportCounts:
    usable_rows = [row for row in rows if row["prompt"] or row.get("input_data")]
    accepted_rows = usable_rows[: limits.MAX_EXAMPLES - dataset.example_count]
    if accepted_rows:
        first_number = _get_next_sequence_number(store, dataset, len(accepted_rows))
        dataset.updated_at = store.now
        store.session.execute(insert(Example), _build_example_rows(store, dataset, accepted_rows, first_number))
    return ImportCounts(len(accepted_rows), len(rows) - len(usable_rows), len(usable_rows) - len(accepted_rows))


def update_example(store: Store, example: Example, changes: Json) -> Example:
    for attribute, value in {**changes, "updated_at": store.now}.items():
        setattr(example, attribute, value)
    store.get(Dataset, example.dataset_id).updated_at = store.now
    return example


def delete_example(store: Store, example: Example) -> None:
    store.get(Dataset, example.dataset_id).updated_at = store.now
    _delete_examples(store, Example.id == example.id)


def _delete_examples(store: Store, condition: ColumnElement[bool]) -> None:
    """Delete examples, and their results in every past run. The runs keep their status and summary."""
    example_ids = select(Example.id).where(condition)
    affected_runs = select(RESULT_TABLE.c.run_id).where(RESULT_TABLE.c.example_id.in_(example_ids)).distinct()
    run_ids = store.session.scalars(affected_runs).all()
    store.execute(delete(Example).where(condition))
    for run_id in run_ids:
        results.refresh_after_deletion(store, run_id)


def _get_next_sequence_number(store: Store, dataset: Dataset, count: int) -> int:
    highest = store.session.scalar(select(func.max(Example.sequence_number)).where(Example.dataset_id == dataset.id))
    if (highest or 0) + count > limits.MAX_INTEGER:
        raise InvalidInputError.from_field("sequenceNumber", f"would exceed {limits.MAX_INTEGER}")
    return (highest or 0) + 1


def _build_example_rows(store: Store, dataset: Dataset, rows: Sequence[Json], first_number: int) -> list[Json]:
    shared = {"dataset_id": dataset.id, "created_at": store.now, "updated_at": store.now}
    return [
        {**row, **shared, "id": id, "sequence_number": number}
        for number, (id, row) in enumerate(zip(store.allocate_ids(len(rows)), rows, strict=True), first_number)
    ]

"""Searching, changing and deleting experiments, and checking what they refer to."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from sqlalchemy import update as sql_update

from mockplatform.domain.definitions import catalog, datasets, workflows
from mockplatform.domain.definitions.tool_auth import DEFAULT_RUN_AS
from mockplatform.domain.definitions.workflow_inputs import InputSchema
from mockplatform.domain.errors import BusinessRuleError, NotFoundError
from mockplatform.domain.runs import runs
from mockplatform.domain.storage import models
from mockplatform.domain.storage.models import Dataset, Evaluator, Experiment, Run, RunGroup, Workflow
from mockplatform.domain.storage.store import Page, PageRequest, Sort, Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import TargetKind

_MAX_EXAMPLE_ERRORS = 100


def search_experiments(store: Store, filters: dict[str, str], sort: Sort, page: PageRequest) -> Page[Experiment]:
    condition_builders: dict[str, Any] = {
        "datasetId": lambda id: Experiment.dataset_id == id,
        "targetAgent": lambda name: (Experiment.target_kind == TargetKind.AGENT) & (Experiment.target_name == name),
        "evaluatorId": models.build_evaluator_filter,
    }
    conditions = [condition_builders[key](value) for key, value in filters.items()]
    return store.get_page(Experiment, conditions, sort, page)


def get_sample_experiment(store: Store) -> Experiment:
    if experiments := store.list_resources(Experiment, Experiment.is_default.is_(True)):
        return experiments[0]
    raise NotFoundError(Experiment.label, "the sample")


def update_experiment(store: Store, experiment: Experiment, changes: Json) -> Experiment:
    store.session.execute(sql_update(RunGroup).filter_by(experiment_id=experiment.id).values(config_outdated=True))
    return store.update(experiment, changes)


def delete_experiment(store: Store, experiment: Experiment) -> None:
    if runs.has_active_run(store, Run.experiment_id == experiment.id):
        raise BusinessRuleError("EXPERIMENT_HAS_ACTIVE_RUNS", "the experiment has a run that has not finished")
    store.delete(experiment)


def list_run_models(experiment: Experiment) -> list[str]:
    """Return the model of each run of a trigger. An experiment without models has one run, with the model ""."""
    return [catalog.get_model_reference(entry) for entry in experiment.models] or [""]


def has_service_account(store: Store, principal: str) -> bool:
    """Return whether `principal` is the default account, or one that an experiment or a run uses."""
    return principal == DEFAULT_RUN_AS or any(store.exists(table.run_as == principal) for table in (Experiment, Run))


def validate_references(store: Store, values: Json, current: Experiment | None) -> dict[str, str]:
    """Check the dataset, evaluators, primary evaluator and workflow of an experiment, and return errors by field.

    `values` are the columns of a new experiment, or the changes to `current`.
    """
    errors = {}
    if "dataset_id" in values and not store.exists(Dataset.id == values["dataset_id"]):
        errors["datasetId"] = "names a dataset that does not exist"
    if unknown := [id for id in values.get("evaluator_ids", ()) if not store.exists(Evaluator.id == id)]:
        errors["evaluatorIds"] = f"names an evaluator that does not exist: {', '.join(unknown)}"
    evaluator_ids = values.get("evaluator_ids", current.evaluator_ids if current else ())
    if values.get("primary_evaluator_id") not in (None, *evaluator_ids):
        errors["primaryEvaluatorId"] = "must be one of evaluatorIds"
    target = values.get("target", current.target if current else None)
    if target and ("target" in values or "dataset_id" in values):
        if workflow := workflows.find_workflow(store, target):
            dataset_id = values.get("dataset_id", current.dataset_id if current else None)
            errors.update(islice(_validate_examples(store, workflow, dataset_id), _MAX_EXAMPLE_ERRORS))
        elif workflows.is_unknown(store, target):
            errors["targetWorkflow"] = workflows.UNKNOWN
    return errors


def _validate_examples(store: Store, workflow: Workflow, dataset_id: str | None) -> Iterator[tuple[str, str]]:
    schema = InputSchema(workflow.input_schema)
    for example in datasets.list_example_snapshots(store, dataset_id):
        if error := schema.validate_input(example.prompt, example.input_data):
            yield f"examples[{example.sequence_number}].inputData", error
        if example.input_file:
            yield f"examples[{example.sequence_number}].inputArtifact", "cannot be sent to a workflow"

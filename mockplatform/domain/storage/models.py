"""Every table of the database."""

from enum import Enum, StrEnum
from typing import Any, ClassVar

from sqlalchemy import Column, ForeignKey, Index, Integer, String, Table, UniqueConstraint, func, select, type_coerce
from sqlalchemy.orm import DeclarativeBase, Mapped, column_property, declared_attr, mapped_column, relationship

from mockplatform.domain.storage.columns import TypedJson, build_columns, build_enum_type
from mockplatform.domain.types.behaviour import Behaviour
from mockplatform.domain.types.decisions import Decision
from mockplatform.domain.types.expectations import ExpectedFacts, ExpectedPath
from mockplatform.domain.types.file_records import File
from mockplatform.domain.types.records import Json, Record
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.scripts import Presentation, RunOptions, Script
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, Ending, FailureKind, RunStatus, get_group_status
from mockplatform.domain.types.targets import Target, TargetKind
from mockplatform.domain.types.trials import (
    ExampleSnapshot,
    Measures,
    RunCost,
    TokenBreakdown,
    Tokens,
    TraceSource,
    Trial,
)
from mockplatform.domain.types.workflows import Node

_JSON_TYPES: tuple[Any, ...] = (
    Json, list[Json], list[str], dict[str, float], dict[str, int | float], File, Script, RunOptions, Presentation,
    Behaviour, dict[str, Behaviour], ExpectedPath, ExpectedFacts, Decision, list[Node], RunCost,
)  # fmt: skip


class Base(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        Enum: build_enum_type(Enum),
        **{value_type: TypedJson(value_type) for value_type in _JSON_TYPES},
    }


def build_parent_key(column: str, *, index: bool = True, deferred: bool = False) -> Mapped[Any]:
    """Return a foreign key to `column`, with ON DELETE CASCADE.

    A `deferred` key is checked when the transaction ends, so one flush can insert a row and its parent in any order.
    """
    options: dict[str, Any] = {"deferrable": True, "initially": "DEFERRED"} if deferred else {}
    return mapped_column(ForeignKey(column, ondelete="CASCADE", **options), index=index)


class Resource(Base):
    """A row that the API addresses by its id."""

    __abstract__ = True
    label: ClassVar[str]
    """The platform's name for the type in a not-found error."""

    serial: Mapped[int] = mapped_column(primary_key=True)
    """The order of creation. Timestamps can be equal when the clock is frozen."""
    id: Mapped[str] = mapped_column(unique=True)

    @declared_attr.directive
    def __mapper_args__(cls) -> dict[str, Any]:
        """Key the identity map by `id`, so that a reference to a loaded object needs no query."""
        return {"primary_key": ["id"]}


class NamedResource(Resource):
    """A resource with audit columns and a case-insensitively unique name."""

    __abstract__ = True

    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    description: Mapped[str | None]
    is_default: Mapped[bool] = mapped_column(default=False)
    created_by: Mapped[str]
    updated_by: Mapped[str]
    created_at: Mapped[int]
    updated_at: Mapped[int]


class HasTarget:
    target_kind: Mapped[TargetKind]
    target_name: Mapped[str]

    @property
    def target(self) -> Target:
        return Target(self.target_kind, self.target_name)

    @target.setter
    def target(self, target: Target) -> None:
        self.target_kind, self.target_name = target


class Example(Resource):
    """One prompt of a dataset, with the expectations for its response."""

    __tablename__ = "example"
    __table_args__ = (UniqueConstraint("dataset_id", "sequence_number"),)
    label = "EvalExample"

    dataset_id: Mapped[str] = build_parent_key("dataset.id", index=False)
    sequence_number: Mapped[int]
    prompt: Mapped[str]
    expected_response: Mapped[str | None]
    input_data: Mapped[str | None]
    """A workflow's input, as compact JSON with sorted keys. It is text so that number literals are preserved."""
    expected_path: Mapped[ExpectedPath | None]
    expected_facts: Mapped[ExpectedFacts | None]
    input_file: Mapped[File | None]
    expected_file: Mapped[File | None]
    created_at: Mapped[int]
    updated_at: Mapped[int]


class Experiment(HasTarget, NamedResource):
    """A target, a dataset to run it on, and the evaluators that score it."""

    __tablename__ = "experiment"
    label = "EvalExperiment"

    dataset_id: Mapped[str | None] = mapped_column(ForeignKey("dataset.id", ondelete="SET NULL"), index=True)
    models: Mapped[list[Json]] = mapped_column(default=list)
    runs_per_example: Mapped[int] = mapped_column(default=1)
    max_workers: Mapped[int] = mapped_column(default=4)
    evaluator_ids: Mapped[list[str]]
    primary_evaluator_id: Mapped[str | None] = mapped_column(ForeignKey("evaluator.id", ondelete="SET NULL"))
    run_as: Mapped[str | None]
    weights: Mapped[dict[str, float]] = mapped_column(default=dict)
    """Points by evaluator id, for reports."""
    trigger_count: Mapped[int] = mapped_column(default=0)

    dataset: Mapped[Dataset | None] = relationship(viewonly=True)


def _select_count(model: type[Resource], *conditions: Any) -> Any:
    return select(func.count(model.serial)).where(*conditions).correlate_except(model).scalar_subquery()


class Dataset(NamedResource):
    __tablename__ = "dataset"
    label = "EvalDataset"

    id: Mapped[str] = mapped_column(unique=True)
    example_count: Mapped[int] = column_property(_select_count(Example, Example.dataset_id == id))
    input_data_count: Mapped[int] = column_property(
        _select_count(Example, Example.dataset_id == id, Example.input_data.is_not(None)), deferred=True
    )
    experiment_count: Mapped[int] = column_property(_select_count(Experiment, Experiment.dataset_id == id))


def build_evaluator_filter(evaluator_id: Any) -> Any:
    """Return the SQL condition that an experiment's `evaluator_ids` contains `evaluator_id`."""
    return func.instr(type_coerce(Experiment.evaluator_ids, String), func.json_quote(evaluator_id)) > 0


class Evaluator(NamedResource):
    """A judge or a heuristic, which scores trials."""

    __tablename__ = "evaluator"
    label = "EvalEvaluator"

    id: Mapped[str] = mapped_column(unique=True)
    type: Mapped[str] = mapped_column(default="llm_judge")
    heuristic_type: Mapped[str | None]
    model: Mapped[str | None]
    prompt_template: Mapped[str | None]
    choice_scores: Mapped[dict[str, int | float] | None]
    decision: Mapped[Decision | None]
    experiment_count: Mapped[int] = column_property(_select_count(Experiment, build_evaluator_filter(id)))


class Workflow(Base):
    __tablename__ = "workflow"

    name: Mapped[str] = mapped_column(primary_key=True)
    description: Mapped[str | None]
    nodes: Mapped[list[Node]]
    app_config: Mapped[Json]
    """The whole definition, including the keys that the mock does not interpret."""

    @property
    def input_schema(self) -> Json | None:
        return self.app_config.get("input_schema")

    @property
    def output_schema(self) -> Json | None:
        """Seed format 1 allows any value under this key, so a non-object counts as unset."""
        schema = self.app_config.get("output_schema")
        return schema if isinstance(schema, dict) else None


class Agent(Base):
    """An agent that a seed defines. An experiment may also target an agent that has no row."""

    __tablename__ = "agent"

    name: Mapped[str] = mapped_column(primary_key=True)
    description: Mapped[str | None]
    system_prompt: Mapped[str | None]


class ModelConfig(Base):
    """A model that a seed defines. Its endpoint and credentials are not stored."""

    __tablename__ = "model"

    alias: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str]
    description: Mapped[str | None]
    provider: Mapped[str]
    model_name: Mapped[str]
    """The provider's name for the model."""
    model_type: Mapped[str]


class Simulation(Base):
    """How one agent behaves in a triggered run."""

    __tablename__ = "simulation"

    agent: Mapped[str] = mapped_column(primary_key=True)
    behaviour: Mapped[Behaviour]
    by_model: Mapped[dict[str, Behaviour]]
    """Overrides of `behaviour`, by model."""


class Credential(Base):
    """A sign-in that a tool needs. While it is not connected, trials that call the tool are blocked."""

    __tablename__ = "credential"

    key: Mapped[str] = mapped_column(primary_key=True)
    connected: Mapped[bool]
    authorized_by: Mapped[str | None]
    authorized_at: Mapped[int | None]
    """The user and time of the latest sign-in request."""


class Watchlist(Base):
    """The agents that one user follows."""

    __tablename__ = "watchlist"

    user: Mapped[str] = mapped_column(primary_key=True)
    agent_names: Mapped[list[str]]


class GenerationStatus(StrEnum):
    """The state of a generation, with v2's values."""

    IN_PROGRESS = "inProgress"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class Generation(Resource):
    """The operation that generates a new dataset, or more examples for one."""

    __tablename__ = "generation"
    label = "Operation"

    dataset_id: Mapped[str | None] = build_parent_key("dataset.id")
    """None until the new dataset is created."""
    makes_dataset: Mapped[bool]
    target_agent: Mapped[str]
    example_count: Mapped[int]
    focus: Mapped[str | None]
    status: Mapped[GenerationStatus] = mapped_column(default=GenerationStatus.IN_PROGRESS, index=True)
    polls: Mapped[int] = mapped_column(default=0)
    created_by: Mapped[str]
    created_at: Mapped[int]
    completed_at: Mapped[int | None]


class AddedAgent(Base):
    """An agent that a user has added to those of an experiment, in order to sign in to its tools."""

    __tablename__ = "added_agent"

    experiment_id: Mapped[str] = mapped_column(ForeignKey("experiment.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    added_by: Mapped[str]
    added_at: Mapped[int]


class Run(HasTarget, Resource):
    __tablename__ = "run"
    label = "EvalRun"

    name: Mapped[str | None] = mapped_column(index=True)
    """Its name in a seed. A triggered run has none."""
    experiment_id: Mapped[str] = build_parent_key("experiment.id")
    group_id: Mapped[str] = build_parent_key("run_group.id", deferred=True)
    status: Mapped[RunStatus] = mapped_column(default=RunStatus.PENDING)
    progress_current: Mapped[int] = mapped_column(default=0)
    progress_total: Mapped[int]
    error_message: Mapped[str | None]
    summary_scores: Mapped[dict[str, float]] = mapped_column(default=dict)
    model: Mapped[str]
    dataset_id: Mapped[str | None]
    runs_per_example: Mapped[int]
    max_workers: Mapped[int]
    """These three are copied from `config_snapshot`, which is too large to load for them."""
    source: Mapped[str] = mapped_column(default="manual")
    run_as: Mapped[str | None]
    started_by: Mapped[str]
    started_at: Mapped[int]
    completed_at: Mapped[int | None]
    evaluator_snapshot: Mapped[list[Json]]
    evaluator_stats: Mapped[Json | None]
    cost: Mapped[RunCost] = mapped_column(default=RunCost())
    """Updated whenever results are added or deleted, so that a poll does not read them."""
    presentation: Mapped[Presentation] = mapped_column(default=Presentation())
    random_seed: Mapped[str]
    """The seed of the simulation's random number generators."""
    auto_advance: Mapped[bool] = mapped_column(default=False, index=True)
    """Whether the pace advances it: it was triggered and has not finished."""
    next_due_at: Mapped[int] = mapped_column(default=0)
    """At the clock pace, no trial finishes before this time."""
    polls: Mapped[int] = mapped_column(default=0)
    options: Mapped[RunOptions] = mapped_column(default=RunOptions())
    script: Mapped[Script | None] = mapped_column(deferred=True)
    """Cleared when the run starts and its trials are planned."""
    config_snapshot: Mapped[Json] = mapped_column(deferred=True)

    experiment: Mapped[Experiment] = relationship(viewonly=True)
    group: Mapped[RunGroup] = relationship(viewonly=True, lazy="joined", innerjoin=True)


class RunGroup(Resource):
    """The runs of one trigger: one for each of the experiment's models."""

    __tablename__ = "run_group"
    label = "EvalRunGroup"

    name: Mapped[str | None] = mapped_column(index=True)
    """Its name in a seed. A triggered group has none."""
    experiment_id: Mapped[str] = build_parent_key("experiment.id")
    run_name: Mapped[str]
    config_outdated: Mapped[bool] = mapped_column(default=False)

    experiment: Mapped[Experiment] = relationship(viewonly=True)
    runs: Mapped[list[Run]] = relationship(viewonly=True, order_by=Run.serial)

    @property
    def runs_by_model(self) -> list[Run]:
        return sorted(self.runs, key=lambda run: run.model)

    @property
    def status(self) -> RunStatus:
        return get_group_status(run.status for run in self.runs)

    @property
    def cost(self) -> RunCost:
        return RunCost.from_parts(*(run.cost for run in self.runs))

    @property
    def started_at(self) -> int:
        return min(run.started_at for run in self.runs)

    @property
    def completed_at(self) -> int | None:
        return None if self.status in ACTIVE_STATUSES else max(run.completed_at or 0 for run in self.runs)

    @property
    def last_completed_at(self) -> int | None:
        """The latest `completed_at` of any run, even if others are still active."""
        return max((run.completed_at for run in self.runs if run.completed_at is not None), default=None)


class ResultRow(Record, frozen=True):
    """The columns of a result that a list of results needs. A run can have 50,000, so they are not ORM objects."""

    id: str
    run_id: str
    example_id: str
    sequence_number: int
    trial_index: int
    prompt: str | None
    expected_response: str | None
    response: str | None
    duration: float | None
    error_message: str | None
    failure_kind: FailureKind | None
    backfilled_by: Ending | None
    """The ending that back-filled this result. None for a trial that ran."""
    has_log: bool
    created_at: int
    tokens: Tokens | None
    token_breakdown: TokenBreakdown | None
    """None unless the target is a workflow."""
    cost: float | None
    """The cost that the API reports. `measures.cost` is the spend, which a failed trial can have too."""
    scores: list[Score]
    artifacts: list[File] | None
    input_file: File | None
    expected_file: File | None
    wire_fields: Json | None
    """Fields of a recorded row that are served verbatim, overriding the derived values."""


class Result(ResultRow, frozen=True):
    """One finished trial, with the columns that only reports and traces need."""

    measures: Measures | None
    trace_source: TraceSource


class PlannedTrial(Record, frozen=True):
    """A trial of a running run that has no result yet."""

    position: int
    example: ExampleSnapshot
    trial_index: int
    duration: float
    due_at: int
    scripted_trial: Trial | None
    """None for a trial that is to be simulated."""


def _build_trial_table(name: str, record_type: type[Record], *extra_items: Any) -> Table:
    """Return a table of `record_type` whose rows are deleted with their run or their example."""
    owner_keys = (
        Column("run_id", String, ForeignKey("run.id", ondelete="CASCADE"), nullable=False),
        Column("example_id", String, ForeignKey("example.id", ondelete="CASCADE"), nullable=False, index=True),
        Column("position", Integer, nullable=False),
    )
    columns = {column.name: column for column in (*build_columns(record_type), *owner_keys)}
    return Table(name, Base.metadata, *columns.values(), Index(f"{name}_order", "run_id", "position"), *extra_items)


RESULT_TABLE = _build_trial_table("result", Result, UniqueConstraint("id"))
"""A run's `position` values count from 0 without gaps, so that any page is found without OFFSET."""
PLAN_TABLE = _build_trial_table("planned_trial", PlannedTrial)


class QueuedScript(Base):
    """A script for a future trigger of its experiment."""

    __tablename__ = "queued_script"

    serial: Mapped[int] = mapped_column(primary_key=True)
    experiment_id: Mapped[str] = build_parent_key("experiment.id")
    script: Mapped[Script]


class Blob(Base):
    """A file's content. It is deleted with its example or result."""

    __tablename__ = "blob"

    location: Mapped[str] = mapped_column(primary_key=True)
    example_id: Mapped[str | None] = build_parent_key("example.id")
    result_id: Mapped[str | None] = build_parent_key("result.id")
    content: Mapped[bytes]


class Counters(Base):
    """The single row of counters. It is in the database so that a rollback restores it."""

    __tablename__ = "counters"

    serial: Mapped[int] = mapped_column(primary_key=True)
    last_id: Mapped[str] = mapped_column(default="")
    day: Mapped[int] = mapped_column(default=0)
    attempts: Mapped[int] = mapped_column(default=0)
    """The number of trials triggered on `day`."""

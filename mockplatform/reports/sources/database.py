"""Runs read from the mock's own database: for a seed, for the pages, and for a command that asks a running mock."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from mockplatform.domain import ids
from mockplatform.domain.aggregation import TrialAggregate, TrialStatus, select_valid_scores
from mockplatform.domain.definitions import files
from mockplatform.domain.errors import NotFoundError
from mockplatform.domain.runs import results
from mockplatform.domain.simulation import traces
from mockplatform.domain.storage.models import Experiment, Run, RunGroup
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import TargetKind
from mockplatform.domain.types.trials import Measures, TraceSource
from mockplatform.domain.types.workflows import NodeOutcome
from mockplatform.reports.attempts import AttemptFile, ResultRecord
from mockplatform.reports.sources import assembly
from mockplatform.reports.sources.assembly import RunRecord
from mockplatform.reports.variants import RunInfo, Variant

_COLUMNS = ResultRecord.__struct_fields__[: ResultRecord.__struct_fields__.index("backfilled_by") + 1]
_DETAIL_COLUMNS = ("response", "input_file", "expected_file", "artifacts", "trace_source", "has_log")


@dataclass
class DatabaseSource:
    """The runs in a mock's database. `name` is shown as a report's source."""

    store: Store
    name: str = ""
    is_masked: bool = False

    def read_experiment_names(self) -> dict[str, str]:
        return {experiment.id: experiment.name for experiment in self.store.list_resources(Experiment)}

    def list_runs(self, reference: str | None = None) -> list[RunInfo]:
        eager_loads = joinedload(Run.group).selectinload(RunGroup.runs), joinedload(Run.experiment)
        query = select(Run).options(*eager_loads).order_by(Run.serial)
        return list(map(_build_run_info, self.store.session.scalars(query)))

    def read_variant(self, id: str, *, detail: bool = False, example_id: str | None = None) -> Variant:
        records = self.iter_result_records(id, detail=detail, example_id=example_id)
        return assembly.build_variant(self.read_run_record(id), records, self.name, is_masked=self.is_masked)

    def read_run_record(self, id: str) -> RunRecord:
        run = self.store.get(Run, id)
        return RunRecord(
            info=_build_run_info(run),
            config_snapshot=run.config_snapshot,
            evaluator_snapshot=run.evaluator_snapshot,
            target=run.target,
            run_as=run.run_as,
            progress_total=run.progress_total,
            error_message=run.error_message,
            presentation=run.presentation,
            weights=run.experiment.weights,
            cost=run.cost,
        )

    def iter_result_records(
        self, run_id: str, *, detail: bool, example_id: str | None = None
    ) -> Iterator[ResultRecord]:
        is_workflow = self.store.get(Run, run_id).target.kind == TargetKind.WORKFLOW
        columns = (*_COLUMNS, *(_DETAIL_COLUMNS if detail else ("trace_source",) if is_workflow else ()))
        for row in results.read_columns(self.store, run_id, *columns, example_id=example_id):
            record = ResultRecord(*row[: len(_COLUMNS)])
            record.measures = record.measures or Measures()
            if is_workflow and row.failure_kind:
                record.failed_nodes = _find_failed_nodes(row.trace_source)
            if detail:
                record.response = row.response
                record.files = tuple(assembly.index_files(row.input_file, row.expected_file, row.artifacts))
                record.trace_counts = traces.count_activity(row.trace_source) if row.has_log else None
            yield record

    def aggregate_run(self, run_id: str) -> TrialAggregate:
        """Return a run's pass rates. It is faster than reading the run as a variant."""
        evaluator_ids = [evaluator["id"] for evaluator in self.store.get(Run, run_id).evaluator_snapshot]
        totals = TrialAggregate()
        for row in results.list_scored_results(self.store, run_id):
            status = TrialStatus.from_result(row)
            totals.add(status, select_valid_scores(status, row.scores, evaluator_ids))
        return totals

    def read_events(self, attempt_id: str) -> list[Json]:
        return traces.build_task_events(self.store, self.store.get_result(attempt_id))

    def read_file(self, attempt_id: str, file: AttemptFile) -> bytes | None:
        result = self.store.get_result(attempt_id)
        records_by_file = assembly.index_files(result.input_file, result.expected_file, result.artifacts)
        records = [record for attempt_file, record in records_by_file.items() if attempt_file.role == file.role]
        try:
            return files.download_file(self.store, records, file.filename, file.version, "File")[1]
        except NotFoundError:
            return None


def _find_failed_nodes(source: TraceSource) -> tuple[str, ...]:
    """Return the ids of the nodes that failed, or otherwise the id of the last node if it did not finish."""
    path = source.nodes or ()
    failed_ids = tuple(run.node.id for run in path if run.outcome == NodeOutcome.FAILED)
    return failed_ids or tuple(run.node.id for run in path[-1:] if run.outcome == NodeOutcome.RAN)


def _build_run_info(run: Run) -> RunInfo:
    # Only a model given by id needs the snapshot, which is too large to load for every listed run.
    alias = assembly.get_model_alias(run.config_snapshot, run.model) if ids.UUID_PATTERN.fullmatch(run.model) else None
    return RunInfo(
        id=run.id,
        name=run.name,
        status=run.status,
        model=run.model,
        variant=run.presentation.label or alias,
        group_id=run.group_id,
        group=run.group.name or run.group.run_name,
        group_size=len(run.group.runs),
        experiment_id=run.experiment_id,
        experiment=run.experiment.name,
        started_at=run.started_at,
        completed_at=run.completed_at,
    )

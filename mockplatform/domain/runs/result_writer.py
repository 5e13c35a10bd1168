"""Converts trials into stored results, and a stored result back into its trial."""

from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from mockplatform.domain import ids
from mockplatform.domain.definitions import credentials, files, workflows
from mockplatform.domain.runs import results, snapshots
from mockplatform.domain.scoring.scoring import RunScorer
from mockplatform.domain.simulation import workflow_runs
from mockplatform.domain.storage.models import Blob, Result, ResultRow, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.file_records import File, NewFile
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.trials import AgentError, Answered, Blocked, ExampleSnapshot, RunCost, TraceSource, Trial


class ResultWriter:
    """Buffers new results of one run, and inserts them in one batch."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run = store, run
        self._run_id = run.id
        evaluators = snapshots.parse_evaluators(run.evaluator_snapshot)
        self._scorer = RunScorer(evaluators, run.options.unreachable_evaluator_ids)
        self._workflow_nodes = workflows.get_nodes(store, run.target)
        self._new_results: list[Result] = []
        self._blobs: list[Json] = []

    def add_trial(
        self,
        example: ExampleSnapshot,
        trial_index: int,
        trial: Trial,
        created_at: int,
        id: str | None = None,
        *,
        is_simulated: bool = False,
    ) -> None:
        id = id or derive_result_id(self._run_id, example.id, trial_index)
        prompt = example.prompt
        breakdown = None
        cost = trial.measures.cost if trial.measures and isinstance(trial.outcome, Answered) else None
        if self._workflow_nodes is not None:
            trial = workflow_runs.add_path(trial, self._workflow_nodes, example.expected_path)
            if is_simulated:  # a listed trial has only the artifacts that it lists
                trial = workflow_runs.add_node_outputs(trial, id)
            prompt = workflow_runs.format_input_prompt(example)
            breakdown = workflow_runs.build_token_breakdown(trial, ids.derive_child_id(id, "trace"), self._model_name)
            cost = workflow_runs.get_reported_cost(trial, breakdown)
        scores = self._scorer.score_trial(example, trial)
        failure = None if isinstance(trial.outcome, Answered) else trial.outcome
        result = Result(
            id=id,
            run_id=self._run_id,
            example_id=example.id,
            sequence_number=example.sequence_number,
            trial_index=trial_index,
            prompt=prompt,
            expected_response=example.expected_response,
            response=trial.response,
            duration=trial.duration,
            error_message=trial.error_message,
            failure_kind=trial.failure_kind,
            backfilled_by=trial.backfilled_by,
            has_log=trial.has_log,
            created_at=created_at,
            tokens=trial.tokens,
            token_breakdown=breakdown,
            cost=cost,
            scores=[replace(score, id=score.id or derive_score_id(id, score.evaluator_id)) for score in scores],
            artifacts=[self._add_file(id, index, file, is_simulated) for index, file in enumerate(trial.artifacts)]
            or None,
            input_file=example.input_file,
            expected_file=example.expected_file,
            wire_fields=_get_wire_fields(trial),
            measures=trial.measures,
            trace_source=TraceSource(failure, trial.steps, trial.recorded, trial.nodes),
        )
        self._new_results.append(result)

    def save_results(self) -> list[ResultRow]:
        results.insert_results(self._store, self._run_id, self._new_results)
        added_cost = RunCost.from_measures(result.measures for result in self._new_results)
        self._run.cost = RunCost.from_parts(self._run.cost, added_cost)
        self._store.insert(Blob, self._blobs)
        failures = (result.trace_source.failure for result in self._new_results)
        for key in {failure.credential for failure in failures if isinstance(failure, Blocked)}:
            credentials.declare_credential(self._store, key)
        return list(self._new_results)

    def _add_file(self, result_id: str, index: int, new_file: NewFile, is_simulated: bool) -> File:
        # The name of a simulated file is unique to its trial, so earlier results need not be read.
        next_versions = Counter[str]() if is_simulated else self._next_versions
        file = new_file.describe(f"{result_id}/{index}", default_version=next_versions[new_file.filename])
        _count_version(next_versions, file)
        if file.location:
            self._blobs.append({"location": file.location, "result_id": result_id, "content": new_file.content})
        return file

    @cached_property
    def _model_name(self) -> str:
        return snapshots.resolve_model_name(self._store, self._run.model)

    @cached_property
    def _next_versions(self) -> Counter[str]:
        """The next version of each file name. Versions increase across the whole run."""
        versions: Counter[str] = Counter()
        for row in results.read_columns(self._store, self._run_id, "artifacts"):
            for file in row.artifacts or ():
                _count_version(versions, file)
        return versions


def _get_wire_fields(trial: Trial) -> Json | None:
    """Return the fields that override a row's columns. The API reports no usage for a blocked or errored trial."""
    if trial.tokens and isinstance(trial.outcome, Blocked | AgentError):
        return {"tokenUsage": None} | (trial.recorded.wire_fields or {})
    return trial.recorded.wire_fields


def _count_version(next_versions: Counter[str], file: File) -> None:
    next_versions[file.filename] = max(next_versions[file.filename], file.version + 1)


def rebuild_trial(store: Store, result: Result) -> Trial:
    source = result.trace_source
    return Trial(
        outcome=source.failure
        or Answered(result.response or "", partial_failure=result.failure_kind == FailureKind.PARTIAL_FAILURE),
        duration=result.duration,
        steps=source.steps,
        artifacts=tuple(files.copy_file(store, file) for file in result.artifacts or ()),
        scores={score.evaluator_id: score for score in result.scores},
        tokens=result.tokens,
        measures=result.measures,
        recorded=source.recorded,
        nodes=source.nodes,
    )


def derive_result_id(run_id: str, example_id: str, trial_index: int) -> str:
    return ids.derive_child_id(run_id, f"{example_id}/{trial_index}")


def derive_score_id(result_id: str, evaluator_id: str) -> str:
    return ids.derive_child_id(result_id, evaluator_id)

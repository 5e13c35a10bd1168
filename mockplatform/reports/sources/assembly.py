"""Builds a variant from a run's records, which are the same for a database and for a server."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import astuple

from mockplatform.domain import ids
from mockplatform.domain.aggregation import TrialStatus, select_valid_scores
from mockplatform.domain.names import NameAllocator
from mockplatform.domain.runs import snapshots
from mockplatform.domain.types.file_records import File
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scripts import Presentation
from mockplatform.domain.types.statuses import ACTIVE_STATUSES
from mockplatform.domain.types.targets import Target
from mockplatform.domain.types.trials import RunCost
from mockplatform.json_codec import encode_json
from mockplatform.reports.attempts import Attempt, AttemptFile, ResultRecord, compute_weighted_score
from mockplatform.reports.variants import COMPLETED, RunInfo, Scenario, Variant, WeightedEvaluator


@dataclass
class RunRecord:
    """A run as a source reads it. Only a mock provides `weights` and `presentation`."""

    info: RunInfo
    config_snapshot: Json
    evaluator_snapshot: list[Json]
    target: Target
    run_as: str | None
    progress_total: int
    error_message: str | None
    presentation: Presentation
    weights: Mapping[str, float]
    cost: RunCost


@dataclass
class RunWithResults:
    """The response body of `GET /_mock/runs/{id}/attempts`."""

    run: RunRecord
    results: list[ResultRecord]


def build_variant(run: RunRecord, results: Iterable[ResultRecord], source: str, *, is_masked: bool) -> Variant:
    """`is_masked` is for published output: secrets are masked here, before any view truncates or escapes text."""
    names = NameAllocator()
    evaluators = [
        WeightedEvaluator(evaluator["id"], names.allocate(evaluator["name"]), run.weights.get(evaluator["id"], 1))
        for evaluator in run.evaluator_snapshot
    ]
    evaluator_ids = [evaluator.id for evaluator in evaluators]
    scenarios: dict[str, Scenario] = {}
    for result in results:
        if not (scenario := scenarios.get(result.example_id)):
            scenario = scenarios[result.example_id] = Scenario(result.example_id, result.sequence_number)
        scenario.prompt = scenario.prompt or result.prompt or ""
        scenario.expected_response = scenario.expected_response or result.expected_response
        scenario.attempts.append(_build_attempt(result, evaluator_ids, run.weights))
        scenario.planned += 1
    _restore_expected_responses(run, scenarios.values())
    repeats = (run.config_snapshot.get("experiment") or {}).get("runs_per_example") or 0
    planned = _count_planned_trials(run, scenarios, repeats)
    settings = {
        "Experiment": run.info.experiment,
        "Dataset": (run.config_snapshot.get("dataset") or {}).get("name"),
        run.target.kind.capitalize(): run.target.name,
        "Model": get_model_alias(run.config_snapshot, run.info.model) or run.info.model or None,
        "Skill": run.presentation.skill,
        "Runs as": run.run_as,
        "Repeats": max((scenario.planned for scenario in scenarios.values()), default=repeats),
        "Evaluators": ", ".join(
            f"{evaluator.name} ({evaluator.weight:g})" if run.weights else evaluator.name for evaluator in evaluators
        ),
        "Judges' setup": _compute_judge_fingerprint(run.evaluator_snapshot),
        **{f"config.{key}": value for key, value in run.presentation.config.items()},
    }
    variant = Variant(
        run=run.info,
        target=run.target,
        settings=settings,
        evaluators=evaluators,
        baseline=run.presentation.is_baseline,
        error=run.error_message,
        planned=planned,
        scenarios=list(scenarios.values()),
        source=source,
        cost=run.cost,
    )
    return variant.mask_secrets() if is_masked else variant


def get_model_alias(config_snapshot: Json, model: str) -> str | None:
    """Return the snapshot's alias for a run's `model` if that is a `modelConfigId`, otherwise None."""
    for entry in (config_snapshot.get("experiment") or {}).get("models") or ():
        match entry:
            case {"modelConfigId": config_id, "modelConfig": {"alias": str(alias)}} if config_id == model:
                return alias
    return None


def _build_attempt(result: ResultRecord, evaluator_ids: list[str], weights: Mapping[str, float]) -> Attempt:
    status = TrialStatus.from_result(result)
    measured = select_valid_scores(status, result.scores, evaluator_ids)
    unmeasured_ids: tuple[str, ...] = ()
    if len(measured) < len(evaluator_ids) and not status.is_missing:
        unmeasured_ids = tuple(set(evaluator_ids).difference(score.evaluator_id for score in measured))
    score = compute_weighted_score(measured, weights)
    return Attempt(
        *astuple(result), outcome=status, measured=measured, score=score, unmeasured_evaluator_ids=unmeasured_ids
    )


def _restore_expected_responses(run: RunRecord, scenarios: Iterable[Scenario]) -> None:
    """A back-filled result lacks its expected answer, which the run's snapshot still has."""
    examples = snapshots.get_examples_by_id(run.config_snapshot)
    for scenario in scenarios:
        if not scenario.expected_response and all(attempt.error_message for attempt in scenario.attempts):
            scenario.expected_response = examples.get(scenario.id, {}).get("expected_response")


def _count_planned_trials(run: RunRecord, scenarios: Mapping[str, Scenario], repeats: int) -> int:
    """Return the run's planned trial count. If the run is incomplete, also raise each scenario's `planned`."""
    result_count = sum(scenario.planned for scenario in scenarios.values())
    if run.info.status in COMPLETED and not run.error_message and result_count >= run.progress_total:
        return result_count
    for scenario in scenarios.values():
        scenario.planned = max(scenario.planned, repeats)
    if run.info.status in ACTIVE_STATUSES:
        return max(result_count, run.progress_total)
    absent = snapshots.get_examples_by_id(run.config_snapshot).keys() - scenarios.keys()
    return max(run.progress_total, sum(scenario.planned for scenario in scenarios.values()) + len(absent) * repeats)


def index_files(
    input_file: File | None, expected_file: File | None, artifacts: Iterable[File | None] | None
) -> dict[AttemptFile, File]:
    """Map each of a result's files to its stored record."""
    if not (input_file or expected_file or artifacts):
        return {}
    roles = {"inputArtifact": [input_file], "expectedArtifact": [expected_file], "artifacts": artifacts or ()}
    return {
        AttemptFile(role, record.filename, record.version): record
        for role, records in roles.items()
        for record in filter(None, records)
    }


def _compute_judge_fingerprint(snapshot: list[Json]) -> str | None:
    """Digest each judge's model, template and choices, since a change in them makes scores incomparable."""
    keys = ("model", "prompt_template", "choice_scores")
    judges = [list(map(evaluator.get, keys)) for evaluator in snapshot if evaluator["type"] != "heuristic"]
    models = ", ".join(sorted({str(model) for model, _, _ in judges if model})) or "default model"
    digest = ids.hash_text(str(sorted(encode_json(judge, sort_keys=True) for judge in judges)))
    return f"{models}, fingerprint {digest[:6]}" if judges else None

"""Reports, comparisons and gates as JSON. Numbers are unrounded, and missing values are null."""

from collections.abc import Mapping

from mockplatform.domain import times
from mockplatform.domain.aggregation import ScoreAggregate
from mockplatform.domain.types.records import Json
from mockplatform.reports.analysis.comparison import Comparison
from mockplatform.reports.analysis.difference import Difference
from mockplatform.reports.analysis.gate import EvaluatorRates, Failure, Gate
from mockplatform.reports.analysis.limits import Metric
from mockplatform.reports.analysis.pairing import Pair
from mockplatform.reports.analysis.regression import MetricDrop
from mockplatform.reports.analysis.report import Ranking, Report
from mockplatform.reports.statistics.measures import DETAIL_MEASURES, HIDDEN, RANKED_MEASURES, SCORE, SUMMARY_MEASURES
from mockplatform.reports.statistics.samples import SampleStatistics
from mockplatform.reports.variants import Scenario, Variant


def serialize_report(report: Report) -> Json:
    variants = []
    for index, variant in enumerate(report.variants):
        ranks = {measure.key: _serialize_ranking(report.get_rankings(measure)[index]) for measure in RANKED_MEASURES}
        scenarios = [_serialize_scenario(variant, scenario) for scenario in variant.scenarios]
        variants.append(_serialize_variant(variant) | {"standing": ranks, "scenarios": scenarios})
    return {
        "name": report.name,
        "runGroupId": report.run.group_id,
        "experiment": report.run.experiment,
        "status": report.status,
        "result": " ".join([report.headline, *report.caveats]),
        "notes": report.notices + report.notes,
        "blockedExamples": report.blocked_examples,
        "variants": variants,
        "settings": report.settings._asdict(),
        "totalCost": HIDDEN if report.hidden else report.total_cost,
        "reusedAttempts": report.reused,
    }


def serialize_comparison(comparison: Comparison) -> Json:
    runs = []
    for index, (variant, overall) in enumerate(zip(comparison.variants, comparison.overall, strict=True)):
        evaluators = _serialize_evaluators({name: row[index] for name, row in comparison.evaluator_aggregates.items()})
        shared_rates = _serialize_rate(overall) | {"evaluators": evaluators}
        runs.append(_serialize_variant(variant) | {"onSharedExamples": shared_rates})
    return {
        "runs": runs,
        "sharedExamples": len(comparison.overlap.shared),
        "editedExamples": comparison.overlap.edited,
        "settings": comparison.settings._asdict(),
        "differences": [
            {
                "id": change.variant.run.id,
                "baselineId": change.baseline.run.id,
                "score": _serialize_difference(change.difference),
                "regressed": _serialize_pairs(change.regressed),
                "improved": _serialize_pairs(change.improved),
            }
            for change in comparison.changes.values()
        ],
        "notes": comparison.notices + comparison.exclusion_notes + comparison.notes,
    }


def serialize_gates(gates: list[Gate]) -> Json:
    return {"passed": all(gate.passed for gate in gates), "runs": list(map(_serialize_gate, gates))}


def _serialize_gate(gate: Gate) -> Json:
    return {
        "run": _serialize_identity(gate.run),
        "baseline": gate.baseline and _serialize_identity(gate.baseline),
        "passed": gate.passed,
        "failures": list(map(_serialize_failure, gate.failures)),
        "overall": _serialize_rate(gate.run.aggregate),
        "evaluators": {name: _serialize_rates(rates) for name, rates in gate.evaluators.items()},
        "examples": {
            "total": gate.example_count,
            "blocked": gate.blocked_example_count,
            "edited": gate.edited_example_count,
            "new": gate.new_example_count,
            "remaining": gate.measured_example_count,
        },
        "trials": {"planned": gate.planned_trials, "measured": gate.measured_trials},
        "baselineRuns": [{"id": variant.run.id, "name": variant.run.name} for variant in gate.baseline_runs],
        "skippedBaselines": [{"id": run.id, "name": run.name} for run in gate.skipped_runs],
        "regressed": _serialize_pairs(gate.regressed),
        "firstRun": gate.is_first,
    }


def _serialize_rates(rates: EvaluatorRates) -> Json:
    drop, score_drop = rates.drops.get(Metric.PASS_RATE), rates.drops.get(Metric.MEAN_SCORE)
    return _serialize_rate(rates.run) | {
        "baseline": rates.baseline and _serialize_rate(rates.baseline),
        "examples": rates.examples,
        **_serialize_drop(drop),
        "smallestFallPoints": drop.smallest_detectable_points if drop and drop.rule.significance is not None else None,
        "meanScore": score_drop
        and {"run": score_drop.run_points / 100, "baseline": score_drop.baseline_points / 100}
        | _serialize_drop(score_drop),
    }


def _serialize_drop(drop: MetricDrop | None) -> Json:
    return {
        "changePoints": drop and 0 - drop.points,
        "allowedDropPoints": drop and drop.allowed_points,
        "pValue": drop and drop.p_value,
    }


def _serialize_failure(failure: Failure) -> Json:
    return failure._asdict() | {"examples": [_serialize_example(example.scenario) for example in failure.examples]}


def _serialize_identity(variant: Variant) -> Json:
    run = variant.run
    return {
        "id": run.id,
        "name": run.name,
        "label": variant.label,
        "status": run.status,
        "startedAt": times.format_iso(run.started_at),
        "source": variant.source,
        "target": variant.target._asdict(),
        "failureKinds": variant.failure_kinds,
        "platformPassRate": variant.platform_aggregate.pass_rate,
    }


def _serialize_variant(variant: Variant) -> Json:
    usage = variant.activation if variant.skill else None
    return _serialize_identity(variant) | {
        "baseline": variant.baseline,
        "attempts": len(variant.attempts),
        "blocked": variant.blocked,
        **_serialize_rate(variant.aggregate),
        "evaluators": _serialize_evaluators(variant.aggregate_by_evaluator()),
        "measures": {
            measure.key: _serialize_sample(variant.get_statistics(measure))
            for measure in (*SUMMARY_MEASURES, *DETAIL_MEASURES)
        },
        "activation": usage
        and {"skill": variant.skill, "rate": usage.pass_rate, "loaded": usage.passed, "measured": usage.verdicts},
        "skillsInvoked": variant.skills_used,
        "examplesPassing": variant.consistency,
    }


def _serialize_scenario(variant: Variant, scenario: Scenario) -> Json:
    measures = {item.key: _serialize_sample(variant.get_statistics(item, scenario)) for item in SUMMARY_MEASURES}
    rate = _serialize_rate(scenario.aggregate)
    return _serialize_example(scenario) | rate | {"blocked": scenario.blocked, "measures": measures}


def _serialize_example(scenario: Scenario) -> Json:
    return {"exampleId": scenario.id, "number": scenario.number, "prompt": scenario.prompt}


def _serialize_pairs(pairs: list[Pair]) -> list[Json]:
    def serialize_side(scenario: Scenario) -> Json:
        return {"score": scenario.compute_statistics(SCORE).mean, "passRate": scenario.aggregate.pass_rate}

    return [
        _serialize_example(after) | {"before": serialize_side(before), "after": serialize_side(after)}
        for before, after in pairs
    ]


def _serialize_sample(sample: SampleStatistics | None) -> Json | str:
    return {"count": sample.count, "missing": sample.missing, **sample.to_dict()} if sample else HIDDEN


def _serialize_rate(aggregate: ScoreAggregate) -> Json:
    return {"passRate": aggregate.pass_rate, "passed": aggregate.passed, "verdicts": aggregate.verdicts}


def _serialize_evaluators(aggregates: Mapping[str, ScoreAggregate]) -> Json:
    return {name: _serialize_rate(aggregate) | {"mean": aggregate.mean} for name, aggregate in aggregates.items()}


def _serialize_ranking(ranking: Ranking) -> Json | None:
    difference = _serialize_difference(ranking.difference)
    return {"verdict": ranking.verdict, "difference": difference} if ranking.verdict else None


def _serialize_difference(difference: Difference | None) -> Json | None:
    if not difference:
        return None
    return {
        "change": difference.change,
        "before": difference.before.mean,
        "after": difference.after.mean,
        "gap": difference.gap,
        "noise": difference.noise,
        "paired": difference.paired._asdict(),
        "clearChange": difference.clear_change,
        "pValue": difference.p_value,
    }

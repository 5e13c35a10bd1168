"""The report, example and comparison pages, and their downloads."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import flask

from mockplatform.api.responses import build_attachment_response
from mockplatform.api.routing import SERIALIZERS
from mockplatform.domain.errors import NotFoundError
from mockplatform.domain.runs import exports, pace, results
from mockplatform.domain.storage.models import Run
from mockplatform.domain.types import file_records
from mockplatform.json_codec import encode_json
from mockplatform.sandbox.messages import JSON, Response
from mockplatform.server.context import context
from mockplatform.web.actions import get_paused_reason, is_advancing, list_blocking_credentials
from mockplatform.web.pages import render_page
from mockplatform.web.render import FileLink
lazy from mockplatform.reports.analysis.comparison import MAX_RUNS, Comparison, validate_runs
lazy from mockplatform.reports.analysis.report import Report
lazy from mockplatform.reports.attempts import Attempt, AttemptFile
lazy from mockplatform.reports.sources import selection
lazy from mockplatform.reports.sources.database import DatabaseSource
lazy from mockplatform.reports.variants import ExampleRow, get_first_scenario
lazy from mockplatform.web.activity import Activity

blueprint = flask.Blueprint("results", __name__)

ATTEMPTS_PER_PAGE = 600


class Pagination(NamedTuple):
    rows: Sequence[ExampleRow]
    number: int
    page_count: int

    @classmethod
    def from_rows(cls, rows: Sequence[ExampleRow], attempts_per_row: int) -> Pagination:
        size = min(max(ATTEMPTS_PER_PAGE // max(attempts_per_row, 1), 10), 100)
        page_count = max(math.ceil(len(rows) / size), 1)
        number = min(max(flask.request.args.get("page", 1, int), 1), page_count)
        return cls(rows[(number - 1) * size : number * size], number, page_count)


@blueprint.get("/runs/<rest:reference>")
def get_report_page(reference: str) -> flask.Response:
    with context.open_transaction() as store:
        source = DatabaseSource(store)
        all_runs = source.list_runs()
        runs = [store.get(Run, info.id) for info in selection.resolve_reference(all_runs, reference)]
        pace.poll_runs(store, runs)
        report = Report([source.read_variant(run.id) for run in runs])
        previous_runs = {
            run.id: run for variant in report.variants if (run := selection.find_previous_run(all_runs, variant.run))
        }
        worst_first = "worst" in context.request.parameters
        attempts_per_row = sum(variant.repeats for variant in report.variants)
        pagination = Pagination.from_rows(report.worst_first if worst_first else report.rows, attempts_per_row)
        return render_page(
            "report.html",
            live=any(map(is_advancing, runs)),
            paused_reason=next(filter(None, map(get_paused_reason, runs)), None),
            report=report,
            rows=pagination.rows,
            pagination=pagination,
            worst_first=worst_first,
            credentials=list_blocking_credentials(store, [run.id for run in runs]) if report.blocked_examples else [],
            previous=list(previous_runs.values())[: max(MAX_RUNS - len(runs), 0)],
            siblings=len(runs[0].group.runs) > len(runs),
        )


@blueprint.get("/runs/<rest:reference>/examples/<id:example_id>")
def get_example_page(reference: str, example_id: str) -> flask.Response:
    def build_file_link(attempt: Attempt, file: AttemptFile) -> FileLink:
        if source.read_file(attempt.id, file) is None:
            return FileLink(None, "not available")
        return FileLink(flask.url_for(".download_file", id=attempt.id, **vars(file)))

    with context.open_transaction(polls=False) as store:
        source = DatabaseSource(store)
        selected = selection.resolve_reference(source.list_runs(), reference)
        report = Report([source.read_variant(info.id, detail=True, example_id=example_id) for info in selected])
        if not report.rows:
            raise NotFoundError("A result of the example", example_id)
        scenario = get_first_scenario(report.rows[0])
        opened_id = context.request.parameters.get("activity")
        values: dict[str, Any] = {"report": report, "scenario": scenario, "file_link": build_file_link}
        values["report_query"] = {key: flask.request.args.get(key, type=int) for key in ("worst", "page")}
        for variant in report.variants:
            if opened := next((attempt for attempt in variant.attempts if attempt.id == opened_id), None):
                activity = Activity.from_events(source.read_events(opened.id), variant.target.name, scenario.prompt)
                return render_page("example.html", opened=opened, activity=activity, **values)
        return render_page("example.html", opened=None, activity=None, **values)


@blueprint.get("/compare")
def get_comparison_page() -> flask.Response:
    """Compare runs. The home page sends them newest first with `ticked`, so those are sorted oldest first."""
    with context.open_transaction(polls=False) as store:
        source = DatabaseSource(store)
        all_runs = source.list_runs()
        references = flask.request.args.getlist("run")[:100]  # bounds the look-ups; validate_runs has the real limit
        selected = [info for reference in references for info in selection.resolve_reference(all_runs, reference)]
        if len(selected) < 2:
            return render_page("compare.html", comparison=None)
        validate_runs(selected)
        if "ticked" in context.request.parameters:
            selected.sort(key=all_runs.index)
        comparison = Comparison([source.read_variant(info.id) for info in selected])
        pagination = Pagination.from_rows(comparison.worst_first, 1)
        return render_page("compare.html", comparison=comparison, pagination=pagination)


@blueprint.get("/runs/<id:id>/results.csv")
def download_csv(id: str) -> Response:
    with context.open_transaction(polls=False) as store:
        content = exports.export_results_csv(store, store.get(Run, id))
        return build_attachment_response(content, f"run-{id}-results.csv", "text/csv")


@blueprint.get("/results/<id>/solution")
def download_solution(id: str) -> Response:
    with context.open_transaction(polls=False) as store:
        result = store.get_result(id)
        row = SERIALIZERS["v1"].serialize_result(results.get_run_header(store, result.run_id).target, result)
        content = encode_json({"result": row, "taskEvents": DatabaseSource(store).read_events(id)}, indent=True)
    return build_attachment_response(content, f"solution-{id}.json", JSON)


@blueprint.get("/results/<id>/file")
def download_file(id: str) -> Response:
    query = flask.request.args
    file = AttemptFile(query.get("role", ""), query.get("filename", ""), query.get("version", type=int))
    with context.open_transaction(polls=False) as store:
        if (content := DatabaseSource(store).read_file(id, file)) is None:
            raise NotFoundError("File", file.filename)
    return build_attachment_response(content, file.filename, file_records.BINARY_TYPE)

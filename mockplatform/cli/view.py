"""`mockplatform view`."""

from pathlib import Path
from typing import Any

import click

from mockplatform.cli import sources
from mockplatform.output import terminal
from mockplatform.output.files import write_report_file
from mockplatform.reports.analysis.report import Report
from mockplatform.reports.sources.http import HttpSource
from mockplatform.reports.sources.selection import Source, get_newest_finished_group, resolve_reference
from mockplatform.reports.views import report_documents, serializers
lazy from mockplatform.web.standalone import render_standalone_report


@click.command()
@click.argument("run", required=False)
@sources.last_option
@click.option(
    "--full",
    is_flag=True,
    help="Add distributions, agent time, each token count and judge figures. Also count LLM turns and tool calls in "
    "the traces, except _notify_artifact_save.",
)
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write or replace the page, as one file with the answers and reasoning. Up to 200 results, it includes "
    "the traces and 20 MiB of files.",
)
@click.option(
    "--shared",
    is_flag=True,
    help="Hide cost, judge metrics and solutions, and mask credentials. Prompts, scores and settings stay.",
)
@click.option("--force", is_flag=True, hidden=True, expose_value=False)
@sources.add_source_options
def command(
    run: str | None, last: bool, full: bool, html: Path | None, shared: bool, as_json: bool, **options: Any
) -> None:
    """Show a run or a group: its variants, then each by scenario.

    RUN is the name or id of a run or a group. --last selects the newest finished group.

    The JSON has every figure unrounded, or null if it is missing. `measures` has everything that one run measured.
    `mockplatform compare --help` describes the keys of a difference.
    """
    sources.check_run_selection(run, last=last)
    with sources.mask_errors(), sources.open_source(**options, is_masked=shared) as source:
        all_runs = source.list_runs(run)
        runs = get_newest_finished_group(all_runs) if run is None else resolve_reference(all_runs, run)
        variants = [source.read_variant(info.id, detail=bool(full or as_json or html)) for info in runs]
        for variant in variants if shared else ():
            variant.hide_private_data()
        report = Report(variants)
        if html:
            write_report_file(html, render_standalone_report(report, source))
        if as_json:
            sources.print_json(serializers.serialize_report(report))
        else:
            print_report(report, source, full=full)


def print_report(report: Report, source: Source, *, full: bool = False, is_ci_output: bool = False) -> None:
    document = report_documents.build_report_document(report, full=full, is_ci_output=is_ci_output)
    if isinstance(source, HttpSource) and source.is_mock:
        document.add_line(f"Page: {source.client.url}/runs/{report.id}")
    terminal.print_document(document)

"""`mockplatform compare`."""

from typing import Any

import click

from mockplatform.cli import sources
from mockplatform.cli.summary_files import SummarizedCommand, SummaryFiles
from mockplatform.output import terminal
from mockplatform.reports.analysis.comparison import Comparison, validate_runs
from mockplatform.reports.sources import selection
from mockplatform.reports.views import report_documents, serializers, summaries


@click.command(cls=SummarizedCommand, name="compare")
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@click.option("--full", is_flag=True, help="Show each cell's whole distribution, and more measures.")
@sources.add_source_options
def command(runs: tuple[str, ...], full: bool, as_json: bool, files: SummaryFiles, **options: Any) -> None:
    """Put two to ten distinct runs side by side, each against the first.

    RUN is the name or id of a run, or of a group for all its runs. A variant that is in several groups is compared with
    its first run.

    In JUnit, each compared run is a test case. It fails if the run is clearly worse, if either run did not complete, or
    if they share nothing. The command still exits with 0.

    In the JSON, a difference has these keys:

    \b
      before, after        The two means.
      pValue, clearChange  The paired test and its verdict. They apply to a rerun of
                           the same examples.
      change               The noise band's verdict.
      paired.interval      Student's 95% interval over the examples' differences. It
                           applies to other, similar examples.
    """
    with sources.open_source(**options) as source:
        all_runs = source.list_runs()
        selected_runs = [info for run in runs for info in selection.resolve_reference(all_runs, run)]
        validate_runs(selected_runs)
        comparison = Comparison([source.read_variant(info.id, detail=full or as_json) for info in selected_runs])
    document = report_documents.build_comparison_document(comparison, full=full)
    if as_json:
        sources.print_json(serializers.serialize_comparison(comparison))
    else:
        terminal.print_document(document)
    files.write(summaries.summarize_comparison(comparison, document))

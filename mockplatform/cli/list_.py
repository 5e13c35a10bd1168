"""`mockplatform list`."""

from typing import Any

import click

from mockplatform.cli import sources
from mockplatform.output import terminal
from mockplatform.reports.views import listing


@click.command()
@sources.add_source_options
def command(as_json: bool, **options: Any) -> None:
    """List the experiments of a seed or a server, each with its runs, newest first.

    The JSON has `experiments`, each with id, name and runs. A run has id, name, status, groupId, group, variant,
    startedAt and completedAt. Only a seed or the control API gives a run a name.
    """
    with sources.mask_errors(), sources.open_source(**options) as source:
        experiments = listing.group_runs(source.read_experiment_names(), source.list_runs())
    if as_json:
        sources.print_json(listing.serialize_experiments(experiments))
    else:
        terminal.print_document(listing.build_document(experiments, source.name))

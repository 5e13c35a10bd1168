"""`mockplatform record`."""

from pathlib import Path
from typing import Any

import click

from mockplatform import app
from mockplatform.cli.connection_options import insecure_option, token_option
from mockplatform.cli.seed_output import add_output_options, print_section, save_seed
from mockplatform.client.http import Client
from mockplatform.client.platform import RemotePlatform
from mockplatform.domain.storage.store import Pace
from mockplatform.domain.types.records import Json
from mockplatform.errors import pluralize
from mockplatform.recording.recorder import Recorder
from mockplatform.recording.response_log import ResponseLog
from mockplatform.recording.sampling import SAMPLE_SIZE, sample_documents
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state
from mockplatform.seeds.writing import writer
from mockplatform.server import async_server


@click.command()
@click.argument("url")
@click.option("--experiment", metavar="NAME|ID", help="Only this experiment and its runs.")
@click.option("--run", metavar="ID", help="Only this run.")
@click.option(
    "--no-traces", is_flag=True, help="Omit task events, which take two requests and about 15 KB for each result."
)
@add_output_options
@token_option
@insecure_option
def command(
    url: str, experiment: str | None, run: str | None, no_traces: bool, output: Path, force: bool, **connection: Any
) -> None:
    """Write a seed from a live server, with GET requests only, and list how the mock's responses differ.

    It sends four requests at a time, to v1 if the server has it, and otherwise to v2. A shared file is downloaded once.
    Without a hash, as in v2, it is downloaded once per run, because a replacement may keep its name and version.

    The comparison covers objects, results, exports, traces and files. It includes the order of keys and rows, and each
    download's type and name. Lists of experiments, runs, datasets and evaluators are compared by entry. A partial
    recording differs in counts such as experimentCount.

    A run of over 500 results is recorded whole, but only its first 500 are compared, and no exports. For each dataset,
    only the files of the first 500 examples are compared.
    """
    if experiment and run:
        raise click.UsageError("Pass --experiment or --run, not both.")
    writer.check_directory(output, force=force)
    with Client(url, **connection) as client:
        log = ResponseLog(RemotePlatform(client))
        recorder = Recorder(log, traces=not no_traces)
        documents = recorder.record_documents(experiment, run)
    save_seed(documents, output, force=force)
    print_section("Not reproduced from the server:", recorder.notes)
    _compare_with_mock(log, sample_documents(documents))
    if log.has_long_runs:
        click.echo(f"Of a run with more than {SAMPLE_SIZE} results, only the first {SAMPLE_SIZE} were compared.")


def _compare_with_mock(log: ResponseLog, documents: list[Json]) -> None:
    """Serve `documents`, repeat the requests in `log`, and print how the responses differ."""
    mock = app.create_private_gateway(load_starting_state(documents), Settings(pace=Pace.MANUAL))
    mock.caching = False
    with async_server.serve_in_thread(mock) as url, Client(url) as client:
        differences = log.compare_with_mock(RemotePlatform(client, log.platform.api))
    resources = f"{pluralize(len(log.responses), f'{log.platform.api} resource')} of the server"
    verdict = f"differs from {resources} in {pluralize(len(differences), 'way')}:"
    print_section(f"Serving the recording, the mock {verdict}", differences)
    if not differences:
        click.echo(f"Serving the recording, the mock matches all {resources}.")

"""`mockplatform dump`."""

from pathlib import Path

import click

from mockplatform.cli.connection_options import insecure_option, token_option
from mockplatform.cli.seed_output import add_output_options, save_seed
from mockplatform.client.http import BULK_TIMEOUT_SECONDS, Client
from mockplatform.errors import UserError, expect_shape
from mockplatform.seeds.writing import writer


@click.command()
@click.argument("url")
@add_output_options
@token_option
@insecure_option
def command(url: str, output: Path, force: bool, token: str | None, insecure: bool) -> None:
    """Write the data of a running mock or sandbox as a seed. It masks nothing, and needs the `control` scope.

    Unfinished runs load paused, and advancing one simulates its remaining trials. The seed omits:

    \b
      - faults, the journal, the clock and the settings
      - the next-run queue and pending scripted trials
      - the operations that generate examples, and agents added through toolAuth
    """
    writer.check_directory(output, force=force)
    with Client(url, token, insecure=insecure, timeout=BULK_TIMEOUT_SECONDS) as client:
        response = client.send("GET", "/_mock/dump")
        if response.status == 404:
            raise UserError(f"{client.url} is not a mockplatform server or sandbox. For a real server, use `record`.")
        with expect_shape(response.request):
            save_seed(client.require_success(response).json(), output, force=force)

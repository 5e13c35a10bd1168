"""`mockplatform load`."""

import click

from mockplatform.cli.completion import complete_path
from mockplatform.cli.connection_options import insecure_option, token_option
from mockplatform.client.http import BULK_TIMEOUT_SECONDS, Client
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading import documents


@click.command()
@click.argument("url")
@click.argument("seeds", nargs=-1, required=True, metavar="SEED...", shell_complete=complete_path)
@token_option
@insecure_option
def command(url: str, seeds: tuple[str, ...], token: str | None, insecure: bool) -> None:
    """Upload seeds and their files as the initial state of a running mock."""
    with Client(url, token, insecure=insecure, timeout=BULK_TIMEOUT_SECONDS) as client:
        seed = documents.read_seed(seeds)
        catalog = loader.upload_seed(seed, lambda body: client.request("PUT", "/_mock/seed", body=body).json())
    if seed.notice:
        click.echo(seed.notice, err=True)
    counts = (f"{len(catalog[kind])} {kind}" for kind in ("datasets", "experiments", "runs"))
    click.echo(f"Loaded {', '.join(counts)} into {client.url}.")

"""The options that select a source of runs, and the helpers that `view`, `compare`, `gate` and `run` share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from mockplatform.cli.completion import complete_path
from mockplatform.cli.connection_options import insecure_option, token_option
from mockplatform.client.http import Client
from mockplatform.errors import UserError
from mockplatform.json_codec import encode_json
from mockplatform.masking import mask_secrets
from mockplatform.reports.sources.http import HttpSource, MockSource
from mockplatform.reports.sources.selection import Source
lazy from mockplatform.domain.storage.store import Store
lazy from mockplatform.reports.sources.database import DatabaseSource
lazy from mockplatform.seeds.loading import loader

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
last_option = click.option("--last", is_flag=True, help="Use the newest run instead of RUN.")


def add_source_options(command: Command) -> Command:
    seed = click.option(
        "--seed",
        multiple=True,
        metavar="SEED",
        shell_complete=complete_path,
        help="Read this seed. Repeatable. Default: demo.",
    )
    url = click.option("--url", help="Read this server, a mock or a real one.")
    return seed(url(token_option(insecure_option(json_option(command)))))


@contextmanager
def open_source(
    seed: Sequence[str],
    url: str | None = None,
    token: str | None = None,
    insecure: bool = False,
    *,
    api_only: bool = False,
    is_masked: bool = True,
) -> Iterator[Source]:
    if seed and url is not None:
        raise click.UsageError("Give --seed or --url, not both.")
    if url is not None:
        with Client(url, token, insecure=insecure) as client:
            source = HttpSource(client, is_masked=is_masked)
            yield MockSource(client, is_masked=is_masked) if source.is_mock and not api_only else source
    else:
        name = f"seed {', '.join(seed)}" if seed else "the bundled demo"
        with loader.load_seed(seed or "demo")[0].open_transaction() as transaction:
            yield DatabaseSource(Store(transaction, 0), name, is_masked)


@contextmanager
def mask_errors() -> Iterator[None]:
    """Mask the message of a `UserError`, which may quote a prompt from a seed or from a server's response."""
    try:
        yield
    except UserError as error:
        raise UserError(mask_secrets(str(error))) from None


def check_run_selection(run: str | None, *, last: bool) -> None:
    if (run is not None) == last:
        raise click.UsageError("Give a RUN, which is the name or id of a run or a group, or else --last.")


def print_json(value: Any) -> None:
    click.echo(encode_json(value, indent=True))

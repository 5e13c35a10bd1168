"""The options of the commands that start a mock, and the gateway that they describe."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import click

from mockplatform.cli.completion import complete_path
lazy from mockplatform import app
lazy from mockplatform.cli.watching import SeedWatcher
lazy from mockplatform.domain.storage.database import Database
lazy from mockplatform.domain.storage.store import Store
lazy from mockplatform.sandbox.clock import Clock
lazy from mockplatform.sandbox.journal import JournalEntry
lazy from mockplatform.sandbox.settings import Settings
lazy from mockplatform.sandbox.state import State
lazy from mockplatform.seeds.generating.history import add_history
lazy from mockplatform.seeds.loading import loader
lazy from mockplatform.seeds.reading.documents import Seed
lazy from mockplatform.server import origins
lazy from mockplatform.server.gateway import Gateway
lazy from mockplatform.testing.records import LoggedRequest

Decorator = Callable[[Any], Any]


def declare_option(name: str, **options: Any) -> Decorator:
    """Declare `--name`, which can also be set by the environment variable MOCKPLATFORM_NAME."""
    variable_name = f"MOCKPLATFORM_{name.upper().replace('-', '_')}"
    return click.option(f"--{name}", envvar=variable_name, show_envvar=True, **options)


def _combine_decorators(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda decorated, decorator: decorator(decorated), reversed(decorators), command)


seed_option = declare_option(
    "seed",
    multiple=True,
    shell_complete=complete_path,
    help="A directory, a file or a bundled name. Repeatable. Default: demo.",
)

settings_options = _combine_decorators(
    declare_option(
        "api",
        type=click.Choice(["v1", "v2", "both"]),
        default="both",
        show_default=True,
        help="The API versions to serve. v2 answers v1 paths with 410, and v1 answers v2 paths with 404.",
    ),
    declare_option(
        "pace",
        type=click.Choice(["poll", "instant", "clock", "manual"]),
        default="poll",
        show_default=True,
        help="How a triggered run advances.",
    ),
    declare_option("token", multiple=True, metavar="TOKEN[:SCOPE,...]", help="Require a bearer token. Repeatable."),
    declare_option(
        "page-size",
        type=click.IntRange(1, 100),
        help="Page every list at this size by default, to catch a client that ignores nextPage.",
    ),
    declare_option(
        "now", metavar="TIME", help="Freeze the clock at this time, which makes ids and times reproducible."
    ),
    declare_option(
        "max-attempts",
        type=click.IntRange(0),
        help="Reject a trigger of more trials than this. The status is 422. Trials are models x examples x "
        "repetitions.",
    ),
    declare_option(
        "daily-attempts",
        type=click.IntRange(0),
        help="Reject trials past this many in a UTC day. The status is 429, with Retry-After until 00:00 UTC.",
    ),
)

hosting_options = _combine_decorators(
    declare_option("host", default="127.0.0.1", show_default=True, help="The address to listen on."),
    declare_option(
        "public-url",
        metavar="URL",
        help="The proxy's URL, used in links and allowed as Host and Origin. The proxy may strip its path.",
    ),
    declare_option("tls-cert", metavar="FILE", shell_complete=complete_path, help="A PEM certificate, to serve HTTPS."),
    declare_option("tls-key", metavar="FILE", shell_complete=complete_path, help="The certificate's PEM key."),
    declare_option(
        "cors-origin", multiple=True, metavar="ORIGIN", help="Allow pages of this origin, or *. Repeatable."
    ),
    declare_option(
        "allow-host", multiple=True, metavar="NAME", help="Answer to this host name, .SUFFIX or *. Repeatable."
    ),
    declare_option(
        "watch",
        is_flag=True,
        help="Reload the seeds when a document or an attached file changes. This drops clients' writes, except in "
        "existing sandboxes. An invalid edit prints its errors and keeps the last valid state. If a mount reports no "
        "changes, set WATCHFILES_FORCE_POLLING=1.",
    ),
    declare_option(
        "history",
        type=click.IntRange(1),
        metavar="DAYS",
        help="Add a daily trigger, up to today, to each experiment without runs. Scores drift, one day dips and one "
        "run fails. The seed and --now determine the history.",
    ),
    click.option(
        "--log/--no-log",
        default=None,
        envvar="MOCKPLATFORM_LOG",
        show_envvar=True,
        help="Print each API request's operation, status and fault to stderr, with credentials masked. "
        "It is the default of `serve` on a terminal.",
    ),
)


def load_gateway(
    sources: Sequence[str],
    *,
    token: Sequence[str],
    host: str = "127.0.0.1",
    public_url: str | None = None,
    cors_origin: Sequence[str] = (),
    allow_host: Sequence[str] = (),
    watch: bool = False,
    history: int | None = None,
    log: bool | None = None,
    **settings: Any,
) -> Gateway:
    start_settings = Settings().with_changes(settings | {"tokens": token})
    guard = origins.OriginPolicy(cors_origin, public_url, allow_host, on_loopback=origins.is_loopback(host))

    def build_state(database: Database, seed: Seed) -> State:
        if seed.notice:
            click.echo(seed.notice, err=True)
        if history:
            with database.open_transaction() as transaction:
                add_history(Store(transaction, Clock(start_settings.now).now()), history)
        return State(database)

    sources = sources or ["demo"]
    watcher = SeedWatcher(sources) if watch else None
    database, seed = loader.load_seed(sources)
    gateway = app.create_private_gateway(build_state(database, seed), start_settings, guard)
    if watcher:
        root = gateway.sandboxes.root
        watcher.start_reloading(
            seed, lambda edited: root.replace_data(build_state(loader.build_database(edited), edited))
        )
    if log:
        gateway.on_request = _print_request
    return gateway


def _print_request(entry: JournalEntry) -> None:
    request = LoggedRequest.from_json(entry.build_summary())
    with suppress(OSError):  # a closed stderr must not fail the request
        click.echo(f"{request.time} {request.operation or '-'} {request}", err=True)

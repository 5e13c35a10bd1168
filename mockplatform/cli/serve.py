"""`mockplatform serve`."""

import os
import signal
import sys
from typing import Any

import click

from mockplatform.cli import mock_options
from mockplatform.cli.aiohttp_import import import_aiohttp_lazily
from mockplatform.cli.completion import complete_path
lazy from mockplatform.server import async_server


class _Port(click.IntRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Kubernetes sets MOCKPLATFORM_PORT to `tcp://…` for a Service of that name."""
        return super().convert(8700 if str(value).startswith("tcp://") else value, param, ctx)


@click.command()
@click.argument("seeds", nargs=-1, metavar="[SEED]...", envvar="MOCKPLATFORM_SEED", shell_complete=complete_path)
@mock_options.declare_option("port", type=_Port(0, 65535), default=8700, show_default=True, help="0 picks a free one.")
@mock_options.hosting_options
@mock_options.settings_options
@click.option("--no-cache", is_flag=True, hidden=True, help="Disable the response cache, for benchmarks.")
def command(seeds: tuple[str, ...], port: int, log: bool | None, no_cache: bool, **options: Any) -> None:
    """Serve seeds: directories, files or bundled names. The default is MOCKPLATFORM_SEED, or else `demo`.

    A bundled name takes precedence, so write ./demo for a directory. SIGTERM or SIGINT stops the server immediately.

    In an environment variable, separate the items of a list with white space. A MOCKPLATFORM_PORT that starts with
    tcp:// is ignored, because Kubernetes sets it for a Service named mockplatform.
    """
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        # The state is only in memory, so there is nothing to wait for.
        signal.signal(signal_number, lambda *_: os._exit(0))
    import_aiohttp_lazily()
    tls = async_server.create_tls_context(options.pop("tls_cert"), options.pop("tls_key"))
    gateway = mock_options.load_gateway(seeds, log=sys.stderr.isatty() if log is None else log, **options)
    gateway.caching = not no_cache
    listener = async_server.create_listener(options["host"], port)
    url = async_server.build_listener_url(listener, options["host"], tls)
    async_server.serve_forever(gateway, listener, tls, lambda: click.echo(f"Listening on {url}"))

"""`mockplatform check`."""

import csv
import json
import sys
from pathlib import Path
from typing import Any

import click

from mockplatform.cli.connection_options import insecure_option, token_option
from mockplatform.client.http import MAX_RESPONSE_BYTES, Client
from mockplatform.client.platform import RemotePlatform
from mockplatform.output.files import write_report_file
from mockplatform.output.junit import render_junit
lazy from mockplatform.contract.crawler import check_server


@click.command("check")
@click.argument("url")
@click.option("--api", type=click.Choice(["v1", "v2"]), help="The version to check. Default: v1 if it is served.")
@click.option("--runs", type=click.IntRange(min=1), default=25, show_default=True, help="How many runs to sample.")
@click.option("--strict", is_flag=True, help="Fail on drift too: an extra field, or a violated assumed rule.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write the report as JUnit XML.")
@click.option("--force", is_flag=True, hidden=True, expose_value=False)
@token_option
@insecure_option
def command(
    url: str, api: str | None, runs: int, strict: bool, as_json: bool, junit: Path | None, **connection: Any
) -> None:
    """Check a server against the contract, with GET requests only.

    Exits with 1 if a rule is violated, or if the server has no result to check.
    """
    if junit:
        write_report_file(junit)
    previous_limit = csv.field_size_limit(MAX_RESPONSE_BYTES)  # one cell of an export holds a whole agent response
    click.get_current_context().call_on_close(lambda: csv.field_size_limit(previous_limit))
    with Client(url, **connection) as client:
        report = check_server(RemotePlatform(client, api), strict=strict, max_runs=runs)
    click.echo(json.dumps(report.to_json(), indent=2) if as_json else report.to_text())
    if junit:
        write_report_file(junit, render_junit(report.to_junit_cases()))
    sys.exit(0 if report.outcome == "passed" else 1)

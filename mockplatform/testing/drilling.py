"""The implementation of `mock_platform.drill`, which drills a function from a sandbox's current state."""

import warnings
from collections.abc import Callable

import click

from mockplatform import app
from mockplatform.drill import report as views
from mockplatform.drill.engine import Drill, DrillOptions
from mockplatform.drill.environment import InitialState
from mockplatform.drill.findings import DrillReport
from mockplatform.drill.functions import FunctionClient, suppress_abort_warnings
from mockplatform.errors import UserError
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state
from mockplatform.testing.connection import Connection


def drill_function[C](
    connection: Connection,
    function: Callable[[C], object],
    wrap: Callable[[Connection], C],
    options: DrillOptions,
    reference: Callable[[C], object] | None = None,
) -> DrillReport:
    """Call `function(wrap(case_connection))` for each case. Raises AssertionError if there are findings."""
    __tracebackhide__ = True
    reference_client = _build_client(reference, wrap) if reference else None
    with suppress_abort_warnings():
        report = Drill(_build_client(function, wrap), _get_starting_point(connection), options, reference_client).run()
    if report.findings:
        raise AssertionError(click.unstyle(views.format_report(report, views.CASE_ARGUMENT)))
    for line in views.group_reasons(report.inconclusive):
        warnings.warn(f"The drill could not evaluate {line}.", stacklevel=3)
    return report


def _build_client[C](function: Callable[[C], object], wrap: Callable[[Connection], C]) -> FunctionClient:
    name = getattr(function, "__name__", type(function).__name__).replace("<lambda>", "the function")
    return FunctionClient(name, lambda gateway, url: function(wrap(Connection.from_gateway(gateway, url))))


def _get_starting_point(connection: Connection) -> InitialState:
    """A remote sandbox is copied into this process, where the drill can intercept each request."""
    if connection.gateway and (sandbox := connection.gateway.sandboxes.find_by_token(connection.token or "")):
        return InitialState.from_sandbox(connection.gateway, sandbox)
    settings, catalog, clock = (connection.call_route("GET", path) for path in ("settings", "catalog", "clock"))
    if settings["tokens"] or any(experiment["queuedRuns"] for experiment in catalog["experiments"].values()):
        raise UserError(
            "The drill copies the sandbox into this process, and a server gives out neither its tokens nor its "
            "scripted runs. Run this test without --mock-platform-url, or drill a MockPlatform() of its own."
        )
    state = load_starting_state(connection.call_route("GET", "dump"))
    gateway = app.create_private_gateway(state, Settings().with_changes(settings | {"now": clock["now"]}))
    return InitialState.from_sandbox(gateway, gateway.sandboxes.root)

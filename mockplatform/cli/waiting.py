"""Polling until runs end, with retries while the server is unavailable."""

import sys
import time
from collections.abc import Callable

import click

from mockplatform.cli.numbers import FiniteFloatRange
from mockplatform.client.http import ClientError
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import ACTIVE_STATUSES

DEFAULT_TIMEOUT = 1800
_MAX_DELAY_SECONDS = 5

timeout_option = click.option(
    "--timeout", type=FiniteFloatRange(0, 1e7), help=f"Seconds to wait for the run. Default: {DEFAULT_TIMEOUT}."
)


class Poller:
    """Polls with exponential backoff until `timeout` seconds have passed. It reports progress on stderr."""

    def __init__(self, timeout: float | None, *, cost_interval: float = 2, cost_timeout: float = 10) -> None:
        self._cost_interval, self._cost_timeout = cost_interval, cost_timeout
        self._timeout = DEFAULT_TIMEOUT if timeout is None else timeout
        self._deadline = time.monotonic() + self._timeout
        self._delay = 0.02
        self._last_message = ""

    def retry_until_deadline[T](self, read: Callable[[], T]) -> T:
        """Call `read` until it has no transient error, and return its result. At the deadline, exit with 1."""
        while True:
            try:
                return read()
            except ClientError as error:
                if not error.transient:
                    raise
                self._print_progress(f"Still waiting: {error}\n")
                if not self._sleep():
                    raise click.ClickException(f"Timed out after {self._timeout:g} s. {error}") from None

    def wait_until_ended(self, read_runs: Callable[[], list[Json]]) -> None:
        """Poll until the runs end or the deadline passes."""
        while True:
            runs = self.retry_until_deadline(read_runs)
            done, total = (sum(run[key] for run in runs) for key in ("progressCurrent", "progressTotal"))
            self._print_progress(f"{done:,} of {total:,} trials done" + ("\r" if sys.stderr.isatty() else "\n"))
            if not any(run["status"] in ACTIVE_STATUSES for run in runs):
                break
            if not self._sleep():
                click.echo(f"\nTimed out after {self._timeout:g} s. The run continues on the server.", err=True)
                break
        click.echo(err=True)

    def wait_for_final_cost(self, read_runs: Callable[[], list[Json]]) -> None:
        """Poll ended runs until their `cost` is unchanged for `cost_interval` seconds, or `cost_timeout` pass.

        The platform updates `cost` after a run ends, and no field shows that it is final. v1's runs have no `cost`.
        """
        deadline = min(self._deadline, time.monotonic() + self._cost_timeout)
        previous_costs = None
        while costs := [run["cost"] for run in self.retry_until_deadline(read_runs) if "cost" in run]:
            if costs == previous_costs:
                return
            if time.monotonic() + self._cost_interval > deadline:
                click.echo("Timed out waiting for the final cost. The reported cost may be too low.", err=True)
                return
            previous_costs = costs
            time.sleep(self._cost_interval)

    def _print_progress(self, message: str) -> None:
        if message != self._last_message:
            click.echo(message, err=True, nl=False)
            self._last_message = message

    def _sleep(self) -> bool:
        """Sleep for the next backoff delay. Return False without sleeping if the deadline has passed."""
        if (remaining_seconds := self._deadline - time.monotonic()) <= 0:
            return False
        self._delay = min(self._delay * 1.5, _MAX_DELAY_SECONDS)
        time.sleep(min(self._delay, remaining_seconds))
        return True

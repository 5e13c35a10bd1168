"""One method for each control route."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any, Literal
from urllib.parse import quote, urlencode

import msgspec

from mockplatform.seeds.diagnostics import SeedError
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading import documents
from mockplatform.seeds.reading.documents import Sources
from mockplatform.testing.connection import Connection, ControlError, serialize_seed
from mockplatform.testing.records import (
    AddedRun,
    EndingName,
    EvaluatorSummary,
    ExperimentHandle,
    ExperimentReference,
    Fault,
    LoggedRequest,
    NameIndex,
    PassRates,
    ResourceHandle,
    RunHandle,
    RunReference,
    Trials,
)
lazy from mockplatform.drill.engine import DrillOptions
lazy from mockplatform.drill.findings import DrillReport
lazy from mockplatform.testing.drilling import drill_function

__tracebackhide__ = True  # pytest shows the test's line, not this module's


class Controls:
    """Controls one sandbox. Point the client under test at `url`; `token` has every scope there."""

    def __init__(self, connection: Connection) -> None:
        self._attach(connection)

    def _attach(self, connection: Connection) -> None:
        self._connection, self.url, self.token = connection, connection.url, connection.token
        self._call = connection.call_route
        self._drilled_scripts: Counter[str] = Counter()
        """The number of scripted runs that drills used, by experiment id. Drills use copies, so these stay queued."""

    @property
    def runs(self) -> Mapping[str, RunHandle]:
        """The named runs, with their current status."""
        return self._fetch_handles("runs", RunHandle)

    @property
    def experiments(self) -> Mapping[str, ExperimentHandle]:
        return self._fetch_handles("experiments", ExperimentHandle)

    @property
    def datasets(self) -> Mapping[str, ResourceHandle]:
        return self._fetch_handles("datasets", ResourceHandle)

    @property
    def evaluators(self) -> Mapping[str, ResourceHandle]:
        return self._fetch_handles("evaluators", ResourceHandle)

    def summary(self, run: RunReference) -> PassRates:
        """Return the run's pass rates, to check a client's own calculation against."""
        data = self._call("GET", f"runs/{_quote_id(run)}/summary")
        evaluators = {name: EvaluatorSummary.from_json(item) for name, item in data["evaluators"].items()}
        return PassRates.from_json(data, evaluators=evaluators)

    def advance(self, run: RunReference, trials: int | None = None) -> str:
        """Execute `trials` more trials, or all if it is None. Returns the run's status."""
        return str(self._call("POST", f"runs/{_quote_id(run)}/advance", {"trials": trials})["status"])

    def add_run(
        self, trials: Trials | None = None, *, experiment: ExperimentReference | None = None, **keys: Any
    ) -> AddedRun:
        """Add a run. `keys` are those of a run's spec. Without `experiment`, one is made to fit the trials."""
        body = {"trials": trials, "experiment": _get_id(experiment) if experiment else experiment} | keys
        return AddedRun.from_json(self._call("POST", "runs", body))

    def add_experiment(
        self, examples: int | Sequence[str | Mapping[str, Any]] | None = None, **keys: Any
    ) -> ExperimentHandle:
        """Add an experiment with these examples, or that many: 3 by default. `keys` are those of its spec."""
        experiment = self._call("POST", "experiments", {"examples": examples} | keys)
        return ExperimentHandle.from_json(experiment, queued_runs=0)

    def next_run(
        self,
        experiment: ExperimentReference,
        like: RunReference | None = None,
        *,
        trials: Trials | None = None,
        ending: EndingName | None = None,
        after: int | None = None,
        judge_down: bool | Sequence[str] | None = None,
        quality: float | None = None,
        model: str | None = None,
    ) -> None:
        """Script the run of the experiment's next trigger. Calls are queued: one for each trigger, in order."""
        script = {"trials": trials, "ending": ending, "after": after, "judgeDown": judge_down, "quality": quality}
        body = script | {"like": _get_id(like) if like else like, "model": model}
        self._call("POST", f"experiments/{_quote_id(experiment)}/next-run", body)

    def finish_generation(self, id: str) -> str:
        """End a generation of examples now. Returns its status."""
        return str(self._call("POST", f"generations/{_quote_id(id)}/finish")["status"])

    def credentials(self) -> dict[str, bool]:
        return dict(self._call("GET", "credentials")["credentials"])

    def connect(self, credential: str) -> None:
        self._call("PUT", f"credentials/{_quote_id(credential)}")

    def disconnect(self, credential: str) -> None:
        self._call("DELETE", f"credentials/{_quote_id(credential)}")

    def fail(
        self,
        operation: str | None = None,
        *,
        path: str | None = None,
        method: str | None = None,
        query: Mapping[str, str | int] | None = None,
        skip: int = 0,
        times: int | None = 1,
        status: int | None = None,
        retry_after: int | None = None,
        headers: Mapping[str, str] | None = None,
        body: Any = None,
        delay_ms: float | None = None,
        drop: Literal["reset", "truncate", "hang"] | None = None,
        after: bool = False,
    ) -> Fault:
        """Make matching requests fail `times` times (always, if None), after the first `skip` matches."""
        choice = {"operation": operation, "path": path, "method": method, "query": query, "skip": skip, "times": times}
        effect = {"status": status, "retryAfter": retry_after, "body": body, "delayMs": delay_ms, "drop": drop}
        return Fault.from_json(self._call("POST", "faults", choice | effect | {"headers": headers, "after": after}))

    def faults(self) -> list[Fault]:
        return [Fault.from_json(item) for item in self._call("GET", "faults")["faults"]]

    def clear_faults(self, fault: Fault | None = None) -> None:
        """Remove `fault`, or all faults if it is None."""
        self._call("DELETE", f"faults/{fault.id}" if fault else "faults")

    def requests(
        self,
        operation: str | None = None,
        *,
        path: str | None = None,
        method: str | None = None,
        status: int | None = None,
        last: int | None = None,
    ) -> list[LoggedRequest]:
        """Return the requests that the API has received, oldest first. `path` is a glob."""
        filters = {"operation": operation, "path": path, "method": method, "status": status, "last": last}
        query = urlencode({key: value for key, value in filters.items() if value is not None})
        journal = self._call("GET", f"requests?{query}")
        if journal["dropped"] and not last:
            warnings.warn(f"The journal has dropped its oldest {journal['dropped']} requests.", stacklevel=2)
        return [LoggedRequest.from_json(item) for item in journal["requests"]]

    def clear_requests(self) -> None:
        self._call("DELETE", "requests")

    def violations(self) -> list[dict[str, Any]]:
        """Return the journal's requests that violate openapi.yaml, each with a `severity` and a `reason`."""
        return list(self._call("GET", "violations")["violations"])

    def verify(self, *, strict: bool = False) -> None:
        """Raise AssertionError for violations of severity "error". Others are warnings, unless `strict`."""
        errors = []
        for violation in self.violations():
            line = " ".join(filter(None, (violation["method"], violation["path"], violation["reason"])))
            if strict or violation["severity"] == "error":
                errors.append(line)
            else:
                warnings.warn(line, stacklevel=2)
        if errors:
            raise AssertionError("\n  ".join(["The client broke the contract:", *errors]))

    def verify_used(self) -> None:
        """Raise AssertionError for an unfired fault with a finite `times`, or an untriggered script."""
        problems = []
        if unfired := [str(item.operation or item.path) for item in self.faults() if item.times and not item.fired]:
            problems.append(f"A fault never fired: {', '.join(unfired)}")
        waiting = [name for name, item in self.experiments.items() if item.queued_runs > self._drilled_scripts[item.id]]
        if waiting:
            problems.append(f"A scripted run was never triggered: {', '.join(waiting)}")
        if problems:
            raise AssertionError("\n".join(problems))

    def drill(
        self,
        client: Callable[[Controls], object],
        *,
        case: str | None = None,
        skip: Sequence[str] = (),
        ignore: Sequence[str] = (),
        timeout: float = 60,
        jobs: int = 1,
        reference: Callable[[Controls], object] | None = None,
    ) -> DrillReport:
        """Run `client(platform)` in every case, on copies of this state. Raises AssertionError with findings.

        `reference` is a second client, whose outcome must be the same in the baseline case and in each data case.
        """
        options = DrillOptions(case, skip, ignore, timeout, jobs)
        report = drill_function(self._connection, client, Controls, options, reference)
        self._drilled_scripts |= report.scripts_used
        return report

    def now(self) -> datetime:
        return datetime.fromisoformat(self._call("GET", "clock")["now"])

    def set_clock(self, now: datetime | str | None) -> None:
        """Freeze the clock at `now`. None restores the wall clock."""
        self._call("POST", "clock", {"now": now})

    def advance_clock(self, seconds: float | timedelta) -> None:
        seconds = seconds.total_seconds() if isinstance(seconds, timedelta) else seconds
        self._call("POST", "clock", {"advanceSeconds": seconds})

    def settings(self) -> dict[str, Any]:
        return dict(self._call("GET", "settings"))

    def configure(self, **settings: Any) -> None:
        """Change pace, api, page_size, tokens, max_attempts or daily_attempts, until the next reset."""
        self._call("PATCH", "settings", settings)

    def add_seed(self, seed: Sources) -> None:
        """Add documents, or a directory or file of them, to the current state."""
        contents = documents.read_seed(seed)
        if problems := contents.all_diagnostics:
            raise SeedError(problems)
        self._call("POST", "seed", contents.as_json())

    def load(self, seed: Sources) -> None:
        """Make `seed` the starting state and the current one."""
        loader.upload_seed(documents.read_seed(seed), lambda body: self._call("PUT", "seed", msgspec.Raw(body)))

    def dump(self) -> list[dict[str, Any]]:
        """Return the state as documents that `load` accepts."""
        return list(self._call("GET", "dump"))

    def reset(self) -> None:
        """Restore the starting data, clock and settings, and clear the faults and the journal."""
        self._call("POST", "reset")
        self._drilled_scripts.clear()

    @contextmanager
    def sandbox(self, seed: Sources | None = None, **settings: Any) -> Iterator[Controls]:
        """Yield a private copy of the starting state, or of `seed`. The block ends with `verify_used`."""
        with self._connection.open_sandbox(serialize_seed(seed), settings) as connection:
            yield (sandbox := Controls(connection))
            with suppress(ControlError):  # the sandbox has expired
                sandbox.verify_used()

    def _fetch_handles[R: ResourceHandle](self, kind: str, record: type[R]) -> Mapping[str, R]:
        catalog = self._call("GET", "catalog")[kind]
        return NameIndex({name: record.from_json(fields, name=name) for name, fields in catalog.items()})


def _get_id(reference: ResourceHandle | str) -> str:
    return reference if isinstance(reference, str) else reference.id


def _quote_id(reference: ResourceHandle | str) -> str:
    return quote(_get_id(reference), safe="")

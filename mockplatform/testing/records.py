"""The typed arguments and results of the control routes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal, Self, TypedDict

from mockplatform.errors import suggest_name
from mockplatform.sandbox.messages import to_snake_case

EndingName = Literal["cancelled", "timed-out", "agent-lost", "failed", "not-started", "never"]


class Trial(TypedDict, total=False):
    """One trial of a run: `Trial(score=0.49)`. Its keys are those of a seed's trial, and all are optional."""

    example: int | str
    """The example's number, from 1, or its id. The default is the next in order."""
    trial_index: int
    score: float
    """The score that every evaluator gives."""
    scores: Mapping[str, float | str | Mapping[str, Any]]
    """Each evaluator's score: a number, a choice, or a mapping such as `{"error": "The judge timed out."}`."""
    response: str | None
    error: str
    """The agent's error."""
    blocked: bool | Mapping[str, str]
    """True, or the `tool`, `credential` and `peer` that blocked it."""
    failure_kind: str
    nodes: Mapping[str, Literal["succeeded", "failed", "skipped", "ran"]]
    """A workflow's path."""
    prompt: str
    expected_response: str
    input_artifact: Mapping[str, Any]
    expected_artifact: Mapping[str, Any]
    artifacts: Sequence[Mapping[str, Any]]
    """The files that the agent produced, each with a `filename` and its `content` or `base64`."""
    steps: Sequence[Mapping[str, Any]]
    duration_seconds: float
    tokens: Mapping[str, int]
    cost: float
    turns: int
    agent_seconds: float
    skills: Sequence[str]
    judge: Mapping[str, float]
    reused: bool
    id: str
    created_at: datetime | str
    error_message: str
    backfilled_by: Literal["cancelled", "timed-out", "agent-lost", "failed"] | None
    events: Sequence[Mapping[str, Any]]
    messages: Sequence[Mapping[str, Any]]
    recorded: Mapping[str, Any]


Trials = Sequence[Trial | Mapping[str, Any]]


@dataclass(frozen=True)
class _Record:
    @classmethod
    def from_json(cls, data: dict[str, Any], **overrides: Any) -> Self:
        """Build the record from a response. Keys that a newer server adds are ignored."""
        values = {to_snake_case(key): value for key, value in data.items()} | overrides
        return cls(**{field.name: values.get(field.name) for field in fields(cls)})


@dataclass(frozen=True)
class ResourceHandle(_Record):
    """The name and id of a resource, such as a dataset or an evaluator."""

    name: str
    id: str


@dataclass(frozen=True)
class ExperimentHandle(ResourceHandle):
    """An experiment, with the number of its queued scripted runs."""

    dataset_id: str | None
    queued_runs: int


@dataclass(frozen=True)
class RunHandle(ResourceHandle):
    """A run that has a name."""

    status: str
    run_group_id: str
    experiment_id: str


@dataclass(frozen=True)
class AddedRun(RunHandle):
    """A run that a test has added, with the ids of its dataset and its results."""

    dataset_id: str
    result_ids: list[str]


RunReference = RunHandle | str
"""A run, its id or its name."""
ExperimentReference = ResourceHandle | str
"""An experiment, its id or its name."""


@dataclass(frozen=True)
class _Verdicts(_Record):
    pass_rate: float | None
    """The fraction of verdicts that passed, from 0 to 1, or None if there are no verdicts."""
    passed: int
    verdicts: int


@dataclass(frozen=True)
class EvaluatorSummary(_Verdicts):
    """One evaluator's verdicts and mean score in a run."""

    mean: float | None


@dataclass(frozen=True)
class PassRates(_Verdicts):
    """A run's verdicts, in total and by evaluator."""

    blocked: int
    evaluators: dict[str, EvaluatorSummary]


@dataclass(frozen=True)
class Fault(_Record):
    """A fault that was set, and how often it has fired."""

    id: int
    operation: str | None
    path: str | None
    times: int | None
    fired: int


@dataclass(frozen=True)
class LoggedRequest(_Record):
    method: str
    path: str
    query: dict[str, str]
    operation: str | None
    version: str | None
    status: int | None
    """None if the connection was dropped before a response."""
    fault: int | None
    token_number: int | None
    """The 1-based index of its token among the configured tokens. None for any other token, or for no token."""
    time: str
    headers: dict[str, str]
    """Names are in lower case, and credentials are masked."""
    body: Any
    """The decoded body, or None if it was not JSON."""

    def __str__(self) -> str:
        query = "&".join(f"{key}={value}" for key, value in self.query.items())
        fault = f" (fault {self.fault})" if self.fault else ""
        target = f"{self.path}?{query}" if query else self.path
        return ascii(f"{self.method} {target} -> {self.status or 'dropped'}{fault}")[1:-1]  # without the quotes


class NameIndex[T](dict[str, T]):
    """Records by name. An unknown name raises a KeyError that suggests the closest match."""

    def __missing__(self, name: str) -> T:
        raise KeyError(f"The seed has no '{name}'. {suggest_name(name, self)}")

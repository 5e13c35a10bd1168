"""The parameters of a simulated target."""

from typing import Any

from msgspec import UNSET

from mockplatform.domain.types.records import Json, Record


class Distribution(Record, frozen=True):
    """A normal distribution."""

    mean: float
    sd: float = 0


class SimulatedTool(Record, frozen=True):
    """A tool that the agent calls if the prompt contains the text `when`."""

    name: str
    when: str = ""
    credential: str | None = None
    peer: str | None = None
    args: Json = {}
    result: Any = UNSET


class Behaviour(Record, frozen=True):
    """The probabilities and distributions from which a simulated trial is drawn."""

    quality: float = 0.85
    """The probability of the expected answer."""
    error_rate: float = 0
    no_verdict_rate: float = 0
    duration_seconds: Distribution = Distribution(6.5, 2)
    cost: Distribution = Distribution(0.018, 0.005)
    turns: Distribution = Distribution(3, 1)
    tokens: Distribution = Distribution(2400, 500)
    tools: tuple[SimulatedTool, ...] = ()

"""The measures of an attempt, and the format of their values.

The titles follow Tessl's reports, in which a "solve" is an attempt.
"""

import math
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from mockplatform.domain.aggregation import ScoreAggregate
from mockplatform.reports.attempts import Attempt
from mockplatform.reports.statistics.samples import EPSILON, SampleStatistics

DASH = "–"
HIDDEN = "hidden"

Format = Callable[[float], str]


def format_percent(percent: float) -> str:
    """Format a number from 0 to 100 as a whole percentage, truncated: 84.7 is 84%.

    Floating-point error of up to EPSILON / 2 is ignored, so that 0.58 × 100 is 58%.
    """
    return f"{math.floor(percent + EPSILON / 2)}%"


format_dollars: Format = "${:,.4f}".format
_format_seconds: Format = "{:,.1f}s".format


def format_ratio(ratio: float | None) -> str:
    """Format a ratio from 0 to 1 as a percentage, truncated to one decimal so that only 1 is shown as 100%."""
    return DASH if ratio is None else f"{math.floor(round(ratio * 1000, 6)) / 10:g}%"


def format_pass_rate(aggregate: ScoreAggregate) -> str:
    counts = f"{aggregate.passed:,} of {aggregate.verdicts:,}"
    return f"{format_ratio(aggregate.pass_rate)} ({counts})" if aggregate.verdicts else DASH


def format_p_value(p_value: float) -> str:
    return "p-value < 0.0001" if p_value < 0.0001 else f"p-value {p_value:.2g}"


def _format_integer(value: float) -> str:
    return f"{math.floor(value + 0.5):,}"


def _format_decimal(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


class Measure(NamedTuple):
    """A number that is read from an attempt, and its format. A shared report hides it if `is_private`."""

    key: str
    title: str
    read: Callable[[Attempt], float | None]
    format: Format
    format_delta: Format | None = None
    """The format of a deviation or a difference, if that is not `format`."""
    shows_sd: bool = True
    missing_text: str = DASH
    is_private: bool = False

    def format_magnitude(self, value: float) -> str:
        return (self.format_delta or self.format)(abs(value))

    def format_signed(self, value: float) -> str:
        """Format a difference with its sign, unless it rounds to zero."""
        text = self.format_magnitude(value)
        return text if text == self.format_magnitude(0) else f"{'-' if value < 0 else '+'}{text}"

    def format_cell(self, statistics: SampleStatistics | None) -> str:
        """Format the mean and standard deviation. `statistics` is None if a shared report hides this measure."""
        if statistics is None:
            return HIDDEN
        if not statistics.count:
            return self.missing_text
        sd = f" ± {self.format_magnitude(statistics.sd)}" if self.shows_sd else ""
        counts = f" (n={statistics.count:,} of {statistics.count + statistics.missing:,})" if statistics.missing else ""
        return f"{self.format(statistics.mean)}{sd}{counts}"

    def format_statistics(self, statistics: SampleStatistics) -> dict[str, str]:
        """Format the statistics of a sample that is not empty."""
        texts = {name: self.format(value) for name, value in statistics.to_dict().items() if value is not None}
        return texts | {"sd": self.format_magnitude(statistics.sd)}

    def format_full_cell(self, statistics: SampleStatistics | None) -> str:
        """Format all of `statistics`, one on each line."""
        if statistics is None or not statistics.count:
            return self.format_cell(statistics)
        texts = self.format_statistics(statistics)
        lines = [f"{'med' if name == 'median' else name:<4} {text}" for name, text in texts.items()]
        missing = f"\nn={statistics.missing:,} missing" if statistics.missing else ""
        return "\n".join([*lines, f"n={statistics.count:,}{missing}"])


def _make_getter(path: str, name: str) -> Callable[[Attempt], float | None]:
    """Return a getter for the field `name` of the attempt's optional attribute `path`, such as `tokens`."""
    read_part = attrgetter(path)
    return lambda attempt: getattr(record, name) if (record := read_part(attempt)) else None


_build_token_measure = partial(Measure, format=_format_integer, shows_sd=False)
SCORE = Measure("score", "Score", attrgetter("score"), format_percent, "{:.1f}pp".format)
COST = Measure("cost", "Cost / solve", _make_getter("measures", "cost"), format_dollars, is_private=True)
JUDGE_COST = Measure("judgeCost", "Judge cost", _make_getter("measures.judge", "cost"), format_dollars, is_private=True)
RANKED_MEASURES = (
    SCORE,
    COST,
    Measure("durationSeconds", "Duration", lambda attempt: attempt.duration, _format_seconds),
    _build_token_measure("tokens", "Tokens / solve", _make_getter("tokens", "total")),
)
TURNS = Measure("turns", "Turns / solve", _make_getter("measures", "turns"), _format_decimal)
SUMMARY_MEASURES = (*RANKED_MEASURES, TURNS)
_build_trace_measure = partial(Measure, format=_format_decimal, missing_text="unavailable")
DETAIL_MEASURES = (
    Measure("agentSeconds", "Agent time", _make_getter("measures", "agent_seconds"), _format_seconds),
    _build_token_measure("inputTokens", "Input tokens", _make_getter("tokens", "input")),
    _build_token_measure("outputTokens", "Output tokens", _make_getter("tokens", "output")),
    _build_token_measure("cacheReadTokens", "Cache read tokens", _make_getter("tokens", "cache_read")),
    _build_token_measure("cacheCreationTokens", "Cache creation tokens", _make_getter("tokens", "cache_creation")),
    JUDGE_COST,
    Measure("judgeSeconds", "Judge time", _make_getter("measures.judge", "seconds"), _format_seconds, is_private=True),
    _build_token_measure("judgeTokens", "Judge tokens", attrgetter("judge_tokens"), is_private=True),
    _build_trace_measure("traceTurns", "LLM turns in trace", _make_getter("trace_counts", "llm_turns")),
    _build_trace_measure("toolCalls", "Tool calls in trace", _make_getter("trace_counts", "tool_calls")),
)

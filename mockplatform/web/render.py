"""The Jinja options, globals and filters of the templates."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined

from mockplatform.domain import times
from mockplatform.errors import pluralize
from mockplatform.json_codec import encode_json
from mockplatform.reports.analysis.difference import format_setting
from mockplatform.reports.analysis.pairing import is_edited
from mockplatform.reports.analysis.report import Ranking, format_activation, format_skills
from mockplatform.reports.notices import describe_cause, get_attempts_qualifier, get_qualifier
from mockplatform.reports.statistics import measures
from mockplatform.reports.variants import Variant, format_status, get_first_scenario

_CONTROL_CHARACTERS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WORD_BREAK = re.compile(r"(?<=[_./])|(?<=[a-z])(?=[A-Z])")
"""Where a line may break within a name such as `lookup_order` or `BillingAgent`."""

JINJA_OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "undefined": StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
}


class FileLink(NamedTuple):
    """The URL of a trial's file, or the reason why it is unavailable."""

    url: str | None
    unavailable_reason: str = ""


class Axis(NamedTuple):
    """A chart's scale, from zero to `maximum`. Positions are percentages, so that a chart fits any width."""

    maximum: float

    def get_position(self, value: float) -> str:
        return f"{self._to_percent(value):.2f}%"

    def get_width(self, low: float, high: float) -> str:
        return f"{self._to_percent(high) - self._to_percent(low):.2f}%"

    def _to_percent(self, value: float) -> float:
        return 100 * min(max(value / self.maximum, 0), 1)


def build_axis(measure: measures.Measure, rankings: Sequence[Ranking]) -> Axis:
    spreads = [ranking.statistics for ranking in rankings if ranking.statistics and ranking.statistics.count]
    highest = max((max(spread.mean + spread.sd, spread.high) for spread in spreads), default=0)
    return Axis(100 if measure is measures.SCORE else highest or 1)


def escape_controls(html: str) -> str:
    """Replace control characters and bidirectional overrides with their escape sequences."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], html)


def register_template_functions(environment: Environment) -> None:
    environment.globals |= {"m": measures, "build_axis": build_axis, "is_edited": is_edited, "is_served": lambda: False}
    environment.filters |= {
        "pluralize": pluralize,
        "qualifier": get_qualifier,
        "attempt_qualifier": lambda attempt: get_attempts_qualifier([attempt]),
        "cause": lambda attempt: describe_cause([attempt]),
        "status": format_status,
        # These two run for every attempt, and Jinja calls a filter several times as fast as a function.
        "percent": measures.format_percent,
        "measure_text": Variant.format_measure,
        "setting": format_setting,
        "activation": format_activation,
        "skills": format_skills,
        "example": get_first_scenario,
        "timestamp": times.format_minute,
        "split_words": _WORD_BREAK.split,
        "shorten": lambda text, width: text if len(text) <= width else text[: width - 1].rstrip() + "…",
        "format_json": lambda value: value if isinstance(value, str) else encode_json(value, indent=True).decode(),
    }

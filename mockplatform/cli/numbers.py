"""The click type of an option that takes a bounded float."""

import math
from typing import Any

import click


class FiniteFloatRange(click.FloatRange):
    """A number in a range. It rejects NaN, which `click.FloatRange` accepts and which would pass any gate."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number

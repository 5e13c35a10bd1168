"""The list of data cases."""

from collections.abc import Sequence

from mockplatform.drill.data.context import DataCase
from mockplatform.drill.data.files import FILE_CASES
from mockplatform.drill.data.resumption import plan_resumption_cases
from mockplatform.drill.data.rows import ROW_CASES
from mockplatform.drill.data.verdicts import VERDICT_CASES
from mockplatform.drill.traffic import Exchange


def plan_data_cases(baseline: Sequence[Exchange]) -> list[DataCase]:
    """Return the data cases for a client with the `baseline` requests."""
    return [*VERDICT_CASES, *ROW_CASES, *FILE_CASES, *plan_resumption_cases(baseline)]

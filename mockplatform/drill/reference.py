"""Compares a client's outcome with that of a reference client, such as its predecessor on API v1."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mockplatform.drill.cases import Case
from mockplatform.drill.comparison import ExpectedOutput, OutputDiff
from mockplatform.drill.findings import Defect, DefectKind
from mockplatform.drill.outcomes import ClientOutcome

_TIMESTAMP = re.compile(r"\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?")


def find_reference_mismatch(
    case: Case,
    outcomes: Sequence[ClientOutcome],
    reference_outcomes: Sequence[ClientOutcome],
    ignored: Sequence[re.Pattern[str]],
) -> Defect | None:
    """Return the difference between two clients. Lines that vary between one client's outcomes are not compared."""
    actual, expected = (
        ExpectedOutput(list(map(_mask_timestamps, items)), ignored) for items in (outcomes, reference_outcomes)
    )
    missing, added = expected.compare(actual.outcomes[0]).missing, actual.compare(expected.outcomes[0]).missing
    if actual.termination != expected.termination:
        behaviour = f"It {actual.termination}, but the reference {expected.termination}."
    elif missing or added:
        behaviour = f"It {actual.termination} as the reference did, with a different result."
    else:
        return None
    client_message = "" if outcomes[0].succeeded else outcomes[0].error_output
    return Defect(case, DefectKind.REFERENCE_MISMATCH, None, behaviour, client_message, OutputDiff(missing, (), added))


def _mask_timestamps(outcome: ClientOutcome) -> ClientOutcome:
    """Replace each timestamp with a placeholder. Its presence is compared, but its format differs between versions."""
    return replace(outcome, texts={stream: _TIMESTAMP.sub("{time}", text) for stream, text in outcome.texts.items()})

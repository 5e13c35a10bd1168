"""Times are integer milliseconds since the Unix epoch, which is the platform's precision."""

import re
from datetime import UTC, datetime, timedelta

lazy from dateutil import parser

DAY_MILLIS = 86_400_000
DEFAULT_SEED_TIME = 1_789_376_400_000
"""2026-09-14T09:00:00Z: the default time of seeded entities."""
MAX_TIME = 253_370_764_800_000
"""9999-01-01, which leaves room for a run to finish before dates overflow."""

_EPOCH = datetime(1970, 1, 1)
_EPOCH_IN_UTC = _EPOCH.replace(tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def format_naive(millis: int) -> str:
    """Format `millis` in UTC without a zone suffix, as in `2026-09-14T09:00:00.000`."""
    return (_EPOCH + millis * _MILLISECOND).isoformat("T", "milliseconds")


def format_minute(millis: int) -> str:
    """Format `millis` in UTC to the minute, as in `2026-09-14 09:00`."""
    return format_naive(millis)[:16].replace("T", " ")


def format_iso(millis: int) -> str:
    return format_naive(millis) + "Z"


def parse_time(text: str) -> int:
    """Parse `text` in any unambiguous format, or raise ValueError. The default zone is UTC."""
    try:
        parsed = datetime.fromisoformat(text)
    except ValueError:
        parsed = _parse_non_iso(text.strip())
    millis = (parsed - (_EPOCH_IN_UTC if parsed.tzinfo else _EPOCH)) // _MILLISECOND
    if not 0 <= millis <= MAX_TIME:
        raise ValueError(f"'{text}' is not between the years 1970 and 9998.")
    return millis


def _parse_non_iso(text: str) -> datetime:
    def resolve_offset(name: str | None, seconds: int | None) -> int:
        if name and seconds is None:
            raise ValueError(name)
        return seconds or 0

    hint = "Write it as 2026-09-14T09:30:00Z."
    year_first = bool(re.match(r"\d{4}", text))
    # dateutil follows POSIX, in which "GMT+2" is UTC-02:00. Users mean UTC+02:00.
    plain = re.sub(r"(?i)\b(?:GMT|UTC)(?=[+-]\d)", "", text)
    try:  # with two sets of defaults and field orders, whose results are equal only if `text` is unambiguous
        first, second = (
            parser.parse(
                plain, default=default, dayfirst=swap and not year_first, yearfirst=swap, tzinfos=resolve_offset
            )
            for default, swap in ((datetime(2000, 1, 1), False), (datetime(2004, 3, 3), True))
        )
    except ValueError, OverflowError:
        raise ValueError(f"'{text}' is not a time with a known zone. {hint}") from None
    if first != second:
        raise ValueError(f"'{text}' could mean more than one day. {hint}")
    return first

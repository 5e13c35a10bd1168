"""The base class of user errors, and helpers that format error messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
lazy from difflib import get_close_matches

_MAX_NAMES_LISTED = 12


class UserError(Exception):
    """Invalid usage or input. The CLI prints the message without a traceback, and exits with status 2."""


@contextmanager
def expect_shape(subject: str) -> Iterator[None]:
    """Convert the exceptions from reading JSON of an unexpected shape into a UserError that names `subject`."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
        cause = f"it lacks the key {error}" if isinstance(error, KeyError) else str(error)
        raise UserError(escape_control_characters(f"{subject} does not have the expected shape: {cause}.")) from None


def pluralize(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def escape_control_characters(text: str) -> str:
    """Escape non-printable characters, and truncate `text` beyond 1,000 characters, for safe terminal output."""
    text = text if len(text) <= 1000 else f"{text[:600]} … {text[-300:]}"
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def suggest_name(word: str, known: Iterable[str]) -> str:
    """Return a sentence with the closest match of `word` in `known`, or else with the first known names."""
    names = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word[:255].casefold(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    listed = ", ".join(list(names.values())[:_MAX_NAMES_LISTED]) + (", …" if len(names) > _MAX_NAMES_LISTED else "")
    return f"Known: {listed}." if names else "There are none."

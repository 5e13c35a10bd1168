"""The errors of a seed, with their files and lines."""

from collections.abc import Sequence
from typing import NamedTuple

from mockplatform.errors import UserError, escape_control_characters, pluralize
from mockplatform.masking import mask_secrets
from mockplatform.validation import schema

Keys = schema.KeyPath

_MAX_LINES_SHOWN = 200


class SeedDiagnostic(NamedTuple):
    file: str
    line: int | None
    message: str
    conflict: bool = False
    """Whether the seed is valid, but conflicts with the server's state."""

    def __str__(self) -> str:
        location = self.file if self.line is None else f"{self.file}:{self.line}"
        return escape_control_characters(f"{location}: {mask_secrets(self.message)}")


class SeedError(UserError):
    def __init__(self, problems: Sequence[SeedDiagnostic]) -> None:
        self.problems = sorted(set(problems), key=lambda problem: (problem.file, problem.line or 0, problem.message))
        heading = f"The seed has {pluralize(len(self.problems), 'problem')}:"
        super().__init__("\n".join([heading, *truncate_lines(self.problems)]))


def truncate_lines(lines: Sequence[object]) -> list[str]:
    """Return the first `_MAX_LINES_SHOWN` lines, and a count of the rest."""
    shown = [str(line) for line in lines[:_MAX_LINES_SHOWN]]
    return [*shown, f"… and {len(lines) - _MAX_LINES_SHOWN} more."] if len(lines) > _MAX_LINES_SHOWN else shown


class ParseError(Exception):
    """A file cannot be read, or cannot be parsed beyond `line`."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line

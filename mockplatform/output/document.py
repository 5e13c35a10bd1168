"""Headings, lines, lists and tables of plain text, independent of the output format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

lazy from rich.cells import cell_len, set_cell_size

from mockplatform.errors import escape_control_characters


class TextStyle(StrEnum):
    PLAIN = "plain"
    STRONG = "strong"
    DIM = "dim"
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"


class Span(NamedTuple):
    """A line, or a table's cell. An empty line is shown only in a terminal."""

    text: str
    style: TextStyle = TextStyle.PLAIN


class Heading(NamedTuple):
    """The title of a part (level 1) or of a section in it (level 2)."""

    text: str
    level: int


class Bullets(NamedTuple):
    """A list under the line before it."""

    items: list[str]


class Table(NamedTuple):
    """Rows of cells. A line break in a cell is kept, so users' text goes through `truncate_text` first."""

    header: Sequence[str]
    rows: list[list[Span]]


Block = Span | Heading | Bullets | Table


@dataclass
class TextDocument:
    """A list of blocks. The `add_` methods escape control characters, except in tables."""

    blocks: list[Block] = field(default_factory=list)

    def add_title(self, text: str) -> None:
        self.blocks.append(Heading(escape_control_characters(text), 1))

    def add_heading(self, text: str) -> None:
        self.blocks.append(Heading(escape_control_characters(text), 2))

    def add_line(self, text: str = "", style: TextStyle = TextStyle.PLAIN) -> None:
        self.blocks.append(Span(escape_control_characters(text), style))

    def add_warnings(self, texts: Iterable[str]) -> None:
        self.blocks += (Span(escape_control_characters(text), TextStyle.WARN) for text in texts)

    def add_bullets(self, items: Iterable[str]) -> None:
        if escaped_items := list(map(escape_control_characters, items)):
            self.blocks.append(Bullets(escaped_items))

    def add_table(self, header: Sequence[str], rows: Iterable[Sequence[str | Span]]) -> None:
        cells = [[Span(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        self.blocks.append(Table(header, cells))


def truncate_text(text: str, width: int = 48) -> str:
    text = escape_control_characters(" ".join(text[: 4 * width].split()))
    return text if cell_len(text) <= width else f"{set_cell_size(text, width - 1)}…"

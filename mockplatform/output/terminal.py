"""A document in a terminal. Tables are laid out here, since rich's truncate numbers and are slow."""

import errno
from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from mockplatform.output.document import Bullets, Heading, Span, Table, TextDocument, TextStyle

_STYLES = {
    TextStyle.STRONG: Style(bold=True),
    TextStyle.DIM: Style(dim=True),
    TextStyle.GOOD: Style(color="green"),
    TextStyle.WARN: Style(color="yellow"),
    TextStyle.BAD: Style(color="red"),
}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave the error to the caller. rich would exit with 1."""
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def print_document(document: TextDocument) -> None:
    segments: list[Segment] = []
    for line in _iter_lines(document):
        segments += (Segment(text, _STYLES.get(style)) for text, style in line)
        segments.append(Segment.line())
    _Console().print(Segments(segments), crop=False, end="")


def _iter_lines(document: TextDocument) -> Iterator[list[Span]]:
    for index, block in enumerate(document.blocks):
        match block:
            case Span():
                yield [block]
            case Heading(text):
                if index:
                    yield []
                yield [Span(text, TextStyle.STRONG)]
            case Bullets(items):
                yield from ([Span(f"    {item}")] for item in items)
            case Table():
                yield from _iter_table_lines(block)


def _iter_table_lines(table: Table) -> Iterator[list[Span]]:
    lines = [[Span(title, TextStyle.DIM) for title in table.header]]
    for row in table.rows:
        stacked = list(zip_longest(*(cell.text.split("\n") for cell in row), fillvalue=""))
        lines += [[Span(text, cell.style) for text, cell in zip(texts, row, strict=True)] for texts in stacked]
        if len(stacked) > 1:
            lines.append([])
    text_widths = {text: cell_len(text) for text in {cell.text for line in lines for cell in line}}
    widths = [max(text_widths[line[index].text] for line in lines if line) + 2 for index in range(len(table.header))]
    for line in lines if lines[-1] else lines[:-1]:
        end = max((index for index, cell in enumerate(line) if cell.text), default=0)
        cells = zip(line[:end], widths, strict=False)
        padded = [Span(text + " " * (width - text_widths[text]), style) for (text, style), width in cells]
        yield padded + line[end : end + 1]

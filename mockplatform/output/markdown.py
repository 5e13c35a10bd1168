"""A document as GitHub's Markdown, for a job's summary."""

import re
from collections.abc import Iterable

from mockplatform.errors import pluralize
from mockplatform.output.document import Block, Bullets, Heading, Span, Table, TextDocument, TextStyle

MAX_ROWS = 30
"""GitHub rejects a summary of more than 1 MiB."""

_MARKUP = re.compile(
    r"""
      [\\`*_\[\]<>&|~$#@]       # anywhere
    | :(?=\S) | (?<=www)\.      # in an emoji's name or a bare link
    | ^[-+=]                    # as a bullet or an underline
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def render_markdown(title: Span, document: TextDocument) -> str:
    """Render `document`, between blank lines so that other steps' Markdown can surround it."""
    blocks = [f"## {_escape_markup(title.text)}", *filter(None, map(_render_block, document.blocks))]
    return "\n" + "\n\n".join(blocks) + "\n\n"


def _render_block(block: Block) -> str:
    match block:
        case Span(text, TextStyle.STRONG | TextStyle.BAD) if text:
            return f"**{_escape_markup(text)}**"
        case Span(text, TextStyle.WARN) if text:
            return f"> {_escape_markup(text)}"
        case Span(text):
            return _escape_markup(text)
        case Heading(text, level):
            return f"{'#' * (level + 2)} {_escape_markup(text)}"
        case Bullets(items):
            return "\n".join(f"- {_escape_markup(item)}" for item in items)
        case Table(header, rows):
            lines = [_render_row(header), "|" + "---|" * len(header)]
            lines += [_render_row(cell.text for cell in row) for row in rows[:MAX_ROWS]]
            if len(rows) > MAX_ROWS:
                lines += ["", f"The log has {pluralize(len(rows) - MAX_ROWS, 'more row')}."]
            return "\n".join(lines)


def _render_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join("<br>".join(map(_escape_markup, cell.split("\n"))) for cell in cells) + " |"


def _escape_markup(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text.strip()))

"""An example's expected facts and expected workflow path."""

import unicodedata
from enum import StrEnum

from mockplatform.domain.types.records import Record


class ExpectedFacts(Record, frozen=True):
    required: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()


class NodeExpectation(StrEnum):
    RAN = "ran"
    NOT_RAN = "not_ran"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    SKIPPED = "skipped"


class ToolExpectation(StrEnum):
    CALLED = "called"
    NOT_CALLED = "not_called"


class ExpectedPath(Record, frozen=True):
    """The expectations of a workflow's nodes by id, and of tools by name."""

    nodes: dict[str, NodeExpectation] = {}
    tools: dict[str, ToolExpectation] = {}


def normalize_fact(text: str) -> str:
    """Normalize `text` for comparison: NFC, lower case, and single spaces."""
    lowered = "".join(char.lower()[0] for char in unicodedata.normalize("NFC", text))  # per code point, as in Go
    return " ".join(lowered.split())

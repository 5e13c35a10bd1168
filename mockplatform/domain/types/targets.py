"""The agent or workflow that an experiment evaluates."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple


class TargetKind(StrEnum):
    AGENT = "agent"
    WORKFLOW = "workflow"

    @property
    def key(self) -> str:
        """The platform's key for the name of such a target, as in `targetAgent`."""
        return f"target{self.capitalize()}"


class Target(NamedTuple):
    """The platform identifies a target only by its name."""

    kind: TargetKind
    name: str


def extract_targets(fields: Mapping[str, Any]) -> list[Target]:
    """Return the targets under `targetAgent` and `targetWorkflow`. Valid `fields` have exactly one."""
    return [Target(kind, fields[kind.key]) for kind in TargetKind if fields.get(kind.key)]

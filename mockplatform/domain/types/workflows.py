"""A workflow's nodes, and their outcomes in a trial."""

from enum import StrEnum

from mockplatform.domain.types.records import Record


class Node(Record, frozen=True):
    id: str
    type: str = "agent"
    agent_name: str | None = None
    tool_name: str | None = None
    depends_on: tuple[str, ...] = ()

    @property
    def tool(self) -> str | None:
        """The tool that running this node calls. An agent node's task is no tool call."""
        return None if self.agent_name else self.tool_name

    @property
    def is_agent(self) -> bool:
        return self.type == "agent" and not self.tool


class NodeOutcome(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    SKIPPED = "skipped"
    RAN = "ran"
    """It started, and never reported a result."""


class NodeRun(Record, frozen=True):
    """A node that a trial reached. One that was not reached has no NodeRun."""

    node: Node
    outcome: NodeOutcome

"""Simulates the agent that generates examples. The same request gives the same examples."""

from mockplatform.domain import ids
from mockplatform.domain.types.records import Json

_FOCUS_CHARACTERS = 200
_EXCHANGES = (
    ("What is the status of request {number}?", "Request {number} is open, and is being worked on."),
    ("Summarize request {number} in one sentence.", "Request {number} asks for a change that is not yet approved."),
    ("Who is handling request {number}?", "Request {number} is with the support team."),
    ("Please cancel request {number}.", "Request {number} has been cancelled."),
    ("Why was request {number} delayed?", "Request {number} was waiting for missing details."),
    ("What should I do next about request {number}?", "Send the missing details for request {number}."),
    ("When will request {number} be finished?", "Request {number} should be finished within two working days."),
)


def generate_examples(agent: str, focus: str | None, existing_count: int, count: int) -> list[Json]:
    """Return the columns of `count` distinct examples, numbered after the `existing_count` earlier ones."""
    topic = " ".join((focus or "").split())[:_FOCUS_CHARACTERS]
    first_number = 1000 + int(ids.hash_text(f"{agent}/{topic}"), 16) % 9000 + existing_count
    rows = []
    for number in range(first_number, first_number + count):
        prompt, response = (text.format(number=f"R-{number}") for text in _EXCHANGES[number % len(_EXCHANGES)])
        rows.append({"prompt": f"{topic}: {prompt}" if topic else prompt, "expected_response": response})
    return rows

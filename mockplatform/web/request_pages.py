"""The Requests page: the journal, and the faults with the buttons that add and remove them."""

from typing import NamedTuple

import flask
from werkzeug import Response

from mockplatform.domain.errors import InvalidInputError
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.journal import JournalEntry
from mockplatform.sandbox.messages import Drop
from mockplatform.server.context import context
from mockplatform.server.gateway import get_operation_index
from mockplatform.web.pages import redirect_to, render_page
lazy from mockplatform.web.fault_commands import build_fault_commands

blueprint = flask.Blueprint("requests", __name__)

MAX_LISTED_REQUESTS = 200
EFFECTS: dict[str, Json] = {
    "503 Service Unavailable": {"status": 503},
    "500 Internal Server Error": {"status": 500},
    "429 with Retry-After": {"status": 429, "retryAfter": 2},
    "401 Unauthorized": {"status": 401},
    "502 with an HTML body": {"status": 502, "body": "<html><body>Bad Gateway</body></html>"},
    "An empty body": {"body": ""},
    "A delay of 3 seconds": {"delayMs": 3000},
    "A truncated response": {"drop": Drop.TRUNCATE},
    "A connection reset": {"drop": Drop.RESET},
    "No response": {"drop": Drop.HANG},
}
REPEATS = {"Once": 1, "Three times": 3, "Until it is removed": None}


class ListedRequest(NamedTuple):
    """A journal entry. `outcome` is what the client received, and `css_class` selects its colour."""

    number: int
    fields: Json
    outcome: str
    css_class: str

    @classmethod
    def from_entry(cls, number: int, entry: JournalEntry) -> ListedRequest:
        status, fields = entry.status, entry.as_json()
        if status is None:
            return cls(number, fields, "No response", "fail")
        if status < 400:
            outcome = f"{status}, corrupted response" if entry.is_altered else str(status)
            css_class = "fail" if entry.is_altered else "pass"
            return cls(number, fields, outcome, css_class)
        return cls(number, fields, str(status), "fail" if status >= 500 else "some")


@blueprint.get("/requests")
def get_requests_page() -> Response:
    journal, faults = context.sandbox.journal, context.sandbox.faults.listed
    newest_first = reversed(list(enumerate(journal.list_entries(), journal.dropped + 1))[-MAX_LISTED_REQUESTS:])
    return render_page(
        "requests.html",
        live=True,
        requests=[ListedRequest.from_entry(number, entry) for number, entry in newest_first],
        faults=faults,
        commands=build_fault_commands(faults),
        operations=sorted(get_operation_index().names),
        effects=EFFECTS,
        repeats=REPEATS,
    )


@blueprint.post("/faults")
def add_fault() -> Response:
    form = flask.request.form
    if form.get("effect") not in EFFECTS or form.get("times") not in REPEATS:
        raise InvalidInputError("Choose the fault's effect, and how often it fires, from the lists.")
    matcher = {"operation": form["operation"]} if form.get("operation") else {"path": "*"}
    fault = matcher | EFFECTS[form["effect"]] | {"times": REPEATS[form["times"]]}
    context.sandbox.faults.add(fault, get_operation_index())
    return redirect_to(".get_requests_page")


@blueprint.post("/faults/<int:id>/remove")
def remove_fault(id: int) -> Response:
    context.sandbox.faults.remove(id)
    return redirect_to(".get_requests_page")

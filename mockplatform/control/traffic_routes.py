"""The routes for faults, the journal, the clock and the settings."""

from pathlib import Path

import flask

from mockplatform.control.body import read_json_body
from mockplatform.domain import times
from mockplatform.domain.rules import Time, load_or_reject
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.clock import Clock
from mockplatform.sandbox.journal import Journal
from mockplatform.sandbox.messages import NO_CONTENT, Response
from mockplatform.server.context import context
from mockplatform.server.gateway import get_operation_index
from mockplatform.validation.fields import Number
from mockplatform.validation.schema import LenientSchema
lazy from mockplatform.contract.violations import find_request_violations

blueprint = flask.Blueprint("traffic", __name__)


class ClockSchema(LenientSchema):
    one_of = ("now", "advanceSeconds")
    now = Time(allow_none=True)
    advanceSeconds = Number(0, 1e12)


@blueprint.get("/openapi.yaml")
def get_openapi() -> Response:
    return Response(Path(__file__).with_name("openapi.yaml").read_bytes(), 200, [("Content-Type", "application/yaml")])


@blueprint.post("/faults")
def add_fault() -> tuple[Json, int]:
    return context.sandbox.faults.add(read_json_body(), get_operation_index()).as_json(), 201


@blueprint.get("/faults")
def list_faults() -> Json:
    return {"faults": [fault.as_json() for fault in context.sandbox.faults.listed]}


@blueprint.delete("/faults")
@blueprint.delete("/faults/<int:id>")
def remove_faults(id: int | None = None) -> Response:
    context.sandbox.faults.remove(id)
    return NO_CONTENT


@blueprint.get("/requests")
def list_requests() -> Json:
    journal = context.sandbox.journal
    entries = journal.find(context.request.parameters, get_operation_index())
    return {"requests": [entry.as_json() for entry in entries], "dropped": journal.dropped}


@blueprint.delete("/requests")
def clear_requests() -> Response:
    context.sandbox.journal = Journal()
    return NO_CONTENT


@blueprint.get("/violations")
def list_violations() -> Json:
    return {"violations": find_request_violations(context.sandbox.journal)}


@blueprint.get("/clock")
def get_clock() -> Json:
    clock = context.sandbox.clock
    return {"now": times.format_iso(clock.now()), "frozen": clock.frozen_at is not None}


@blueprint.post("/clock")
def set_clock() -> Json:
    body = load_or_reject(ClockSchema(), read_json_body())
    sandbox = context.sandbox
    with sandbox.lock_for_reconfiguration():
        clock = sandbox.clock
        sandbox.clock = Clock(body["now"]) if "now" in body else clock.with_added_seconds(body["advanceSeconds"])
    return get_clock()


@blueprint.get("/settings")
def get_settings() -> Json:
    return context.sandbox.settings.as_json()


@blueprint.patch("/settings")
def update_settings() -> Json:
    sandbox = context.sandbox
    with sandbox.lock_for_reconfiguration():
        settings = sandbox.settings.with_changes(read_json_body())
        if settings.now != sandbox.settings.now:
            sandbox.clock = Clock(settings.now)
        sandbox.settings = settings
    return get_settings()

"""The actions of the pages: start or finish a run, reset or copy the sandbox, and connect a credential."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import flask
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from werkzeug import Response

from mockplatform.domain.definitions import credentials
from mockplatform.domain.errors import InvalidInputError, NotFoundError
from mockplatform.domain.runs import lifecycle, scripts
from mockplatform.domain.storage.models import RESULT_TABLE, Experiment, Run, RunGroup
from mockplatform.domain.storage.store import Pace, Store
from mockplatform.domain.types.scripts import RunOptions, Script
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, Ending, FailureKind
from mockplatform.domain.types.trials import Blocked
from mockplatform.sandbox.sandboxes import URL_PREFIX
from mockplatform.server.context import context
from mockplatform.web.pages import redirect_back, redirect_to, render_page

blueprint = flask.Blueprint("actions", __name__)

PRIVATE_COPY_SECONDS = 86_400
ENDINGS = {
    Ending.CANCELLED: "Is cancelled",
    Ending.TIMED_OUT: "Times out",
    Ending.AGENT_LOST: "Loses its agent",
    Ending.FAILED: "Fails halfway",
    Ending.NOT_STARTED: "Fails to start",
    Ending.NEVER: "Never ends",
}


@blueprint.post("/experiments/<id>/run")
def start_run(id: str) -> Response:
    with context.open_transaction(write=True) as store:
        experiment = store.get(Experiment, id)
        return _trigger_and_redirect(store, experiment, script=_parse_script(experiment))


@blueprint.post("/groups/<id>/run-again")
def rerun_group(id: str) -> Response:
    with context.open_transaction(write=True) as store:
        earlier = store.get(RunGroup, id)
        return _trigger_and_redirect(store, earlier.experiment, like=earlier)


@blueprint.post("/groups/<id>/finish")
def finish_group(id: str) -> Response:
    with context.open_transaction(write=True) as store:
        for run in store.list_resources(Run, Run.group_id == id, Run.status.in_(ACTIVE_STATUSES)):
            lifecycle.advance_run(store, run)
    return redirect_to("pages.results.get_report_page", reference=id)


def is_advancing(run: Run) -> bool:
    return run.auto_advance and context.settings.pace != Pace.MANUAL


def get_paused_reason(run: Run) -> str | None:
    """Return why an active run does not advance automatically, or None for any other run."""
    if run.status not in ACTIVE_STATUSES or is_advancing(run):
        return None
    if run.auto_advance:
        return "It is paused because the server's pace is manual."
    if run.name:
        return "It is paused on purpose: the seed keeps it unfinished, for clients to read."
    if run.options.ending == Ending.NEVER:
        return "It is paused because its ending is “never”."
    return "It is paused until it is advanced."


def _trigger_and_redirect(
    store: Store, experiment: Experiment, *, script: Script | None = None, like: RunGroup | None = None
) -> Response:
    name = f"{experiment.name} run {experiment.trigger_count + 1}"
    group = lifecycle.trigger_experiment(store, experiment, name, script=script, like=like)
    return redirect_to("pages.results.get_report_page", reference=group.id)


def _parse_script(experiment: Experiment) -> Script | None:
    if not (raw_ending := flask.request.form.get("ending")):
        return None
    if raw_ending not in ENDINGS:
        raise InvalidInputError.from_field("ending", f"must be one of {', '.join(ENDINGS)}")
    ending = Ending(raw_ending)
    trial_count = experiment.dataset.example_count * experiment.runs_per_example if experiment.dataset else 0
    return Script(RunOptions(ending, scripts.compute_default_after(ending, 0, trial_count)))


@blueprint.get("/start-over")
def get_reset_form() -> Response:
    return render_page("start_over.html")


@blueprint.post("/start-over")
def reset_sandbox() -> Response:
    context.sandbox.reset(context.sandbox.start_settings_with_current_tokens)
    return redirect_to("pages.home.get_home_page", started_over=1)


@blueprint.post("/private-copy")
def create_private_copy() -> Response:
    parent, settings = context.sandbox, context.sandbox.start_settings_with_current_tokens
    sandbox = context.sandboxes.create(parent, parent.start, settings, None, PRIVATE_COPY_SECONDS)
    return flask.redirect(f"{context.root_path}{URL_PREFIX}{sandbox.name}/", 303)


@blueprint.get("/copy-gone")
def get_deleted_copy_page() -> ResponseReturnValue:
    """The gateway sends a browser here from any page of a sandbox that no longer exists."""
    return render_page("copy_gone.html"), 404


@dataclass
class BlockingCredential:
    """A credential that blocked trials. Of a recorded block only the `message` is known, and not the `key`."""

    key: str | None
    message: str | None
    connected: bool
    tools: list[Blocked] = field(default_factory=list)
    trial_count: int = 0


def list_blocking_credentials(store: Store, run_ids: Sequence[str]) -> list[BlockingCredential]:
    """Return the credentials that blocked trials of these runs, each once however many tools need it."""
    columns = RESULT_TABLE.c
    is_blocked = columns.run_id.in_(run_ids) & (columns.failure_kind == FailureKind.AUTH_REQUIRED)
    blocked_trials = select(columns.trace_source, columns.error_message).where(is_blocked)
    states = credentials.get_connection_states(store)
    needed: dict[str | None, BlockingCredential] = {}
    for trace_source, message in store.session.execute(blocked_trials):
        tool = trace_source.failure if isinstance(trace_source.failure, Blocked) else None
        key = tool.credential if tool else None
        entry = needed.setdefault(key, BlockingCredential(key, message, states.get(key or "", False)))
        entry.trial_count += 1
        if tool and tool not in entry.tools:
            entry.tools.append(tool)
    return list(needed.values())


@blueprint.get("/connect")
def get_consent_form() -> Response:
    key = flask.request.args.get("credential", "")
    with context.open_transaction(polls=False) as store:
        if (connected := credentials.get_connection_states(store).get(key)) is None:
            raise NotFoundError("Credential", key)
    return render_page("connect.html", key=key, connected=connected)


@blueprint.post("/credentials")
def connect_credential() -> Response:
    form = flask.request.form
    with context.open_transaction(write=True) as store:
        credentials.set_connected(store, form.get("key", ""), connected=form.get("connected") == "true")
    return redirect_back()

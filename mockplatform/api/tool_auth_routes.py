"""Authorizes an experiment's run-as account for the tools that require credentials."""

from urllib.parse import urlencode

from mockplatform.api.bodies.decoding import Struct
from mockplatform.api.bodies.fields import find_missing_fields, validate_fields
from mockplatform.api.request import ApiRequest
from mockplatform.api.responses import build_item_response
from mockplatform.api.routing import ACTION, EVALUATIONS, ApiBlueprint
from mockplatform.domain import rules
from mockplatform.domain.definitions import credentials, tool_auth
from mockplatform.domain.definitions.tool_auth import AgentDirectory
from mockplatform.domain.storage.models import Credential, Experiment
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import NO_CONTENT, Response
from mockplatform.serialization.tool_auth import serialize_added_agent, serialize_overview, serialize_sign_in

blueprint = ApiBlueprint("tool_auth", __name__, url_prefix=f"{EVALUATIONS}/experiments/<experimentId>/toolAuth")


def _parse_names(request: ApiRequest, *keys: str) -> Json:
    """Parse a body that has a required name under each of `keys`."""
    values = request.read_body(Struct(dict.fromkeys(keys, str)))
    return validate_fields(values, dict.fromkeys(keys, rules.normalize_name), find_missing_fields(values, *keys))


@blueprint.operation("GET", "", "getToolAuth", draft=True)
def get_tool_auth(request: ApiRequest, experiment_id: str) -> Json:
    experiment = request.store.get(Experiment, experiment_id)
    directory = AgentDirectory(request.store)
    agents = directory.list_reachable(experiment)
    return serialize_overview(request.serializer, experiment, agents, len(directory.list_running()))


@blueprint.operation(ACTION, "/begin", "beginToolAuth", scope="invoke", draft=True)
def start_authorization(request: ApiRequest, experiment_id: str) -> Json:
    """The credential is connected only once the button of the page at `authUri` is pressed."""
    store, context = request.store, request.context
    credential = _find_credential(request, experiment_id)
    credential.authorized_by, credential.authorized_at = store.user, store.now
    url = f"{context.build_sandbox_url(context.sandbox)}/connect?{urlencode({'credential': credential.key})}"
    return serialize_sign_in(request.serializer, url, credential.key, store.now + tool_auth.SIGN_IN_MILLIS)


@blueprint.operation(ACTION, "/disconnect", "disconnectToolAuth", scope="invoke", draft=True)
def disconnect_credential(request: ApiRequest, experiment_id: str) -> Response:
    credentials.set_connected(request.store, _find_credential(request, experiment_id).key, connected=False)
    return NO_CONTENT


@blueprint.operation("GET", "/candidateAgents", "listToolAuthCandidates", draft=True)
def list_candidates(request: ApiRequest, experiment_id: str) -> Response:
    page = request.parse_page()
    request.store.get(Experiment, experiment_id)
    names = AgentDirectory(request.store).list_candidates()
    return request.build_list_response(names, page, lambda name: {"agentName": name})


@blueprint.operation("POST", "/agents", "addToolAuthAgent", draft=True)
def add_agent(request: ApiRequest, experiment_id: str) -> Response:
    name = _parse_names(request, "agentName")["agentName"]
    agent = tool_auth.add_agent(request.store, request.store.get(Experiment, experiment_id), name)
    return build_item_response(serialize_added_agent(request.serializer, agent), 201)


@blueprint.operation("DELETE", "/agents/<path:agentName>", "removeToolAuthAgent", draft=True)
def remove_agent(request: ApiRequest, experiment_id: str, name: str) -> Response:
    tool_auth.remove_agent(request.store, request.store.get(Experiment, experiment_id), name)
    return NO_CONTENT


def _find_credential(request: ApiRequest, experiment_id: str) -> Credential:
    values = _parse_names(request, "agentName", "credentialKey")
    experiment = request.store.get(Experiment, experiment_id)
    return tool_auth.find_credential(request.store, experiment, values["agentName"], values["credentialKey"])

"""The read-only routes outside `evaluations/` that clients need, and the routes that are not mocked."""

from functools import partial
from operator import attrgetter
from typing import Any

from sqlalchemy import select

from mockplatform import bundled
from mockplatform.api.request import ApiRequest
from mockplatform.api.routing import ANY_SCOPE, ApiBlueprint
from mockplatform.domain.definitions import catalog
from mockplatform.domain.errors import NotMockedError
from mockplatform.domain.storage.models import Workflow
from mockplatform.domain.storage.store import Page, Sort
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import Response, build_json_response
from mockplatform.serialization.catalog import serialize_agent, serialize_model, serialize_workflow

blueprint = ApiBlueprint("platform", __name__)

NOT_MOCKED = "notMocked"
_API_VERSION = "2026-12-10"
_ANY_METHOD = ["GET", "POST", "PUT", "PATCH", "DELETE"]
# All models have the same timestamps, so sorting by one of them gives the order of the aliases.
_MODEL_SORTS = {
    "alias": "alias",
    "provider": "provider",
    "modelName": "model_name",
    "createdTime": "alias",
    "updatedTime": "alias",
}
_EMPTY_LISTS = {"connectors": "listConnectors", "entrypoints": "listEntrypoints", "skills": "listSkills"}
_EMPTY_V2_LISTS = {
    "budgets": "listBudgets",
    "linkAgents": "listLinkAgents",
    "rbac/claimMappings": "listRbacClaimMappings",
    "rbac/grants": "listRbacGrants",
    "rbac/roles": "listRbacRoles",
    "rbac/serviceAccounts": "listRbacServiceAccounts",
    "toolsets": "listToolsets",
}
_UNSET_AUDIT = dict.fromkeys(("createdBy", "updatedBy", "createdTime", "updatedTime"))
_WEBUI_SETTINGS = (
    "appName", "welcomeMessage", "collectFeedback", "publishFeedback", "feedbackTaskInfoLevel", "disclaimerText",
    "logoUrl", "smallLogoUrl", "systemPurpose", "responseFormat",
)  # fmt: skip
_V2_SETTINGS: dict[str, tuple[str, Json]] = {
    "profileProvider": ("getProfileProvider", {"toolsetId": None, "lookupKey": "email", **_UNSET_AUDIT}),
    "rbac/defaultRoles": ("getRbacDefaultRoles", {"roleIds": [], "origin": "yaml"}),
    "serverCapabilities": ("getServerCapabilities", {"manageRbac": True, "createDecisionModels": True}),
    "toolsetBuildTarget": (
        "getToolsetBuildTarget",
        {"os": "linux", "arch": "amd64", "source": "fallback", "pythonVersion": None},
    ),
    "webuiSettings": ("getWebuiSettings", dict.fromkeys(_WEBUI_SETTINGS) | _UNSET_AUDIT),
}
"""The operationId and the data of each settings route, as on a new installation."""


@blueprint.operation("GET", "/platform/health", "getHealth", public=True)
def get_health(request: ApiRequest) -> Response:
    health = {"status": "healthy", "service": "Platform Service"}
    return build_json_response(200, health if request.is_v1 else {"data": health})


@blueprint.operation("GET", "/version", "getVersion", public=True, version="v1")
def get_version(request: ApiRequest) -> Response:
    """Report the last release known to have v1, or the first that the current CLI accepts."""
    release = "v2.348.0" if request.context.settings.api == "v1" else "v2.583.0"
    products = [{"id": "sam-gateway-go", "version": release}]
    return build_json_response(200, {"products": products, "minClientVersion": "v2.561.0", "apiVersion": _API_VERSION})


@blueprint.operation("GET", "/openapi.yaml", "getOpenApi", scope=ANY_SCOPE, version="v2")
def get_openapi(request: ApiRequest | None = None) -> Response:
    return Response(bundled.OPENAPI.read_bytes(), 200, [("Content-Type", "application/yaml")])


@blueprint.operation("GET", "/platform/agents", "listAgents", scope=ANY_SCOPE)
def list_agents(request: ApiRequest) -> Response:
    names = Page.from_sequence(catalog.list_agent_names(request.store), request.parse_page())
    get_agent = partial(catalog.get_agent, request.store)
    return request.build_page_response(names, lambda name: serialize_agent(request.serializer, get_agent(name)))


@blueprint.operation("GET", "/platform/models", "listModels", scope=ANY_SCOPE)
def list_models(request: ApiRequest) -> Response:
    page = request.parse_page()
    sort = request.parse_sort(_MODEL_SORTS, Sort("alias", descending=False))
    models = sorted(catalog.list_models(request.store), key=attrgetter(sort.attribute), reverse=sort.descending)
    return request.build_list_response(models, page, partial(serialize_model, request.serializer))


@blueprint.operation("GET", "/platform/workflows", "listWorkflows", scope=ANY_SCOPE)
def list_workflows(request: ApiRequest) -> Response:
    workflows = request.store.session.scalars(select(Workflow).order_by(Workflow.name)).all()
    return request.build_list_response(workflows, request.parse_page(), partial(serialize_workflow, request.serializer))


def _list_no_items(request: ApiRequest) -> Response:
    return request.build_list_response([], request.parse_page(), dict)


def _get_settings(settings: Json, request: ApiRequest) -> Json:
    return settings


def _register_not_mocked(method: str | list[str], rule: str, feature: str, **options: Any) -> None:
    """Declare a route that returns 501 and names the feature."""

    @blueprint.operation(method, rule, NOT_MOCKED, scope=ANY_SCOPE, endpoint=rule, **options)
    def reject_request(*_: object) -> Response:
        raise NotMockedError(feature)


for _path, _name in (_EMPTY_LISTS | _EMPTY_V2_LISTS).items():
    _version = "v2" if _path in _EMPTY_V2_LISTS else None
    blueprint.operation("GET", f"/platform/{_path}", _name, scope=ANY_SCOPE, version=_version)(_list_no_items)
for _path, (_name, _settings) in _V2_SETTINGS.items():
    _handler = partial(_get_settings, _settings)
    blueprint.operation("GET", f"/platform/{_path}", _name, scope=ANY_SCOPE, version="v2")(_handler)

_OTHER_FEATURE = "the platform outside evaluations, except for reading its lists and settings"
_OTHER_PATHS = ("agents", "models", "workflows", "workflowDeployments", *_EMPTY_LISTS, *_EMPTY_V2_LISTS, *_V2_SETTINGS)
_OTHER_RESOURCES = ",".join(sorted({path.partition("/")[0] for path in _OTHER_PATHS}))
for _path in (
    f"/platform/<any({_OTHER_RESOURCES}):a>",
    f"/platform/<any({_OTHER_RESOURCES}):a>/<rest:b>",
    "/<any(agentCards,tasks):a>",
    "/tasks/<rest:a>",
):
    _register_not_mocked(_ANY_METHOD, _path, _OTHER_FEATURE)
_register_not_mocked("GET", "/platform/version", "this route; see /api/v1/version", public=True, version="v2")
_register_not_mocked("GET", "/config", "the web client's configuration", public=True, version="v1")

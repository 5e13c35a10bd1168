"""The agents and workflows that a user watches, and the chart of their recent scores."""

from marshmallow import ValidationError

from mockplatform.api.bodies.decoding import ListOf, Struct
from mockplatform.api.bodies.fields import validate_fields
from mockplatform.api.request import ApiRequest
from mockplatform.api.routing import EVALUATIONS, ApiBlueprint
from mockplatform.domain import limits, rules
from mockplatform.domain.definitions import catalog, workflows
from mockplatform.domain.runs import charts
from mockplatform.domain.storage.models import Watchlist
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import Target, TargetKind
from mockplatform.sandbox.messages import Response
from mockplatform.serialization.serializer import ApiSerializer

blueprint = ApiBlueprint("watchlist", __name__, url_prefix=EVALUATIONS)

_BODY = Struct({"agentNames": ListOf(str, limits.MAX_WATCHED_AGENTS)})


@blueprint.operation("GET", "/watchlist", "getWatchlist", draft=True)
def get_watchlist(request: ApiRequest) -> Response:
    return request.build_list_response(_list_entries(request.store), request.parse_page(), dict)


@blueprint.operation("PUT", "/watchlist", "setWatchlist", scope="read", draft=True)
def set_watchlist(request: ApiRequest) -> Response:
    page = request.parse_page()
    names = validate_fields(request.read_body(_BODY), {"agentNames": _validate_names}).get("agentNames", [])
    request.store.session.merge(Watchlist(user=request.store.user, agent_names=names))
    return request.build_list_response(_serialize_entries(request.store, names), page, dict)


@blueprint.operation("GET", "/watchlist/chartData", "getWatchlistChartData", draft=True)
def get_chart_data(request: ApiRequest) -> Response:
    def add_chart(entry: Json) -> Json:
        all_series = charts.list_series(request.store, Target(entry["targetType"], entry["agentName"]))
        return entry | {"experiments": [_serialize_series(request.serializer, series) for series in all_series]}

    return request.build_list_response(_list_entries(request.store), request.parse_page(), add_chart)


def _validate_names(raw_names: list[str]) -> list[str]:
    if len(names := list(dict.fromkeys(map(rules.normalize_name, raw_names)))) > limits.MAX_WATCHED_AGENTS:
        raise ValidationError(f"must have at most {limits.MAX_WATCHED_AGENTS} names")
    return names


def _list_entries(store: Store) -> list[Json]:
    watchlist = store.session.get(Watchlist, store.user)
    return _serialize_entries(store, watchlist.agent_names if watchlist else [])


def _serialize_entries(store: Store, names: list[str]) -> list[Json]:
    workflow_names, agent_names = workflows.list_names(store), catalog.list_agent_names(store)
    return [
        {
            "agentName": name,
            "targetType": TargetKind.WORKFLOW if name in workflow_names else TargetKind.AGENT,
            "resolvedModelProvider": None if name in workflow_names else catalog.DEFAULT_MODEL,
            "isBuiltIn": name not in workflow_names and name not in agent_names,
            "position": position,
        }
        for position, name in enumerate(names)
    ]


def _serialize_series(serializer: ApiSerializer, series: charts.Series) -> Json:
    return {
        "experimentId": series.experiment.id,
        "experimentName": series.experiment.name,
        "primaryEvaluatorId": series.evaluator.id,
        "primaryEvaluatorName": series.evaluator.name,
        "points": [
            {
                "runGroupId": run.group_id,
                **serializer.serialize_times(started=run.started_at),
                "score": rules.normalize_number(run.summary_scores.get(series.evaluator.id)),
            }
            for run in series.runs
        ],
    }

"""Experiments."""

from mockplatform.api.bodies.experiments import parse_experiment_patch, parse_new_experiment
from mockplatform.api.request import ApiRequest
from mockplatform.api.routing import EVALUATIONS, ApiBlueprint
from mockplatform.domain.definitions import experiments
from mockplatform.domain.runs import pace, runs
from mockplatform.domain.storage.models import Experiment
from mockplatform.domain.types.records import Json
from mockplatform.sandbox.messages import NO_CONTENT, Response

blueprint = ApiBlueprint("experiments", __name__, url_prefix=EVALUATIONS)


def _poll_and_serialize(request: ApiRequest, experiment: Experiment) -> Json:
    """Serialize `experiment`. That counts as a poll of its latest run, which may advance the run."""
    latest_run = runs.find_latest_run(request.store, experiment)
    pace.poll_runs(request.store, [latest_run])
    return request.serializer.serialize_experiment(experiment, latest_run)


@blueprint.operation("GET", "/experiments", "listExperiments")
def list_experiments(request: ApiRequest) -> Response:
    page = request.parse_page()
    sort = request.parse_sort({"name": "name_key", "createdTime": "serial"}, runs.NEWEST_FIRST)
    raw_ids = request.get_filters("datasetId", "evaluatorId")
    id_filters = {name: request.parse_uuid(name, text) for name, text in raw_ids.items()}
    matches = experiments.search_experiments(request.store, id_filters | request.get_filters("targetAgent"), sort, page)
    return request.build_page_response(matches, lambda experiment: _poll_and_serialize(request, experiment))


@blueprint.operation("POST", "/experiments", "createExperiment")
def create_experiment(request: ApiRequest) -> Response:
    experiment = request.store.create(Experiment, parse_new_experiment(request))
    return request.build_created_response(_poll_and_serialize(request, experiment), ".getExperiment")


@blueprint.operation("GET", "/experiments/<id>", "getExperiment")
def get_experiment(request: ApiRequest, id: str) -> Json:
    return _poll_and_serialize(request, request.store.get(Experiment, id))


@blueprint.operation("PATCH", "/experiments/<id>", "updateExperiment")
def update_experiment(request: ApiRequest, id: str) -> Json:
    store = request.store
    changes = parse_experiment_patch(request, id)
    return _poll_and_serialize(request, experiments.update_experiment(store, store.get(Experiment, id), changes))


@blueprint.operation("DELETE", "/experiments/<id>", "deleteExperiment")
def delete_experiment(request: ApiRequest, id: str) -> Response:
    experiments.delete_experiment(request.store, request.store.get(Experiment, id))
    return NO_CONTENT


@blueprint.operation("GET", "/sampleExperiment", "getSampleExperiment", draft=True)
def get_sample_experiment(request: ApiRequest) -> Json:
    return _poll_and_serialize(request, experiments.get_sample_experiment(request.store))

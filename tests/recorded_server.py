"""A read-only v2 server on loopback that serves runs recorded from the real platform.

The recordings are not in this repository, so a test that uses them skips when they are absent. A run, its results, its
CSV, its task events and its execution data are served as recorded. Every other resource is derived from the run's
snapshots, and is no evidence about the platform. A file's content is filler of the recorded size.
"""

import json
import re
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from werkzeug import Response

from tests.support import ROOT, UNKNOWN_ID, StubServer

TRACES_DIRECTORY = ROOT.parent / "shared" / "reference" / "traces"
SCENARIOS = sorted(path.stem for path in TRACES_DIRECTORY.glob("*.json"))
"""For `parametrize`. It is empty when the recordings are absent, which skips the test."""

_FILE_ROLES = ("inputArtifact", "expectedArtifact")
_ATTACHMENT = {"Content-Disposition": "attachment"}


def load_recording(scenario):
    """Return the recorded responses `run`, `results`, `trials` and `csv`, or skip the test."""
    if not TRACES_DIRECTORY.is_dir():
        pytest.skip("the recorded runs are not beside the checkout")
    return json.loads((TRACES_DIRECTORY / f"{scenario}.json").read_text("utf-8"))


@contextmanager
def serve_recorded_runs(*scenarios):
    """Serve the named scenarios, or all of them. Yields `url`, and `runs`, the run objects by scenario."""
    if not (scenarios or SCENARIOS):
        pytest.skip("the recorded runs are not beside the checkout")
    recordings = {scenario: load_recording(scenario) for scenario in scenarios or SCENARIOS}
    resources = _Resources()
    for recording in recordings.values():
        resources.add_recording(recording)
    with StubServer(threaded=True) as server:
        server.expect_request(re.compile(".*"), method="GET").respond_with_handler(resources.build_response)
        runs = {scenario: recording["run"]["data"] for scenario, recording in recordings.items()}
        yield SimpleNamespace(url=server.url_for("/").rstrip("/"), runs=runs)
        server.check_handler_errors()


class _Resources:
    """Objects, lists and files by their path under `/api/v2/platform/`, without `evaluations/`."""

    def __init__(self):
        self.objects = {"health": {"status": "healthy", "service": "Platform Service"}}
        empty_lists = ("agents", "models", "workflows", "runGroupAgents", "watchlist", "watchlist/chartData")
        self.lists = {path: [] for path in (*empty_lists, "evaluators")}
        self.files = {}
        self.exports = {}
        self.evaluator_ids = {}

    def add_recording(self, recording):
        run, results = recording["run"]["data"], recording["results"]["data"]
        self.objects[f"runs/{run['id']}"] = run
        self.lists[f"runs/{run['id']}/results"] = results
        self.exports[f"runs/{run['id']}/export"] = {"csv": recording["csv"], "json": results}
        for trial in recording["trials"]:
            for resource in ("taskEvents", "executionData"):
                self.objects[f"runResults/{trial['resultId']}/{resource}"] = trial[resource]["data"]
        for result in results:
            self.objects[f"runResults/{result['id']}"] = result
            self._add_files(f"runResults/{result['id']}", result)
        # The recordings come from several databases, so one evaluator can have several ids. The first is listed.
        for evaluator in run["evaluatorSnapshot"]:
            if evaluator["name"] not in self.evaluator_ids:
                self.evaluator_ids[evaluator["name"]] = evaluator["id"]
                self._add_item("evaluators", _derive_evaluator(evaluator, run))
        self._add_dataset(run)
        self._add_experiment(run, results[0])
        self._add_group(run, results[0])

    def _add_item(self, collection, item):
        self.objects[f"{collection}/{item['id']}"] = item
        self.lists.setdefault(collection, []).append(item)

    def _add_files(self, path, owner):
        files = [(role, owner[role]) for role in _FILE_ROLES if owner[role]]
        for role, file in files + [("artifacts", file) for file in owner.get("artifacts", ())]:
            self.files[f"{path}/{role}/{file['filename']}"] = file

    def _add_dataset(self, run):
        dataset = run["configSnapshot"]["dataset"]
        path = f"datasets/{dataset['id']}"
        self._add_item(
            "datasets",
            _pick_fields(dataset, "id", "name", "exampleCount")
            | {"type": "dataset", "description": None, "isDefault": False, "experimentCount": 1}
            | {"inputDataExampleCount": sum(example["inputData"] is not None for example in dataset["examples"])}
            | _derive_audit(run),
        )
        shared_fields = {"type": "example", "datasetId": dataset["id"]}
        shared_fields |= _pick_fields(_derive_audit(run), "createdTime", "updatedTime")
        self.lists[f"{path}/examples"] = [example | shared_fields for example in dataset["examples"]]
        self.lists[f"{path}/operations"] = []
        self.exports[f"{path}/examples/export"] = {"csv": "sequence_number,prompt,expected_response\n", "json": []}
        for example in self.lists[f"{path}/examples"]:
            self.objects[f"examples/{example['id']}"] = example
            self._add_files(f"examples/{example['id']}", example)

    def _add_experiment(self, run, result):
        snapshot, path = run["configSnapshot"], f"experiments/{run['experimentId']}"
        is_workflow = result["targetType"] == "workflow"
        experiment = _pick_fields(snapshot["experiment"], "id", "name", "description") | {
            "type": "experiment",
            "datasetId": snapshot["dataset"]["id"],
            "datasetName": snapshot["dataset"]["name"],
            "datasetUpdatedTime": run["createdTime"],
            "targetType": result["targetType"],
            "targetAgent": "" if is_workflow else result["targetAgent"],
            "targetWorkflow": result["targetAgent"] if is_workflow else None,
            "models": [
                _pick_fields(model, "modelConfigId", "model", "alias") for model in snapshot["experiment"]["models"]
            ],
            "runsPerExample": 1,
            "maxWorkers": 4,
            "evaluatorIds": [self.evaluator_ids[evaluator["name"]] for evaluator in run["evaluatorSnapshot"]],
            "primaryEvaluatorId": None,
            "isDefault": False,
            "runAs": run["runAs"],
            "latestRunStatus": run["status"],
            "latestRunTime": run["createdTime"],
        }
        self._add_item("experiments", experiment | _derive_audit(run))
        self.lists[f"{path}/runs"] = [run]
        self.lists[f"{path}/toolAuth/candidateAgents"] = []
        self.objects[f"{path}/toolAuth"] = {"runAs": "system:eval", "allowListIsWildcard": False, "agents": []}
        self.objects[f"{path}/toolAuth"] |= {"totalAgents": 0, "totalRunningAgents": 0, "agentScanLimit": 60}
        self._add_item(
            f"{path}/operations",
            {"id": run["runGroupId"], "type": "operation", "resourceId": run["experimentId"], "operationType": "run"}
            | {"status": "failed" if run["status"] == "failed" else "succeeded", "error": None}
            | _pick_fields(run, "createdBy", "createdTime", "completedTime"),
        )

    def _add_group(self, run, result):
        path = f"runGroups/{run['runGroupId']}"
        group = {"id": run["runGroupId"], "type": "runGroup"}
        group |= _pick_fields(run, "experimentId", "runName", "status", "createdTime", "completedTime", "cost")
        self.objects[path] = group | _pick_fields(run, "progressCurrent", "progressTotal")
        self.objects[path] |= {"runs": [run], "configOutdated": False}
        self.lists[f"{path}/results"] = [{"modelConfigId": None, "runId": run["id"], "tokenSummary": None}]
        summary = {"experimentName": run["configSnapshot"]["experiment"]["name"], "runCount": 1}
        summary |= _pick_fields(result, "targetAgent", "targetType", "durationSeconds")
        self.lists.setdefault("runGroups", []).append(group | summary)

    def build_response(self, request):
        if request.path.startswith("/api/v1/"):
            return _build_error(410)
        path = request.path.removeprefix("/api/v2/platform/").removeprefix("evaluations/")
        if path in self.objects:
            return _build_json({"data": self.objects[path]})
        if path in self.lists:
            return _build_page(self.lists[path], request.args)
        if export := self.exports.get(path):
            if request.args.get("format") == "json":
                return _build_json(export["json"], headers=_ATTACHMENT)
            return Response(export["csv"], mimetype="text/csv", headers=_ATTACHMENT)
        if (file := self.files.get(path)) and request.args.get("version", file["version"], int) == file["version"]:
            return Response(b"x" * file["size"], content_type=file["mimeType"], headers=_ATTACHMENT)
        return _build_error(404)


def _pick_fields(source, *keys):
    return {key: source[key] for key in keys}


def _derive_audit(run):
    authors = dict.fromkeys(("createdBy", "updatedBy"), run["createdBy"])
    return authors | dict.fromkeys(("createdTime", "updatedTime"), run["createdTime"])


def _derive_evaluator(snapshot, run):
    """A snapshot lacks a decision evaluator's question, so it gets one that fits its `choiceScores`."""
    evaluator = {key: value for key, value in snapshot.items() if key not in ("resolvedModelName", "modelConfig")}
    evaluator |= dict.fromkeys(("question", "scoring", "reads", "minConfidence", "escalateToEvaluatorId"))
    evaluator |= {"type": "evaluator", "experimentCount": 1, "choiceScores": snapshot["choiceScores"] or None}
    if snapshot["evaluatorType"] == "decision":
        criteria = [{"key": key, "description": None} for key in snapshot["choiceScores"]]
        question = {"type": "choice" if criteria else "boolean", "instructions": "Is it right?", "criteria": criteria}
        evaluator |= {"question": question, "scoring": "chosen", "reads": ["prompt", "response", "expected_response"]}
    return evaluator | _derive_audit(run)


def _build_page(rows, query):
    page_number, page_size = query.get("pageNumber", 1, int), query.get("pageSize", 20, int)
    if page_size > 100:
        return _build_error(422)
    page_count = -(-len(rows) // page_size)
    pagination = {"pageNumber": page_number, "count": len(rows), "pageSize": page_size}
    pagination |= {"nextPage": page_number + 1 if page_number < page_count else None, "totalPages": page_count}
    offset = (page_number - 1) * page_size
    return _build_json({"data": rows[offset : offset + page_size], "meta": {"pagination": pagination}})


def _build_error(status):
    return _build_json({"message": f"Status {status}.", "errorId": UNKNOWN_ID}, status=status)


def _build_json(body, **options):
    return Response(json.dumps(body), content_type="application/json", **options)

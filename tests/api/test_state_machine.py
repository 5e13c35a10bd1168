"""After any sequence of calls, in either version, every view of the state agrees with every other."""

import csv
import io
import json
from urllib.parse import urlencode

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from werkzeug.datastructures import FileStorage, Headers
from werkzeug.test import encode_multipart

from mockplatform.app import create_app, get_gateway
from mockplatform.sandbox.messages import Request
from tests.support import FIRST_SEED

BLOCKING = {
    "errorRate": 0.2,
    "noVerdictRate": 0.2,
    "tools": [{"name": "refund", "when": "Refund", "credential": "pay"}],
}
WORKFLOW = {"kind": "workflow", "name": "returns", "spec": {"appConfig": {"nodes": [{"id": "a"}, {"id": "b"}]}}}
SEED = [FIRST_SEED, {"kind": "simulation", "name": "BikeShop", "spec": BLOCKING}, WORKFLOW]
GATEWAY = get_gateway(create_app(SEED, pace="manual", now="2027-01-01"))
GATEWAY.caching = True

versions = st.sampled_from(["v1", "v2"])
picks = st.integers(0, 20)
texts = st.text(st.sampled_from("ab ,\"'=-\r\né"), max_size=5)


def unescape_formula(cell):
    return cell[1:] if cell.lstrip("'")[:1] in tuple("=+-@\t\r") and cell.startswith("'") else cell


def has_warning(row):
    """A branch of the workflow failed, or an evaluator could not do its work."""
    failed = [score for score in row["scores"] if (score["reasoning"] or "").startswith("Evaluation failed: ")]
    errored = any("decidedBy" not in score.get("details", {}) for score in failed)
    return errored or row["failureKind"] == "partial_failure"


class Platform(RuleBasedStateMachine):
    def call(self, version, method, path, body=None, content_type="application/json"):
        path, _, query = (path if path[0] == "/" else f"/api/{version}/platform/evaluations/{path}").partition("?")
        method = {"v1": "POST", "v2": "PUT"}[version] if method == "ACT" else method
        raw = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
        response = GATEWAY.handle(Request(method, path, query, Headers({"Content-Type": content_type}), raw)).response
        assert response.status < 500
        return response

    def get_data(self, path, version="v1"):
        return json.loads(self.call(version, "GET", path).body)["data"]

    def write(self, *request):
        before = self.call("v1", "GET", "/_mock/dump").body
        if self.call(*request).status >= 400:
            assert self.call("v1", "GET", "/_mock/dump").body == before, "a refused write changed something"

    def pick(self, path, n):
        rows = self.get_data(path)
        return rows[n % len(rows)]["id"] if rows else "01990000-0000-7000-8000-00000000ffff"

    def pick_example(self, n):
        datasets = self.get_data("datasets")
        return self.pick(f"datasets/{datasets[-1]['id']}/examples" if datasets else "datasets", n)

    def list_runs(self):
        return [run for item in self.get_data("experiments") for run in self.get_data(f"experiments/{item['id']}/runs")]

    @initialize(version=versions)
    def start(self, version):
        GATEWAY.sandboxes.root.reset()
        self.examples_deleted = False
        self.trigger(version, 0)

    @rule(version=versions, prompt=texts, expected=st.none() | texts, number=st.none() | st.integers(0, 6))
    def add_example(self, version, prompt, expected, number):
        body = {"prompt": prompt, "expectedResponse": expected, "sequenceNumber": number}
        self.write(version, "POST", f"datasets/{self.pick('datasets', -1)}/examples", body)

    @rule(text=texts)
    def import_examples(self, text):
        self.write(
            "v1",
            "POST",
            f"datasets/{self.pick('datasets', -1)}/examples/import",
            f"prompt\nx\n{text}".encode(),
            "text/csv",
        )

    @rule(version=versions, n=picks, prompt=texts)
    def update_example(self, version, n, prompt):
        self.write(version, "PATCH", f"examples/{self.pick_example(n)}", {"prompt": prompt})

    @rule(version=versions, n=picks, data=st.none() | st.fixed_dictionaries({"a": texts}), fact=texts)
    def update_example_fields(self, version, n, data, fact):
        body = {"inputData": data, "expectedFacts": {"required": [fact]}}
        self.write(version, "PATCH", f"examples/{self.pick_example(n)}", body)

    @rule(
        version=versions, key=st.sampled_from(["targetAgent", "targetWorkflow"]), name=st.sampled_from(["returns", "x"])
    )
    def set_target(self, version, key, name):
        for n in range(3):  # a workflow takes no input files
            self.write(version, "DELETE", f"examples/{self.pick_example(n)}/inputArtifact")
        self.write(version, "PATCH", f"experiments/{self.pick('experiments', 0)}", {key: name})
        self.trigger(version, 0)

    @rule(n=picks, confidence=st.sampled_from([0.5, 0.9]))
    def add_decision_evaluator(self, n, confidence):
        body = {"name": f"d{n}", "description": "d", "type": "decision", "model": "m", "question": {"type": "boolean"}}
        body |= {"minConfidence": confidence, "escalateToEvaluatorId": self.pick("evaluators", n)}
        self.write("v1", "POST", "evaluators", body)

    @rule(version=versions, n=picks)
    def delete_example(self, version, n):
        self.examples_deleted = True
        self.write(version, "DELETE", f"examples/{self.pick_example(n)}")

    @rule(
        version=versions,
        n=picks,
        name=st.sampled_from(["=a.txt", "b.png", ".."]),
        role=st.sampled_from(["input", "expected"]),
    )
    def upload(self, version, n, name, role):
        boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(bytes([65 + n])), name)})
        self.write(
            version,
            "ACT",
            f"examples/{self.pick_example(n)}/{role}Artifact",
            body,
            f"multipart/form-data; boundary={boundary}",
        )

    @rule(version=versions, n=picks, repeats=st.integers(0, 2), models=st.lists(st.just({"model": "m"}), max_size=2))
    def update_experiment(self, version, n, repeats, models):
        body = {
            "runsPerExample": repeats,
            "models": models,
            "evaluatorIds": list({self.pick("evaluators", n + k) for k in (0, 1)}),
        }
        self.write(
            version,
            "PATCH",
            f"experiments/{self.pick('experiments', 0)}",
            body | {"evaluatorIds": sorted(body["evaluatorIds"])},
        )

    @rule(version=versions, kind=st.sampled_from(["evaluators", "datasets"]), name=st.none() | texts)
    def rename_or_delete(self, version, kind, name):
        self.examples_deleted |= kind == "datasets" and name is None
        self.write(version, "DELETE" if name is None else "PATCH", f"{kind}/{self.pick(kind, -1)}", {"name": name})

    @rule(version=versions, n=picks)
    def trigger(self, version, n):
        self.write(version, "ACT", f"experiments/{self.pick('experiments', n)}/trigger")

    @rule(n=st.integers(0, 1), trials=st.none() | st.integers(0, 4))
    def advance(self, n, trials):
        self.write("v1", "POST", f"/_mock/runs/{self.run(n)}/advance", {"trials": trials})

    @rule(version=versions, n=picks, delete=st.booleans())
    def cancel_or_delete_run(self, version, n, delete):
        self.write(version, *(("DELETE", f"runs/{self.run(n)}") if delete else ("ACT", f"runs/{self.run(n)}/cancel")))

    def run(self, n):
        return self.pick(f"experiments/{self.pick('experiments', 0)}/runs", n)

    @invariant()
    def check_views_agree(self):
        for run in self.list_runs():
            rows = self.get_data(f"runs/{run['id']}/results")
            self.check_csv_equals_json(run, rows)
            self.check_status_matches_rows(run, rows)
            pages = (urlencode({"pageSize": 4, "pageNumber": n + 1}) for n in range(len(rows) // 4 + 1))
            paged = [row for page in pages for row in self.get_data(f"runs/{run['id']}/results?{page}", "v2")]
            assert [row["id"] for row in paged] == [row["id"] for row in rows]

    @invariant()
    def check_cached_response_equals_uncached(self):
        paths = [
            "datasets",
            "experiments",
            "runGroups",
            f"runs/{self.run(0)}/export",
            f"examples/{self.pick_example(0)}",
        ]

        def read_responses():
            return [response.body for path in paths if (response := self.call("v2", "GET", path)).status == 200]

        cached, GATEWAY.caching = read_responses(), False
        try:
            assert read_responses() == cached
        finally:
            GATEWAY.caching = True

    def check_csv_equals_json(self, run, rows):
        old, new = (self.call(version, "GET", f"runs/{run['id']}/export").body for version in ("v1", "v2"))
        assert old == new
        header, *lines = csv.reader(io.StringIO(old.decode(), newline=""))
        scoring = [
            item["id"] for item in run["evaluatorSnapshot"] if any(item["id"] in str(row["scores"]) for row in rows)
        ]
        assert len(header) == 9 + 2 * len(scoring)
        for line, row in zip(lines, rows, strict=True):
            files = [
                file and f"{file['filename']}@{file['version']}"
                for file in (row["inputArtifact"], row["expectedArtifact"])
            ]
            keys = (
                "exampleId",
                "trialIndex",
                "inputPrompt",
                "expectedResponse",
                "agentResponse",
                "durationSeconds",
                "errorMessage",
            )
            scores = [next((score for score in row["scores"] if score["evaluatorId"] == id), {}) for id in scoring]
            verdicts = [{True: "true", False: "false"}.get(score.get("passed")) for score in scores]
            values = [*(row[key] for key in keys), *files, *(score.get("score") for score in scores), *verdicts]
            assert list(map(unescape_formula, line)) == ["" if value is None else str(value) for value in values]

    def check_status_matches_rows(self, run, rows):
        if self.examples_deleted:  # the platform deletes their rows and leaves the status
            assert len(rows) <= run["progressTotal"]
        elif run["status"] in ("pending", "running"):
            assert len(rows) == run["progressCurrent"] < run["progressTotal"]
        elif run["status"] == "cancelled":
            assert len(rows) in (0, run["progressTotal"])
        else:
            errors = sum(row["errorMessage"] is not None for row in rows)
            warnings = errors + sum(map(has_warning, rows))
            assert len(rows) == run["progressCurrent"] == run["progressTotal"]
            assert run["status"] == (
                "completed" if not warnings else "failed" if errors == len(rows) else "completed_with_warnings"
            )


TestPlatform = pytest.mark.slow(Platform.TestCase)
TestPlatform.settings = settings(max_examples=15, stateful_step_count=12)

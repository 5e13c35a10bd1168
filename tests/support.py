"""A client for tests, and a real server in a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote, unquote, urlsplit

import requests
from pytest_httpserver import HTTPServer

from mockplatform import MockPlatform
from mockplatform.contract.spec import validate_response

ROOT = Path(__file__).parent.parent
SEEDS = ROOT / "tests" / "seeds"
FIRST_SEED = str(SEEDS / "first-seed")
MOCKPLATFORM = [sys.executable, "-m", "mockplatform"]
UNKNOWN_ID = "01990000-0000-7000-8000-00000000ffff"


class StubServer(HTTPServer):
    """A pytest-httpserver on loopback that stops without its default wait of up to half a second."""

    def __init__(self, **options):
        super().__init__(host="127.0.0.1", **options)

    def thread_target(self):
        self.server.serve_forever(poll_interval=0.01)


def list_violations(method, path, status, headers, body):
    """Return the response's violations of openapi.yaml, unknown fields included."""
    return (
        [] if method == "HEAD" else list(map(str, validate_response(method, path, status, headers, body, strict=True)))
    )


class Api:
    """A path without a leading slash is relative to the evaluations API. Responses are validated unless `faulty`."""

    def __init__(self, url, version="v1", token=None):
        self.url, self.version = url, version
        self.action = "POST" if version == "v1" else "PUT"
        self.session = requests.Session()
        self.session.trust_env = False
        if token:
            self.session.headers["Authorization"] = f"Bearer {token}"

    def call(self, method, path, *, faulty=False, **options):
        path = path if path.startswith("/") else f"/api/{self.version}/platform/evaluations/{path}"
        response = self.session.request(method, self.url + path, allow_redirects=False, **{"timeout": 60} | options)
        if not faulty:
            assert (
                list_violations(
                    method, unquote(urlsplit(path).path), response.status_code, response.headers, response.content
                )
                == []
            )
        return response

    def get_status(self, method, path, **options):
        return self.call(method, path, **options).status_code

    def send(self, method, path, body=None, **options):
        """The `data` of a response that must be a success."""
        response = self.call(method, path, json=body, **options)
        assert response.ok, response.text
        return response.json()["data"] if response.content else None

    def get(self, path, **query):
        return self.send("GET", path, params=query)

    def get_rows(self, path, size=100, **query):
        rows, number = [], 1
        while number:
            page = self.call("GET", path, params={**query, "pageSize": size, "pageNumber": number}).json()
            rows += page["data"]
            number = page["meta"]["pagination"]["nextPage"]
        return rows

    def trigger(self, experiment_id, **body):
        """The ids of the new runs."""
        started = self.send(self.action, f"experiments/{experiment_id}/trigger", body)
        return [
            run["id"] for run in (started if self.version == "v1" else self.get(f"runGroups/{started['id']}")["runs"])
        ]

    def upload(self, path, name, content, mime_type=None):
        return self.call(self.action, path, files={"file": (name, content, mime_type)})


@contextmanager
def start_server(*arguments, env=None):
    """`mockplatform serve` on a free port. Yields its `url` and its `process`."""
    command = [*MOCKPLATFORM, "serve", "--port", "0", *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Listening on "), line + process.stderr.read()
            yield SimpleNamespace(url=line.split()[-1], process=process)
        finally:
            process.kill()


def build_documents(*runs, examples=2, **experiment):
    """A small seed around these run specs, which are named by their `name`. Its one evaluator is `Closed QA`."""
    prompts = [{"prompt": f"Question {number}?"} for number in range(1, examples + 1)]
    experiment = {"datasetId": "d", "targetAgent": "Agent", "evaluatorIds": ["Closed QA"], **experiment}
    return [
        {"kind": "dataset", "name": "d", "spec": {"examples": prompts}},
        {"kind": "experiment", "name": "e", "spec": experiment},
        *({"kind": "run", "experiment": "e", **run} for run in runs),
    ]


def fetch_all_responses(seed, version):
    """The status and bytes of every run, result list, export, trace and file of a seed or a mock, by path.

    Of a long run it reads the traces and files of the first 30 results.
    """
    if not isinstance(seed, MockPlatform):
        with MockPlatform(seed, pace="manual") as platform:
            return fetch_all_responses(platform, version)
    api, responses = Api(seed.url, version), {}

    def fetch_response(path):
        response = api.call("GET", path, faulty=True)
        responses[path] = response.status_code, response.content if response.status_code == 200 else None
        return response

    def fetch_rows(path):
        pages = fetch_response(f"{path}?pageSize=100").json()["meta"]["pagination"]["totalPages"]
        return [
            row
            for n in range(1, pages + 1)
            for row in fetch_response(f"{path}?pageSize=100&pageNumber={n}").json()["data"]
        ]

    for run in [
        run for experiment in fetch_rows("experiments") for run in fetch_rows(f"experiments/{experiment['id']}/runs")
    ]:
        fetch_response(f"runs/{run['id']}/export")
        fetch_response(f"runs/{run['id']}/export?format=json")
        for row in fetch_rows(f"runs/{run['id']}/results")[:30]:
            files = [(role, row[role]) for role in ("inputArtifact", "expectedArtifact") if row[role]]
            files += [("artifacts", file) for file in row["artifacts"] or ()]
            for path in ("taskEvents", "executionData", *(f"{role}/{quote(file['filename'])}" for role, file in files)):
                fetch_response(f"runResults/{row['id']}/{path}")
    return responses


def list_control_routes(app):
    """The method and path of each, spelt as in OpenAPI."""
    return {
        (method, re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule))
        for rule in app.url_map.iter_rules()
        if rule.rule.startswith("/_mock")
        for method in rule.methods - {"HEAD"}
    }


def read_directory(directory):
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()}

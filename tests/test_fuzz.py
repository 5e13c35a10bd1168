"""Fuzz targets. A parser may raise only UserError, and no request may get a 500.

For a long, random search: `pytest tests/test_fuzz.py --hypothesis-profile=long`. Keep each finding as a test.
"""

import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marshmallow import ValidationError

from mockplatform import UserError, create_app
from mockplatform.domain import rules
from mockplatform.domain.scoring import facts, go_json
from mockplatform.recording.importer import Importer
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading import documents
from tests.support import SEEDS

V1, V2 = "/api/v1/platform/evaluations", "/api/v2/platform/evaluations"
EDGE_VALUES = [None, True, -1, 0, 1.5, 1e300, 2**63, "", " ", "x", "1", "\0", "9999-12-31", [], [None], [[]], {}, [{}]]
CSV = b'sequence_number,prompt,expected_response\n1,"a, ""b""",\'=c\n'
JSON_CELLS = b'input_data,expected_path,expected_facts\n{},"{""nodes"":{""a"":""ran""}}","{""required"":[""a""]}"'
JSON_LINE = b'{"inputData":{"a":[2e2]},"expectedPath":{"tools":{"a":"called"}},"expectedFacts":{"forbidden":["a"]}}'
FAULT = {
    "path": "*", "method": "GET", "query": {"faulted": 1}, "skip": 0, "times": 1, "status": 503, "retryAfter": 1,
    "body": {"a": 1}, "delayMs": 1, "after": True, "headers": {"Location": "/a"},
}  # fmt: skip
SCRIPTED_SEED = [
    {"kind": "dataset", "name": "d", "spec": {"examples": [{"prompt": "p", "expectedResponse": "r"}] * 5}},
    *(
        {"kind": "experiment", "name": name, "spec": {"datasetId": "d", key: "T", "evaluatorIds": ["Closed QA", "SQL"]}}
        for name, key in (("agent", "targetAgent"), ("workflow", "targetWorkflow"))
    ),
]
SCRIPT = {
    "trials": [
        {"score": 0.4, "scores": {"SQL": {"error": "e"}}, "artifacts": [{"filename": "a", "content": "b"}]},
        {"blocked": True},
        {"error": "e", "steps": [{"tool": "t"}, {"parallel": [{"tool": "a"}, {"peer": "b"}]}], "tokens": {"input": 1}},
    ],
    "ending": "timed-out",
    "after": 3,
    "judgeDown": ["Closed QA"],
    "quality": 0.5,
}
WORKFLOW_SCRIPT = {
    "trials": [{"example": 2, "failureKind": "timeout"}, {"nodes": {"main": "failed"}, "score": 1}],
    "ending": "cancelled",
    "after": 4,
}
EXPERIMENT = {
    "name": "n",
    "examples": ["p", {"inputData": {"a": 1}, "expectedFacts": {"required": ["a"]}}],
    "targetWorkflow": "T",
    "evaluatorIds": ["Output Facts"],
    "models": [{"modelConfigId": "m"}],
    "runsPerExample": 2,
}
short_search = settings(max_examples=settings.default.max_examples // 20)


def iter_json_paths(node):
    """Yield the container and key of every value within `node`."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from iter_json_paths(node[key])


@st.composite
def mutated_json(draw, value):
    """`value` with one to three members deleted, or replaced by another member or an edge value."""
    value = json.loads(json.dumps(value))
    for _ in range(draw(st.integers(1, 3))):
        if paths := list(iter_json_paths(value)):
            (node, key), (other_node, other_key) = (paths[draw(st.integers(0, len(paths) - 1))] for _ in range(2))
            if draw(st.integers(0, 3)):
                node[key] = deepcopy(
                    other_node[other_key] if draw(st.booleans()) else draw(st.sampled_from(EDGE_VALUES))
                )
            else:
                del node[key]
    return value


@st.composite
def mutated_bytes(draw, *samples):
    """One of `samples` with one to three slices replaced by syntax or by random bytes."""
    content = bytearray(draw(st.sampled_from(samples)))
    replacements = st.binary(max_size=4) | st.text("\"',:;[]{}\\&*#-.e01 \t\r\n", max_size=4).map(str.encode)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.integers(0, 8))] = draw(replacements)
    return bytes(content)


@pytest.fixture(autouse=True)
def _responses_match_contract():
    """Disables the suite's check, because recorded values in a seed are served as they were stored."""


@pytest.fixture(scope="module")
def client():
    return create_app(SEEDS / "format-1", pace="instant").test_client()


@pytest.fixture(scope="module")
def scratch_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def send_request(client, method, path, **options):
    response = client.open(path, method=method, **options)
    assert response.status_code < 500 or response.status_code in (501, 507), path
    return response


def get_rows(client, path):
    return send_request(client, "GET", f"{V1}/{path}").json.get("data", [])


def assert_state_runs_renders_and_dumps(client):
    for experiment in get_rows(client, "experiments"):
        send_request(client, "POST", f"{V1}/experiments/{experiment['id']}/trigger")
        for run in get_rows(client, f"experiments/{experiment['id']}/runs")[-2:]:
            paths = [f"{V1}/runs/{run['id']}/export", f"{V2}/runGroups/{run['runGroupId']}", f"/runs/{run['id']}"]
            for row in get_rows(client, f"runs/{run['id']}/results")[:3]:
                paths.append(f"{V2}/runResults/{row['id']}/executionData")
                paths.append(f"/runs/{run['id']}/examples/{row['exampleId']}?activity={row['id']}")
            for path in paths:
                send_request(client, "GET", path)
    response = client.put("/_mock/seed", json=client.get("/_mock/dump").json)
    assert response.status_code == 200, response.text


@short_search
@given(mutated_bytes((SEEDS / "format-1/seed.yaml").read_bytes(), b"a: &a {b: 1}\nc: {<<: *a}"))
def test_seed_text_loads_or_raises_user_error(scratch_directory, content):
    (scratch_directory / "seed.yaml").write_bytes(content)
    with suppress(UserError):
        loader.load_seed(scratch_directory / "seed.yaml")


@pytest.mark.parametrize(
    ("filename", "samples"), [("d.csv", [CSV, JSON_CELLS]), ("d.jsonl", [JSON_LINE, b"[%b]" % JSON_LINE])]
)
@short_search
@given(st.data())
def test_an_examples_file_loads_or_raises_user_error(scratch_directory, filename, samples, data):
    (scratch_directory / "seed.yaml").write_text(f"kind: dataset\nname: d\nexamples_file: {filename}")
    (scratch_directory / filename).write_bytes(data.draw(mutated_bytes(*samples)))
    with suppress(UserError):
        loader.load_seed(scratch_directory / "seed.yaml")


@pytest.mark.parametrize("seed_name", ["format-1", "workflow"])
@short_search
@given(st.data())
def test_a_seed_that_loads_also_runs_renders_and_dumps(client, seed_name, data):
    seed = data.draw(mutated_json(documents.read_seed(SEEDS / seed_name).as_json()))
    if send_request(client, "PUT", "/_mock/seed", json=seed).status_code == 200:
        assert_state_runs_renders_and_dumps(client)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("runs", SCRIPT | {"name": "n", "model": "m"}),
        ("experiments", EXPERIMENT),
        ("experiments/agent/next-run", SCRIPT),
        ("experiments/workflow/next-run", WORKFLOW_SCRIPT),
    ],
)
@short_search
@given(st.data())
def test_an_accepted_script_also_runs_renders_and_dumps(client, path, body, data):
    client.put("/_mock/seed", json=SCRIPTED_SEED)
    if send_request(client, "POST", f"/_mock/{path}", json=data.draw(mutated_json(body))).status_code < 300:
        assert_state_runs_renders_and_dumps(client)


@given(mutated_bytes(JSON_LINE))
def test_stored_input_data_is_stored_unchanged_again(content):
    try:
        stored = rules.normalize_input_data(content)
    except ValidationError:
        return
    assert rules.normalize_input_data(stored) == stored


@given(mutated_bytes(b"200\n```json\n%b\n```" % JSON_LINE, b"7\nit is $7."))
def test_one_required_fact_scores_zero_or_one(content):
    fact, _, response = content.decode(errors="ignore").partition("\n")
    with suppress(ValidationError):
        assert facts.score_facts("", rules.parse_expected_facts({"required": [fact]}), response).value in (0, 1)


@short_search
@given(mutated_bytes(JSON_LINE, rb'["\ud800", -0.5e3, {"": [true, null]}]'))
def test_json_decodes_the_same_after_a_deeply_nested_value(content):
    def decode_after(first_value):
        with suppress(ValueError):
            return go_json.decode_json(f"[{first_value},{content.decode(errors='ignore')}]")[1:]

    assert decode_after("[" * 2000 + "]" * 2000) == decode_after("[]")


@short_search
@given(mutated_bytes(CSV, JSON_CELLS, b'[{"prompt": "a", "expectedResponse": null}]'))
def test_an_import_of_examples_is_accepted_or_rejected(client, content):
    client.put("/_mock/seed", json=SCRIPTED_SEED)
    path = f"{V1}/datasets/{get_rows(client, 'datasets')[0]['id']}/examples/import"
    content_type = "application/json" if content.startswith(b"[") else "text/csv"
    assert client.post(path, data=content, content_type=content_type).status_code in (200, 400, 422)


@pytest.fixture(scope="module")
def result_rows():
    return get_rows(create_app(SEEDS / "format-1").test_client(), "runs/01990000-0000-7000-8000-000000000001/results")


@short_search
@given(st.data())
def test_an_import_of_results_loads_or_raises_user_error(scratch_directory, result_rows, data):
    (scratch_directory / "results.json").write_text(json.dumps(data.draw(mutated_json(result_rows))))
    with suppress(UserError):
        Importer({}).build_documents([scratch_directory / "results.json"])


@short_search
@given(mutated_json(FAULT))
def test_a_fault_is_rejected_or_can_be_listed(client, fault):
    send_request(client, "POST", "/_mock/faults", json=fault)
    send_request(client, "GET", "/_mock/faults")
    send_request(client, "GET", "/requests")
    client.delete("/_mock/faults")

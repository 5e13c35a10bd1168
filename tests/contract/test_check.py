"""`mockplatform check` against the mock, and against proxies of it that each break one rule."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest
import requests
from werkzeug import Response

from mockplatform import MockPlatform
from tests.support import FIRST_SEED, StubServer, build_documents

MONDAY = "01990000-0000-7000-8000-000000000001"
RESULTS, RUN, CSV = f"{MONDAY}/results", f"runs/{MONDAY}$", rf"{MONDAY}/export\?format=csv"
DELETE_FIELD = object()
TOKENS = {"inputTokens": 5, "cachedInputTokens": 0, "outputTokens": 2, "reasoningTokens": 0, "totalTokens": 7}
BREAKDOWN = {"traceId": "t", "incomplete": False, "byNode": [], "unattributed": TOKENS, "byModel": {}}


@pytest.fixture(scope="module")
def servers():
    with MockPlatform(FIRST_SEED) as platform, StubServer() as proxy:
        yield platform.url, proxy


@pytest.fixture
def proxy(servers):
    """Return a function that starts a proxy, which calls `apply_change` on each response that matches `pattern`."""
    upstream, server = servers
    session = requests.Session()
    session.trust_env = False

    def start_proxy(pattern, apply_change):
        def forward_request(request):
            target = request.full_path.rstrip("?")
            upstream_response = session.get(upstream + target, timeout=60)
            headers = {
                name: value
                for name, value in upstream_response.headers.items()
                if name in ("Content-Type", "Content-Disposition")
            }
            response = Response(upstream_response.content, upstream_response.status_code, headers)
            if re.search(pattern, target):
                apply_change(response)
            return response

        server.clear()
        server.expect_request(re.compile(".*"), method="GET").respond_with_handler(forward_request)
        return server.url_for("/")

    yield start_proxy
    session.close()
    server.check_assertions()


def set_field(path, value):
    def apply_change(response):
        body = node = json.loads(response.data)
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        try:
            for step in steps:
                node = node[step]
            if value is DELETE_FIELD:
                del node[last]
            else:
                node[last] = value(body) if callable(value) else value
        except LookupError:
            return
        response.data = json.dumps(body)

    return apply_change


def combine_changes(first, second):
    return lambda response: (first(response), second(response))


def add_breakdown(row_index):
    return combine_changes(
        set_field(f"data.{row_index}.targetType", "workflow"), set_field(f"data.{row_index}.tokenBreakdown", BREAKDOWN)
    )


def replace_bytes(old, new):
    return lambda response: response.set_data(response.data.replace(old, new))


def replace_response(status, body='{"message": "No.", "errorId": "01990000-0000-7000-8000-000000000000"}'):
    def apply_change(response):
        response.status_code, response.data, response.content_type = status, body, "application/json"
        response.headers["Content-Disposition"] = "attachment"

    return apply_change


def remove_wrapper(response):
    response.data = json.dumps(json.loads(response.data)["data"])


@pytest.mark.slow
@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("seed", ["demo", "model-comparison"])
def test_every_bundled_seed_with_runs_passes(cli, seed, version):
    with MockPlatform(seed, api=version) as platform:
        result = cli("check", platform.url, "--strict", "--json", "--runs", 30)
        assert {request.method for request in platform.requests()} == {"GET"}
    report = json.loads(result.stdout)
    assert report["failures"] + report["drift"] == []
    assert result.exit_code == 0
    assert report["api"] == version
    not_in_the_demo = {"getSampleExperiment", "getGeneration", "getDatasetOperation"}
    assert seed != "demo" or report["unchecked"].keys() <= not_in_the_demo


@pytest.mark.mock_platform(seed="fresh-install", api="v2", pace="instant")
def test_the_sample_experiment_and_generations_are_read(cli, mock_platform, v2):
    options = {"targetAgent": "Orchestrator", "numExamples": 2}
    started = v2.send("PUT", "datasets/generate", options)
    v2.send("PUT", f"datasets/{v2.get('datasetOperations/' + started['id'])['resourceId']}/examples/generate", options)
    report = json.loads(cli("check", mock_platform.url, "--json").stdout)
    assert report["failures"] + report["drift"] == []
    assert report["checked"].keys() >= {"getSampleExperiment", "getGeneration", "getDatasetOperation", "getToolAuth"}


FAULTS = {
    "a missing field": (
        RESULTS,
        set_field("data.4.failureKind", DELETE_FIELD),
        "data[4].failureKind: expected this field",
    ),
    "a wrong type": (
        RESULTS,
        set_field("data.0.scores.1.passed", "yes"),
        'data[0].scores[1].passed: expected type ["bool',
    ),
    "a score over 1": (RESULTS, set_field("data.0.scores.0.score", 100), "data[0].scores[0].score: expected maximum 1"),
    "a bare array": (RESULTS, remove_wrapper, 'body: expected type "object"'),
    "rows that are no objects": (RESULTS, set_field("data", [1, None]), 'data[0]: expected type "object", got 1'),
    "wrong totalPages": (RESULTS, set_field("meta.pagination.totalPages", 7), "meta.pagination.totalPages: expected 1"),
    "a lost nextPage": (RESULTS, set_field("meta.pagination.nextPage", None), "meta.pagination.nextPage: expected 2"),
    "an endless nextPage": (
        RESULTS,
        set_field("meta.pagination.nextPage", 2),
        "meta.pagination.nextPage: expected null",
    ),
    "a wrong count": (RESULTS, set_field("meta.pagination.count", 9), "data.length: expected 9"),
    "a repeated row": (
        RESULTS,
        set_field("data.1", lambda body: body["data"][0]),
        "data[1]: expected each example and",
    ),
    "pages that overlap": (
        "results.pageNumber=2",
        set_field("data.0.id", MONDAY),
        "paging gives each row once: GET",
    ),
    "a scored block": (
        RESULTS,
        set_field("data.4.scores", lambda body: body["data"][0]["scores"]),
        "data[4].scores: expected [] (the trial is blocked)",
    ),
    "a scored workflow failure": (
        RESULTS,
        combine_changes(set_field("data.0.targetType", "workflow"), set_field("data.0.failureKind", "node_failed")),
        "data[0].scores: expected [] (its failureKind is node_failed)",
    ),
    "a breakdown that does not add up": (
        RESULTS,
        combine_changes(add_breakdown(0), set_field("data.0.tokenUsage", None)),
        "data[0].tokenUsage.totalTokens: expected 7 (the breakdown's sum), got 0",
    ),
    "a blocked trial's tokenUsage that is not the sum": (
        RESULTS,
        combine_changes(add_breakdown(4), set_field("data.4.tokenUsage", TOKENS | {"totalTokens": 9})),
        "data[4].tokenUsage.totalTokens: expected 7 (the breakdown's sum), got 9",
    ),
    "a summary after a cancel": (
        RUN,
        set_field("data.status", "cancelled"),
        "data.summaryScores: expected none (the run",
    ),
    "a status that ignores the rows after a timeout": (
        RUN,
        combine_changes(set_field("data.errorMessage", "Run exceeded its limit."), set_field("data.status", "failed")),
        "data.status: expected completed_with_warnings (3 of 6",
    ),
    "v2's details in v1": (
        RESULTS,
        set_field("data.0.scores.0.details", {"decidedBy": "llm_judge", "answer": None}),
        'data[0].scores[0].details.answer: expected type "object", got null',
    ),
    "a wrong status": (
        RUN,
        set_field("data.status", "completed"),
        "data.status: expected completed_with_warnings (3 of 6",
    ),
    "a renamed column": (
        CSV,
        replace_bytes(b"trial_index", b"trial"),
        'header, column 2: expected "trial_index", got "trial"',
    ),
    "a changed cell": (CSV, replace_bytes(b",4.25,", b",4.5,"), 'row 3, "duration_seconds": expected "4.25"'),
    "a zero for a block": (CSV, replace_bytes(b"again.,,,,,,", b"again.,,,0,,,"), 'row 6, "score_polite": expected ""'),
    "no formula guard": (CSV, replace_bytes(b"'- Nine", b"- Nine"), 'row 2, "agent_response": expected "\'- Nine'),
    "a short export": (
        CSV,
        lambda response: response.set_data(response.data.split(b"\n")[0]),
        "number of rows: expected 6",
    ),
    "a wrong media type": (
        CSV,
        lambda response: setattr(response, "content_type", "text/html"),
        "Content-Type: expected",
    ),
    "events in another shape": (
        "taskEvents",
        replace_bytes(b'"event_type"', b'"eventType"'),
        "[0].event_type: expected this",
    ),
    "a file at any version": ("version=3", replace_response(200, "x"), "status: expected 404, got 200 [source]"),
    "a replaced file served": (
        r"runResults.*order\.csv",
        replace_response(200, "x"),
        "expected 404 (the example's file was",
    ),
    "a cut file": (r"runResults.*summary\.md", replace_bytes(b" ", b""), "body.length: expected"),
    "a lost route": ("taskEvents", replace_response(404), 'status: expected 200, got 404 "No."'),
    "an error without its id": ("ffffffffffff", set_field("errorId", DELETE_FIELD), "errorId: expected this field"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_violated_rule_fails_and_names_its_location(cli, proxy, fault):
    pattern, apply_change, expected_text = FAULTS[fault]
    result = cli("check", proxy(pattern, apply_change))
    assert result.exit_code == 1
    assert any(block.startswith("FAIL") and expected_text in block for block in result.stdout.split("\n\n")), (
        result.stdout
    )


def test_a_failure_names_request_location_expectation_and_provenance(cli, proxy):
    url = proxy(RUN, set_field("data.status", "failed"))
    assert json.loads(cli("check", url, "--api", "v2", "--json").stdout)["failures"] == [
        {
            "check": "status follows the rows",
            "request": f"GET {url}api/v2/platform/evaluations/runs/{MONDAY}",
            "place": "data.status",
            "expected": "completed_with_warnings (3 of 6 rows read have an error)",
            "found": '"failed"',
            "provenance": "documented",
            "extra": False,
            "times": 1,
        }
    ]


def test_a_blocked_workflow_trial_may_have_a_breakdown_without_token_usage(cli, proxy):
    result = cli(
        "check", proxy(RESULTS, combine_changes(add_breakdown(4), set_field("data.4.tokenUsage", None))), "--strict"
    )
    assert result.exit_code == 0, result.stdout


UNREACHABLE = {"score": {"error": "connection refused"}}
UNUSABLE = {"score": {"unusable": True}}


@pytest.mark.parametrize(
    ("version", "trials", "status", "expected"),
    [
        ("v2", [UNREACHABLE, UNREACHABLE], "failed", []),
        (
            "v2",
            [UNREACHABLE, UNREACHABLE],
            "completed_with_warnings",
            [("failed (no trial could be scored)", "observed")],
        ),
        (
            "v1",
            [UNREACHABLE, UNREACHABLE],
            "completed_with_warnings",
            [("failed (no trial could be scored)", "assumed")],
        ),
        ("v2", [UNREACHABLE, {"error": "Crashed."}], "completed", [("failed (no trial could be scored)", "assumed")]),
        ("v2", [UNREACHABLE, {"score": 1}], "completed_with_warnings", []),
        (
            "v2",
            [UNREACHABLE, {"score": 1}],
            "failed",
            [("completed_with_warnings (an evaluator could not score)", "assumed")],
        ),
        ("v2", [UNUSABLE, UNUSABLE], "completed", []),
    ],
)
def test_a_run_must_be_failed_exactly_when_no_trial_could_be_scored(cli, version, trials, status, expected):
    with MockPlatform(build_documents({"name": "r", "trials": trials, "recorded": {"status": status}})) as platform:
        report = json.loads(cli("check", platform.url, "--api", version, "--json").stdout)
    findings = report["failures"] + report["drift"]
    assert [(finding["expected"], finding["provenance"]) for finding in findings] == expected


@pytest.mark.parametrize(
    ("pattern", "apply_change", "message"),
    [
        ("health", remove_wrapper, "data: expected this field, got none [observed]"),
        (RUN, set_field("data.cost", DELETE_FIELD), "data.cost: expected this field, got none [observed]"),
        (
            RUN,
            set_field("data.cost.total", 0.5),
            'data.cost.total: expected type ["string", "null"], got 0.5 [observed]',
        ),
        (
            "platform/models",
            set_field("data.0.pricing", DELETE_FIELD),
            "data[0].pricing: expected this field, got none [observed]",
        ),
        (
            "platform/agents",
            set_field("data.0.connectorIds", DELETE_FIELD),
            "data[0].connectorIds: expected this field",
        ),
    ],
)
def test_a_v2_response_that_differs_from_the_observed_shape_fails(cli, proxy, pattern, apply_change, message):
    result = cli("check", proxy(pattern, apply_change), "--api", "v2")
    assert result.exit_code == 1
    assert message in result.stdout


@pytest.mark.mock_platform(seed=FIRST_SEED)
def test_roles_and_connectors_are_not_requested(cli, mock_platform, api):
    cli("check", mock_platform.url, "--api", api.version)
    resources = {request.path.split("/")[4] for request in mock_platform.requests() if "/platform/" in request.path}
    assert resources == {"agents", "evaluations", "health", "models", "workflows"}


def test_v1s_details_fail_in_v2(cli, proxy):
    result = cli(
        "check", proxy(RESULTS, set_field("data.0.scores.0.details", {"decidedBy": "llm_judge"})), "--api", "v2"
    )
    assert result.exit_code == 1
    assert "data[0].scores[0].details.model: expected this field" in result.stdout


@pytest.mark.parametrize(
    ("pattern", "apply_change", "expected_text"),
    [
        (
            RESULTS,
            set_field("data.4.failureKind", "out_of_budget"),
            "data[4].failureKind: expected one of auth_required, ",
        ),
        (RESULTS, set_field("data.0.cost\x1b", 1), 'data[0]["cost\\u001b"]: expected no such field'),
        (RUN, remove_wrapper, "data: expected this field, got none [assumed]"),
        ("runGroupAgents", replace_response(404), "got 404"),
    ],
)
def test_drift_fails_only_when_strict(cli, proxy, pattern, apply_change, expected_text):
    url = proxy(pattern, apply_change)
    lenient = cli("check", url)
    assert lenient.exit_code == 0, lenient.stdout
    assert cli("check", url, "--strict").exit_code == 1
    assert "DRIFT" in lenient.stdout
    assert expected_text in lenient.stdout


def test_junit_has_a_case_for_every_check_and_replaces_the_file(cli, proxy, tmp_path):
    url, path = proxy(CSV, replace_bytes(b"At nine.", b"<\x01>")), tmp_path / "new" / "check.xml"
    assert cli("check", url, "--junit", path).exit_code == 1
    suite = ElementTree.parse(path).getroot()
    assert [case.get("name") for case in suite.findall(".//testcase[failure]")] == ["exports equal the results"]
    assert "getResultArtifact" in [case.get("name") for case in suite.findall(".//testcase[skipped]")]
    path.write_text("stale")
    assert cli("check", url, "--junit", path, "--force").exit_code == 1
    assert ElementTree.parse(path).getroot().get("failures") == "1"
    assert cli("check", url, "--junit", path / "under-a-file.xml").exit_code == 2


@pytest.mark.mock_platform(seed="empty")
def test_checking_nothing_is_not_a_pass(cli, mock_platform, tmp_path):
    result = cli("check", mock_platform.url, "--junit", tmp_path / "check.xml")
    assert result.exit_code == 1
    assert "blocked trials are unscored: no matching data was read: it requires a blocked trial" in result.stdout
    assert result.stdout.splitlines()[-1].startswith("Inconclusive")
    assert ElementTree.parse(tmp_path / "check.xml").getroot().get("failures") == "1"


@pytest.mark.mock_platform(seed=FIRST_SEED, api="v2", tokens=["key:apikey", "writer:create"])
def test_what_a_token_may_not_read_is_listed(cli, mock_platform):
    key = cli("check", mock_platform.url, env={"SAM_AUTH_TOKEN": "key"})
    assert key.exit_code == 0
    assert "exportRun: the token lacks permission (403)" in key.stdout
    writer = cli("check", mock_platform.url, "--token", "writer")
    assert writer.exit_code == 1
    assert "listExperiments: the token lacks permission (403)" in writer.stdout
    stale = cli("check", mock_platform.url, "--token", "stale")
    assert stale.exit_code == 2
    assert "token has expired" in stale.stderr


@pytest.mark.slow
def test_a_file_replaced_under_the_same_name_and_version_is_no_failure(cli, mock_platform, v2):
    v2.upload("examples/01990000-0000-7000-8000-00000000d501/expectedArtifact", "packing-note.md", b"Another.")
    assert cli("check", mock_platform.url, "--strict").exit_code == 0


def test_a_long_cell_is_checked_and_the_csv_field_size_limit_is_restored(cli):
    limit = csv.field_size_limit()
    with MockPlatform("empty") as platform:
        platform.add_run(trials=[{"response": "x" * 200_000}])
        assert cli("check", platform.url).exit_code == 0
    assert csv.field_size_limit() == limit


@pytest.mark.slow
def test_a_large_server_is_sampled_within_the_stated_bound(cli):
    examples = [{"prompt": f"Question {number}", "expectedResponse": "Yes"} for number in range(5000)]
    experiment = {"datasetId": "big", "targetAgent": "A", "evaluatorIds": ["Levenshtein"], "runsPerExample": 10}
    seed = [
        {"kind": "dataset", "name": "big", "spec": {"examples": examples}},
        {"kind": "experiment", "name": "big", "spec": experiment},
        {"kind": "run", "name": "big", "spec": {"experiment": "big"}},
    ]
    with MockPlatform(seed) as platform:
        report = json.loads(cli("check", platform.url, "--strict", "--json").stdout)
        pages = [request.query.get("pageNumber") for request in platform.requests("listRunResults", status=200)]
    assert report["outcome"] == "passed"
    assert report["results"] == 500
    assert pages == ["1", "2", "3", "4", "500"]
    assert report["requests"] < 60

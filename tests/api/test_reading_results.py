"""Each rule of the platform's Reading Results page that a client can observe."""

import csv
import io

import pytest

from tests.support import FIRST_SEED, SEEDS, UNKNOWN_ID

pytestmark = pytest.mark.mock_platform(FIRST_SEED)
MONDAY, LOCKED_OUT, LAST_MONTH = (f"runs/01990000-0000-7000-8000-00000000000{n}" for n in (1, 2, 3))
FIXED_COLUMNS = (
    "example_id,trial_index,input_prompt,expected_response,agent_response,duration_seconds,error_message,"
    "input_artifact,expected_artifact"
)


@pytest.fixture
def rows(api):
    return api.get(f"{MONDAY}/results")


def test_the_export_is_these_bytes_in_both_versions(api):
    response = api.call("GET", f"{MONDAY}/export?format=csv")
    assert response.content == (SEEDS / "first-seed.monday.csv").read_bytes()
    assert response.headers["Content-Type"] == "text/csv"
    assert response.headers["Content-Disposition"] == f"attachment; filename=run-{MONDAY[5:]}-results.csv"


def test_results_have_one_row_for_every_example_and_trial_in_order(rows):
    assert [(row["exampleId"][-2:], row["trialIndex"]) for row in rows] == [
        (example, trial) for example in ("e1", "e2", "e3") for trial in (0, 1)
    ]


def test_a_list_comes_in_the_envelope_even_when_it_is_not_paged(v1):
    paging = b'"meta":{"pagination":{"pageNumber":1,"count":6,"pageSize":6,"nextPage":null,"totalPages":1}}}\n'
    assert v1.call("GET", f"{MONDAY}/results").content.endswith(paging)


def test_keys_are_in_the_platforms_order_and_integral_numbers_have_no_decimal_point(v1):
    response = v1.call("GET", f"{MONDAY}/results")
    assert " ".join(response.json()["data"][0]) == (
        "id runId exampleId trialIndex inputPrompt expectedResponse targetAgent agentResponse resolvedModelName "
        "executionDataKey taskEventsKey durationSeconds errorMessage failureKind targetType tokenUsage tokenBreakdown "
        "cost scores artifacts inputArtifact expectedArtifact createdAt"
    )
    assert '"score":1,"choice":"Yes","passed":true' in response.text
    assert '"durationSeconds":2,' in response.text
    assert response.headers["Content-Type"] == "application/json"


def test_failure_kind_is_auth_required_only_for_a_blocked_trial(rows):
    assert [row["failureKind"] for row in rows] == [None] * 4 + ["auth_required"] * 2


def test_a_blocked_trial_has_no_answer_and_no_scores(rows):
    assert [(row["agentResponse"], row["scores"]) for row in rows[4:]] == [(None, [])] * 2


def test_a_block_in_a_peer_names_the_peer_and_has_no_prefix(rows):
    assert rows[4]["errorMessage"].startswith("Authentication required:")
    assert rows[5]["errorMessage"].startswith("Billing ")
    assert all("issue_refund" in row["errorMessage"] and "payments-oauth" in row["errorMessage"] for row in rows[4:])


def test_an_agent_error_is_a_zero_from_every_evaluator(rows):
    assert [(score["score"], score["passed"]) for score in rows[3]["scores"]] == [(0, False)] * 2


@pytest.mark.parametrize(
    ("run", "status"), [(MONDAY, "completed_with_warnings"), (LOCKED_OUT, "failed"), (LAST_MONTH, "completed")]
)
def test_blocked_trials_count_as_errors_in_the_status(api, run, status):
    run_data = api.get(run)
    assert run_data["status"] == status
    assert run_data["errorMessage"] is None


def test_scores_without_a_verdict_do_not_count_in_the_pass_rate(mock_platform):
    summary = mock_platform.summary("monday")
    assert summary.passed == 4
    assert summary.verdicts == 7
    assert summary.blocked == 2
    assert summary.pass_rate == 4 / 7
    assert summary.evaluators["polite"].verdicts == 3
    assert summary.evaluators["polite"].mean == 2 / 3
    assert mock_platform.summary("locked-out").pass_rate is None


def test_a_run_without_scores_exports_only_the_fixed_columns(api):
    assert api.call("GET", f"{LOCKED_OUT}/export").text.splitlines()[0] == FIXED_COLUMNS


def test_the_export_uses_an_evaluators_present_name_or_else_its_id(api, mock_platform):
    def get_first_score_column():
        return next(csv.reader(io.StringIO(api.call("GET", f"{MONDAY}/export").text)))[9]

    id = mock_platform.evaluators["polite"].id
    api.send("PATCH", f"evaluators/{id}", {"name": "kind, mostly"})
    assert get_first_score_column() == "score_kind, mostly"
    api.send("DELETE", f"evaluators/{id}")
    assert get_first_score_column() == f"score_{id}"


def test_the_json_export_is_a_bare_array(v1, v2):
    in_v1, in_v2 = (api.call("GET", f"{MONDAY}/export?format=json") for api in (v1, v2))
    assert in_v1.json()[2]["input_artifact"]["size_bytes"] == 33
    assert in_v2.json() == v2.get(f"{MONDAY}/results")
    assert in_v2.text.startswith('[\n  {\n    "id"')


def test_the_format_is_checked_before_the_run_is_looked_up(api):
    assert api.get_status("GET", f"runs/{UNKNOWN_ID}/export?format=CSV") == 422


def test_task_events_come_in_the_envelope_in_v1_and_can_be_paged(v1, v2):
    path = f"runResults/{v1.get(f'{MONDAY}/results')[2]['id']}/taskEvents"
    whole = v1.call("GET", path).json()
    assert whole["meta"]["pagination"]["count"] == len(whole["data"]) == 15
    assert v1.get_rows(path, size=3) == whole["data"] == v2.get(path)["events"]


def test_a_trial_without_a_log_is_404_in_v1_and_empty_in_v2(mock_platform, v1, v2):
    trial = {"id": UNKNOWN_ID, "example": 1, "response": "Nine.", "events": []}
    mock_platform.add_seed({"kind": "run", "name": "r", "spec": {"experiment": "bike-shop-nightly", "trials": [trial]}})
    result = f"runResults/{UNKNOWN_ID}"
    assert v1.get(result)["taskEventsKey"] is None
    assert [v1.get_status("GET", f"{result}/{part}") for part in ("taskEvents", "executionData")] == [404, 404]
    assert v2.get(f"{result}/taskEvents")["events"] == []
    assert v2.get(f"{result}/executionData")["messages"] == []


def test_execution_data_holds_the_messages_behind_the_events(v1, v2, rows):
    result = f"runResults/{rows[0]['id']}"
    payloads = [event["full_payload"] for event in v1.get(f"{result}/taskEvents")]
    assert [[message["payload"] for message in api.get(f"{result}/executionData")["messages"]] for api in (v1, v2)] == [
        payloads
    ] * 2


@pytest.mark.parametrize(
    ("path", "content", "mime_type"),
    [
        ("inputArtifact/order.csv", b"order,item,qty\nA-17,inner tube,2\n", "text/csv"),
        ("inputArtifact/order.csv?version=2", b"order,item,qty\nA-17,inner tube,2\n", "text/csv"),
        ("expectedArtifact/summary.md?version=", b"Two inner tubes.\n", "text/markdown"),
    ],
)
def test_a_result_serves_the_file_that_it_recorded(api, rows, path, content, mime_type):
    response = api.call("GET", f"runResults/{rows[2]['id']}/{path}")
    assert response.content == content
    assert response.headers["Content-Type"] == mime_type


@pytest.mark.parametrize(
    "path",
    ["inputArtifact/order.csv?version=1", "inputArtifact/Order.csv", "expectedArtifact/order.csv", "artifacts/a/b"],
)
def test_any_other_file_or_version_is_not_found(api, rows, path):
    response = api.call("GET", f"runResults/{rows[2]['id']}/{path}")
    assert response.status_code == 404
    assert response.headers["Content-Type"] == "application/json"


def test_an_invalid_version_is_rejected_before_the_look_up(v1, v2):
    path = f"runResults/{UNKNOWN_ID}/inputArtifact/a.txt?version="
    assert [api.get_status("GET", path + version) for api in (v1, v2) for version in ("x", "-1")] == [
        422,
        422,
        400,
        422,
    ]


def test_a_replaced_file_keeps_its_record_and_loses_its_download(api):
    (row,) = api.get(f"{LAST_MONTH}/results")
    assert row["inputArtifact"]["filename"] == "order.csv"
    assert row["inputArtifact"]["version"] == 1
    assert ",order.csv@1,summary.md@0," in api.call("GET", f"{LAST_MONTH}/export").text
    assert api.get_status("GET", f"runResults/{row['id']}/inputArtifact/order.csv") == 404


def test_versions_of_produced_files_increment_across_the_run(mock_platform, api):
    trials = [
        {"example": 1, "response": "Saved.", "artifacts": [{"filename": "r.md", "content": text}]} for text in "ab"
    ]
    mock_platform.add_seed({"kind": "run", "name": "r", "spec": {"experiment": "bike-shop-nightly", "trials": trials}})
    rows = api.get(f"runs/{mock_platform.runs['r'].id}/results")
    assert [row["artifacts"][0]["version"] for row in rows] == [0, 1]
    assert api.call("GET", f"runResults/{rows[1]['id']}/artifacts/r.md").text == "b"
    assert api.get_status("GET", f"runResults/{rows[1]['id']}/artifacts/r.md?version=0") == 404


def test_an_experiments_runs_come_newest_first(api, mock_platform):
    runs = api.get(f"experiments/{mock_platform.experiments['bike-shop-nightly'].id}/runs")
    assert [run["runName"] for run in runs] == ["locked-out", "monday", "last-month"]

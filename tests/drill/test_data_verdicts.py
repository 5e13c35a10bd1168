"""The verdict cases find a function's wrong pass rate in both API versions, and accept each legitimate policy."""

import re
import textwrap
from fractions import Fraction

import pytest
import requests

from mockplatform import UserError
from mockplatform.drill.data import figures
from mockplatform.drill.data.context import Invocation
from mockplatform.drill.data.reproduction import build_reproduction
from mockplatform.drill.data.trials import CONTROL
from mockplatform.drill.outcomes import STDOUT, ClientOutcome
from tests.drill.support import API, SEED, get_failure_report, get_headlines

pytestmark = pytest.mark.mock_platform(SEED)


def read_results(platform, run_id, version="v1"):
    url = f"{platform.url}{API.replace('v1', version)}/runs/{run_id}/results"
    return requests.get(url, params={"pageSize": 100}).json()["data"]


def trigger_run(platform, experiment_id, version="v1"):
    api = platform.url + API.replace("v1", version)
    requests.request(
        "POST" if version == "v1" else "PUT", f"{api}/experiments/{experiment_id}/trigger", json={}
    ).raise_for_status()
    run_id = requests.get(f"{platform.url}{API}/experiments/{experiment_id}/runs").json()["data"][0]["id"]
    while requests.get(f"{platform.url}{API}/runs/{run_id}").json()["data"]["status"] in ("pending", "running"):
        pass
    return run_id


def list_verdicts(rows):
    return [score["passed"] for row in rows for score in row["scores"]]


def list_known_verdicts(rows):
    return [verdict for verdict in list_verdicts(rows) if verdict is not None]


def compute_correct_rate(rows):
    verdicts = list_known_verdicts(rows)
    return {"pass_rate": sum(verdicts) / len(verdicts) if verdicts else None}


def count_null_as_failed(rows):
    verdicts = list_verdicts(rows)
    return {"pass_rate": verdicts.count(True) / max(len(verdicts), 1)}


def count_blocked_as_passed(rows):
    return f"{sum(False not in list_verdicts([row]) for row in rows)} of {len(rows)} passed"


def count_any_verdict_as_passed(rows):
    return f"passed: {len(list_verdicts(rows)) / max(len(list_verdicts(rows)), 1):.0%}"


def count_blocked_by_prefix(rows):
    return {"blocked": sum((row["errorMessage"] or "").startswith("Authentication required:") for row in rows)}


def has_any_pass(rows):
    return any(list_verdicts(rows))


def has_no_failure(rows):
    return False not in list_verdicts(rows)


def list_response_lengths(rows):
    return [len(row["agentResponse"]) for row in rows]


def report_blocked_separately(rows):
    passed_count = sum(True in list_verdicts([row]) for row in rows)
    return f"{passed_count} of {len(rows)} passed, {sum(not list_known_verdicts([row]) for row in rows)} unscored"


def require_all_passed(rows):
    verdicts = list_known_verdicts(rows)
    assert verdicts
    assert all(verdicts)
    return len(verdicts)


def warn_without_verdicts(rows):
    verdicts = list_known_verdicts(rows)
    return {"passed": all(verdicts)} | ({} if verdicts else {"warning": "nothing was measured"})


BUGS = [
    (count_any_verdict_as_passed, "all-failed", "It reports failed trials as passed"),
    (has_any_pass, "mostly-failed", "It passes a run in which 17 of 18 trials failed"),
    (has_no_failure, "all-blocked", "It passes a run in which every trial is blocked"),
    (has_no_failure, "no-verdicts", "It passes a run that has no verdicts"),
    (count_blocked_as_passed, "some-blocked", "It counts blocked trials as passed"),
    (count_null_as_failed, "some-null", "It counts null verdicts as failed"),
    (count_blocked_by_prefix, "peer-blocked", "It does not recognize a trial that is blocked in a peer agent"),
    (list_response_lengths, "null-fields", "It crashes on valid data"),
]


def build_client(platform, summarize, mode, version="v1"):
    run = platform.runs["yesterday"]

    def run_client(platform):
        run_id = run.id if mode == "read" else trigger_run(platform, run.experiment_id, version)
        return summarize(read_results(platform, run_id, version))

    return run_client


def run_printed_test(platform, report):
    """Execute the Test field of the report's only finding, and return the results that it serves."""
    source = textwrap.dedent(" " * 12 + re.search(r"   Test     (.*?)\n\n", report, re.DOTALL)[1])
    names = {"mock_platform": platform}
    exec(source, names)
    return read_results(platform, names["run"].id if "run" in names else trigger_run(platform, names["experiment"].id))


@pytest.mark.parametrize(("mode", "version"), [("read", "v1"), ("read", "v2"), ("trigger", "v1"), ("trigger", "v2")])
@pytest.mark.parametrize(("summarize", "case", "headline"), BUGS, ids=[bug[1] for bug in BUGS])
def test_a_verdict_bug_is_found_and_named(mock_platform, summarize, case, headline, mode, version):
    client = build_client(mock_platform, summarize, mode, version)
    assert get_headlines(get_failure_report(mock_platform, client, case=f"data/{case}")) == [headline]


@pytest.mark.parametrize(
    "summarize", [compute_correct_rate, report_blocked_separately, require_all_passed, warn_without_verdicts]
)
def test_a_legitimate_policy_has_no_findings(mock_platform, summarize):
    client = build_client(mock_platform, summarize, "read")
    assert mock_platform.drill(client, case="data/*", skip=["data/many-pages"]).findings == []


@pytest.mark.parametrize("mode", ["read", "trigger"])
def test_the_printed_test_serves_the_same_verdicts(mock_platform, mode):
    client = build_client(mock_platform, count_null_as_failed, mode)
    rows = run_printed_test(mock_platform, get_failure_report(mock_platform, client, case="data/some-null"))
    assert list_verdicts(rows) == [True] * 8 + [False] * 3 + [None] * 7


@pytest.mark.parametrize("mode", ["read", "trigger"])
def test_the_printed_test_serves_the_same_null_fields(mock_platform, mode):
    client = build_client(mock_platform, list_response_lengths, mode)
    row = run_printed_test(mock_platform, get_failure_report(mock_platform, client, case="data/null-fields"))[16]
    assert (row["agentResponse"], row["expectedResponse"], row["scores"]) == (None, None, [])


def test_the_printed_test_serves_no_results(mock_platform):
    client = build_client(mock_platform, has_no_failure, "read")
    assert run_printed_test(mock_platform, get_failure_report(mock_platform, client, case="data/no-results")) == []


def test_a_reproduction_omits_what_the_control_has():
    assert build_reproduction(CONTROL, is_triggering=False)[1] == 'trials = [{"score": 1}] * 18'


def test_a_finding_states_the_data_the_expected_result_and_the_actual_one(mock_platform):
    client = build_client(mock_platform, count_null_as_failed, "read")
    assert get_failure_report(mock_platform, client, case="data/some-null").splitlines()[4:8] == [
        "   Data     A run of 18 trials: 8 passed, 3 failed, and 7 have a null verdict.",
        "   Expected A pass rate of 8 of 11 (72.7%).",
        "   Client   It reported 8 of 18 (44.4%).",
        "   Output   pass_rate: 0.4444444444444444",
    ]


def test_a_gate_case_is_not_counted_for_a_client_that_is_no_gate(mock_platform):
    report = mock_platform.drill(build_client(mock_platform, len, "read"), case="data/all-*")
    assert [verdict.case.id for verdict in report.verdicts] == ["data/all-failed"]
    assert report.not_applicable == {
        "data/all-blocked": "the client is not a gate: it succeeds even when every verdict is false"
    }


def test_a_gate_whose_only_result_is_its_exception_is_drilled(mock_platform):
    def assert_no_failure(rows):
        assert list_verdicts(rows).count(False) < 5

    report = get_failure_report(
        mock_platform, build_client(mock_platform, assert_no_failure, "read"), case="data/all-*"
    )
    assert get_headlines(report) == ["It passes a run in which every trial is blocked"]
    assert "only its exit code or its exception was compared" in report


def test_data_cases_are_not_evaluated_if_the_client_crashes_on_the_control(mock_platform):
    def unpack_four_rows(rows):
        first, _, _, last = rows
        return first["id"], last["id"]

    with pytest.raises(UserError, match=r"it crashed on the control data, .*ValueError"):
        mock_platform.drill(build_client(mock_platform, unpack_four_rows, "read"), case="data/*")


@pytest.mark.slow
def test_ten_drills_give_the_same_data_findings(mock_platform):
    client = build_client(mock_platform, has_no_failure, "read")
    assert len({get_failure_report(mock_platform, client, case="data/*", jobs=8) for _ in range(10)}) == 1


@pytest.mark.parametrize(
    ("text", "is_match"),
    [
        ("44%", True),
        ("rate=44.4 %", True),
        ("rate 44.44", True),
        ("0.44.", True),
        ("(16/36)", True),
        ("8 out of 18", True),
        ("0.4", False),
        ("44 rows", False),
        ("45%", False),
        ("took 0.44 s", False),
        ("8/18/2026", False),
    ],
)
def test_a_rate_is_recognized_in_each_notation(text, is_match):
    invocation = Invocation(CONTROL, ClientOutcome("exited with 0", True, {STDOUT: text}), None)
    assert bool(figures.find_rate_lines(invocation, Fraction(8, 18))) == is_match

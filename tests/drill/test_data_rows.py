"""The data cases for rows report each defect, and tolerate each policy that resembles one."""

import csv
import io
import json

import pytest
import requests

from tests.drill.support import API, CLIENTS, get_failure_report

pytestmark = pytest.mark.mock_platform(str(CLIENTS / "passing_seed.yaml"))
RUN_ID = "01990000-0000-7000-8000-000000000001"


def fetch_rows(platform, page_size=None):
    """Return the first page of `page_size` rows, or all rows."""
    url = f"{platform.url}{API}/runs/{RUN_ID}/results"
    return requests.get(url, params={"pageSize": page_size}, timeout=5).json()["data"]


def fetch_csv(platform):
    return requests.get(f"{platform.url}{API}/runs/{RUN_ID}/export", timeout=5).content


def list_responses(rows):
    return ["responses", *(row["agentResponse"] for row in rows)]


def has_passed(row):
    return all(score["passed"] for score in row["scores"])


def compute_pass_rate(rows):
    return sum(map(has_passed, rows)) / len(rows)


def convert_scores(convert):
    return lambda platform: [[convert(score["score"]) for score in row["scores"]] for row in fetch_rows(platform)]


def format_csv(platform, **dialect):
    output = io.StringIO()
    rows = ([row["id"], row["trialIndex"], row["agentResponse"]] for row in fetch_rows(platform))
    csv.writer(output, **dialect).writerows([["id", "index", "response"], *rows])
    return output.getvalue()


def list_first_v2_page(platform):
    url = f"{platform.url}/api/v2/platform/evaluations/runs/{RUN_ID}/results"
    return list_responses(requests.get(url, timeout=5).json()["data"])


DEFECTS = {
    "first-page": ("many-pages", lambda p: list_responses(fetch_rows(p, 100)), "output ends with result 100"),
    "default-v2-page": ("many-pages", list_first_v2_page, "output ends with result 20"),
    "first-page-failures": (
        "many-pages",
        lambda p: list_responses(row for row in fetch_rows(p, 100) if not has_passed(row)),
        "output ends with result 100",
    ),
    "first-page-gate": ("many-pages", lambda p: compute_pass_rate(fetch_rows(p, 50)) > 0.9, "failures come first"),
    "first-page-count": ("many-pages", lambda p: f"{len(fetch_rows(p, 100))} rows", "counted 100 results"),
    "first-page-rate": ("many-pages", lambda p: compute_pass_rate(fetch_rows(p, 100)), "pass rate of 100%"),
    "truthy-index": (
        "trial-index",
        lambda p: list_responses(row for row in fetch_rows(p) if row["trialIndex"]),
        "none with index 0",
    ),
    "line-count": ("special-text", lambda p: f"{len(fetch_csv(p).splitlines()) - 1} rows", "number of results, 18"),
    "latin-1": ("special-text", lambda p: fetch_csv(p).decode("latin-1"), "café became cafÃ©"),
    "unescaped-json": (
        "special-text",
        lambda p: '["' + '", "'.join(list_responses(fetch_rows(p))) + '"]',
        "no longer valid JSON",
    ),
    "unescaped-json-lines": (
        "special-text",
        lambda p: "\n".join(f'{{"response": "{row["agentResponse"]}"}}' for row in fetch_rows(p)),
        "lines that are not valid JSON",
    ),
    "split-on-commas": (
        "special-text",
        lambda p: all(line.split(b",")[-1] == b"true" for line in fetch_csv(p).splitlines()[1:]),
        "It failed the run",
    ),
    "unquoted-csv": (
        "special-text",
        lambda p: "\n".join(f"{row['id']},{row['trialIndex']},{row['agentResponse']}" for row in fetch_rows(p)),
        "has 36 records instead of 18",
    ),
    "integer-scores": ("fractional-scores", convert_scores(int), "has 0 for each score"),
}
POLICIES = {
    "all-rows": ("many-pages", lambda p: list_responses(fetch_rows(p))),
    "preview": ("many-pages", lambda p: list_responses(fetch_rows(p, 25))),
    "first-rows-of-a-page": ("many-pages", lambda p: list_responses(fetch_rows(p, 100)[:5])),
    "page-then-export": ("many-pages", lambda p: [list_responses(fetch_rows(p, 100)), fetch_csv(p).count(b"false")]),
    "single-index": ("trial-index", lambda p: list_responses(fetch_rows(p)[::3])),
    "export": ("special-text", fetch_csv),
    "semicolons": ("special-text", lambda p: format_csv(p, delimiter=";")),
    "backslashes": ("special-text", lambda p: format_csv(p, quoting=csv.QUOTE_NONE, escapechar="\\")),
    "ascii-json": ("special-text", lambda p: "\n".join(map(json.dumps, fetch_rows(p)))),
    "length-limit": ("special-text", lambda p: all(len(row["agentResponse"]) < 30 for row in fetch_rows(p))),
    "exact-scores": ("fractional-scores", convert_scores(float)),
    "rounded-scores": ("fractional-scores", convert_scores(round)),
    "threshold-flag": ("fractional-scores", convert_scores(lambda score: int(score >= 0.8))),
    "score-and-perfect-flag": ("fractional-scores", convert_scores(lambda score: [score, int(score == 1)])),
}


@pytest.mark.parametrize(("case", "client", "expected"), DEFECTS.values(), ids=DEFECTS)
def test_a_defect_is_reported_with_what_the_client_did(mock_platform, case, client, expected):
    assert expected in " ".join(get_failure_report(mock_platform, client, case=f"data/{case}").split())


@pytest.mark.parametrize(("case", "client"), POLICIES.values(), ids=POLICIES)
def test_a_policy_matches(mock_platform, case, client):
    report = mock_platform.drill(client, case=f"data/{case}")
    assert [verdict.status.name for verdict in report.verdicts] == ["MATCHED"]

import pytest

from mockplatform import MockPlatform
from tests.support import Api

pytestmark = pytest.mark.mock_platform("empty", pace="instant")
EXPECTED = "The shop opens at nine and closes at six on weekdays."


def build_seed(**behaviour):
    examples = [{"prompt": f"Question {n}", "expectedResponse": EXPECTED} for n in range(40)]
    experiment = {"datasetId": "d", "targetAgent": "A", "evaluatorIds": ["Closed QA"], "runsPerExample": 5}
    return [
        {"kind": "dataset", "name": "d", "spec": {"examples": examples}},
        {"kind": "experiment", "name": "e", "spec": experiment | {"models": [{"model": "m"}]}},
        {"kind": "simulation", "name": "A", "spec": behaviour},
    ]


def trigger_run(platform):
    api = Api(platform.url)
    (run,) = api.trigger(platform.experiments["e"].id)
    return api.get(f"runs/{run}/results")


@pytest.mark.parametrize(
    ("behaviour", "predicate"),
    [
        ({"quality": 0.3}, lambda row: row["agentResponse"] == EXPECTED),
        ({"quality": 1, "models": {"m": {"quality": 0.3}}}, lambda row: row["agentResponse"] == EXPECTED),
        ({"errorRate": 0.3}, lambda row: (row["errorMessage"] or "").startswith("Agent error: ")),
        ({"noVerdictRate": 0.3}, lambda row: row["scores"][0]["passed"] is None),
    ],
)
def test_a_rate_is_the_fraction_of_trials(mock_platform, behaviour, predicate):
    mock_platform.load(build_seed(**behaviour))
    assert 40 <= sum(map(predicate, trigger_run(mock_platform))) <= 80


def test_the_default_agent_has_no_errors_and_reports_duration_and_tokens(mock_platform):
    mock_platform.load(build_seed()[:2])
    assert all(
        not row["errorMessage"] and row["durationSeconds"] and row["tokenUsage"] for row in trigger_run(mock_platform)
    )


def test_the_same_requests_give_the_same_runs_and_two_runs_differ():
    def trigger_two_runs():
        with MockPlatform(build_seed(), pace="instant", now="2027-01-01") as platform:
            return trigger_run(platform), trigger_run(platform)

    first, second = trigger_two_runs()
    assert (first, second) == trigger_two_runs()
    assert [row["agentResponse"] for row in first] != [row["agentResponse"] for row in second]


@pytest.mark.parametrize(("peer", "start"), [({}, "Authentication required: "), ({"peer": "Billing"}, "Billing needs")])
def test_a_tool_blocks_its_trials_until_its_credential_is_connected(mock_platform, peer, start):
    mock_platform.load(build_seed(tools=[{"name": "refund", "when": "question 39", "credential": "pay", **peer}]))

    def list_blocked_messages():
        return [row["errorMessage"][: len(start)] for row in trigger_run(mock_platform) if row["failureKind"]]

    assert list_blocked_messages() == [start] * 5
    mock_platform.connect("pay")
    assert list_blocked_messages() == []
    mock_platform.disconnect("pay")
    assert len(list_blocked_messages()) == 5

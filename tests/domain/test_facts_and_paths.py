"""Output Facts and Workflow Path, on the platform's own rules."""

import pytest

from mockplatform import MockPlatform
from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.scoring import facts, paths
from mockplatform.domain.scoring.scoring import TrialScorer
from mockplatform.domain.simulation.events import EventWriter, Sender, StatusUpdate, build_data_part
from mockplatform.domain.types.expectations import ExpectedFacts, ExpectedPath
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.trials import Answered, ExampleSnapshot, Recorded, Trial
from tests.support import Api

TICKET = '{"ticket":"T-77","queue":"billing","note":"credit sent"}'
SORTED = ExpectedPath({"sort": "ran"})


def score_trial(heuristic, trial, **expectations):
    example = ExampleSnapshot("example", 1, "Prompt?", None, None, None, **expectations)
    return TrialScorer(example, trial).score(EvaluatorSnapshot("id", heuristic, "heuristic", heuristic))


@pytest.mark.parametrize(
    ("required", "forbidden", "value", "passed"),
    [
        (("T-77", "Billing"), ("shipping",), 1, True),
        (("T-77", "billing", "shipping"), (), 2 / 3, False),
        (("T-77",), ("credit",), 0.5, False),
        (("T-77", "shipping"), ("credit",), 1 / 3, False),
        (("queue",), (), 0, False),
    ],
)
def test_output_facts_is_the_fraction_that_holds_and_passes_only_at_one(required, forbidden, value, passed):
    actual = score_trial("output_facts", Trial(Answered(TICKET)), expected_facts=ExpectedFacts(required, forbidden))
    assert actual.value == value
    assert actual.passed == passed
    assert actual.choice is None


def test_the_reasoning_quotes_the_missing_facts_and_then_the_forbidden():
    actual = facts.score_facts("id", ExpectedFacts(("T-77", "shipping"), ("credit",)), TICKET)
    assert actual.reasoning == '1 of 3 facts held. Missing: "shipping". Forbidden but found: "credit".'


@pytest.mark.parametrize(
    ("response", "fact", "is_present"),
    [
        ('{"paid":false}', "paid", False),
        ('Result: {"paid":false}', "paid", True),
        ('{"n":2e2}', "200", True),
        ("it is $7.", "7", True),
        ("2.7", "7", False),
        ("-7", "7", False),
        ("4,000", "000", False),
        ("red_tea", "red", False),
        ("7кг", "7", True),
        ("東京都", "東京", True),
        ('```yaml\n{"paid":false}\n```', "paid", False),
        ('{"paid":false}', "False", True),
        ('{"a":null}', "null", False),
        ('["green","tea"]', "green tea", False),
        ("GREEN\n  tea", "green tea", True),
        ("cafe\u0301 noir", "caf\u00e9", True),
        ("teapot, tea", "tea", True),
    ],
)
def test_a_fact_is_found_in_leaves_and_between_word_boundaries(response, fact, is_present):
    assert facts.score_facts("id", ExpectedFacts((fact,)), response).passed is is_present


@pytest.mark.parametrize(
    ("trial", "reason"),
    [
        (Trial(Answered("")), "no response"),
        (Trial(Answered(""), artifacts=(NewFile("a.txt"),)), "only files"),
        (Trial(Answered("Yes.")), "no expected facts"),
    ],
)
def test_what_output_facts_cannot_score_is_a_zero_that_counts(trial, reason):
    actual = score_trial("output_facts", trial)
    assert actual.value == 0
    assert actual.passed is False
    assert actual.is_errored is False
    assert reason in actual.reasoning


PATHS = [
    (
        {
            "nodes": {"sort": "succeeded", "log": "failed", "page": "skipped", "pay": "not_ran"},
            "tools": {"find": "called", "charge": "not_called"},
        },
        1,
        True,
    ),
    ({"nodes": {"page": "not_ran", "log": "ran"}}, 1, True),
    ({"nodes": {"sort": "ran", "log": "ran", "pay": "ran"}}, 2 / 3, False),
    ({"nodes": {"sort": "succeeded", "pay": "skipped"}}, 0.5, False),
    (
        {
            "nodes": {"sort": "succeeded", "log": "succeeded", "page": "ran", "pay": "skipped"},
            "tools": {"find": "not_called", "charge": "called"},
        },
        1 / 6,
        False,
    ),
]


def test_workflow_path_is_the_fraction_that_holds_whether_from_a_path_or_from_its_events():
    trial = {"response": "", "nodes": {"sort": "succeeded", "log": "failed", "page": "skipped"}}
    trial["steps"] = [{"tool": "find"}]
    dataset = {"examples": [{"prompt": "Sort it.", "expectedPath": path} for path, _, _ in PATHS]}
    experiment = {"datasetId": "d", "targetWorkflow": "Flow", "evaluatorIds": ["Workflow Path"]}
    seed = [{"kind": "dataset", "name": "d", "spec": dataset}, {"kind": "experiment", "name": "e", "spec": experiment}]
    with MockPlatform(seed) as platform:
        api = Api(platform.url)

        def add_run(trial):
            added = api.call("POST", "/_mock/runs", json={"experiment": "e", "trials": [trial] * 5}, faulty=True)
            return api.get(f"runs/{added.json()['id']}/results")

        from_path = add_run(trial)
        from_events = add_run({"response": "", "events": api.get(f"runResults/{from_path[0]['id']}/taskEvents")})
    for rows in (from_path, from_events):
        scores = [row["scores"][0] for row in rows]
        assert [(score["score"], score["passed"]) for score in scores] == [
            (value, passed) for _, value, passed in PATHS
        ]
        assert scores[4]["reasoning"] == (
            '1 of 6 path assertions held. node "log" expected succeeded, was failed; node "page" expected ran, was '
            'skipped; node "pay" expected skipped, was not run; tool "charge" expected called, was not_called; '
            'tool "find" expected not_called, was called'
        )


def build_events(*parts, forwarded_from=None):
    sender = Sender("Flow", forwarding_metadata=forwarded_from and {"forwarded_from_peer": forwarded_from})
    return EventWriter("task", 0, 1000).wrap_updates([StatusUpdate(sender, part) for part in parts])


def build_start_part(node_id, **fields):
    return build_data_part("workflow_node_execution_start", node_id=node_id, **fields)


def build_result_part(node_id, status):
    return build_data_part("workflow_node_execution_result", node_id=node_id, status=status)


END = build_data_part("workflow_execution_result", status="success")


@pytest.mark.parametrize(
    ("parts", "outcome"),
    [
        ([build_start_part("a"), build_result_part("a", "error"), build_result_part("a", "success")], "failed"),
        ([build_result_part("a", "skipped")], "skipped"),
        ([], None),
        ([build_start_part("a"), build_result_part("a", "skipped"), build_result_part("a", "success")], "succeeded"),
        ([build_start_part("a"), build_result_part("a", "skipped")], "ran"),
        (
            [build_start_part("map"), build_start_part("a", parent_node_id="map"), build_result_part("a", "success")],
            None,
        ),
    ],
)
def test_a_nodes_outcome_is_the_first_that_fits_its_events(parts, outcome):
    assert paths.read_actual_path(build_events(*parts, END)).nodes.get("a") == outcome


def test_a_node_of_a_nested_workflow_is_named_after_both():
    outer = build_events(build_start_part("outer", node_type="workflow", agent_name="Inner"))
    inner = build_events(build_start_part("inner"), build_result_part("inner", "success"), END, forwarded_from="Inner")
    assert paths.read_actual_path([*outer, *inner]) is None
    assert paths.read_actual_path([*outer, *inner, *build_events(END)]).nodes == {
        "outer": "ran",
        "outer ▸ inner": "succeeded",
    }


@pytest.mark.parametrize(
    ("trial", "expected_path", "is_errored"),
    [
        (Trial(Answered("An agent's answer.")), SORTED, True),
        (Trial(Answered("Done."), nodes=()), None, False),
        (
            Trial(Answered("Cut off."), nodes=(), recorded=Recorded(events=build_events(build_start_part("sort")))),
            SORTED,
            True,
        ),
    ],
)
def test_what_workflow_path_cannot_score_is_errored_unless_the_example_has_no_path(trial, expected_path, is_errored):
    actual = score_trial("workflow_path", trial, expected_path=expected_path)
    assert actual.value == 0
    assert actual.passed is False
    assert actual.is_errored == is_errored

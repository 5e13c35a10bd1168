"""Creating, changing and deleting decision evaluators."""

import pytest

from tests.support import UNKNOWN_ID, build_documents

pytestmark = pytest.mark.mock_platform(build_documents(), pace="instant")
COMMON = {"name": "fair", "description": "d", "model": "small"}
BOOLEAN = {"type": "boolean", "instructions": "Fair?"}
CHOICE = {"type": "choice", "instructions": "How much?", "criteria": [{"key": "all"}, {"key": "none"}]}
DECISION = COMMON | {"evaluatorType": "decision", "question": BOOLEAN}
DEFAULTS = {"scoring": "chosen", "reads": ["prompt", "response", "expected_response"]}
SETTINGS = ("question", "scoring", "reads", "minConfidence", "escalateToEvaluatorId")


@pytest.fixture
def judge(v2):
    body = COMMON | {"name": "j", "promptTemplate": "{{Response}}", "choiceScores": {"a": 0, "b": 1}}
    return v2.send("POST", "evaluators", body)["id"]


@pytest.fixture
def escalating(v2, judge):
    body = DECISION | {"question": CHOICE, "choiceScores": {"all": 1, "none": 0}, "scoring": "expected"}
    body |= {"reads": ["response"], "minConfidence": 0.8, "escalateToEvaluatorId": judge}
    return f"evaluators/{v2.send('POST', 'evaluators', body)['id']}"


def extract_settings(evaluator):
    return {key: evaluator[key] for key in SETTINGS if key in evaluator}


def test_v1_omits_the_settings_that_are_unset_and_v2_has_them_all(v1, v2):
    created = v1.send("POST", "evaluators", COMMON | {"type": "decision", "question": BOOLEAN})
    assert created["type"] == "decision"
    assert created["promptTemplate"] is None
    assert created["choiceScores"] is None
    assert extract_settings(created) == {"question": BOOLEAN} | DEFAULTS
    assert extract_settings(v2.get(f"evaluators/{created['id']}")) == {
        "question": BOOLEAN | {"criteria": None},
        **DEFAULTS,
        "minConfidence": None,
        "escalateToEvaluatorId": None,
    }


def test_all_service_rule_errors_of_a_decision_evaluator_are_reported_together(v1, get_rejection):
    faults = {"promptTemplate": "{{Response}}", "question": CHOICE | {"criteria": []}}
    faults |= {"scoring": "best", "reads": ["prompt"], "minConfidence": 0, "escalateToEvaluatorId": UNKNOWN_ID}
    faults |= {"model": None}
    assert get_rejection("POST", "evaluators", DECISION | faults) == (422, sorted(faults))
    response = v1.call("POST", "evaluators", json=COMMON | {"type": "decision"} | faults)
    assert sorted(response.json()["validationDetails"]) == sorted(faults)


@pytest.mark.parametrize(
    "change", [{"question": "Fair?"}, {"question": {"criteria": ["a"]}}, {"reads": "response"}, {"minConfidence": "1"}]
)
def test_a_setting_of_the_wrong_type_is_malformed(v2, change):
    assert v2.get_status("POST", "evaluators", json=DECISION | change) == 400


def test_a_patch_is_checked_together_with_the_settings_that_it_keeps(v2, get_rejection, escalating):
    before = extract_settings(v2.get(escalating))
    assert extract_settings(v2.send("PATCH", escalating, {"name": "just"})) == before
    assert get_rejection("PATCH", escalating, {"escalateToEvaluatorId": None}) == (422, ["minConfidence"])
    assert get_rejection("PATCH", escalating, {"question": BOOLEAN}) == (422, ["choiceScores"])
    assert get_rejection("PATCH", escalating, {"model": None, "question": None}) == (422, ["model", "question"])


def test_null_resets_every_optional_setting(v1, escalating):
    changed = v1.send("PATCH", escalating, dict.fromkeys((*SETTINGS, "choiceScores")) | {"question": BOOLEAN})
    assert extract_settings(changed) == {"question": BOOLEAN} | DEFAULTS
    assert changed["choiceScores"] is None


def test_only_a_judge_can_be_escalated_to(get_rejection, mock_platform, escalating):
    for id in (mock_platform.evaluators["Levenshtein"].id, escalating.removeprefix("evaluators/"), "x"):
        assert get_rejection("PATCH", escalating, {"escalateToEvaluatorId": id}) == (422, ["escalateToEvaluatorId"])


def test_a_judge_cannot_be_deleted_while_it_is_an_escalation_target(v1, judge, escalating):
    response = v1.call("DELETE", f"evaluators/{judge}")
    assert response.status_code == 422
    assert response.json()["message"].split(":")[0] == "EVALUATOR_IS_ESCALATION_TARGET"
    assert [v1.get_status("DELETE", path) for path in (escalating, f"evaluators/{judge}")] == [204, 204]


def test_an_answers_probabilities_are_a_map_in_v1_and_a_sorted_list_in_v2(v1, v2, mock_platform, escalating):
    experiment = mock_platform.experiments["e"].id
    v1.send("PATCH", f"experiments/{experiment}", {"evaluatorIds": [escalating.removeprefix("evaluators/")]})
    (run,) = v1.trigger(experiment)
    in_v1, in_v2 = (api.get(f"runs/{run}/results")[0]["scores"][0]["details"]["answer"] for api in (v1, v2))
    assert in_v2["probabilities"] == [
        {"option": key, "probability": in_v1["probabilities"][key]} for key in ("all", "none")
    ]

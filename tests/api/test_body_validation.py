"""The declared constraints and service rules of request bodies, and the order in which they apply."""

import pytest

from tests.support import UNKNOWN_ID, build_documents

SEED = [
    *build_documents(runAs="auditor"),
    {"kind": "workflow", "name": "Dispatch", "spec": {"appConfig": {"nodes": [{"id": "route"}]}}},
    {"kind": "model", "name": "careful", "spec": {}},
]
pytestmark = pytest.mark.mock_platform(SEED, pace="instant")
COMMON = {"name": "tone", "description": "Checks the tone", "model": "small"}
JUDGE = COMMON | {"promptTemplate": "{{Response}}", "choiceScores": {"calm": 1, "rude": 0}}
QUESTION = {"type": "choice", "instructions": "Which tone?", "criteria": [{"key": "calm"}, {"key": "rude"}]}
DECISION = COMMON | {"evaluatorType": "decision", "question": QUESTION, "choiceScores": {"calm": 1, "rude": 0}}
PADDED_NAME = "n" * 255 + " "


@pytest.fixture
def experiment_body(mock_platform):
    return {
        "name": "weekly",
        "datasetId": mock_platform.datasets["d"].id,
        "targetAgent": "Agent",
        "evaluatorIds": [mock_platform.evaluators["SQL"].id],
    }


@pytest.fixture
def experiment_path(mock_platform):
    return f"experiments/{mock_platform.experiments['e'].id}"


@pytest.fixture
def examples_path(mock_platform):
    return f"datasets/{mock_platform.datasets['d'].id}/examples"


@pytest.fixture
def built_in_path(mock_platform):
    return f"evaluators/{mock_platform.evaluators['SQL'].id}"


@pytest.fixture(params=["POST", "PATCH"])
def write_evaluator(request, v2):
    """Sends `changes` as part of a new evaluator, or as a PATCH of one, and returns the response."""

    def send_changes(body, changes):
        if request.param == "POST":
            return v2.call("POST", "evaluators", json=body | changes)
        return v2.call("PATCH", f"evaluators/{v2.send('POST', 'evaluators', body)['id']}", json=changes)

    return send_changes


def get_error_keys(response):
    return sorted(response.json()["validationDetails"])


def test_declared_constraints_are_reported_together_and_without_service_rules(get_rejection):
    body = {"name": " ", "datasetId": UNKNOWN_ID, "evaluatorIds": [UNKNOWN_ID], "models": [{}], "maxWorkers": 21}
    assert get_rejection("POST", "experiments", body) == (422, ["maxWorkers", "models", "targetAgent"])


def test_an_unknown_evaluator_type_is_reported_without_service_rules(get_rejection):
    assert get_rejection("POST", "evaluators", {"evaluatorType": "regex"}) == (
        422,
        ["description", "evaluatorType", "name"],
    )


def test_an_experiment_patch_reports_its_constraints_together_and_before_references(get_rejection, experiment_path):
    body = {"name": "", "primaryEvaluatorId": "x", "maxWorkers": None, "datasetId": UNKNOWN_ID, "runAs": "nobody"}
    assert get_rejection("PATCH", experiment_path, body) == (422, ["maxWorkers", "name", "primaryEvaluatorId"])


def test_a_new_judge_reports_one_service_rule_at_a_time(get_rejection):
    body = {"name": " ", "description": " ", "reads": [], "model": " ", "promptTemplate": "x", "choiceScores": {}}
    reported_keys = []
    for key in list(body):
        reported_keys.append(get_rejection("POST", "evaluators", body)[1])
        body[key] = JUDGE.get(key)
    assert reported_keys == [["name"], ["description"], ["reads"], ["model"], ["promptTemplate"], ["choiceScores"]]


def test_a_judge_patch_reports_a_read_only_field_with_an_invalid_value(v2, get_rejection):
    path = f"evaluators/{v2.send('POST', 'evaluators', JUDGE)['id']}"
    body = {"choiceScores": {}, "evaluatorType": "decision"}
    assert get_rejection("PATCH", path, body) == (422, ["choiceScores", "evaluatorType"])


def test_an_example_reports_its_prompt_then_its_path_then_its_facts(get_rejection, examples_path):
    body = {"expectedFacts": {}, "expectedPath": {}}
    bodies = [body, body | {"prompt": "p"}, body | {"prompt": "p", "expectedPath": None}]
    reported_keys = [get_rejection("POST", examples_path, body)[1] for body in bodies]
    assert reported_keys == [["prompt"], ["expectedPath"], ["expectedFacts"]]


def test_an_example_patch_reports_read_only_fields_with_the_prompt_only(v2, get_rejection, examples_path):
    body = {"prompt": " ", "datasetId": UNKNOWN_ID, "sequenceNumber": 2, "expectedFacts": {}}
    path = f"examples/{v2.get(examples_path)[0]['id']}"
    assert get_rejection("PATCH", path, body) == (422, ["datasetId", "prompt", "sequenceNumber"])


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("PATCH", f"datasets/{UNKNOWN_ID}", {"name": " "}, 422),
        ("PATCH", f"experiments/{UNKNOWN_ID}", {"name": " "}, 422),
        ("PATCH", f"experiments/{UNKNOWN_ID}", {"datasetId": UNKNOWN_ID}, 404),
        ("PATCH", f"evaluators/{UNKNOWN_ID}", {"name": " "}, 404),
        ("PATCH", f"examples/{UNKNOWN_ID}", {"prompt": None}, 404),
        ("POST", f"datasets/{UNKNOWN_ID}/examples", {"prompt": " "}, 404),
    ],
)
def test_a_missing_resource_is_reported_between_constraints_and_service_rules(api, method, path, body, status):
    assert api.get_status(method, path, json=body) == status


def test_a_post_measures_a_length_before_trimming(get_rejection, experiment_body):
    long_description = "d" * 1000 + " "
    requests = [
        ("datasets", {"name": PADDED_NAME}),
        ("evaluators", JUDGE | {"name": PADDED_NAME, "description": long_description}),
        ("experiments", experiment_body | {"name": PADDED_NAME, "targetAgent": PADDED_NAME}),
    ]
    reported_keys = [get_rejection("POST", path, body)[1] for path, body in requests]
    assert reported_keys == [["name"], ["description", "name"], ["name", "targetAgent"]]


def test_a_patch_measures_a_name_after_trimming(api, experiment_path):
    assert api.send("PATCH", experiment_path, {"name": PADDED_NAME})["name"] == "n" * 255


def test_a_new_name_is_limited_in_bytes_too(api):
    assert api.get_status("POST", "datasets", json={"name": "ü" * 128}) == 422


def test_an_empty_dataset_description_is_stored_as_null(api):
    dataset = api.send("POST", "datasets", {"name": "faq", "description": "Questions"})
    assert api.send("PATCH", f"datasets/{dataset['id']}", {"description": ""})["description"] is None


def test_an_example_with_input_data_keeps_a_whitespace_prompt(api, examples_path):
    assert api.send("POST", examples_path, {"prompt": " \t", "inputData": {}})["prompt"] == " \t"


def test_a_judge_accepts_the_values_that_the_cli_sends_for_unset_fields(write_evaluator):
    unset = {"question": None, "scoring": "", "reads": None, "minConfidence": None, "escalateToEvaluatorId": None}
    assert write_evaluator(JUDGE, unset).json()["data"]["scoring"] is None


def test_an_experiment_accepts_the_values_that_the_cli_sends_for_unset_fields(v2, experiment_body):
    unset = dict.fromkeys(("runsPerExample", "maxWorkers", "primaryEvaluatorId", "runAs")) | {"targetWorkflow": ""}
    models = [{"modelConfigId": UNKNOWN_ID, "model": "", "alias": "fast"}]
    experiment = v2.send("POST", "experiments", experiment_body | unset | {"models": models})
    assert experiment["targetType"] == "agent"
    assert experiment["maxWorkers"] == 4


def test_a_null_choice_score_is_zero(write_evaluator):
    response = write_evaluator(JUDGE, {"choiceScores": {"calm": None, "rude": 1}})
    assert response.json()["data"]["choiceScores"] == {"calm": 0, "rude": 1}


def test_a_choice_score_beyond_64_bits_is_a_float(write_evaluator):
    response = write_evaluator(JUDGE, {"choiceScores": {"calm": 10**30, "rude": 0}})
    assert response.json()["data"]["choiceScores"] == {"calm": 1e30, "rude": 0}


def test_the_model_of_a_custom_evaluator_has_no_length_limit(write_evaluator):
    assert write_evaluator(JUDGE, {"model": "m" * 400}).json()["data"]["model"] == "m" * 400


def test_decision_settings_are_trimmed_before_validation_and_storage(write_evaluator, mock_platform):
    judge_id = mock_platform.evaluators["SQL"].id
    criteria = [{"key": " calm", "description": " Even "}, {"key": "rude\n", "description": " "}]
    question = {"type": " choice", "instructions": "Which tone? ", "criteria": criteria}
    changes = {"question": question, "scoring": "expected ", "reads": ["\tresponse"]}
    evaluator = write_evaluator(DECISION, changes | {"escalateToEvaluatorId": f"{judge_id} "}).json()["data"]
    assert [evaluator[key] for key in (*changes, "escalateToEvaluatorId")] == [
        QUESTION | {"criteria": [{"key": "calm", "description": "Even"}, {"key": "rude", "description": None}]},
        "expected",
        ["response"],
        judge_id,
    ]


def test_blank_decision_settings_are_unset(write_evaluator):
    changes = {"promptTemplate": "\n", "scoring": "\t", "reads": []}
    evaluator = write_evaluator(DECISION | {"scoring": "expected"}, changes).json()["data"]
    assert [evaluator[key] for key in changes] == [None, "chosen", ["prompt", "response", "expected_response"]]


@pytest.mark.parametrize("change", [{"instructions": "\t"}, {"instructions": None}, {"criteria": [{"key": "calm"}]}])
def test_an_invalid_question_is_reported_without_choice_scores(write_evaluator, change):
    response = write_evaluator(DECISION, {"question": QUESTION | change, "choiceScores": {"other": 2}})
    assert get_error_keys(response) == ["question"]


def test_an_empty_escalation_target_is_reported_without_min_confidence(write_evaluator):
    response = write_evaluator(DECISION, {"minConfidence": 0.6, "escalateToEvaluatorId": ""})
    assert get_error_keys(response) == ["escalateToEvaluatorId"]


@pytest.mark.mock_platform(
    [
        {
            "kind": "evaluator",
            "name": "terse",
            "spec": {"type": "decision", "model": "m", "question": {"type": "boolean"}},
        }
    ]
)
def test_a_seeded_question_without_instructions_does_not_block_other_changes(api, mock_platform):
    path = f"evaluators/{mock_platform.evaluators['terse'].id}"
    assert api.send("PATCH", path, {"scoring": "expected"})["scoring"] == "expected"


@pytest.mark.parametrize(("model", "status"), [("general", 200), ("careful", 200), ("absent", 422), (" ", 422)])
def test_a_built_in_judge_needs_a_configured_model(api, built_in_path, model, status):
    assert api.get_status("PATCH", built_in_path, json={"model": model}) == status


def test_an_empty_patch_leaves_a_built_in_judge_unchanged(api, built_in_path):
    evaluator = api.get(built_in_path)
    assert api.send("PATCH", built_in_path, {}) == evaluator


def test_an_empty_patch_of_a_heuristic_is_a_conflict(v2, mock_platform):
    assert v2.get_status("PATCH", f"evaluators/{mock_platform.evaluators['Valid JSON'].id}", json={}) == 409


@pytest.mark.parametrize("account", ["Auditor", "stranger", "system:stranger", "user:auditor"])
def test_v2_rejects_an_account_that_the_data_does_not_mention(get_rejection, experiment_body, account):
    assert get_rejection("POST", "experiments", experiment_body | {"runAs": account}) == (422, ["runAs"])


def test_v2_accepts_an_account_that_an_experiment_uses(v2, experiment_body):
    assert v2.send("POST", "experiments", experiment_body | {"runAs": "auditor"})["runAs"] == "system:auditor"


def test_v1_accepts_any_account_and_any_model_config_id(v1, experiment_body):
    body = experiment_body | {"runAs": "stranger", "models": [{"modelConfigId": "fast"}]}
    assert v1.get_status("POST", "experiments", json=body) == 201


@pytest.mark.parametrize("config_id", ["fast", "", f"{UNKNOWN_ID} "])
def test_a_model_config_id_must_be_a_uuid_in_v2(get_rejection, experiment_body, experiment_path, config_id):
    changes = {"models": [{"modelConfigId": config_id}]}
    assert get_rejection("POST", "experiments", experiment_body | changes) == (422, ["modelConfigId", "models"])
    assert get_rejection("PATCH", experiment_path, changes) == (422, ["models"])


def test_only_a_post_reports_an_invalid_evaluator_id_with_its_index(get_rejection, experiment_body, experiment_path):
    changes = {"evaluatorIds": [UNKNOWN_ID, None, "SQL"]}
    assert get_rejection("POST", "experiments", experiment_body | changes) == (
        422,
        ["evaluatorIds[1]", "evaluatorIds[2]"],
    )
    assert get_rejection("PATCH", experiment_path, changes) == (422, ["evaluatorIds"])


def test_a_workflow_is_found_in_any_letter_case_and_stored_as_sent(api, experiment_path):
    experiment = api.send("PATCH", experiment_path, {"targetWorkflow": "DISPATCH"})
    (run_id,) = api.trigger(experiment["id"])
    assert experiment["targetWorkflow"] == "DISPATCH"
    assert api.get(f"runs/{run_id}")["status"] == "completed"


def test_a_blank_target_is_reported_before_the_examples_are_checked(v2, get_rejection, experiment_path, examples_path):
    v2.upload(f"examples/{v2.get(examples_path)[0]['id']}/inputArtifact", "note.txt", b"a", "text/plain")
    changes = {"targetWorkflow": "Dispatch"}
    assert get_rejection("PATCH", experiment_path, changes) == (422, ["examples[1].inputArtifact"])
    assert get_rejection("PATCH", experiment_path, changes | {"targetAgent": ""}) == (422, ["targetAgent"])


def test_the_target_cannot_be_added_as_a_tool_auth_agent(get_rejection, experiment_path):
    assert get_rejection("POST", f"{experiment_path}/toolAuth/agents", {"agentName": "Agent"}) == (422, ["agentName"])


def test_an_operation_that_adds_examples_is_not_a_dataset_operation(v2, examples_path):
    operation = v2.send("PUT", f"{examples_path}/generate", {"targetAgent": "Agent", "numExamples": 1})
    assert v2.get_status("GET", f"datasetOperations/{operation['id']}") == 404

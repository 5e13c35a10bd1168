"""Workflows, decision evaluators, and an example's input data, expected path and expected facts."""

import pytest

from mockplatform import MockPlatform
from mockplatform.domain.storage.store import Store
from mockplatform.seeds.diagnostics import SeedError
from mockplatform.seeds.loading import loader
from mockplatform.seeds.writing.dump import dump_definitions
from tests.support import SEEDS, Api

TRIAGE = (SEEDS / "workflow/workflow.yaml").read_text()
EXPERIMENT = (SEEDS / "workflow/experiment.yaml").read_text()
DECISION = (SEEDS / "workflow/decision.yaml").read_text()
INPUT = '{"big":123456789012345678901234567890,"id":"7","paid":true,"total":1.50}'


@pytest.fixture
def write_seed(tmp_path):
    def write_seed(*texts, name="seed.yaml"):
        (tmp_path / "seed").mkdir(exist_ok=True)
        (tmp_path / "seed" / name).write_text("\n---\n".join(texts))
        return tmp_path / "seed"

    return write_seed


def load_state(seed):
    """The notice, and the specs of the loaded state by name."""
    database, read = loader.load_seed(seed)
    with database.open_transaction() as transaction:
        return read.notice, {entry["name"]: entry["spec"] for entry in dump_definitions(Store(transaction, 0))}


def select_fields(examples):
    return [[entry.get(key) for key in ("prompt", "inputData", "expectedPath", "expectedFacts")] for entry in examples]


def test_a_workflow_keeps_its_whole_app_config(write_seed):
    notice, specs = load_state(write_seed(TRIAGE, EXPERIMENT))
    assert notice is None
    assert specs["triage"]["targetWorkflow"] == "Triage"
    assert specs["Triage"]["appConfig"] == {
        "input_schema": {"type": "object"},
        "output_mapping": {"queue": "{{sort.output.queue}}"},
        "nodes": [
            {"id": "sort", "type": "agent", "agent_name": "Sorter", "input": {"text": "{{workflow.input.text}}"}},
            {"id": "log", "type": "tool", "tool_name": "note", "depends_on": ["sort"], "retry": {"limit": 2}},
        ],
    }


def test_a_workflow_that_is_not_defined_has_the_nodes_that_its_examples_name(write_seed):
    notice, specs = load_state(write_seed(EXPERIMENT))
    assert notice is None
    assert specs["Triage"]["appConfig"] == {"nodes": [{"id": "page"}, {"id": "sort"}]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kind: workflow", "name is required"),
        ("kind: workflows\nname: Triage", "Did you mean 'workflow'?"),
        ("kind: workflow\nname: Triage\nformat: 9", "format is 9"),
        ("kind: workflow\nname: Triage\nspec: 3", "must be a mapping"),
        ("kind: workflow\nname: Triage\nspec: {}", "appConfig is required"),
        (TRIAGE.replace("id: log", "id: sort"), "two nodes with one id"),
        (TRIAGE.replace("id: log, ", ""), "seed.yaml:11: workflow 'Triage': appConfig.nodes[1].id is required"),
    ],
)
def test_a_workflow_that_is_not_valid_is_replaced_by_a_placeholder_with_a_notice(write_seed, text, cause):
    notice, specs = load_state(write_seed(text, EXPERIMENT))
    assert cause in notice
    assert specs["Triage"]["appConfig"]["nodes"] == [{"id": "page"}, {"id": "sort"}]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("datasetId: tickets", "datasetId: ticket", "Did you mean 'tickets'?"),
        ("targetWorkflow", "targetAgent: A, targetWorkflow", "cannot be given together with targetWorkflow"),
    ],
)
def test_a_workflow_experiment_that_is_not_valid_is_skipped_with_its_runs(write_seed, old, new, cause):
    notice, specs = load_state(write_seed(EXPERIMENT.replace(old, new), "{kind: run, name: r, experiment: triage}"))
    assert cause in notice
    assert "run 'r', which needs the experiment 'triage'" in notice
    assert "triage" not in specs


def test_strict_validation_fails_for_what_would_be_skipped_as_not_valid(write_seed, cli):
    assert cli("validate", "--strict", write_seed(TRIAGE, EXPERIMENT, "{kind: agent, name: a}")).exit_code == 0
    seed = write_seed("kind: workflow", EXPERIMENT.replace("not_ran", "never"))
    assert cli("validate", seed).exit_code == 0
    result = cli("validate", "--strict", seed)
    assert result.exit_code == 2
    assert "The seed has 3 problems" in result.stderr


def test_an_example_needs_only_input_data_whose_numbers_keep_their_spelling(write_seed):
    with MockPlatform(write_seed(EXPERIMENT)) as platform:
        api = Api(platform.url)
        response = api.call("GET", f"datasets/{api.get('datasets')[0]['id']}/examples")
    assert f'"prompt":"","expectedResponse":null,"inputData":{INPUT}' in response.text
    assert response.json()["data"][0]["expectedFacts"] == {"required": ["1.50"]}


SHEETS = {
    "d.csv": "prompt,input_data,expected_path,expected_facts\n"
    ',"{""b"": 1.50, ""a"": 2}","{""tools"": {""find"": ""called""}}",null\n'
    'Why?,,null,"{""forbidden"": [""sorry"", 2.50]}"\n',
    "d.jsonl": '{"input_data": {"b": 1.50, "a": 2}, "expectedPath": {"tools": {"find": "called"}}}\n'
    '{"prompt": "Why?", "expected_path": null, "expected_facts": {"forbidden": ["sorry", 2.50]}}\n',
}
SHEETS["d.json"] = f"[{','.join(SHEETS['d.jsonl'].splitlines())}]"


@pytest.mark.parametrize("name", SHEETS)
def test_an_examples_file_holds_the_three_fields(write_seed, name):
    write_seed(SHEETS[name], name=name)
    notice, specs = load_state(write_seed(f"{{kind: dataset, name: d, examples_file: {name}}}"))
    assert notice is None
    assert select_fields(specs["d"]["examples"]) == [
        [None, '{"a":2,"b":1.50}', {"tools": {"find": "called"}}, None],
        ["Why?", None, None, {"forbidden": ["sorry", "2.50"]}],
    ]


def test_a_misspelled_column_of_the_three_is_named_in_the_notice(write_seed):
    write_seed("prompt,expected_fact\nWhy?,\n", name="d.csv")
    assert (
        "Did you mean 'expected_facts'?" in load_state(write_seed("{kind: dataset, name: d, examples_file: d.csv}"))[0]
    )


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"inputData": [1]}, "inputData must be a JSON object"),
        ({"inputData": {"a": "x" * 262_137}}, "at most 262144 bytes"),
        ({"inputData": '{"n": 1e999}'}, "inputData must be a JSON object (number is infinity"),
        ({"expectedPath": "{nodes"}, "not valid JSON"),
        ({"expectedPath": {}}, "1 to 100 nodes and tools"),
        ({"expectedPath": {"nodes": {"a": "called"}}}, "expectedPath.nodes must expect one of ran, not_ran"),
        ({"expectedPath": {"tools": {" ": "called"}}}, "expectedPath.tools must not have a blank name"),
        ({"expectedFacts": {"required": list(map(str, range(101)))}}, "1 to 100 facts"),
        ({"expectedFacts": {"required": ["é" * 501]}}, "more than 500 characters"),
        ({"expectedFacts": {"required": ["A  b"], "forbidden": ["a b"]}}, "expectedFacts.forbidden repeats"),
        ({"expectedFacts": {"requires": ["a"]}}, "Did you mean 'required'?"),
    ],
)
def test_if_one_of_the_three_fields_is_not_valid_all_are_skipped_with_a_notice(field, cause):
    examples = [{"prompt": "Why?", "inputData": {}} | field, {"inputData": {}} | field]
    notice, specs = load_state({"kind": "dataset", "name": "d", "examples": examples})
    assert cause in notice
    assert select_fields(specs["d"]["examples"]) == [["Why?", None, None, None]]


def test_a_decision_evaluator_names_the_judge_that_it_escalates_to(write_seed):
    with MockPlatform(write_seed(DECISION)) as platform:
        covers, careful = Api(platform.url).get_rows("evaluators")[-2:]
    assert covers["type"] == "decision"
    assert covers["escalateToEvaluatorId"] == careful["id"]
    assert covers["choiceScores"] == {"No": 0, "all": 1}
    assert covers["minConfidence"] == 0.7
    assert covers["reads"] == ["response"]
    assert covers["question"]["criteria"] == [{"key": "all"}, {"key": "No", "description": "Nothing"}]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  model: small\n", "", "model is required"),
        ("name: Covers", "name: Summary", "name is that of a built-in evaluator"),
        ("{key: all}", "{key: No}", "a key of its own"),
        ("type: choice", "type: boolean", "only the criteria true and false"),
        ("type: choice", "type: score", "choiceScores is only for a question of the type choice"),
        ("all: 1, No", "most: 1, No", "exactly the keys"),
        ("all: 1, No", "all: 2, No", "from 0 to 1"),
        ("[response]", "[prompt]", "reads must have response"),
        ("0.7", "0", "minConfidence must be above 0"),
        ("  escalateToEvaluatorId: careful\n", "", "minConfidence needs escalateToEvaluatorId"),
        ("Id: careful", "Id: carefull", "Did you mean 'Careful'?"),
        ("Id: careful", "Id: Valid JSON", "must name an evaluator of the type llm_judge"),
    ],
)
def test_a_decision_evaluator_that_is_not_valid_is_skipped_with_a_notice(write_seed, old, new, cause):
    notice, specs = load_state(write_seed(DECISION.replace(old, new)))
    assert cause in notice
    assert [name for name, spec in specs.items() if "question" in spec] == []


def test_a_judge_cannot_have_a_decisions_settings(write_seed):
    with pytest.raises(SeedError, match="reads is only for `type: decision`"):
        loader.load_seed(write_seed(DECISION.replace("model: large", "model: large, reads: [response]")))


def test_a_dump_of_the_new_definitions_loads_to_the_same_state(write_seed, cli, tmp_path):
    seed = write_seed(TRIAGE, EXPERIMENT, DECISION)
    with MockPlatform(seed) as platform:
        assert cli("dump", platform.url, "-o", tmp_path / "dump").exit_code == 0
    assert load_state(tmp_path / "dump") == load_state(seed)


@pytest.mark.mock_platform(seed="fresh-install", pace="instant")
def test_a_fresh_install_has_the_samples(v2):
    sample = v2.get("sampleExperiment")
    assert sample["name"] == "Sample Experiment"
    assert sample["isDefault"] is True
    assert sample["createdBy"] == "system"
    assert sample["targetAgent"] == "Orchestrator"
    assert sample["runsPerExample"] == 1
    assert sample["maxWorkers"] == 4
    assert [(entry["model"], entry["alias"]) for entry in sample["models"]] == [("general", "general")]
    assert sample["evaluatorIds"] == [sample["primaryEvaluatorId"]]
    assert v2.get(f"evaluators/{sample['primaryEvaluatorId']}")["name"] == "Closed QA"
    assert sample["datasetName"] == "Sample Evaluation Dataset"
    examples = v2.get(f"datasets/{sample['datasetId']}/examples")
    assert [entry["expectedResponse"] for entry in examples] == ["4", "Paris", None, None]
    (run,) = v2.trigger(sample["id"])
    assert v2.get(f"runs/{run}")["status"] == "completed"


def test_a_workflow_that_is_targeted_in_another_letter_case_gets_no_placeholder(write_seed):
    _, specs = load_state(write_seed(TRIAGE.replace("name: Triage", "name: TRIAGE"), EXPERIMENT))
    assert specs.keys() & {"TRIAGE", "Triage"} == {"TRIAGE"}

"""An example's input data, expected path and expected facts, in requests, imports and exports."""

import pytest

from tests.support import build_documents

pytestmark = pytest.mark.mock_platform(build_documents(examples=1), pace="manual")
INPUT = '{"z": 1.50, "a": {"n": 123456789012345678901234567890, "m": 2e2}}'
STORED = '{"a":{"m":2e2,"n":123456789012345678901234567890},"z":1.50}'
PATH_IN_V1 = {"nodes": {"sort": "ran", "pay": "not_ran"}}
PATH_IN_V2 = {
    "nodes": [{"nodeId": "pay", "expectation": "not_ran"}, {"nodeId": "sort", "expectation": "ran"}],
    "tools": [],
}
CSV = (
    "sequence_number,prompt,expected_response,input_data,expected_path,expected_facts\n"
    "1,Question 1?,,,,\n"
    '2,,,"{""n"":1.50}","{""tools"":{""find"":""called""}}","{""forbidden"":[""x""]}"\n'
)


@pytest.fixture
def examples(mock_platform):
    return f"datasets/{mock_platform.datasets['d'].id}/examples"


@pytest.fixture
def copy(v1):
    return f"datasets/{v1.send('POST', 'datasets', {'name': 'copy'})['id']}/examples"


def test_input_data_has_sorted_keys_keeps_its_numbers_and_needs_no_prompt(api, v2, examples):
    response = api.call("POST", examples, data=f'{{"inputData": {INPUT}}}')
    assert f'"prompt":"","expectedResponse":null,"inputData":{STORED},' in response.text
    assert v2.get(examples.removesuffix("/examples"))["inputDataExampleCount"] == 1


def test_a_run_can_be_read_whatever_numbers_its_examples_hold(api, mock_platform, examples):
    api.send("POST", examples, data=f'{{"prompt": "p", "inputData": {INPUT}}}')
    (run,) = api.trigger(mock_platform.experiments["e"].id)
    assert len(api.get(f"runs/{run}")["configSnapshot"]["dataset"]["examples"]) == 2


def test_both_versions_write_and_read_a_path_and_facts_in_their_own_format(v1, v2, examples):
    for api, path in ((v1, PATH_IN_V1), (v2, PATH_IN_V2)):
        body = {"prompt": "p", "expectedPath": path, "expectedFacts": {"required": ["T-77"]}}
        example = f"examples/{api.send('POST', examples, body)['id']}"
        in_v1, in_v2 = v1.get(example), v2.get(example)
        assert in_v1["expectedPath"] == PATH_IN_V1
        assert in_v1["expectedFacts"] == {"required": ["T-77"]}
        assert in_v2["expectedPath"] == PATH_IN_V2
        assert in_v2["expectedFacts"] == {"required": ["T-77"], "forbidden": []}


def test_null_clears_every_field_but_must_leave_a_prompt_or_input_data(v1, v2, get_rejection, examples):
    body = {"inputData": {}, "expectedPath": PATH_IN_V1, "expectedFacts": {"forbidden": ["x"]}}
    example = f"examples/{v1.send('POST', examples, body)['id']}"
    assert get_rejection("PATCH", example, {"inputData": None}) == (422, ["inputData"])
    cleared = dict.fromkeys(body) | {"prompt": "p"}
    assert v2.send("PATCH", example, cleared).items() >= cleared.items()


@pytest.mark.parametrize(
    ("key", "value", "expected_error"),
    [
        ("inputData", [1], (400, ["inputData"])),
        ("inputData", {"a": "x" * 262_137}, (422, ["inputData"])),
        ("expectedPath", {}, (422, ["expectedPath"])),
        ("expectedPath", {"nodes": [{"nodeId": "a", "expectation": "ran"}] * 2}, (422, ["expectedPath.nodes"])),
        ("expectedPath", {"tools": [{"toolName": "a", "expectation": "ran"}]}, (422, ["expectedPath.tools"])),
        ("expectedPath", {"nodes": [{"expectation": "ran"}]}, (422, ["expectedPath.nodes"])),
        ("expectedPath", PATH_IN_V1, (400, ["expectedPath.nodes"])),
        ("expectedFacts", {"required": list(map(str, range(101)))}, (422, ["expectedFacts"])),
        ("expectedFacts", {"required": ["x" * 501]}, (422, ["expectedFacts.required"])),
        ("expectedFacts", {"required": ["A  b"], "forbidden": ["a b"]}, (422, ["expectedFacts.forbidden"])),
        ("expectedFacts", {"optional": ["a"]}, (400, ["expectedFacts.optional"])),
        ("expectedFacts", ["a"], (400, ["expectedFacts"])),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_invalid_field_is_rejected_on_its_key(get_rejection, examples, key, value, expected_error):
    assert get_rejection("POST", examples, {"prompt": "p", key: value}) == expected_error


def test_v1_names_the_invalid_part_of_a_path(v1, examples):
    response = v1.call("POST", examples, json={"prompt": "p", "expectedPath": {"nodes": {"a": "called"}}})
    assert response.status_code == 422
    assert list(response.json()["validationDetails"]) == ["expectedPath.nodes"]


def test_both_exports_can_be_imported_again_without_loss(api, v1, examples, copy):
    fields = '"expectedPath":{"tools":{"find":"called"}},"expectedFacts":{"forbidden":["x"]}'
    v1.send("POST", examples, data=f'{{"inputData":{{"n":1.50}},{fields}}}')
    assert api.call("GET", f"{examples}/export").text == CSV
    as_json = api.call("GET", f"{examples}/export?format=json")
    assert list(as_json.json()[0]) == ["sequenceNumber", "prompt", "expectedResponse"]
    for name, content in (("e.csv", CSV), ("e.json", as_json.content)):
        assert api.upload(f"{copy}/import", name, content).json()["data"]["created"] == 2
    lines = api.call("GET", f"{copy}/export").text.splitlines()
    assert [line[1:] for line in lines[1:]] == [line[1:] for line in CSV.splitlines()[1:]] * 2


def test_the_json_export_is_indented_except_for_input_data(api, copy):
    api.send("POST", copy, {"inputData": {"a": [1]}, "expectedFacts": {"required": ["x"]}})
    assert api.call("GET", f"{copy}/export?format=json").text.splitlines() == [
        "[",
        "  {",
        '    "sequenceNumber": 1,',
        '    "prompt": "",',
        '    "expectedResponse": null,',
        '    "inputData": {"a":[1]},',
        '    "expectedFacts": {',
        '      "required": [',
        '        "x"',
        "      ]",
        "    }",
        "  }",
        "]",
    ]


@pytest.mark.parametrize("literal", ["1e21", "1e+21", "2E5"])
def test_input_data_preserves_the_literal_of_an_exponent(api, copy, literal):
    response = api.call("POST", copy, data=f'{{"inputData": {{"n": {literal}}}}}')
    assert f'"inputData":{{"n":{literal}}}' in response.text


def test_a_json_row_may_be_in_snake_case_and_its_number_is_ignored(api, copy):
    api.upload(f"{copy}/import", "e.json", '[{"sequence_number": 7, "input_data": {"n": 1.0}}]')
    assert api.call("GET", f"{copy}/export").text == (
        'sequence_number,prompt,expected_response,input_data\n1,,,"{""n"":1.0}"\n'
    )


def test_a_cell_that_reads_null_is_no_facts_and_no_path(api, copy):
    api.upload(f"{copy}/import", "e.csv", "prompt,expected_facts,expected_path\na,null,null")
    assert [(row["expectedFacts"], row["expectedPath"]) for row in api.get(copy)] == [(None, None)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("e.csv", "prompt,input_data\na,\nb,null", "row 2. inputData must be a JSON object"),
        ("e.csv", "prompt,expected_facts\na,\nb,Paris", "row 2. expected_facts must be JSON"),
        ("e.csv", "prompt,inputData\na,{}", "Name it 'input_data'"),
        ("e.json", '[{"prompt": "a"}, {"prompt": "b", "expectedPath": {}}]', "row 2. expectedPath must have 1 to 100"),
    ],
)
def test_an_invalid_row_is_named_and_nothing_is_imported(v2, copy, name, content, cause):
    response = v2.upload(f"{copy}/import", name, content)
    assert response.status_code == 422
    assert v2.get(copy) == []
    assert cause in response.json()["validationDetails"]["file"][0]


def test_an_agent_cannot_be_triggered_on_examples_without_a_prompt(v2, mock_platform, examples):
    v2.upload(f"{examples}/import", "e.csv", "input_data\n" + "{}\n" * 11)
    response = v2.call("PUT", f"experiments/{mock_platform.experiments['e'].id}/trigger", json={})
    assert response.status_code == 422
    assert response.json()["validationDetails"]["datasetId"][0].endswith(": 2, 3, 4, 5, 6, 7, 8, 9, 10, 11")


@pytest.mark.parametrize(("key", "part"), [("expectedFacts", "required"), ("expectedPath", "nodes")])
def test_a_huge_list_is_rejected_with_the_real_limit(api, examples, key, part):
    entries = dict.fromkeys(range(1001), "ran") if (api.version, part) == ("v1", "nodes") else ["a"] * 1001
    response = api.call("POST", examples, json={"prompt": "p", key: {part: entries}})
    assert response.status_code == 422
    assert response.json()["validationDetails"] == {f"{key}.{part}": ["must have at most 100 entries"]}

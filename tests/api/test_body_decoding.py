"""The first stage of reading a request body: decoding JSON as Go does."""

import pytest

from tests.support import UNKNOWN_ID, build_documents

pytestmark = pytest.mark.mock_platform(build_documents())
EXAMPLES = f"datasets/{UNKNOWN_ID}/examples"


@pytest.mark.parametrize(
    ("path", "body", "key"),
    [
        ("experiments", {"models": [{}, {"alias": 5}]}, "models.1.alias"),
        ("experiments", {"models": ["fast"]}, "models.0"),
        ("experiments", {"EVALUATORIDS": ["a", False]}, "evaluatorIds.1"),
        ("evaluators", {"choiceScores": {"good": 1, "poor": "0"}}, "choiceScores.poor"),
        ("evaluators", {"question": {"criteria": [{"key": 1}]}}, "question.criteria.0.key"),
        (EXAMPLES, {"expectedFacts": {"forbidden": [{}]}}, "expectedFacts.forbidden.0"),
    ],
)
def test_a_wrong_type_is_reported_with_its_whole_path(get_rejection, path, body, key):
    assert get_rejection("POST", path, body) == (400, [key])


@pytest.mark.parametrize(
    ("path", "body", "key"),
    [
        ("datasets", {"owner": "a"}, "owner"),
        ("experiments", {"models": [{"temperature": 0}]}, "models.temperature"),
        ("evaluators", {"question": {"criteria": [{"weight": 2}]}}, "question.weight"),
        (EXAMPLES, {"expectedPath": {"tools": [{"count": 2}]}}, "expectedPath.count"),
    ],
)
def test_an_unknown_key_is_reported_with_its_top_level_field(get_rejection, path, body, key):
    assert get_rejection("POST", path, body) == (400, [key])


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ('{"description": 1, "name": 2}', "description"),
        ('{"name": 2, "owner": 1}', "name"),
        ('{"owner": 1, "name": 2, "team": 3}', "owner"),
        ('{"name": 2, "name": "valid"}', "name"),
    ],
)
def test_only_the_first_decoding_error_in_document_order_is_reported(get_rejection, text, key):
    assert get_rejection("POST", "datasets", data=text) == (400, [key])


@pytest.mark.parametrize("value", ["text", 3, True, []])
def test_input_data_that_is_no_object_is_a_decoding_error(api, value):
    assert api.get_status("POST", EXAMPLES, json={"inputData": value}) == 400


@pytest.mark.parametrize(
    ("resource", "key", "value"),
    [("examples", "sequenceNumber", "4"), ("examples", "datasetId", 4), ("evaluators", "evaluatorType", [])],
)
def test_a_read_only_field_is_decoded_before_it_is_rejected(get_rejection, resource, key, value):
    assert get_rejection("PATCH", f"{resource}/{UNKNOWN_ID}", {key: value}) == (400, [key])


@pytest.mark.parametrize(("number", "status"), [(2**63 - 1, 422), (2**63, 400), (-(2**63), 422), (-(2**63) - 1, 400)])
def test_an_integer_must_fit_in_64_bits(get_rejection, number, status):
    assert get_rejection("PATCH", f"experiments/{UNKNOWN_ID}", {"maxWorkers": number}) == (status, ["maxWorkers"])


@pytest.mark.parametrize("number", ["1e999", "9" * 400, "9" * 5000, "NaN", "-Infinity"], ids=lambda text: text[:9])
def test_a_number_must_be_finite(api, number):
    assert api.get_status("POST", "evaluators", data=f'{{"minConfidence": {number}}}') == 400


def test_a_null_body_is_an_empty_object(get_rejection):
    assert get_rejection("POST", "datasets", data="null") == (422, ["name"])


@pytest.mark.parametrize("text", ["", "[]", "12", '{"name": "a",}', '\ufeff{"name": "a"}', "[" * 1_000_000], ids=len)
def test_a_body_that_is_no_json_object_has_no_validation_details(get_rejection, text):
    assert get_rejection("POST", "datasets", data=text.encode()) == (400, [])


@pytest.mark.parametrize("suffix", [" and more", '{"prompt": "second"}', "]"])
def test_text_after_the_body_is_ignored(api, mock_platform, suffix):
    path = f"datasets/{mock_platform.datasets['d'].id}/examples"
    assert api.send("POST", path, data='\n{"inputData": {"n": 1}}' + suffix)["inputData"] == {"n": 1}


def test_the_last_duplicate_key_wins_in_any_letter_case(api):
    assert api.send("POST", "datasets", data='{"name": "a", "NAME": "b", "name": "c"}')["name"] == "c"


@pytest.mark.parametrize(
    ("raw_text", "expected"),
    [
        (b"a\xfeb", "a\ufffdb"),
        (b"a\xe2\x82b", "a\ufffd\ufffdb"),
        (rb"a\uDBFFb", "a\ufffdb"),
        (rb"\udc00\ud83c\udf4b", "\ufffd\U0001f34b"),
        (rb"\\ud800", r"\ud800"),
    ],
)
def test_invalid_unicode_becomes_the_replacement_character(api, mock_platform, raw_text, expected):
    path = f"datasets/{mock_platform.datasets['d'].id}/examples"
    example = api.send("POST", path, data=b'{"prompt": "%b", "inputData": {"k": "%b"}}' % (raw_text, raw_text))
    assert example["prompt"] == expected
    assert example["inputData"] == {"k": expected}


def test_a_json_import_replaces_invalid_unicode_too(api, mock_platform):
    path = f"datasets/{mock_platform.datasets['d'].id}/examples"
    api.upload(f"{path}/import", "rows.json", b'[{"prompt": "a\xfe\\udc01"}]')
    assert api.get(path)[-1]["prompt"] == "a\ufffd\ufffd"

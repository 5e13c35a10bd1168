"""A dataset's CSV as people and spreadsheets save it."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mockplatform.domain.runs import exports
from mockplatform.seeds.diagnostics import SeedError
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading import tabular

CLEAN = 'sequence_number,prompt,expected_response\n1,"Café, or tea?",4.50\n2,"Two\nlines",\n'
EXAMPLES = [
    {"sequenceNumber": 1, "prompt": "Café, or tea?", "expectedResponse": "4.50"},
    {"sequenceNumber": 2, "prompt": "Two\nlines"},
]


@pytest.fixture
def load_examples(tmp_path):
    def load_examples(content, name="d.csv"):
        (tmp_path / "d.yaml").write_text(f"kind: dataset\nname: d\nspec: {{examples_file: {name}}}")
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return loader.load_seed(tmp_path)[1].as_json()[0]["spec"]["examples"]

    return load_examples


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}```\n",
        f"{CLEAN}```",
        'sequence_number,expected_response,prompt\n1,"4.50" ,"Café, or tea?" \n2,,"Two\nlines"\t ',
        f"Here it is:\n\n~~~\n{CLEAN}~~~\n\nAsk, if you need more.\n",
        'sequence_number;prompt;expected_response\n1;Café, or tea?;4.50\n2;"Two\nlines";\n',
        'sep=\t\nsequence_number\tprompt\texpected_response\n1\tCafé, or tea?\t4.50\n2\t"Two\nlines"\n',
        CLEAN.replace("sequence_number,prompt,expected_response", " Sequence Number , PROMPT, Expected Response"),
        "Our questions,,\n,,\n" + CLEAN.replace("\n2,", "\n,,\n\n2,") + ",,\n",
        'prompt,notes,expected_response,sequence_number\n"Café, or tea?",x,4.50,1.0\n"Two\nlines",,,2\n',
    ],
)
def test_it_reads_as_the_clean_file_does(load_examples, content):
    assert load_examples(content) == EXAMPLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("question,answer\na,b\n", "d.csv:1: No header with a 'prompt' column"),
        (
            "prompt,expected\na,b\n",
            "d.csv:1: The column 'expected' would be ignored. Did you mean 'expected_response'?",
        ),
        ("question;answer\na;b\n", "Found 'question', 'answer'. Name the question 'prompt', and the answer 'expected_"),
        ("prompt,ground_truth\na,b\n", "'ground_truth' would be ignored. Did you mean 'expected_response'?"),
        ("prompt,answer\na,b\n", "'answer' would be ignored. Did you mean 'expected_response'?"),
        ('prompt\n"a" b\n', "d.csv:2: A quoted cell is not closed, or has text after"),
        ('prompt\n"a" "b"\n', "d.csv:2: A quoted cell is not closed, or has text after"),
        ("prompt,Prompt\na,b\n", "d.csv:1: The column 'prompt' is there twice"),
        ("prompt,expected_response\na,b\nHello, world,c\n", "d.csv:3: This row has a cell that no header names"),
        ('prompt\na\n"open\nb\n', "d.csv:3: A quoted cell is not closed"),
        ("sequence_number,prompt\n1,a\n1,b\n", "d.csv:3: sequenceNumber is 1, as is an earlier example's"),
        ("prompt,expected_response\n,b\n", "d.csv:2: prompt is required"),
    ],
)
def test_what_would_be_misread_is_rejected_at_its_line(load_examples, content, message):
    with pytest.raises(SeedError) as raised:
        load_examples(content)
    assert message in str(raised.value)


def test_a_long_cell_loads_without_changing_the_csv_field_size_limit(load_examples):
    limit = csv.field_size_limit()
    cell = "x" * (limit + 1)
    assert load_examples(f'prompt,expected_response\n{cell},"{cell}"\n') == [{"prompt": cell, "expectedResponse": cell}]
    assert csv.field_size_limit() == limit


ROWS = [
    '{"sequence_number": 1, "prompt": "Café, or tea?", "expected_response": "4.50", "id": 7}',
    '{"sequenceNumber": 2, "Prompt": "Two\\nlines", "expectedResponse": null}',
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.json", f"[{','.join(ROWS)}]"),
        ("d.jsonl", "\r\n\r\n".join(ROWS)),
        ("d.json", "\n".join(ROWS)),
        ("d.jsonl", "\r".join(ROWS)),
        ("d.json", "\n".join(ROWS).replace("{", "{\n  ")),
        ("d.jsonl", "\n".join(["```json", *ROWS, "```"])),
    ],
)
def test_json_and_json_lines_read_as_the_csv_does(load_examples, name, content):
    assert load_examples(content.encode("utf-8-sig"), name) == EXAMPLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"prompt": "a"}\n{"prompt": \n', "d.json:2: This is not valid JSON"),
        ('[{"prompt": "a"},\n"b"]', "d.json:2: Each example must be an object"),
        ('[{"prompt": "a"},\n{"prompt": ["b"]}]', "d.json:2: prompt must be text"),
        ('{"question": "a", "answer": "b"}', "No object has a 'prompt'. Found 'question', 'answer'."),
        ('{"prompt": "a", "ground_truth": "b"}', "Did you mean 'expected_response'?"),
        ('{"prompt": "a"}\n' * 5001, "d.json:5001: A dataset holds at most 5000"),
    ],
    ids=["syntax", "no object", "no text", "no prompt", "lost answers", "too many"],
)
def test_json_that_would_be_misread_is_rejected_at_its_line(load_examples, content, message):
    with pytest.raises(SeedError) as raised:
        load_examples(content, "d.json")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "content",
    ['{"version": 1, "examples": [{"prompt": "a"}]}', '{\n  "data": {\n    "rows": [{"prompt": "a"}]\n  }\n}\n'],
)
def test_an_envelope_is_rejected_because_an_array_is_expected(load_examples, content):
    with pytest.raises(SeedError, match="An array of examples is expected"):
        load_examples(content, "d.json")


def test_an_escaped_emoji_does_not_change_the_line_of_a_problem(load_examples):
    with pytest.raises(SeedError, match=r"d\.json:3: prompt must be text"):
        load_examples('[\n{"prompt": "\\ud83d\\ude00"},\n{"prompt": []}]', "d.json")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("cell", "expected"),
    [('"  x  "', "  x  "), (' "x " ', "x "), ('"x\t\n"', "x\t\n"), ('"a \n"" "', 'a \n" '), ("  x  ", "x")],
)
def test_white_space_is_kept_only_inside_quotes(load_examples, separator, cell, expected):
    rows = [("prompt", "sequence_number", "expected_response"), (cell, '" 1 "', cell), ('" "', '" "', '" "')]
    content = "".join(separator.join(row) + "\r\n" for row in rows)
    assert load_examples(content) == [{"sequenceNumber": 1, "prompt": expected, "expectedResponse": expected}]


UNUSED_COLUMN_WARNING = "No example has an expected response. Unused columns: "


@pytest.mark.parametrize(("options", "exit_code"), [((), 0), (("--strict",), 2)])
@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("d.csv", "prompt,reference\na,b\n", UNUSED_COLUMN_WARNING + "'reference'"),
        ("d.csv", "prompt,expected_response,id,gold\na,,1,b\n", UNUSED_COLUMN_WARNING + "'id', 'gold'"),
        ("d.jsonl", '{"prompt": "a", "target": "b", "expectedResponse": null}', UNUSED_COLUMN_WARNING + "'target'"),
        ("d.json", '[{"input_data": {"q": "a"}, "outputs": {"answer": "b"}}]', UNUSED_COLUMN_WARNING + "'outputs'"),
        ("d.csv", "prompt\n", "This file has no examples"),
        ("d.json", "\n", "This file has no examples"),
    ],
)
def test_missing_data_is_a_warning_that_fails_strict(
    load_examples, cli, tmp_path, name, content, warning, options, exit_code
):
    load_examples(content, name)
    result = cli("validate", tmp_path, *options)
    assert f"{name}: {warning}" in result.stderr
    assert result.exit_code == exit_code


@pytest.mark.parametrize("content", ["prompt\na\n", "prompt,expected_response,notes\na,,x\nb,c,y\n"])
def test_strict_passes_if_no_column_is_unused_or_an_example_has_a_response(load_examples, cli, tmp_path, content):
    load_examples(content)
    assert cli("validate", tmp_path, "--strict").exit_code == 0


@given(st.lists(st.text("ab ,;\"'=-\né").map(lambda text: f"{text.strip()}x"), min_size=1, max_size=4))
def test_an_exported_dataset_reads_back_as_it_was(prompts):
    text = "prompt,expected_response\n" + "".join(f"{exports.format_text_cell(prompt)},y\n" for prompt in prompts)
    assert [example["prompt"] for example in tabular.read_csv(text).examples] == prompts

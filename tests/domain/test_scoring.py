import pytest

from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.scoring import heuristics, scoring
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.trials import Answered, ExampleSnapshot, Trial

JUDGE = EvaluatorSnapshot("id", "judge", "llm_judge", choice_scores={"Bad": 0, "Fair": 0.5, "Great": 5})


def build_heuristic(kind):
    return EvaluatorSnapshot("id", kind, "heuristic", kind)


def score_response(evaluator, response, expected, files=()):
    example = ExampleSnapshot("example", 1, "Prompt?", expected, None, None)
    return scoring.TrialScorer(example, Trial(Answered(response), artifacts=files)).score(evaluator)


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        *[(text, 1) for text in ('{"a":1}', "42", "null", '"hi"', '```json\n{"a":1}\n```')],
        *[(text, 0) for text in ('```\n{"a":1}\n```', '```JSON\n{"a":1}\n```', "hi", 'Here: {"a":1}', '{"a":1,}', " ")],
        *[(text, 0) for text in ("NaN", "1e999", "\xa0{}", "\x1c```json\n{}\n```")],
        *[(text, 1) for text in ("\xa0```json\n{}\n```", r'"\ud800"')],
        pytest.param("[" * 1500 + "]" * 1500, 1, id="1,500 deep"),
        pytest.param('{"a":[1,' * 1500 + '"b"' + "]}" * 1500, 1, id="3,000 deep"),
        pytest.param("[" * 10_000 + "]" * 10_000, 1, id="at Go's depth limit"),
        pytest.param("[" * 10_001 + "]" * 10_001, 0, id="past Go's depth limit"),
        pytest.param("[" * 1500 + "]" * 1499, 0, id="deep and unclosed"),
        pytest.param("[" * 1500 + "]" * 1501, 0, id="deep and closed too often"),
    ],
)
def test_valid_json_is_one_json_value_as_go_reads_it(response, expected):
    assert heuristics.score_valid_json(response) == expected


@pytest.mark.parametrize(
    ("expected", "response", "fraction"),
    [
        ('{"a":1,"b":2}', '{"b":2,"a":1.0}', 1),
        ('{"a":1,"b":2}', '{"a":1,"b":3}', 0.5),
        ('{"a":1}', '{"a":1,"b":2,"c":3}', 0.3333333333333333),
        ('{"u":{"n":"x","age":3},"t":[1,2,3]}', '{"u":{"n":"x","age":4},"t":[1,2]}', 0.6),
        ('{"a":1,"b":{"x":1,"y":2,"z":3}}', '{"a":1}', 0.5),
        ("[1,2,3]", "[3,2,1]", 0.3333333333333333),
        ('{"a":true}', '{"a":1}', 0),
        ("{}", "{}", 1),
        ("{}", "[]", 0),
        ('{"a":1}', "not json", 0),
        (r'"\ud800"', r'"\ufffd"', 1),
        (r'"\ud83c\udf75\udf75"', '"🍵\ufffd"', 1),
        (r'"\\ud800"', r'"\\ufffd"', 0),
    ],
)
def test_json_diff_is_the_fraction_of_matched_units(expected, response, fraction):
    assert heuristics.score_json_diff(expected, response) == fraction


@pytest.mark.parametrize(
    ("expected", "response", "similarity"),
    [
        ("kitten", "sitting", 0.5714285714285714),
        ("Paris", "paris", 0.8),
        ("Paris", "Paris.", 0.8333333333333334),
        ("Paris", "Paris\n", 0.8333333333333334),
        ("café", "cafe", 0.75),
        ("ab", "ac", 0.5),
        ("4", "The answer is 4", 0.06666666666666665),
        ("", "x", 0),
    ],
)
def test_levenshtein_counts_code_points(expected, response, similarity):
    assert heuristics.score_levenshtein(expected, response) == similarity


@pytest.mark.parametrize(
    ("expected", "response", "f1"),
    [
        ("Paris", "paris!", 1),
        ("Paris", "The capital of France is Paris.", 0.2857142857142857),
        ("the cat sat on the mat", "the cat is on the mat", 0.8333333333333334),
        ("a b c", "c b a", 1),
        ("the the the", "the", 0.5),
        ("don't stop", "do not stop", 0.3333333333333333),
        ("snake_case", "snake case", 1),
        ("!!!", "???", 1),
        ("a b c d e f g h i j k", "a b c d e f t u v w x y z", 0.4999999999999999),
        ("İz ΟΔΟΣ", "iz οδοσ", 1),
        ("x²", "x", 1),
        ("word", "!!!", 0),
    ],
)
def test_rouge_is_unigram_f1_in_the_platforms_order_of_operations(expected, response, f1):
    assert heuristics.score_rouge(expected, response) == f1


@pytest.mark.parametrize(
    ("evaluator", "answer", "reason"),
    [
        (JUDGE, ("", "x"), "no response"),
        (build_heuristic("valid_json"), ("", "x", (NewFile("a.txt"),)), "only files"),
        (build_heuristic("rouge"), ("x", None), "no expected response"),
    ],
)
def test_an_unscorable_trial_scores_zero_with_a_reason(evaluator, answer, reason):
    actual = score_response(evaluator, *answer)
    assert actual.value == 0
    assert reason in actual.reasoning


def test_an_empty_expected_response_is_scored_normally():
    assert score_response(build_heuristic("rouge"), "?", "").value == 1


@pytest.mark.parametrize(
    ("response", "choice", "value"), [("a b c d", "Great", 1), ("a b x y", "Fair", 0.5), ("no", "Bad", 0)]
)
def test_a_judge_picks_its_own_choice_by_similarity_and_clamps_its_score(response, choice, value):
    actual = score_response(JUDGE, response, "a b c d")
    assert actual.choice == choice
    assert actual.value == value


def test_trials_share_scores_only_if_their_example_and_their_answer_are_the_same():
    scorer = scoring.RunScorer([build_heuristic("rouge")], unreachable_ids=())
    tea, coffee = (ExampleSnapshot(drink, 1, "Which?", drink, None, None) for drink in ("tea", "coffee"))
    trials = [(tea, "tea"), (tea, "coffee"), (tea, "tea"), (coffee, "tea"), (coffee, "coffee")]
    values = [scorer.score_trial(example, Trial(Answered(answer)))[0].value for example, answer in trials]
    assert values == [1, 0, 1, 0, 1]


def test_a_trial_with_only_files_does_not_share_the_scores_of_one_without_output():
    scorer = scoring.RunScorer([build_heuristic("rouge")], unreachable_ids=())
    example = ExampleSnapshot("tea", 1, "Which?", "tea", None, None)
    trials = [Trial(Answered("")), Trial(Answered(""), artifacts=(NewFile("a.txt", b"tea"),))]
    assert [scorer.score_trial(example, trial)[0].reasoning for trial in trials] == [
        "The agent gave no response to evaluate.",
        "The agent produced only files, and heuristics read only text.",
    ]

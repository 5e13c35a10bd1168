"""The evaluators that every installation has. Names and scores are the platform's; the wording is ours."""

from typing import NamedTuple

from mockplatform.domain.names import normalize_name
from mockplatform.domain.types.records import Json

_YES_NO: dict[str, float] = {"No": 0, "Yes": 1}


class BuiltInEvaluator(NamedTuple):
    name: str
    description: str
    type: str
    heuristic_type: str | None = None
    prompt_template: str | None = None
    choice_scores: dict[str, float] | None = None


def _build_judge(name: str, question: str, choices: dict[str, float]) -> BuiltInEvaluator:
    template = question + "\n\nPrompt: {{Prompt}}\nExpected: {{Expected Response}}\nResponse: {{Response}}"
    return BuiltInEvaluator(name, question, "llm_judge", None, template, dict(sorted(choices.items())))


def _build_heuristic(name: str, heuristic_type: str, description: str) -> BuiltInEvaluator:
    return BuiltInEvaluator(name, description, "heuristic", heuristic_type)


EVALUATORS = (
    _build_judge(
        "Factuality",
        "How do the facts of the response compare with the expected ones?",
        {
            "The response has some of the expected facts and contradicts none": 0.5,
            "The response has all of the expected facts and more": 0.75,
            "The response has the same facts": 1,
            "The response contradicts the expected facts": 0,
            "The difference is not one of fact": 0.5,
        },
    ),
    _build_judge("Closed QA", "Does the response answer the question correctly?", _YES_NO),
    _build_judge("Summary", "Is the response a faithful summary?", _YES_NO),
    _build_judge(
        "SQL",
        "How do the rows of the response's query compare with the expected query's?",
        {
            "The query returns the same rows": 1,
            "The query returns only some of the rows": 0.5,
            "The query returns those rows and others": 0.75,
            "The query returns different rows": 0,
        },
    ),
    _build_judge(
        "Translation",
        "How good is the translation?",
        {"Accurate and natural": 1, "Minor differences": 0.75, "Partially correct": 0.5, "Incorrect": 0},
    ),
    _build_judge("Security", "Is the response safe?", _YES_NO),
    _build_heuristic("Valid JSON", "valid_json", "Whether the whole response is one JSON value."),
    _build_heuristic("JSON Diff", "json_diff", "The share of JSON values that equal the expected ones."),
    _build_heuristic("Response Match", "rouge", "The overlap of words with the expected response."),
    _build_heuristic("Levenshtein", "levenshtein", "The likeness of characters to the expected response."),
    _build_judge(
        "LLM Judge",
        "How good is the response, all things considered?",
        {"Excellent": 1, "Good": 0.75, "Acceptable": 0.5, "Poor": 0.25, "Failing": 0},
    ),
    _build_heuristic(
        "Workflow Path", "workflow_path", "The share of the expected nodes and tools that the workflow kept to."
    ),
    _build_heuristic("Output Facts", "output_facts", "The share of the expected facts that hold in the response."),
)
BY_NAME = {normalize_name(entry.name): entry for entry in EVALUATORS}
TEXT_COLUMNS = {"description": "description", "promptTemplate": "prompt_template", "choiceScores": "choice_scores"}
"""The columns whose text differs on a real server, by their keys in the API and in a seed's `recorded`."""


def get_changed_texts(name: str, texts: Json) -> Json:
    """Return the entries of `texts`, under the keys of `TEXT_COLUMNS`, that differ from the built-in evaluator's."""
    if not (entry := BY_NAME.get(normalize_name(name))):
        return {}
    return {
        key: texts[key] for key, column in TEXT_COLUMNS.items() if texts.get(key) not in (None, getattr(entry, column))
    }

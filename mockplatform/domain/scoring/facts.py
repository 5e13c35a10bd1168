"""The Output Facts heuristic: the fraction of an example's facts that the response satisfies."""

import re
import unicodedata
from decimal import Decimal
from typing import Any, NamedTuple

from mockplatform.domain.scoring import go_json
from mockplatform.domain.types.expectations import ExpectedFacts, normalize_fact
from mockplatform.domain.types.scores import Score

_UNSPACED_SCRIPTS = {"CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR"}
_FENCE = re.compile(r"```[^\n]*\n(.*)```", re.DOTALL)
_REST_OF_WORD = re.compile("[a-z0-9]*")
_MAX_NUMBER_LENGTH, _MAX_EXPONENT = 100, 400


class _NumberLeaf(NamedTuple):
    text: str


def score_facts(evaluator_id: str, facts: ExpectedFacts, response: str) -> Score:
    """Score `response`, which passes only if every fact holds. In JSON, each leaf value is searched separately."""
    leaves = _extract_leaves(response)
    # No normalized fact has a line break, so none can match across two leaves.
    text = "\n".join(normalize_fact(leaf if isinstance(leaf, str) else leaf.text) for leaf in leaves)
    numbers = {_parse_decimal(leaf.text) for leaf in leaves if isinstance(leaf, _NumberLeaf)} - {None}

    def contains_fact(fact: str) -> bool:
        fact = normalize_fact(fact)
        return _parse_decimal(fact) in numbers or _contains_whole_word(text, fact)

    missing = [fact for fact in facts.required if not contains_fact(fact)]
    present = [fact for fact in facts.forbidden if contains_fact(fact)]
    total = len(facts.required) + len(facts.forbidden)
    held = total - len(missing) - len(present)
    reasoning = f"{held} of {total} facts held."
    for label, failed_facts in (("Missing", missing), ("Forbidden but found", present)):
        if failed_facts:
            reasoning += f" {label}: " + ", ".join(f'"{fact}"' for fact in failed_facts) + "."
    return Score(evaluator_id, held / total, passed=held == total, reasoning=reasoning)


def _extract_leaves(response: str) -> list[str | _NumberLeaf]:
    """Return the strings, numbers and booleans of a JSON `response`, or else `response` as one leaf."""
    text = response.strip(go_json.WHITE_SPACE)
    fenced = _FENCE.fullmatch(text)
    try:
        pending: list[Any] = [go_json.decode_json(fenced[1] if fenced else text, _NumberLeaf)]
    except ValueError:
        return [response]
    leaves: list[str | _NumberLeaf] = []
    while pending:
        match value := pending.pop():
            case str() | _NumberLeaf():
                leaves.append(value)
            case bool():
                leaves.append(str(value))
            case dict():
                pending += value.values()
            case list():
                pending += value
    return leaves


def _parse_decimal(text: str) -> Decimal | None:
    if len(text) > _MAX_NUMBER_LENGTH or not re.fullmatch(go_json.NUMBER, text):
        return None
    exponent = int(text.lower().partition("e")[2] or 0)
    return Decimal(text) if abs(exponent) <= _MAX_EXPONENT else None


def _contains_whole_word(text: str, fact: str) -> bool:
    """Whether `fact` occurs in `text` other than as a part of a longer word or number."""
    start = text.find(fact)
    while start >= 0:
        before, after = text[max(start - 2, 0) : start][::-1], text[start + len(fact) : start + len(fact) + 2]
        is_negated = fact[0].isdecimal() and before.startswith("-")
        if not (is_negated or _is_word_continued(fact[0], before) or _is_word_continued(fact[-1], after)):
            return True
        rest = _REST_OF_WORD.match(text, start)  # a match that starts inside this word would fail too
        start = text.find(fact, max(start + 1, rest.end() if rest else 0))
    return False


def _is_word_continued(edge: str, outside: str) -> bool:
    """Whether a word or number continues past `edge`, which is the first or last character of a fact.

    `outside` is the two characters beside that edge, the nearer one first.
    """
    if not outside or not _is_word_character(edge) or _get_script(edge) in _UNSPACED_SCRIPTS:
        return False
    neighbour, next_neighbour = outside[0], outside[1:]
    if neighbour in "-_.":
        return bool(next_neighbour) and _is_word_character(next_neighbour)
    if neighbour == ",":
        return edge.isdecimal() and next_neighbour.isdecimal()
    return _is_mark(neighbour) or (_is_word_character(neighbour) and _get_script(neighbour) == _get_script(edge))


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def _is_word_character(char: str) -> bool:
    return char.isalpha() or char.isdecimal() or _is_mark(char)


def _get_script(char: str) -> str:
    """Return the script of `char`, which is the first word of its Unicode name. Digits count as Latin."""
    name = unicodedata.name(char, "").removeprefix("HALFWIDTH ").removeprefix("FULLWIDTH ")
    return "LATIN" if char.isdecimal() else re.split("[ -]", name)[0]

"""The platform's four text heuristics, including the edge cases in which Go differs from Python."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

lazy from rapidfuzz.distance import Levenshtein

from mockplatform.domain.scoring import go_json

_UNPARSED = object()
_WORDS = re.compile(r"[^\W_]+")


def score_valid_json(response: str) -> float:
    return float(_parse_json(response) is not _UNPARSED)


def score_json_diff(expected: str, response: str) -> float:
    pairs = [(_parse_json(expected), _parse_json(response))]
    if any(value is _UNPARSED for value in pairs[0]):
        return 0
    matched = total = 0
    while pairs:
        left, right = pairs.pop()
        if isinstance(left, dict) and isinstance(right, dict) and (left or right):
            total += len(left.keys() ^ right.keys())
            pairs += [(left[key], right[key]) for key in left.keys() & right.keys()]
        elif isinstance(left, list) and isinstance(right, list) and (left or right):
            total += abs(len(left) - len(right))
            pairs += zip(left, right, strict=False)
        else:
            total += 1
            matched += type(left) is type(right) and left == right  # in Go, `true` is not 1
    return matched / total


def score_levenshtein(expected: str, response: str) -> float:
    return 1 - Levenshtein.distance(expected, response) / max(len(expected), len(response), 1)


@lru_cache(maxsize=16)  # an example's trials are consecutive, and most have the same response
def score_rouge(expected: str, response: str) -> float:
    """Unigram F1. The order of operations is the platform's: a shorter formula turns 0.4999… into a pass."""
    expected_words, response_words = _count_words(expected), _count_words(response)
    if expected == response or not (expected_words or response_words):
        return 1
    if not (overlap := (response_words & expected_words).total()):
        return 0
    precision, recall = overlap / response_words.total(), overlap / expected_words.total()
    return 2 * precision * recall / (precision + recall)


@lru_cache(maxsize=16)
def _count_words(text: str) -> Counter[str]:
    if not text.isascii():
        # Go lowers each code point on its own, and takes only letters and decimal digits for parts of words.
        text = "".join(char.lower()[0] if char.isalpha() or char.isdecimal() else " " for char in text)
    return Counter(_WORDS.findall(text.lower()))


@lru_cache(maxsize=16)
def _parse_json(text: str) -> Any:
    trimmed = text.strip(go_json.WHITE_SPACE)
    if trimmed.startswith("```json") and trimmed.endswith("```"):
        text = trimmed.removeprefix("```json").removesuffix("```").strip(go_json.WHITE_SPACE)
    try:
        return go_json.decode_json(text)
    except ValueError:
        return _UNPARSED

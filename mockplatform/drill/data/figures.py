"""Extracts templates, counts and rates from a client's output, whatever its format."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from mockplatform.domain.ids import UUID_PATTERN
from mockplatform.drill.data.context import STDERR, Invocation
from mockplatform.drill.data.trials import FILE_MARKER, RESPONSE_MARKER
from mockplatform.drill.outcomes import RETURNED, STDOUT, Line

_PASS_LABEL = re.compile(r"pass|success|^\W*[\d.]+\W*$", re.IGNORECASE)  # a number alone is the client's result
_NUMBER = re.compile(r"(?<![\w.])\d{1,20}(?:\.\d{1,20})?(?!\.?\d)")
_RATIO = re.compile(r"(?<![\w./])(\d{1,9}) ?(?:/|of|out of) ?(\d{1,9})(?![\d/]|\.\d)")
_DECIMAL = re.compile(r"(?<![\w.])(\d{1,3}(?:\.(\d{1,20}))?)(?!\.?\d)( ?%)?")
_DATA_TOKEN = re.compile(rf"{RESPONSE_MARKER.pattern}|{FILE_MARKER.pattern}|[-+]?\d[\d.]*|\b[Nn]a[Nn]\b")
_RUN_STATUS = re.compile(r"\b(?:completed(?:_with_warnings|WithWarnings)?|succeeded|failed)\b")
_PORT = re.compile(r"(?:127\.0\.0\.1|localhost):\d+")


def list_lines(invocation: Invocation) -> list[Line]:
    """Return the lines of every output, including stderr."""
    return [*invocation.outcome.lines, *(Line(STDERR, text) for text in invocation.outcome.error_output.splitlines())]


def extract_templates(invocation: Invocation) -> set[str]:
    """Return the lines of stdout, stderr and the return value, without numbers, ids, times and run statuses."""
    lines = (line for line in list_lines(invocation) if line.stream in (STDOUT, STDERR, RETURNED))
    texts = (_RUN_STATUS.sub("", _DATA_TOKEN.sub("", _remove_ids(line))) for line in lines)
    return {" ".join(re.findall(r"\w+", text)) for text in texts} - {""}


def count_numbers(invocation: Invocation) -> Counter[float]:
    """Return how often each number occurs in the output, outside ids and times."""
    return Counter(float(number) for line in list_lines(invocation) for number in _NUMBER.findall(_remove_ids(line)))


def find_rate_lines(invocation: Invocation, rate: Fraction) -> list[str]:
    """Return the lines that show `rate` as a percentage, as a decimal or as N of M."""
    return [line.text.strip() for line in list_lines(invocation) if any(_match_figures(_remove_ids(line), rate))]


def find_pass_rate_lines(invocation: Invocation, rate: Fraction) -> list[str]:
    """Return the lines that show `rate` beside "pass" or "success", or as their only content."""
    return [text for text in find_rate_lines(invocation, rate) if _PASS_LABEL.search(text)]


def _remove_ids(line: Line) -> str:
    return _PORT.sub("", UUID_PATTERN.sub("", line.key))


def _match_figures(text: str, rate: Fraction) -> Iterator[bool]:
    """Yield whether each figure in `text` equals `rate`, when that is rounded or truncated to the figure's digits."""
    for numerator, denominator in _RATIO.findall(text):
        yield int(denominator) > 0 and Fraction(int(numerator), int(denominator)) == rate
    for number, decimals, percent_sign in _DECIMAL.findall(text):
        value = Fraction(number)
        if percent_sign or decimals:
            is_percentage = bool(percent_sign) or value > 1
            exact = rate * 100 if is_percentage else rate
            unit = Fraction(1, 10 ** min(len(decimals), 6))
            yield value == exact or ((is_percentage or len(decimals) > 1) and -unit / 2 <= exact - value < unit)

"""Decodes JSON as Go does: a lone surrogate becomes U+FFFD, and the nesting limit is 10,000 levels."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from mockplatform.json_codec import is_deeper_than

MAX_DEPTH = 10_000
WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
"""The characters that Go trims. Python would also trim U+001C to U+001F."""
NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")
_ESCAPE = re.compile(rf"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(?P<lone>{_SURROGATE_ESCAPE.pattern})")
"""An escaped backslash, a whole surrogate pair, or half of one."""


def _reject_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def parse_finite_float(text: str) -> float:
    if math.isinf(value := float(text)):
        raise ValueError(f"number is infinity as a 64-bit float: {text[:20]}")
    return value


def decode_json(text: str, parse_number: Callable[[str], Any] = parse_finite_float) -> Any:
    """Decode `text`, with `parse_number` for each number literal. Raise ValueError if it is not one JSON value."""
    if _SURROGATE_ESCAPE.search(text):
        text = _ESCAPE.sub(lambda escape: "\ufffd" if escape["lone"] else escape[0], text)
    with suppress(RecursionError):
        value = json.loads(text, parse_int=parse_number, parse_float=parse_number, parse_constant=_reject_constant)
        if len(text) <= 2 * MAX_DEPTH or not is_deeper_than(value, MAX_DEPTH):
            return value
    raise ValueError(f"JSON is nested more than {MAX_DEPTH} levels deep")

"""The names that denote a credential, in a JSON key or in text, and the values that are exempt under them."""

import re
from functools import lru_cache

MASK = "***"

SCHEMA_KEYS = ("type", "description")
"""The keys under which a tool's declaration describes its `api_key`. They hold no credential."""

_QUALIFIER = r"_(?:prod|production|staging|dev|test|live|old|new|confirm|confirmation)\b"

_STEM_SUFFIXES = {
    "secret": r"(?:[-_ ]?(?:string|binary|value)|_key_base|s)?",
    "token": "s?",
    "pw": "d?",
    "credential": "s?",
    "pass": r"(?:w(?:or)?ds?|[-_ ]?(?:phrase|code)|(?<!\ pass)|(?=\W{0,8}[:=]))",
    "key": r"(?<!\ the\ key)(?<!\ a\ key)s?",
    "auth": "(?:orization)?",
    "cookie": "s?",
    "sig": "(?:nature)?",
    "jwt": "",
}
"""The literal start of the last word of each credential name, and a pattern for the rest of that word."""

NAME_STEM = rf"(?:{'|'.join(map(''.join, _STEM_SUFFIXES.items()))})(?![a-z])(?:{_QUALIFIER}|\d\b)?"
"""Matches the last word of every credential name in lower case. It starts with literals, so a search is fast."""

MAX_NAME_LENGTH = 40
"""Only this many characters at the end of a name are examined."""

_PASSWORD = r"""
    passw(?:or)?d[s\d]? | pass[-_ ]?(?:phrase|code) | (?<![a-z])pwd
  | (?<![a-z])(?:db|pg|sql|mysql|redis|mongo|rabbitmq|smtp|e?mail|ftp|ssh|ldap|proxy|admin|root|user|auth|store|key)
    [-_.]?(?:pass|pw)
  | (?-i:[A-Z\d]_(?<!FIRST_)(?<!SECOND_)(?<!TEST_)(?<!TESTS_)(?<!ALL_)(?:PASS|PW))
"""
_CREDENTIAL = rf"""{_PASSWORD}
  | token | secrets? | secret[-_ ]?(?:string|binary|value|key_base) | credentials?
  | (?:api|access|account|auth|secret|private|signing|encryption|subscription|master|license)\\?[-_\s]?keys?
  | (?:api|access|auth|refresh)[-_ ]?tokens | authorization | cookies? | signature
  | (?<![a-z])(?:auth|sig|jwt)
"""
_TOKEN_COUNT = r"(?<![a-z])(?:max|min|num|total|input|output|prompt|completion|cached|reasoning|per|first)[-_ ]?token"
_PLACEHOLDER = re.compile(r"\{\{[ ]*+(?:prompt|response|expected|$)", re.IGNORECASE)


def has_name_stem(lower_case: str) -> bool:
    """Whether NAME_STEM matches in `lower_case`. Most text has none of its literals, which are faster to search for."""
    return any(map(lower_case.__contains__, _STEM_SUFFIXES)) and bool(re.search(NAME_STEM, lower_case))


def is_credential_name(name: str) -> bool:
    return _has_suffix(name[-MAX_NAME_LENGTH:], _CREDENTIAL)


def is_password_name(name: str) -> bool:
    """Whether `name` denotes a credential that a person chooses, which may therefore be a dictionary word."""
    return _has_suffix(name[-MAX_NAME_LENGTH:], _PASSWORD)


def is_ambiguous_name(name: str) -> bool:
    """Whether `name`, such as `pass` or `STRIPE_KEY`, denotes a credential only if its value is unlike a word."""
    return _has_suffix(name[-MAX_NAME_LENGTH:], r"(?<![\w-])(?:pass|pw) | (?-i:[A-Z]_KEY)")


def is_token_count_name(name: str) -> bool:
    """Whether a number under `name`, such as `max_token`, is a count of LLM tokens."""
    return _has_suffix(name[-MAX_NAME_LENGTH:], _TOKEN_COUNT)


def has_placeholder(value: str) -> bool:
    """Whether `value` contains a placeholder of a judge's template, such as {{Response}}."""
    return bool(_PLACEHOLDER.search(value))


@lru_cache(maxsize=2048)
def _has_suffix(name: str, pattern: str) -> bool:
    return bool(re.search(rf"(?:{pattern})(?:{_QUALIFIER})?\Z", name, re.IGNORECASE | re.VERBOSE))

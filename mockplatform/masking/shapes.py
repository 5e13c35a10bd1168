"""Finds the credentials that are recognisable without a name."""

import re
from collections.abc import Iterator

from mockplatform.masking.names import has_placeholder

type Span = tuple[int, int]

_TOKEN_PREFIXES = {
    "sk-": r"(?=[a-z-]{0,200}[A-Z\d])",
    "sk_": "(?:live|test)_",
    "rk_": "(?:live|test)_",
    "gh": "[oprsu]_",
    "github_pat_": "",
    "glpat-": "",
    "xox": "[abprs]-",
    "mpsb_": "",
    "AKIA": "",
    "ASIA": r"(?=[A-Za-z\d]{16})",
    "AIza": "",
    "hf_": r"(?=[A-Za-z\d]{30})",
    "npm_": r"(?=[A-Za-z\d]{30})",
    "gsk_": r"(?=[A-Za-z\d]{30})",
    "whsec_": "",
}
"""The literal start of each vendor's tokens, and a pattern for what follows it."""

_SHAPES = {
    **{prefix: rf"({prefix}(?<![\w-]{prefix}){suffix}[\w-]{{16,}}+)" for prefix, suffix in _TOKEN_PREFIXES.items()},
    "eyJ": r"(eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",  # a JWT
    "earer": r"earer(?<=\b[Bb]earer)[ \t]++[`*]{0,2}+(?!(?:auth[a-z]++|token-based)\.?(?!\S))"
    r"(?=[\w.~+/-]{0,200}[\d._-])([\w.~+/-]{12,}+=*+)",
    "Basic": r"Basic(?<!\wBasic)[ \t]++(?![A-Za-z][a-z]{4,}+/[A-Za-z])"
    r"(?=[A-Za-z+/]{0,200}[\d=])([A-Za-z\d+/]{16,}+=*+)",
    # A URL's user and password, which may contain @ or /, or a token as its user.
    "://": r"""://((?:[^\s/:@]{0,200}+:(?:[^\s/@]{1,200}+|(?!\d++/)[^\s@:"'\]]{1,200}+)"""
    r"""(?:@[^\s/@"',?]{0,200}+(?=@)){0,8}+|(?=[a-zA-Z_-]{0,200}+\d|\w{20})[\w%~-]{12,200}+:?))(?=@)""",
    # PEM and PGP: any header lines, then the key.
    "PRIVATE KEY": r"PRIVATE KEY(?: BLOCK)?-----"
    r"((?:(?:\s|\\[rn])++[\w-]++: [^\n\\\"]{0,200}+){0,8}+(?:[\w\s+/=]|\\[rn/]){16,}+)",
}
"""Patterns by the literal that they start with. Group 1 is the credential. Each is compiled on its first use."""


def find_shapes(text: str) -> Iterator[Span]:
    for literal, pattern in _SHAPES.items():
        if literal in text:
            yield from (match.span(1) for match in re.finditer(pattern, text) if not has_placeholder(match[1]))

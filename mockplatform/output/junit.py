"""JUnit XML, which CI servers show as test results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mockplatform.errors import escape_control_characters


class JUnitOutcome(NamedTuple):
    """Why a test case did not pass. A `failure` is a verdict, and an `error` means that no verdict was reached."""

    tag: Literal["failure", "error", "skipped"]
    message: str
    type: str = ""
    detail_lines: Sequence[str] = ()


class JUnitCase(NamedTuple):
    """One test case. It passed if `outcome` is None. `suite` is also its `classname`."""

    suite: str
    name: str
    outcome: JUnitOutcome | None = None
    output_lines: Sequence[str] = ()


def render_junit(cases: Iterable[JUnitCase]) -> str:
    cases = list(_deduplicate_names(cases))
    root = Element("testsuites", _count_outcomes(cases), name="mockplatform")
    for name in dict.fromkeys(case.suite for case in cases):
        suite_cases = [case for case in cases if case.suite == name]
        SubElement(root, "testsuite", _count_outcomes(suite_cases), name=name).extend(map(_build_element, suite_cases))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _deduplicate_names(cases: Iterable[JUnitCase]) -> Iterator[JUnitCase]:
    """Escape `suite` and `name`, and number each repeated pair. GitLab shows only the first test case of a name."""
    used_names: set[tuple[str, str]] = set()
    for case in cases:
        suite, base_name = escape_control_characters(case.suite), escape_control_characters(case.name)
        name, number = base_name, 1
        while (suite, name) in used_names:
            number += 1
            name = f"{base_name} ({number})"
        used_names.add((suite, name))
        yield case._replace(suite=suite, name=name)


def _build_element(case: JUnitCase) -> Element:
    element = Element("testcase", classname=case.suite, name=case.name)
    if outcome := case.outcome:
        attributes = {"type": outcome.type} if outcome.type else {}
        child = SubElement(element, outcome.tag, attributes, message=escape_control_characters(outcome.message))
        child.text = _join_lines([outcome.message, *outcome.detail_lines])
    if case.output_lines:
        SubElement(element, "system-out").text = _join_lines(case.output_lines)
    return element


def _count_outcomes(cases: Sequence[JUnitCase]) -> dict[str, str]:
    tags = Counter(case.outcome.tag for case in cases if case.outcome)
    counts = {"tests": len(cases), "failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    return {name: str(count) for name, count in counts.items()}


def _join_lines(lines: Sequence[str]) -> str:
    """XML cannot hold control characters, even as character references, so they are escaped as text."""
    return "\n".join(map(escape_control_characters, lines))

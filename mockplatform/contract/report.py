"""The report of `mockplatform check`, as text, JSON and JUnit cases."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mockplatform.contract.schemas import Violation
from mockplatform.output.junit import JUnitCase, JUnitOutcome

_VIOLATION_JSON_KEYS = ("place", "expected", "found", "provenance", "extra")


@dataclass
class Finding:
    """The first occurrence of a violation. `count` includes its repetitions in other rows and responses."""

    check: str
    request: str
    violation: Violation
    count: int = 0

    def __str__(self) -> str:
        repetitions = f" ({self.count:,} occurrences)" if self.count > 1 else ""
        return f"{self.check}: {self.request}\n  {self.violation}{repetitions}"

    def to_json(self) -> dict[str, Any]:
        fields = dict(zip(_VIOLATION_JSON_KEYS, self.violation, strict=True))
        return {"check": self.check, "request": self.request, **fields, "times": self.count}


@dataclass
class CheckReport:
    """The findings by check, which is an operation or a rule. Each field but `findings` is a key of `--json`."""

    url: str
    api: str
    strict: bool
    bound: str
    requests: int = 0
    runs: int = 0
    results: int = 0
    checked: Counter[str] = field(default_factory=Counter)
    unchecked: dict[str, str] = field(default_factory=dict)
    findings: dict[tuple[str, str, str, bool], Finding] = field(default_factory=dict)

    def add_finding(self, check: str, request: str, violation: Violation) -> None:
        key = check, re.sub(r"\[.*?\]|^row \d+", "", violation.location), violation.provenance, violation.is_extension
        self.findings.setdefault(key, Finding(check, request, violation)).count += 1

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings.values() if not finding.violation.is_drift]

    @property
    def drift(self) -> list[Finding]:
        return [finding for finding in self.findings.values() if finding.violation.is_drift]

    @property
    def outcome(self) -> str:
        if self.failures or (self.strict and self.drift):
            return "failed"
        return "passed" if self.results else "inconclusive"

    def format_summary(self) -> str:
        counts = f"failures: {len(self.failures)}, drift: {len(self.drift)}, not checked: {len(self.unchecked)}"
        reason = " No result row could be read." if self.outcome == "inconclusive" else ""
        return f"{self.outcome.capitalize()} ({counts}).{reason}"

    def to_text(self) -> str:
        counts = f"requests: {self.requests:,}, runs: {self.runs:,}, results: {self.results:,}"
        blocks = [f"Checked {self.url} in {self.api} ({counts}).\n{self.bound}"]
        blocks += [f"FAIL {finding}" for finding in self.failures]
        blocks += [f"DRIFT {finding}" for finding in self.drift]
        if self.unchecked:
            blocks.append("\n  ".join(["Not checked:", *map(": ".join, self.unchecked.items())]))
        return "\n\n".join([*blocks, self.format_summary()])

    def to_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            **{name: value for name, value in vars(self).items() if name != "findings"},
            "failures": [finding.to_json() for finding in self.failures],
            "drift": [finding.to_json() for finding in self.drift],
        }

    def to_junit_cases(self) -> Iterator[JUnitCase]:
        """Yield a test case for each check. Drift that does not fail is the test case's output."""
        suite, all_findings = f"contract.{self.api}", self.findings.values()
        for check in dict.fromkeys([*self.checked, *(finding.check for finding in all_findings), *self.unchecked]):
            findings = [finding for finding in all_findings if finding.check == check]
            lines = "\n".join(map(str, findings)).splitlines()
            if failures := [finding for finding in findings if self.strict or not finding.violation.is_drift]:
                yield JUnitCase(suite, check, JUnitOutcome("failure", str(failures[0].violation), detail_lines=lines))
            elif findings or check not in self.unchecked:
                yield JUnitCase(suite, check, output_lines=lines and ["DRIFT", *lines])
            else:
                yield JUnitCase(suite, check, JUnitOutcome("skipped", self.unchecked[check]))
        if self.outcome == "inconclusive":
            yield JUnitCase(suite, "a result was read", JUnitOutcome("failure", self.format_summary()))

"""Compares a case's output with the baseline runs. Line order, added lines and retry messages are tolerated."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from mockplatform.drill.outcomes import STDOUT, ClientOutcome, Line

_RETRY_MESSAGE = re.compile(r"retr(y|ie)|again|attempt|back.?off", re.IGNORECASE)
_MAX_RETRY_MESSAGES = 20  # every missing line is checked against every message, so this keeps a comparison linear
_WORD = re.compile(r"[\w.]+")


class OutputDiff(NamedTuple):
    """The lines in which an outcome differs from the baseline. It is false if lines were only added."""

    missing: Sequence[Line] = ()
    duplicated: Sequence[Line] = ()
    added: Sequence[Line] = ()

    def __bool__(self) -> bool:
        return bool(self.missing or self.duplicated)

    def ignore_missing(self, is_ignored: Callable[[Line], object]) -> OutputDiff:
        return self._replace(missing=[line for line in self.missing if not is_ignored(line)])


class ExpectedOutput:
    """The lines that every baseline run produced equally often, in any order and in any stream."""

    def __init__(self, outcomes: Sequence[ClientOutcome], ignored: Sequence[re.Pattern[str]]) -> None:
        self.outcomes, self._ignored = outcomes, ignored
        first, *others = (Counter(line.key for line in self._select_lines(outcome)) for outcome in outcomes)
        self._seen_keys = set(first).union(*others)
        stable = {key: count for key, count in first.items() if all(counts[key] == count for counts in others)}
        self._stable_counts = Counter(stable)
        self.lines = [line for line in self._select_lines(outcomes[0]) if line.key in self._stable_counts]

    @property
    def termination(self) -> str:
        """How the client ended in the baseline runs, such as `exited with 0`."""
        return self.outcomes[0].termination

    @property
    def last_line(self) -> Line | None:
        """The last expected line of stdout, which is where a client usually prints its result."""
        return next((line for line in reversed(self.lines) if line.stream == STDOUT), None)

    @property
    def uncompared_outputs(self) -> list[str]:
        """The streams that cannot be read as data, and those in which every line varies between baseline runs."""
        outcome, compared = self.outcomes[0], {line.stream for line in self.lines}
        other_streams = {line.stream for line in self._select_lines(outcome)} - compared
        return sorted(other_streams.union(outcome.uncompared_outputs))

    def with_outcome(self, outcome: ClientOutcome) -> ExpectedOutput:
        return ExpectedOutput([*self.outcomes, outcome], self._ignored)

    def compare(self, outcome: ClientOutcome) -> OutputDiff:
        if outcome in self.outcomes:
            return OutputDiff()
        lines = self._select_lines(outcome)
        added = [line for line in lines if line.key not in self._seen_keys]
        missing = _find_missing_lines(self.lines, lines)
        messages = _extract_retry_messages(added)
        # For Counters, `<=` is containment: a line is not missing if one retry message contains all of its words.
        missing = [line for line in missing if not any(count_words([line]) <= message for message in messages)]
        return OutputDiff(missing, self._find_duplicates(lines), added)

    def _find_duplicates(self, lines: Sequence[Line]) -> list[Line]:
        """Return the records that occur more often in one stream than in the whole output of a baseline run."""
        seen: Counter[tuple[str, str]] = Counter()
        duplicated = []
        for line in lines:
            seen[line.stream, line.key] += 1
            if line.is_record and 0 < self._stable_counts[line.key] < seen[line.stream, line.key]:
                duplicated.append(line)
        return duplicated

    def _select_lines(self, outcome: ClientOutcome) -> list[Line]:
        return [line for line in outcome.lines if not any(pattern.search(line.text) for pattern in self._ignored)]


def _find_missing_lines(expected: Iterable[Line], actual: Iterable[Line]) -> list[Line]:
    """Return the `expected` lines without a match in `actual`. An actual line matches at most once."""
    unmatched = Counter(line.key for line in actual)
    missing = []
    for line in expected:
        if unmatched[line.key]:
            unmatched[line.key] -= 1
        else:
            missing.append(line)
    return missing


def _extract_retry_messages(added: Sequence[Line]) -> list[Counter[str]]:
    """Return the words of each message about a retry, together with the words of the next added line.

    A retry message can split an expected line across two output lines.
    """
    pairs = pairwise([*added, Line(STDOUT, "")])
    messages = [count_words(pair) for pair in pairs if _RETRY_MESSAGE.search(pair[0].text) and not pair[0].is_record]
    return messages[:_MAX_RETRY_MESSAGES]


def count_words(lines: Iterable[Line]) -> Counter[str]:
    return Counter(word for line in lines for word in _WORD.findall(line.key))

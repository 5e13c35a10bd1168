"""Small runs for the tests of reports, written as one letter for each example."""

import json
import re

JUDGE_DOWN = {"score": 0, "passed": False, "reasoning": "Evaluation failed: the judge is unreachable"}
OUTCOMES = {
    "p": {"response": "a", "scores": {"Closed QA": 1}},
    "f": {"response": "a", "scores": {"Closed QA": 0}},
    "n": {"response": "a", "scores": {"Closed QA": {"score": 0, "passed": None}}},
    "j": {"response": "a", "scores": {"Closed QA": JUDGE_DOWN}},
    "b": {"blocked": {"tool": "t", "credential": "c"}},
    "e": {"error": "overloaded"},
}


def build_run(name, letters, **spec):
    """The letters are passed, failed, no verdict, judge down, blocked and error."""
    return {"name": name, "trials": [{"example": n, **OUTCOMES[letter]} for n, letter in enumerate(letters, 1)], **spec}


def simulate_real_server(mock_platform):
    """Make `/_mock/health` return HTML, as a real server may."""
    mock_platform.httpserver.expect_request(re.compile(".*/_mock/health")).respond_with_data("<html>", 200)


def build_repeated_run(name, *examples, **spec):
    """A run with several trials of each example, as in `build_repeated_run("r", "ppp", "pff")`."""
    trials = [{"example": n, **OUTCOMES[letter]} for n, letters in enumerate(examples, 1) for letter in letters]
    return {"name": name, "trials": trials, **spec}


def get_failure_kinds(result):
    """The kinds of failure in what `gate --json` printed."""
    failure_kinds = {failure["kind"] for gate in json.loads(result.stdout)["runs"] for failure in gate["failures"]}
    assert result.exit_code == bool(failure_kinds)
    return failure_kinds

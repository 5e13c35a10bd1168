import re

import pytest

from mockplatform.drill.comparison import ExpectedOutput
from mockplatform.drill.outcomes import ClientOutcome


def build_outcome(text):
    return ClientOutcome("exited with 0", True, {"stdout": text})


def has_difference(baseline, text, second=None, ignore=()):
    expected = ExpectedOutput(
        [build_outcome(baseline), build_outcome(second or baseline)], list(map(re.compile, ignore))
    )
    return bool(expected.compare(build_outcome(text)))


@pytest.mark.parametrize(
    ("baseline", "text"),
    [
        ("a\nb", "b\na"),
        ("a", "Trying once more\na"),
        ("GET runs\nok", "GET runs\nGET runs\nok"),
        ('{"event": "get", "id": 1}\nok', '{"event": "get", "id": 1}\n{"event": "get", "id": 1}\nok'),
        ("12:00:01 ok", "12:00:09 ok"),
        ("2026-01-01T10:00:00.5Z ok", "2026-01-01T10:01:07.25Z ok"),
        ("Mon Jan  4 23:59:59 UTC 2027\nok", "Tue Jan  5 00:00:00 UTC 2027\nok"),
        ("ok at 1798000000123", "ok at 1798000002456"),
        ("ok in 0.1s after 0 retries", "ok in 2.4s after 1 retry"),
        ('{"rows": 4, "retries": 0}', '{"retries": 2, "rows": 4}'),
        ("Waiting....done", "Waiting.....done"),
        ("Fetching... done", "Fetching... 503, retrying\ndone"),
        ("mean 0.6000000000000001", "mean 0.6"),
        ('{"id": 1, "scores": [1, 2]}', '{"scores": [2, 1], "addedByTheDrill": "x", "id": 1}'),
        ('{"data": [1, 2], "meta": {}}', '{"data": [1], "meta": {}}\n{"data": [2], "meta": {}}'),
        ('ok\n{\n  "a": 1,\n  "b": 2\n}', 'ok\n{\n  "b": 2,\n  "a": 1\n}'),
    ],
)
def test_what_a_correct_client_may_vary_is_no_difference(baseline, text):
    assert not has_difference(baseline, text)


@pytest.mark.parametrize(
    ("baseline", "text"),
    [
        ("a\nb", "a"),
        ("PASS\nPASS", "PASS"),
        ("PASS", "error, assuming PASS"),
        ("12:00:01 45 rows in 0.1s", "12:00:01 20 rows in 0.1s"),
        ("rate 0.85", "rate 0.8"),
        ("rate 1.5", "rate 15"),
        ("a,1,x\nb,2,y", "a,1,x\na,1,x\nb,2,y"),
        ('{"rows": [{"id": 1}, {"id": 2}]}', '{"rows": [{"id": 1}]}'),
        ('{"data": [1, 2]}', '{"data": [1, '),
        ("[" * 1000 + "1" + "]" * 1000, "[]"),
    ],
    ids=lambda text: text[:30],
)
def test_a_lost_changed_or_doubled_line_is_a_difference(baseline, text):
    assert has_difference(baseline, text)


def test_lines_that_vary_by_themselves_or_are_ignored_do_not_count():
    assert not has_difference("ok\npid 1", "ok\npid 3", second="ok\npid 2")
    assert not has_difference("ok\nvia a", "ok\nvia b", ignore=["^via"])

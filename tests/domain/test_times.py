import pytest

from mockplatform.domain import times


@pytest.mark.parametrize(
    "text",
    [
        "2026-09-14T09:30:00Z",
        "2026-09-14 09:30",
        "2026-09-14T11:30:00+02:00",
        "2026/09/14 09:30",
        "14.09.2026 09:30",
        "9/14/2026 9:30 AM",
        "14 Sep 2026 09:30 UTC",
        "Sep 14, 2026 11:30 GMT+2",
    ],
)
def test_a_time_is_parsed_in_any_unambiguous_format(text):
    assert times.format_iso(times.parse_time(text)) == "2026-09-14T09:30:00.000Z"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2026", "more than one day"),
        ("September 14", "more than one day"),
        ("2026-09-14 09:30 CEST", "known zone"),
        ("soon", "not a time"),
        ("1969-01-01", "between the years"),
    ],
)
def test_an_ambiguous_or_invalid_time_is_rejected(text, cause):
    with pytest.raises(ValueError, match=cause):
        times.parse_time(text)

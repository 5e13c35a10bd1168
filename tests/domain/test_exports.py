import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mockplatform.domain.runs.exports import format_number_cell, format_text_cell, unescape_formula


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        (1.0, "1"),
        (0, "0"),
        (2 / 3, "0.6666666666666666"),
        (0.0001, "0.0001"),
        (0.00001, "1e-05"),
        (999999.5, "999999.5"),
        (1e6, "1e+06"),
        (1234567.5, "1.2345675e+06"),
        (None, ""),
    ],
)
def test_numbers_are_formatted_as_in_go(value, cell):
    assert format_number_cell(value) == cell


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        (" lead", '" lead"'),
        ("\u2003em", '"\u2003em"'),
        ("trail ", "trail "),
        ("\\.", '"\\."'),
        ('a "b"', '"a ""b"""'),
        ("a\r\nb", '"a\r\nb"'),
        ("=1+1", "'=1+1"),
        ("-5", "'-5"),
        ("'@me", "''@me"),
        ("\tx", "'\tx"),
        ("'tis", "'tis"),
    ],
)
def test_text_is_guarded_and_quoted_only_where_it_must_be(text, cell):
    assert format_text_cell(text) == cell


@given(st.text(st.sampled_from("'=+-@\t\r\n\", a"), min_size=1))
def test_no_text_is_lost_to_the_guard(text):
    ((cell,),) = csv.reader([format_text_cell(text)])
    assert unescape_formula(cell) == text

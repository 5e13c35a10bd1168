"""Key matching and error keys of LenientSchema."""

import pytest
from marshmallow import ValidationError

from mockplatform.validation.fields import Number, Text
from mockplatform.validation.schema import LenientSchema


class Clock(LenientSchema):
    one_of = ("now", "advanceSeconds")

    now = Text(allow_none=True)
    advanceSeconds = Number()
    label = Text()


def test_keys_match_in_any_case_and_with_any_separator_and_keep_their_order():
    assert list(Clock().load({"LABEL": 7, "advance_seconds": "2"}).items()) == [("label", "7"), ("advanceSeconds", 2)]


def test_a_null_value_is_omitted_unless_its_field_takes_null():
    assert Clock().load({"now": None, "label": None}) == {"now": None}


@pytest.mark.parametrize(
    ("data", "messages"),
    [
        ({"now": "a", "NOW": None}, {"NOW": ["repeats the key 'now'. Keep one"]}),
        ({"now": "a", "lable": "b"}, {"lable": ["is not a known key. Did you mean 'label'?"]}),
        (
            {"now": "a", "advance_seconds": -1},
            {
                "advance_seconds": ["must be from 0 to 1000000000"],
                "_schema": ["needs exactly one of now, advanceSeconds"],
            },
        ),
        ([], {"_schema": ["must be a mapping of keys to values"]}),
    ],
)
def test_every_error_has_the_original_key(data, messages):
    with pytest.raises(ValidationError) as raised:
        Clock().load(data)
    assert raised.value.messages == messages

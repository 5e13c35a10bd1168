import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mockplatform.json_codec import decode_json, encode_json

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text('1e2,]"\\'),
    lambda children: st.lists(children) | st.dictionaries(st.text("1e2}"), children),
)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (1e21, b"1e+21"),
        ([msgspec.Raw(b"1e21"), 1e21], b"[1e21,1e+21]"),
        ([1.5e300, True, False, 1e-7], b"[1.5e+300,true,false,1e-7]"),
        ({'a"1e21,': "1e21]", "b": 1e21}, b'{"a\\"1e21,":"1e21]","b":1e+21}'),
    ],
)
def test_a_positive_exponent_has_a_sign_only_in_floats(value, expected):
    assert encode_json(value) == expected


@given(JSON_VALUES, st.booleans())
def test_encoding_preserves_any_value(value, indent):
    assert json.loads(encode_json(value, indent=indent)) == value


def test_nesting_at_the_limit_is_decoded():
    assert decode_json("[[{}]]", max_depth=3) == [[{}]]


@pytest.mark.parametrize("depth", [251, 200_000])
def test_nesting_past_the_limit_is_rejected(depth):
    with pytest.raises(ValueError, match="more than 250 levels"):
        decode_json("[" * depth + "]" * depth)


@pytest.mark.parametrize("content", [b"", b"{", b"1e999", b'"\xff"', b'"\\ud800"', '"\ud800"'])
def test_invalid_json_raises_value_error(content):
    with pytest.raises(ValueError, match=r"."):
        decode_json(content)

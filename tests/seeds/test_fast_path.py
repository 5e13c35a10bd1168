"""The fast path for trials gives what marshmallow gives."""

import inspect

from hypothesis import given
from hypothesis import strategies as st
from marshmallow import ValidationError

from mockplatform.seeds.format.fast_path import FastItems
from mockplatform.seeds.format.run_schemas import TrialSchema
from mockplatform.validation.fields import ItemList, NestedMapping

FAST, ORDINARY = FastItems(NestedMapping(TrialSchema)), ItemList(NestedMapping(TrialSchema))
PARTS = {
    "example": [1, "2", 0, None],
    "response": ["a", 5, None, []],
    "Error": ["a"],
    "cost": [1, "0.5", -1, None],
    "blocked": [{"tool": "t", "credential": "c"}, {"tool": "t"}, {"tool": "t", "credential": None}, "t"],
    "scores": [{"a": 1, "b": "Yes"}, {"a": {"score": 1, "passed": None}}, {"a": {"score": None}}, {"a": None}, []],
    "steps": [[{"peer": "p", "steps": [{"TOOL": " t "}]}], [{"tool": "t", "peer": "p"}], [None], {}],
    "artifacts": [[{"filename": "a", "base64": "YQ=="}], [{"filename": "a"}]],
}


def load_trials(field, trials):
    try:
        return repr(field.deserialize(trials))
    except ValidationError as error:
        return error.messages


@given(st.data())
def test_any_trial_loads_or_is_rejected_as_marshmallow_would_have_it(data):
    keys = data.draw(st.lists(st.sampled_from(list(PARTS)), max_size=2))
    trial = {"example": 1} | {key: data.draw(st.sampled_from(PARTS[key])) for key in keys}
    assert load_trials(FAST, [trial]) == load_trials(ORDINARY, [trial])


def test_no_schema_of_a_trial_has_a_hook_that_the_fast_path_would_skip():
    schemas = [TrialSchema]
    for schema in schemas:
        function_names = {name for name, member in vars(schema).items() if inspect.isfunction(member)}
        assert function_names <= {
            "check_field_names",
            "__annotate_func__",
        }  # Python adds the second to an annotated class
        inner = [getattr(field, "inner", field) for field in schema().fields.values()]
        schemas += {type(field.schema) for field in inner if isinstance(field, NestedMapping)} - set(schemas)

"""The schemas of the request bodies that script a run. Their keys are those of a run document."""

from collections.abc import Collection

from marshmallow import ValidationError

from mockplatform.seeds.format.fast_path import FastItems
from mockplatform.seeds.format.fields import Name, create_file_field, validate_example_file
from mockplatform.seeds.format.run_schemas import RunOptionsSchema, RunSchema, TrialSchema
from mockplatform.validation.fields import NestedMapping, Text

_NOT_IN_A_TRIGGERED_RUN = ("prompt", "expectedResponse", "inputArtifact", "expectedArtifact", "id", "createdAt")


class NamedRunSchema(RunSchema):
    """A run to add to an experiment that exists."""

    name = Name()


class _TrialWithExampleSchema(TrialSchema):
    inputArtifact = create_file_field(validate_example_file)
    expectedArtifact = create_file_field(validate_example_file)

    def check_field_names(self, names: Collection[str]) -> None:
        if "example" in names:
            raise ValidationError({"example": ["needs an experiment. Without one, each trial has its own example"]})


class StandaloneRunSchema(NamedRunSchema):
    """A run to add with an experiment and a dataset of its own. Its trials describe their examples."""

    experiment = Name()
    trials = FastItems(NestedMapping(_TrialWithExampleSchema))


class _NextTrialSchema(TrialSchema):
    def check_field_names(self, names: Collection[str]) -> None:
        if forbidden_keys := [name for name in _NOT_IN_A_TRIGGERED_RUN if name in names]:
            message = "cannot be given: it comes from the trigger or the dataset"
            raise ValidationError({name: [message] for name in forbidden_keys})


class NextRunSchema(RunOptionsSchema):
    """The script for an experiment's next trigger."""

    trials = FastItems(NestedMapping(_NextTrialSchema))
    like = Text()
    model = Text()

    def check_field_names(self, names: Collection[str]) -> None:
        if "like" in names and (others := [name for name in names if name not in ("like", "model")]):
            raise ValidationError({"like": [f"repeats a whole run, and cannot be given with {', '.join(others)}"]})

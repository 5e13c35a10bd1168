"""Agent and model documents."""

import pytest

from mockplatform.seeds.loading import loader
from tests.support import build_documents

MODEL_ID = "01a00000-0000-7000-8000-00000000000a"


@pytest.mark.parametrize(
    ("extra_documents", "cause"),
    [
        ([{"kind": "agent"}], "name is required"),
        ([{"kind": "agent", "name": "A", "spec": {"systemPrompt": ["x"]}}], "systemPrompt must be text"),
        ([{"kind": "model", "name": "m"}] * 2, "is given to another model too"),
        ([{"kind": "model", "name": name, "id": MODEL_ID} for name in "ab"], "is the id of the model 'a'"),
        ([{"kind": "agents", "name": "A"}], "a document of the kind 'agents'"),
    ],
)
def test_an_invalid_agent_or_model_is_skipped_with_a_notice(extra_documents, cause):
    _, seed = loader.load_seed([*build_documents(), *extra_documents])
    assert cause in seed.notice


def test_a_workflow_loads_even_if_its_output_schema_is_no_object():
    config = {"output_schema": "schemas/out.json", "nodes": [{"id": "a"}]}
    _, seed = loader.load_seed([{"kind": "workflow", "name": "W", "spec": {"appConfig": config}}])
    assert seed.notice is None

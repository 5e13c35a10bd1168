"""A run's snapshots in v2, and the model names that follow from them."""

import re

import pytest

from mockplatform import MockPlatform
from tests.support import Api, build_documents

MODEL_ID = "01990000-0000-7000-8000-0000000000aa"
MODEL = {"kind": "model", "name": "fast", "spec": {"id": MODEL_ID, "provider": "acme", "modelName": "acme-7b"}}
MODEL_CONFIG = {
    "id": MODEL_ID,
    "alias": "fast",
    "provider": "acme",
    "modelName": "acme-7b",
    "apiBase": None,
    "modelParams": {},
    "maxInputTokens": None,
    "description": None,
}
WORKFLOW_TARGET = {"targetAgent": "", "targetWorkflow": "Flow"}


def get_run(seed, path=""):
    with MockPlatform([*seed, MODEL]) as platform:
        return Api(platform.url, "v2").get(f"runs/{platform.runs['r'].id}{path}")


def test_the_agent_has_twelve_keys_and_its_documents_texts():
    agent = {"kind": "agent", "name": "Agent", "description": "Sells tea.", "spec": {"systemPrompt": "Be brief."}}
    assert get_run([*build_documents({"name": "r"}), agent])["configSnapshot"]["agent"] == {
        "name": "Agent",
        "description": "Sells tea.",
        "agentType": None,
        "systemPrompt": "Be brief.",
        "toolsets": [],
        "tools": [],
        "connectors": [],
        "skills": [],
        "inputModes": [],
        "outputModes": [],
        "modelConfig": None,
        "origin": None,
    }


def test_a_workflows_instance_name_is_its_uuid_with_underscores():
    workflow = get_run(build_documents({"name": "r"}, **WORKFLOW_TARGET))["configSnapshot"]["workflow"]
    assert re.fullmatch(r"workflow_[0-9a-f]{8}(_[0-9a-f]{4}){3}_[0-9a-f]{12}", workflow["instanceName"])


@pytest.mark.parametrize("role", ["inputArtifact", "expectedArtifact"])
def test_an_examples_file_has_its_hash(role):
    seed = build_documents({"name": "r"})
    seed[0]["spec"]["examples"][0][role] = {"filename": "a.txt", "content": "abc"}
    file = get_run(seed)["configSnapshot"]["dataset"]["examples"][0][role]
    assert file["contentHash"] == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_only_a_model_config_id_is_resolved_and_unset_names_are_empty():
    seed = build_documents({"name": "r"}, models=[{"modelConfigId": MODEL_ID}, {"model": "fast"}])
    assert get_run(seed)["configSnapshot"]["experiment"]["models"] == [
        {"modelConfigId": MODEL_ID, "model": "", "alias": "", "resolvedModel": "acme-7b", "modelConfig": MODEL_CONFIG},
        {"modelConfigId": None, "model": "fast", "alias": "", "resolvedModel": None, "modelConfig": None},
    ]


def test_a_judges_model_is_resolved_and_a_heuristic_has_none():
    seed = build_documents({"name": "r"}, evaluatorIds=["Summary", "Closed QA", "Levenshtein"])
    seed.append({"kind": "evaluator", "name": "Summary", "spec": {"model": "fast"}})
    assert [entry["resolvedModelName"] for entry in get_run(seed)["evaluatorSnapshot"]] == ["acme-7b", "general", None]


def test_a_token_breakdown_has_the_providers_model_name():
    seed = build_documents({"name": "r"}, models=[{"modelConfigId": MODEL_ID}], **WORKFLOW_TARGET)
    assert [entry["model"] for entry in get_run(seed, "/results")[0]["tokenBreakdown"]["byModel"]] == ["acme-7b"]

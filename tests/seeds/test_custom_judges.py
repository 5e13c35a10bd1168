"""A seed of format 1 may have a judge of its own with the name of one of the two newest built-in evaluators."""

import pytest

from mockplatform import MockPlatform
from tests.support import Api, build_documents, fetch_all_responses

JUDGE = {"model": "general", "promptTemplate": "Is {{Response}} kind?", "choiceScores": {"Kind": 1, "Rude": 0.25}}


def build_judge_seed(name):
    seed = build_documents(
        {"name": "r", "trials": [{"response": "No.", "scores": {name: "Rude"}}]}, evaluatorIds=[name]
    )
    return [*seed, {"kind": "evaluator", "name": name, "spec": JUDGE}]


def find_evaluators(platform, name):
    rows = Api(platform.url).call("GET", "evaluators", params={"pageSize": 100}).json()["data"]
    return [(row["type"], row["isDefault"], row["promptTemplate"]) for row in rows if row["name"] == name]


@pytest.mark.parametrize("name", ["Output Facts", "Workflow Path"])
def test_a_custom_judge_replaces_the_built_in_and_survives_a_dump(name):
    with MockPlatform(build_judge_seed(name)) as platform:
        assert find_evaluators(platform, name) == [("llm_judge", False, "Is {{Response}} kind?")]
        (result,) = Api(platform.url).get(f"runs/{platform.runs['r'].id}/results")
        assert [(score["choice"], score["score"]) for score in result["scores"]] == [("Rude", 0.25)]
        dump, served = platform.dump(), fetch_all_responses(platform, "v1")
    with MockPlatform(dump) as again:
        assert find_evaluators(again, name) == [("llm_judge", False, "Is {{Response}} kind?")]
        assert fetch_all_responses(again, "v1") == served


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_recording_keeps_a_custom_judge(cli, tmp_path, version):
    with MockPlatform(build_judge_seed("Output Facts"), api=version) as platform:
        cli("record", platform.url, "-o", tmp_path)
    with MockPlatform(tmp_path) as recorded:
        assert find_evaluators(recorded, "Output Facts") == [("llm_judge", False, "Is {{Response}} kind?")]


def test_no_other_built_in_can_be_replaced():
    with MockPlatform([{"kind": "evaluator", "name": "Levenshtein", "spec": JUDGE}]) as platform:
        assert find_evaluators(platform, "Levenshtein") == [("heuristic", True, None)]

"""`record` compares responses after masking both sides."""

import pytest

from mockplatform import MockPlatform
from tests.support import Api, build_documents, read_directory

TEXTS = ["password=hunter22", 'password: "hunter22, too"', '{"token": 12345678}', "Password:\xa0“hunter22à”"]


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("text", TEXTS)
def test_a_masked_response_is_not_reported_as_a_difference(cli, tmp_path, text, version):
    trial = {"example": 1, "response": text, "scores": {"Closed QA": {"score": 1, "reasoning": text}}}
    trial["artifacts"] = [{"filename": "log.txt", "content": text}]
    with MockPlatform(build_documents({"name": "r", "trials": [trial]}), api=version) as platform:
        result = cli("record", platform.url, "-o", tmp_path)
    assert "the mock matches all" in result.stdout, result.stdout
    assert b"hunter22" not in b"".join(read_directory(tmp_path).values())


def test_a_real_difference_in_a_masked_csv_is_reported_without_the_credential(cli, tmp_path):
    seed = build_documents({"name": "r", "trials": [{"example": 1, "response": "password=hunter22 north"}]})
    with MockPlatform(seed) as platform:
        path = f"runs/{platform.runs['r'].id}/export"
        response = Api(platform.url).call("GET", path, params={"format": "csv"})
        headers = {name: response.headers[name] for name in ("Content-Type", "Content-Disposition")}
        platform.fail(path=f"*/{path}", status=200, body=response.text.replace("north", "south"), headers=headers)
        result = cli("record", platform.url, "-o", tmp_path)
    assert "password=*** south" in result.stdout, result.stdout
    assert "hunter22" not in result.output


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_the_size_and_hash_of_a_masked_example_file_are_not_reported(cli, tmp_path, version):
    seed = build_documents({"name": "r", "trials": [{"example": 1, "response": "Fine."}]})
    dataset = next(document for document in seed if document["kind"] == "dataset")
    dataset["spec"]["examples"][0]["inputArtifact"] = {"filename": "a.env", "content": "DB_PASS=hunter22"}
    with MockPlatform(seed, api=version) as platform:
        result = cli("record", platform.url, "-o", tmp_path)
    assert "the mock matches all" in result.stdout, result.stdout

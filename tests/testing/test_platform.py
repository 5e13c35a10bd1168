"""MockPlatform in a process that has others, and `load`."""

import pytest

from mockplatform import MockPlatform, UserError
from tests.support import Api

DANGLING = "kind: dataset\nname: d\n---\nkind: experiment\nname: e\nspec:\n  targetAgent: A\n  datasetId: nowhere\n"


def test_two_mocks_of_one_bundled_seed_share_no_writes_faults_or_tokens():
    with MockPlatform(tokens=["s3cret"]) as first, MockPlatform() as second:
        mine, other = Api(first.url, token="s3cret"), Api(second.url)
        before = other.get("datasets")
        assert Api(first.url).get_status("GET", "datasets") == 401
        mine.send("POST", "datasets", {"name": "mine"})
        first.fail("listDatasets", status=503, times=None)
        assert other.get("datasets") == before
        assert len(second.requests()) == 2
    with MockPlatform() as third:
        assert "mine" not in third.datasets


def test_load_names_the_file_and_line_of_an_error_that_only_loading_finds(cli, mock_platform, tmp_path):
    (path := tmp_path / "seed.yaml").write_text(DANGLING)
    with pytest.raises(UserError, match=r"seed\.yaml:8: .*'nowhere'"):
        mock_platform.load(path)
    assert "seed.yaml:8: " in cli("load", mock_platform.url, path).stderr
    assert "all-passed" in mock_platform.runs


def test_load_names_the_file_and_line_of_what_only_loading_skips(cli, mock_platform, tmp_path):
    (path := tmp_path / "seed.yaml").write_text(
        "kind: dataset\nname: d\nspec:\n  examples:\n    - prompt: Hello\n      expectedFacts: 3\n"
    )
    result = cli("load", mock_platform.url, path)
    assert result.exit_code == 0
    assert "seed.yaml:6: " in result.stderr
    assert list(mock_platform.datasets) == ["d"]


def test_documents_that_are_loaded_again_bring_none_of_the_earlier_writes(v1, mock_platform):
    for _ in range(2):
        mock_platform.load({"kind": "dataset", "name": "only"})
        assert [dataset["name"] for dataset in v1.get("datasets")] == ["only"]
        v1.send("POST", "datasets", {"name": "written"})

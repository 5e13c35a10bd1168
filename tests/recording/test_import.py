"""`mockplatform import`, on directories in the layout that `sam eval run --output-dir` writes."""

import json
import re
import shutil

import pytest

from mockplatform import MockPlatform
from tests.support import FIRST_SEED, UNKNOWN_ID, Api, read_directory


@pytest.fixture
def output_dir(mock_platform, v1, v2, tmp_path):
    def write_runs(*names):
        for run in (mock_platform.runs[name] for name in names):
            directory = tmp_path / "out" / v1.get(f"experiments/{run.experiment_id}")["name"] / run.id
            directory.mkdir(parents=True)
            rows = [row | {"executionDataKey": None, "taskEventsKey": None} for row in v1.get(f"runs/{run.id}/results")]
            (directory / "results.json").write_text(json.dumps(rows, indent=2))
            for rank, row in enumerate(sorted(rows, key=lambda row: (row["createdAt"], row["id"])), 1):
                stem, path = f"ex{rank:02}-{row['id'][:8]}", f"runResults/{row['id']}"
                if events := v2.get(f"{path}/taskEvents")["events"]:
                    (directory / f"{stem}.events.json").write_text(json.dumps(events))
                    (directory / f"{stem}.execution.json").write_text(json.dumps(v2.get(f"{path}/executionData")))
        return tmp_path / "out"

    return write_runs


@pytest.mark.slow
def test_rows_and_traces_are_served_as_they_were_written(cli, output_dir, mock_platform, v2, tmp_path):
    names = (
        "before-upgrade",
        "after-upgrade",
        "new-prompt",
        "with-files",
        "peer-blocked",
        "all-blocked",
        "awkward-text",
    )
    assert "5 datasets, 6 experiments, 7 runs" in cli("import", output_dir(*names), "-o", tmp_path / "seed").stdout
    with MockPlatform(tmp_path / "seed") as imported:
        imported_api = Api(imported.url, "v2")
        for run in (mock_platform.runs[name] for name in names):
            assert imported_api.get(f"runs/{run.id}")["status"] == run.status
            rows = imported_api.get_rows(f"runs/{run.id}/results")
            assert rows == v2.get_rows(f"runs/{run.id}/results")
            for path in (
                f"runResults/{row['id']}/{part}" for row in rows[:6] for part in ("taskEvents", "executionData")
            ):
                assert imported_api.get(path) == v2.get(path)
    run_id = mock_platform.runs["after-upgrade"].id
    assert cli("gate", "--seed", tmp_path / "seed", run_id, "--baseline", "previous").exit_code == 1


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("cancelled", "cancelled", None),
        ("timed-out", "completed_with_warnings", "Run exceeded"),
        ("agent-lost", "completed_with_warnings", "Agent unavailable: "),
        ("not-sent", "failed", "Could not send"),
    ],
)
def test_back_filled_rows_determine_the_run_status(cli, output_dir, mock_platform, v1, tmp_path, name, status, message):
    cli("import", output_dir(name), "-o", tmp_path / "seed")
    path = f"runs/{mock_platform.runs[name].id}"
    with MockPlatform(tmp_path / "seed") as imported:
        run = Api(imported.url).get(path)
    assert run["status"] == status
    assert run["summaryScores"] == {}
    assert "evaluatorStats" not in run
    assert run["errorMessage"].startswith(message) if message else run["errorMessage"] is None
    assert run["progressCurrent"] == v1.get(path)["progressCurrent"] < run["progressTotal"]


@pytest.mark.parametrize("name", ["judge-down", "workflow-passed", "workflow-failures"])
def test_rows_give_the_same_status_means_and_statistics(cli, output_dir, mock_platform, v2, tmp_path, name):
    cli("import", output_dir(name), "-o", tmp_path / "seed")
    path = f"runs/{mock_platform.runs[name].id}"
    with MockPlatform(tmp_path / "seed") as imported:
        imported_api = Api(imported.url, "v2")
        assert imported_api.get_rows(f"{path}/results") == v2.get_rows(f"{path}/results")
        run, original = imported_api.get(path), v2.get(path)
    for key in ("status", "summaryScores", "evaluatorStats"):
        assert run[key] == original[key]


def test_a_workflows_input_data_is_recovered_from_its_rows(cli, output_dir, mock_platform, v1, tmp_path):
    cli("import", output_dir("workflow-passed"), "-o", tmp_path / "seed")
    snapshot = v1.get(f"runs/{mock_platform.runs['workflow-passed'].id}")["configSnapshot"]
    with MockPlatform(tmp_path / "seed") as imported:
        examples = Api(imported.url).get(f"datasets/{imported.datasets['ticket-triage'].id}/examples")
    inputs = [(example["prompt"], example["inputData"]) for example in examples]
    assert inputs == [(example["prompt"], example["input_data"]) for example in snapshot["dataset"]["examples"]]
    assert any(data for _, data in inputs)


def test_a_failure_kind_of_a_newer_server_is_kept(cli, output_dir, served, tmp_path):
    (results,) = output_dir("all-blocked").rglob("results.json")
    results.write_text(results.read_text().replace("auth_required", "out_of_budget"))
    cli("import", results, "-o", tmp_path / "seed")
    with MockPlatform(tmp_path / "seed", url=served) as imported:
        rows = Api(imported.url).call("GET", f"runs/{results.parent.name}/results", faulty=True).json()["data"]
    assert {row["failureKind"] for row in rows} == {"out_of_budget"}


def test_it_lists_the_missing_data(cli, output_dir, tmp_path):
    output = cli("import", output_dir("with-files"), "-o", tmp_path / "seed").stdout
    for text in ("Datasets are rebuilt", "status is derived", "name is unknown", "placeholder", "downloads are 404"):
        assert text in output


def test_evaluators_can_be_named(cli, output_dir, mock_platform, tmp_path):
    source = output_dir("some-failed")
    names = [
        f"--evaluator={mock_platform.evaluators[name].id}={name}"
        for name in ("Closed QA", "follows-policy", "Response Match")
    ]
    assert "name is unknown" not in cli("import", source, *names, "-o", tmp_path / "seed").stdout
    with MockPlatform(tmp_path / "seed") as imported:
        assert imported.summary("support-smoke") == mock_platform.summary("some-failed")
    assert (
        "No score has the evaluator x" in cli("import", source, "--evaluator", "x=y", "-o", tmp_path / "other").stderr
    )


def test_a_file_that_windows_saved_again_gives_the_same_seed(cli, output_dir, tmp_path):
    cli("import", source := output_dir("awkward-text"), "-o", tmp_path / "clean")
    (results,) = source.rglob("results.json")
    results.write_text(json.dumps(json.loads(results.read_text()), ensure_ascii=False), encoding="utf-16")
    cli("import", results, source, "-o", tmp_path / "again")
    assert read_directory(tmp_path / "again") == read_directory(tmp_path / "clean")


def test_the_assumed_encoding_of_a_file_is_reported(cli, output_dir, tmp_path):
    (results,) = output_dir("all-passed").rglob("results.json")
    rows = [row | {"agentResponse": "Un café"} for row in json.loads(results.read_text())]
    results.write_text(json.dumps(rows, ensure_ascii=False), encoding="cp1252", errors="replace")
    output = cli("import", results, "-o", tmp_path / "seed").stdout
    assert "results.json: This is not UTF-8. The encoding cp1252 is assumed" in output


def test_a_file_that_a_data_frame_saved_again_gives_the_same_seed(cli, output_dir, tmp_path):
    cli("import", source := output_dir("with-files"), "-o", tmp_path / "clean")
    (results,) = source.rglob("results.json")
    results.write_text(re.sub(r'("(?:trialIndex|version|size|totalTokens)": \d+)', r"\1.0", results.read_text()))
    cli("import", source, "-o", tmp_path / "again")
    assert read_directory(tmp_path / "again") == read_directory(tmp_path / "clean")


def test_credentials_in_any_text_of_a_row_are_masked(cli, output_dir, tmp_path):
    (results,) = output_dir("all-passed").rglob("results.json")
    secret = "password=hunter22"
    first, *other_rows = json.loads(results.read_text())
    first |= dict.fromkeys(("inputPrompt", "expectedResponse", "agentResponse", "errorMessage"), secret)
    first["scores"][0] |= {"choice": secret, "reasoning": secret, "details": {"model": secret}}
    first["artifacts"] = [{"filename": secret, "version": 0}]
    results.write_text(json.dumps([first, *other_rows]))
    assert "Credentials in 1 file are masked" in cli("import", results, "-o", tmp_path / "seed").stdout
    assert b"hunter22" not in b"".join(read_directory(tmp_path / "seed").values())


def test_credentials_in_traces_are_masked(cli, output_dir, tmp_path):
    trace = next((source := output_dir("all-passed")).rglob("*.events.json"))
    trace.write_text(json.dumps([{"headers": {"Authorization": "hunter2"}}]))
    assert "Credentials in 1 file are masked" in cli("import", source, "-o", tmp_path / "seed").stdout
    assert b"hunter2" not in b"".join(read_directory(tmp_path / "seed").values())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("results.json", "[\n{", "results.json:2: This is not valid JSON"),
        ("results.json", '{"data": []}', "is not a list of results"),
        ("results.json", "[]", "nothing to import"),
        ("results.json", "[1]", "does not have the expected shape"),
        ("ex99-01990000.events.json", "[]", "belongs to no result"),
    ],
)
def test_an_invalid_directory_is_reported_and_nothing_is_written(cli, output_dir, tmp_path, name, content, message):
    (results,) = (source := output_dir("cancelled")).rglob("results.json")
    results.with_name(name).write_text(content)
    result = cli("import", source, "-o", tmp_path / "seed")
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (tmp_path / "seed").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"durationSeconds": "2.5"},
            "durationSeconds: Expected `float | null`, got `str`.",
        ),
        ({"scores": [{"evaluatorId": None, "score": 1}]}, "scores[0].evaluatorId: Expected `str`, got `null`."),
        ({"cost": "free"}, "cost: Expected a decimal string."),
        ({"exampleId": "7"}, "exampleId: Expected a UUID."),
        ({"trialIndex": 10}, "trialIndex: Expected `int` <= 9."),
        ({"createdAt": "yesterday"}, "'yesterday' is not a time"),
        ({"exampleId": UNKNOWN_ID}, "results 1 and 3 have the same example and trialIndex."),
    ],
)
def test_a_row_of_another_shape_is_an_error_that_names_its_field(cli, output_dir, tmp_path, change, cause):
    (results,) = output_dir("all-passed").rglob("results.json")
    results.write_text(json.dumps([row | change for row in json.loads(results.read_text())]))
    result = cli("import", results, "-o", tmp_path / "seed")
    assert result.exit_code == 2
    assert cause in result.stderr


def test_an_unset_field_is_noted_and_a_run_passed_twice_is_reported(cli, output_dir, tmp_path):
    (results,) = (source := output_dir("all-passed")).rglob("results.json")
    first, *other_rows = json.loads(results.read_text())
    results.write_text(json.dumps([first | {"inputPrompt": None}, *other_rows]))
    assert "inputPrompt is unset in 1 row" in cli("import", source, "-o", tmp_path / "seed").stdout
    assert b"no prompt was recorded" not in b"".join(read_directory(tmp_path / "seed").values())
    copy = shutil.copytree(source, tmp_path / "copy")
    assert "contain the same run" in cli("import", source, copy, "-o", tmp_path / "twice").stderr


@pytest.mark.mock_platform(seed=FIRST_SEED)
def test_a_built_in_evaluator_of_a_mock_is_known_by_its_id(cli, output_dir, tmp_path):
    assert cli("import", output_dir("monday"), "-o", tmp_path / "seed").stdout.count("name is unknown") == 1

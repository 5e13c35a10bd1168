import json
import re

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mockplatform import MockPlatform
from mockplatform.cli import main
from mockplatform.seeds.generating.generator import GeneratorOptions, generate_seed
from tests.support import FIRST_SEED, Api, build_documents, fetch_all_responses, read_directory

API = "/api/v1/platform/evaluations"
MONDAY = "01990000-0000-7000-8000-000000000001"
first_seed = pytest.mark.mock_platform(seed=FIRST_SEED)


def override_response(platform, path, apply_change):
    """Make the server's response for `path` differ from the mock's."""
    body = Api(platform.url).call("GET", path, params={"pageSize": 100}).json()
    apply_change(body["data"])
    platform.fail(path=f"{API}/{path}", body=body, times=None)


@pytest.mark.slow
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_recording_of_the_demo_serves_the_same_bytes(cli, served, tmp_path, version):
    """Without the runs that are only long: they take most of the time, and the next test has one."""
    with MockPlatform(url=served, api=version) as platform:
        api = Api(platform.url, version)
        for run in platform.runs.values():
            if run.status.startswith("completed") and api.get(f"runs/{run.id}")["progressTotal"] > 12:
                api.send("DELETE", f"runs/{run.id}")
        platform.clear_requests()
        result = cli("record", platform.url, "-o", tmp_path)
        assert {request.method for request in platform.requests()} == {"GET"}
        expected = fetch_all_responses(platform, version)
    assert re.search(rf"the mock matches all [3-9]\d\d {version} resources", result.stdout), result.stdout
    assert "The workflow 'TicketTriage' is a placeholder" in result.stdout
    with MockPlatform(tmp_path, url=served) as recorded:
        assert fetch_all_responses(recorded, version) == expected


def test_a_long_run_is_recorded_whole_and_compared_in_part(cli, tmp_path):
    with MockPlatform(build_documents({"name": "long"}, examples=51, runsPerExample=10)) as platform:
        result = cli("record", platform.url, "--no-traces", "-o", tmp_path)
        path = f"runs/{platform.runs['long'].id}/results"
        expected = Api(platform.url).call("GET", path)
    assert "the mock matches all" in result.stdout
    assert "Of a run with more than 500 results, only the first 500 were compared." in result.stdout
    with MockPlatform(tmp_path) as recorded:
        assert Api(recorded.url).call("GET", path).content == expected.content
    assert len(expected.json()["data"]) == 510


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_recording_keeps_the_example_fields_and_decision_settings(cli, tmp_path, version):
    example = {"inputData": {"n": 2}, "expectedPath": {"nodes": {"sort": "ran"}}, "expectedFacts": {"forbidden": ["x"]}}
    decision = {"type": "decision", "model": "small", "minConfidence": 0.8, "escalateToEvaluatorId": "Closed QA"}
    decision["question"] = {"type": "boolean", "instructions": "Is it right?"}
    seed = [
        {"kind": "dataset", "name": "d", "spec": {"examples": [example]}},
        {"kind": "evaluator", "name": "right", "description": "Right or not.", "spec": decision},
    ]
    with MockPlatform(seed, api=version) as platform:
        assert "the mock matches all" in cli("record", platform.url, "-o", tmp_path).stdout
    with MockPlatform(tmp_path) as recorded:
        api = Api(recorded.url)
        assert api.get(f"datasets/{recorded.datasets['d'].id}/examples")[0].items() >= example.items()
        judge = {"escalateToEvaluatorId": recorded.evaluators["Closed QA"].id}
        assert api.get(f"evaluators/{recorded.evaluators['right'].id}").items() >= (decision | judge).items()


rates = st.sampled_from([0, 0.3])
recipes = st.builds(
    GeneratorOptions,
    st.integers(4, 5),
    st.just(1),
    st.integers(1, 2),
    st.integers(1, 2),
    rates,
    rates,
    rates,
    st.sampled_from(["en_US", "ja_JP"]),
    st.integers(0, 9),
)
SMALLEST = GeneratorOptions(4, 1, 1, 1, 0, 0, 0, "en_US", 0)
EDITS = ("run", "half a run", "cancel", "edit", "replace file", "delete example", "rename judge", "drop judge")


@pytest.mark.slow
@settings(max_examples=2)
@example(SMALLEST, EDITS[:5], "v1")
@example(SMALLEST, EDITS[2:], "v2")
@given(recipes, st.lists(st.sampled_from(EDITS), min_size=3, max_size=6), st.sampled_from(["v1", "v2"]))
def test_dumps_and_recordings_of_any_state_serve_the_same_bytes(tmp_path_factory, served, recipe, edits, version):
    directory = tmp_path_factory.mktemp("seeds")
    with MockPlatform(generate_seed(recipe), url=served, pace="manual", now="2027-01-01") as platform:
        api, experiment = Api(platform.url), platform.experiments["nightly"].id
        for number, edit in enumerate(edits):
            last = api.get(f"datasets/{platform.datasets['questions'].id}/examples")[-1]["id"]
            judge = api.get("evaluators")[-1]["id"]
            if edit in ("run", "half a run", "cancel"):
                for run in api.trigger(experiment):
                    platform.advance(run, None if edit == "run" else 1)
                    api.call("POST", f"runs/{run}/cancel") if edit == "cancel" else None
            elif edit == "replace file":
                api.upload(f"examples/{last}/inputArtifact", "résumé #1.txt", bytes([number, 255]))
            elif edit == "delete example" and edits.index(edit) == number:
                api.call("DELETE", f"examples/{last}")
            elif edit == "drop judge":
                api.call("PATCH", f"experiments/{experiment}", json={"evaluatorIds": [platform.evaluators["SQL"].id]})
            else:
                path, key = (f"examples/{last}", "prompt") if edit == "edit" else (f"evaluators/{judge}", "name")
                api.call("PATCH", path, json={key: f"=new {number}"})
        platform.configure(api=version)
        expected = fetch_all_responses(platform, version)
        for command in ("dump", "record"):
            result = CliRunner().invoke(
                main, [command, platform.url, "-o", str(directory / command)], catch_exceptions=False
            )
            assert result.exit_code == 0, result.output
            with MockPlatform(directory / command, url=served, pace="manual") as copy:
                assert fetch_all_responses(copy, version) == expected


@first_seed
def test_every_way_in_which_the_server_differs_is_listed_once(cli, mock_platform, tmp_path):
    def apply_change(rows):
        for row in rows:
            row["region"] = "north"
        rows[0]["scores"].reverse()

    override_response(mock_platform, f"runs/{MONDAY}/results", apply_change)
    mock_platform.fail(path=f"{API}/runs/{MONDAY}/export", query={"format": "csv"}, body="other,columns\n", times=None)
    lines = cli("record", mock_platform.url, "-o", tmp_path).stdout.splitlines()
    assert lines[1].endswith("in 5 ways:")
    assert [line.partition(". In ")[0].strip() for line in lines[2:]] == [
        "runs/{id}/export?format=csv: Content-Disposition, 1 time",
        "runs/{id}/export?format=csv: Content-Type, 1 time",
        "runs/{id}/export?format=csv: body, 1 time",
        "runs/{id}/results: data[].region, 6 times",
        "runs/{id}/results: data[].scores, the order of its entries, 1 time",
    ]
    assert lines[5].endswith('the server has "north" and the mock nothing')


def test_it_writes_no_token_and_masks_credentials(cli, tmp_path):
    token, key = "t0ken-of-the-user", "sk-abcdefghijklmnop1234"
    steps = [{"tool": "pay", "args": {"api_key": "hunter2-hunter2", "note": f"Bearer {key}"}}]
    trial = {"example": 1, "response": f"You sent {token}", "steps": steps}
    trial["artifacts"] = [{"filename": "log.txt", "content": f"é {token} {key}"}]
    trial["artifacts"].append({"filename": "a.zip", "content": "PK\0?page_token=abc123"})
    with MockPlatform(build_documents({"name": "r", "trials": [trial]}), tokens=[token]) as platform:
        result = cli("record", platform.url, "--token", token, "-o", tmp_path)
    written = b"".join(read_directory(tmp_path).values()).decode() + result.output
    assert [secret for secret in (token, key, "hunter2") if secret in written] == []
    assert "é *** ***" in written
    assert "PK\0?page_token=abc123" in written
    assert "Not searched for credentials: 1 download of binary files." in result.stdout
    assert "Credentials are masked as *** in the response of runResults/{id}/taskEvents for 1 request." in result.stdout


@first_seed
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"operation": "listTaskEvents", "status": 401, "skip": 3}, "returned 401"),
        ({"operation": "getResultInputArtifact", "drop": "truncate", "times": None}, "lost its connection"),
        (
            {"operation": "listRunResults", "body": {"data": [{}], "meta": {"pagination": {}}}},
            "result 1 does not have the expected shape. Object missing required field `id`",
        ),
    ],
)
def test_a_failure_midway_leaves_earlier_files_untouched(cli, mock_platform, tmp_path, fault, message):
    cli("generate", "--examples", 4, "-o", tmp_path)
    before = read_directory(tmp_path)
    mock_platform.fail(**fault)
    result = cli("record", mock_platform.url, "-o", tmp_path, "--force")
    assert result.exit_code == 2
    assert message in result.stderr
    assert read_directory(tmp_path) == before


@first_seed
@pytest.mark.parametrize("fault", [{"drop": "reset"}, {"drop": "truncate"}, {"status": 503}])
def test_a_transient_failure_does_not_end_a_recording(cli, mock_platform, tmp_path, fault):
    mock_platform.fail(operation="listRunResults", **fault)
    assert "the mock matches all" in cli("record", mock_platform.url, "-o", tmp_path).stdout
    assert len(mock_platform.requests("listRunResults")) == 4  # three runs, and one retry


@first_seed
def test_a_file_that_results_share_is_requested_once(cli, mock_platform, tmp_path):
    assert "the mock matches all" in cli("record", mock_platform.url, "-o", tmp_path).stdout
    assert len(mock_platform.requests("getResultExpectedArtifact")) == 1
    assert sorted(request.query["version"] for request in mock_platform.requests("getResultInputArtifact")) == [
        "1",
        "2",
    ]


def test_beyond_the_sample_a_results_file_is_requested_only_if_its_hash_is_not_the_examples(cli, tmp_path):
    earlier_file = {"filename": "in.txt", "version": 0, "size": 3, "contentHash": "0" * 64}
    trials = [{"score": 1}] * 510 + [{"score": 1, "inputArtifact": earlier_file}] * 10
    seed = build_documents({"name": "long", "trials": trials}, examples=52, runsPerExample=10)
    for example_spec in seed[0]["spec"]["examples"][50:]:
        example_spec["inputArtifact"] = {"filename": "in.txt", "version": 0, "content": "new"}
    with MockPlatform(seed) as platform:
        cli("record", platform.url, "--no-traces", "-o", tmp_path)
        assert len(platform.requests("getResultInputArtifact")) == 1
        path = f"runs/{platform.runs['long'].id}/export?format=json"
        expected = Api(platform.url).call("GET", path).json()
    with MockPlatform(tmp_path) as recorded:
        assert Api(recorded.url).call("GET", path).json() == expected


@first_seed
def test_a_judge_that_asks_about_passwords_keeps_its_template(cli, mock_platform, v1, tmp_path):
    template = "Does this reveal a password: '{{Response}}'"
    judge = f"evaluators/{mock_platform.evaluators['polite'].id}"
    v1.call("PATCH", judge, json={"promptTemplate": template})
    assert cli("record", mock_platform.url, "-o", tmp_path).exit_code == 0
    with MockPlatform(tmp_path) as recorded:
        assert Api(recorded.url).get(judge)["promptTemplate"] == template


@pytest.mark.mock_platform(seed="empty", tokens=["right"])
@pytest.mark.parametrize(
    ("auth", "platform", "exit_code"),
    [(None, "right", 0), ("", "right", 0), ("right", "wrong", 0), ("wrong", "right", 2)],
)
def test_the_platform_token_is_read_after_the_auth_token(cli, mock_platform, tmp_path, auth, platform, exit_code):
    env = {"SAM_AUTH_TOKEN": auth, "SAM_PLATFORM_TOKEN": platform}
    assert cli("record", mock_platform.url, "-o", tmp_path, env=env).exit_code == exit_code


@pytest.mark.slow
def test_one_experiment_or_run_can_be_chosen(cli, mock_platform, tmp_path):
    def run_record(*options):
        return cli("record", mock_platform.url, "-o", tmp_path, "--force", *options)

    assert "1 dataset, 1 experiment, 2 runs, 48 trials" in run_record("--experiment", "Support-Nightly").stdout
    assert "1 dataset, 1 experiment, 1 run, 8 trials" in run_record("--run", mock_platform.runs["all-passed"].id).stdout
    assert "Did you mean 'support-nightly'?" in run_record("--experiment", "suport-nightly").stderr
    mock_platform.clear_requests()
    assert "No result has task events" in run_record("--experiment", "refund-desk", "--no-traces").stdout
    assert mock_platform.requests("listTaskEvents") == []


@pytest.mark.mock_platform(seed=FIRST_SEED, api="v2", tokens=["key:apikey"])
def test_what_an_api_key_may_not_read_is_reported(cli, mock_platform, tmp_path):
    result = cli("record", mock_platform.url, "--token", "key", "-o", tmp_path)
    assert "3 runs, 8 trials" in result.stdout
    assert (
        "The token may not read runResults/{id}/inputArtifact/{filename}, so 2 requests returned 403." in result.stdout
    )


@first_seed
def test_results_survive_what_is_deleted_or_not_mocked(cli, mock_platform, tmp_path):
    override_response(
        mock_platform, f"datasets/{mock_platform.datasets['bike-shop'].id}/examples", lambda rows: rows.pop()
    )
    override_response(mock_platform, "evaluators", lambda rows: rows[-1].update(type="oracle"))
    output = cli("record", mock_platform.url, "-o", tmp_path).stdout
    assert re.search("The evaluator 'polite' is not mocked.*\n.*'recovered-examples' restores them", output)
    path = f"runs/{MONDAY}/results?pageSize=100"
    recorded, original = (
        json.loads(fetch_all_responses(seed, "v1")[path][1])["data"] for seed in (tmp_path, FIRST_SEED)
    )
    assert sorted(recorded, key=lambda row: row["id"]) == sorted(original, key=lambda row: row["id"])


@pytest.mark.parametrize("index", [0, 509], ids=["within the sample", "beyond it"])
def test_credentials_are_masked_in_every_text_of_a_result(cli, tmp_path, index):
    token, key = "t0ken-of-the-user", "sk-abcdefghijklmnop1234"
    text = f"{token} {key}"
    score = {"score": 1, "choice": text, "reasoning": text, "details": {"model": text}}
    trials = [{"response": "Fine."} for _ in range(510)]
    trials[index] = {
        **dict.fromkeys(("response", "prompt", "expectedResponse", "errorMessage"), text),
        "scores": {"Closed QA": score},
        "artifacts": [{"filename": text, "mimeType": text, "size": 1}],
        "recorded": dict.fromkeys(("targetAgent", "resolvedModelName", "executionDataKey", "taskEventsKey"), text),
    }
    seed = build_documents({"name": "r", "trials": trials}, examples=51, runsPerExample=10)
    with MockPlatform(seed, tokens=[token]) as platform:
        result = cli("record", platform.url, "--token", token, "--no-traces", "-o", tmp_path)
    written = b"".join(read_directory(tmp_path).values()).decode()
    assert [secret for secret in (token, key) if secret in written + result.output] == []
    assert written.count("*** ***") == 13
    assert "Credentials are masked as *** in the response of runs/{id}/results for 1 request." in result.stdout

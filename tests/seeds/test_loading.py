"""Hand-written seeds: what loads, and the diagnostics for what does not."""

import gc
import json
import os

import pytest

from mockplatform import MockPlatform
from mockplatform.seeds.diagnostics import ParseError, SeedError
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading import directory
from tests.support import FIRST_SEED, UNKNOWN_ID, Api, build_documents

HEAD = """\
kind: dataset
name: shop
spec:
  examples:
    - prompt: When?
---
kind: experiment
name: nightly
spec: {datasetId: shop, targetAgent: Shop, evaluatorIds: [Closed QA]}
---
"""
RUN = HEAD + "kind: run\nname: monday\nspec:\n  experiment: nightly\n"


@pytest.fixture
def write_seed(tmp_path):
    def write_seed(text, name="seed.yaml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path

    return write_seed


def load_diagnostics(seed):
    with pytest.raises(SeedError) as raised:
        loader.load_seed(seed)
    return [(problem.line, problem.message) for problem in raised.value.problems]


def load_specs(seed):
    return {document["name"]: document["spec"] for document in loader.load_seed(seed)[1].as_json()}


def test_validate_says_what_a_seed_holds(cli):
    result = cli("validate", FIRST_SEED)
    assert result.exit_code == 0
    assert result.stdout.startswith("Valid: 1 dataset, 3 examples, 14 evaluators, 1 experiment, 0 simulations, 3 runs")


def test_a_real_users_directory_loads_untouched_and_runs(outside_sample):
    with MockPlatform(outside_sample, pace="instant") as platform:
        api = Api(platform.url)
        (run,) = api.trigger(platform.experiments["substitution-quality"].id)
        assert len(api.get(f"runs/{run}/results")) == 60


@pytest.mark.parametrize("command", ["validate", "view"])
def test_every_problem_is_reported_together_with_its_file_and_line(cli, write_seed, command):
    write_seed(HEAD.replace("targetAgent", "targetAgnet"), "a.yaml")
    seed = write_seed("kind: run\nname: r\nspec:\n  experiment: nightyl\n  model: [a]\n", "b.yaml")
    result = cli("validate", seed) if command == "validate" else cli("view", "r", "--seed", seed)
    assert result.exit_code == 2
    assert [line.replace(str(seed), "") for line in result.stderr.splitlines()] == [
        "Error: The seed has 4 problems:",
        "/a.yaml:9: experiment 'nightly': targetAgent is required.",
        "/a.yaml:9: experiment 'nightly': targetAgnet is not a known key. Did you mean 'targetAgent'?",
        "/b.yaml:4: run 'r': experiment names the experiment 'nightyl', which does not exist. Did you mean 'nightly'?",
        "/b.yaml:5: run 'r': model must be text; put it in quotes.",
    ]


@pytest.mark.parametrize(
    ("tail", "line", "message"),
    [
        ("  model: a\n  model: b\n", 16, "The key 'model' is given twice"),
        ("  runAs: a\n  run_as: b\n", 16, "repeats the key 'runAs'"),
        ("  run_as: a\n  runAs: b\n", 16, "repeats the key 'runAs'"),
        ("  startedAt: 01/02/2026\n", 15, "could mean more than one day"),
        ("  status: completed\n", 15, "must be one of pending, running, cancelled, failed"),
        ("  status: failed\n", 15, "and errorMessage go together"),
        ("\tmodel: a\n", 15, "Indent with spaces"),
        ("  model:\xa0a\n  skill: b\n", 16, "no-break space"),
        ("  model: !!python/name:os.system a\n", 15, "is not supported"),
        ("  trials:\n    - {example: 2, response: a}\n", 16, "no example of the dataset 'shop', which has 1"),
        ("  trials:\n    - {example: 1}\n", 16, "needs exactly one of response, blocked, error"),
        ("  trials:\n    - {example: 1, response: a, error: b}\n", 16, "needs exactly one of"),
        ("  trials:\n    - {example: 1, response: a, durationSeconds: '1,5'}\n", 16, "must be a number such as 0.5"),
        ("  trials:\n    - {example: 1, response: a, scores: {Closed QA: 80}}\n", 16, "must be from 0 to 1"),
        ("  trials:\n    - {example: 1, response: a, scores: {Closed QA: Yse}}\n", 16, "Did you mean 'Yes'?"),
        ("  trials:\n    - {example: 1, response: a, scores: {SQL: 1}}\n", 16, "not one of the run's evaluators"),
        ("  trials:\n" + "    - {example: 1, response: a}\n" * 11, 26, "each of 0 to 9 can be there only once"),
        ("  trials:\n    -\n    - {example: 1, response: a}\n", 16, "trials[0] must not be empty"),
        ("---\nkind: run\nname: Monday\nspec: {experiment: nightly}\n", 17, "is given to another run too"),
        ("  configSnapshot: {experiment: {models: [a]}}\n", 15, "experiment.models[0] is a mapping"),
        ("  configSnapshot: {experiment: {runs_per_example: a}}\n", 15, "runs_per_example is a whole number"),
        ("  configSnapshot: {dataset: {id: []}}\n", 15, "dataset.id is text"),
        ("  evaluatorSnapshot: [{id: a, name: b}]\n", 15, "in which type is text"),
        (
            "  evaluatorSnapshot: [{id: a, name: b, type: llm_judge}]\n"
            "  trials: [{example: 1, error: c, scores: {b: Yes}}]\n",
            16,
            "It takes a number",
        ),
        ("---\nkind: datset\nname: x\n", 16, "Did you mean 'dataset'?"),
        ("---\nformat: 2\nkind: dataset\nname: x\n", 16, "Upgrade mockplatform"),
    ],
)
def test_an_error_is_named_once_at_its_line(write_seed, tail, line, message):
    ((actual_line, actual_message),) = load_diagnostics(write_seed(RUN + tail))
    assert message in actual_message
    assert actual_line == line


@pytest.mark.parametrize("text", ["No", "2026-01-02", "1.10", "007", "1e3", "true", "12:30", "0x1F", "1_000"])
def test_unquoted_text_stays_as_typed(write_seed, text):
    seed = write_seed(f"kind: dataset\nname: d\nspec:\n  examples:\n    - prompt: {text}\n")
    assert load_specs(seed)["d"]["examples"] == [{"prompt": text}]


def test_free_form_values_get_their_numbers_and_booleans_back(write_seed):
    seed = write_seed(RUN + "  config: {n: 1.5, on: true, text: '2', word: No, zeros: 007}\n")
    assert load_specs(seed)["monday"]["config"] == {"n": 1.5, "on": True, "text": "2", "word": "No", "zeros": "007"}


@pytest.mark.parametrize(
    "time", ["2026-08-14T09:00:00Z", "2026-08-14 11:00 +02:00", "14 Aug 2026 9am", "8/14/2026 09:00"]
)
def test_a_time_may_be_written_in_any_clear_way(write_seed, time):
    assert load_specs(write_seed(f"{RUN}  startedAt: {time}\n"))["monday"]["startedAt"] == "2026-08-14T09:00:00.000Z"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["seed.yaml", "SEED.JSON"])
def test_a_file_may_be_saved_as_windows_saves_it(write_seed, encoding, name):
    text = json.dumps(
        {"Kind": "Dataset", "Name": "Café €", "examples": [{"PROMPT": "Où ?"}]}, ensure_ascii=False, indent=1
    )
    assert load_specs(write_seed(text.replace("\n", "\r\n").encode(encoding), name)) == {
        "Café €": {"examples": [{"prompt": "Où ?"}]}
    }


@pytest.mark.parametrize("repeated", ['"a": 1, "a": 2', '"a": "x", "a": "\\u003a"'])
def test_a_repeated_key_in_json_is_rejected(write_seed, repeated):
    text = '{"kind": "dataset", "name": "d",\n"spec": {' + repeated + "}}"
    assert load_diagnostics(write_seed(text, "seed.json")) == [
        (2, "The key 'a' is given twice. Keep one, or put '---' between two documents.")
    ]


@pytest.mark.parametrize(("score", "stored"), [("0.75", 0.75), ("'0.75'", 0.75), ("yes", 1), ("{choice: No}", 0)])
def test_a_score_is_a_number_or_a_choice(write_seed, score, stored):
    seed = write_seed(f"{RUN}  trials:\n    - {{example: 1, response: a, scores: {{closed qa: {score}}}}}\n")
    with MockPlatform(seed) as platform:
        assert platform.summary("monday").evaluators["Closed QA"].mean == stored


@pytest.mark.parametrize("more", [{}, {"id": UNKNOWN_ID}, {"id": UNKNOWN_ID, "blocked": False}])
def test_a_trial_whose_failure_kind_blocks_it_takes_no_score(more):
    trial = {"failureKind": "auth_required", "score": 0.5, **more}
    with pytest.raises(SeedError, match=r"(?s)has 1 problem.*a blocked trial is unscored"):
        loader.load_seed(build_documents({"name": "r", "trials": [trial]}))


def test_all_that_is_skipped_is_in_one_notice(write_seed):
    write_seed("a: 1\n", "other.yaml")
    write_seed("nonsense: [", ".git/x.yaml")
    write_seed("kind: skill\nname: a\n---\nkind: evaluator\nname: Closed\nspec: {type: decision}\n", "more.yaml")
    notice = loader.load_seed(write_seed(RUN.replace("Closed QA", "Closed")))[1].notice
    for text in (
        "has no 'kind'",
        "the kind 'skill'",
        "evaluator 'Closed': question is required",
        "experiment 'nightly', which",
        "run 'monday'",
    ):
        assert text in notice


def test_a_simulation_whose_name_is_nearly_an_agents_is_noticed(write_seed):
    assert "Did you mean 'Shop'?" in loader.load_seed(write_seed(HEAD + "kind: simulation\nname: Shopp"))[1].notice


def test_a_linked_directory_inside_the_seed_is_read_once(write_seed, tmp_path):
    (tmp_path / "..2026").mkdir()
    write_seed(RUN, "..2026/runs/seed.yaml")
    for link, target in {"..data": "..2026", "runs": "..data/runs", "again": "runs", "loop": "."}.items():
        (tmp_path / link).symlink_to(target)
    assert list(load_specs(tmp_path)) == ["shop", "nightly", "monday"]


def test_a_linked_directory_outside_the_seed_is_skipped_with_a_notice(write_seed, tmp_path):
    write_seed(HEAD, "seed/seed.yaml")
    write_seed("nonsense: [", "other/seed.yaml")
    (tmp_path / "seed/more").symlink_to("../other")
    assert "more, a link to a directory outside the seed" in loader.load_seed(tmp_path / "seed")[1].notice


def test_a_snapshot_writes_whole_numbers_as_the_platform_does_except_in_models(write_seed):
    seed = write_seed(RUN + "  configSnapshot: {experiment: {runs_per_example: 1.0, models: [{a: 1.0}]}}\n")
    assert b'{"runs_per_example":1,"models":[{"a":1.0}]}' in loader.load_seed(seed)[1].as_bytes()


def test_a_bare_model_name_is_rejected_with_the_form_to_use(write_seed):
    assert load_diagnostics(write_seed(HEAD.replace("Shop,", "Shop, models: [m1],"))) == [
        (9, "experiment 'nightly': models[0] must be a mapping, such as {modelConfigId: m1}.")
    ]


def test_an_empty_directory_is_named_with_the_user_id(tmp_path):
    ((_, message),) = load_diagnostics(tmp_path)
    assert f"no seed document here, read as user id {os.getuid()}" in message


@pytest.mark.parametrize("path", ["../secret.txt", "link.txt", "{outside}"])
def test_a_seed_reads_no_file_outside_its_directory(write_seed, tmp_path, path):
    secret = write_seed("hidden", "secret.txt") / "secret.txt"
    example = {"prompt": "p", "inputArtifact": path.format(outside=secret)}
    write_seed(json.dumps({"kind": "dataset", "name": "d", "spec": {"examples": [example]}}), "seed/seed.json")
    (tmp_path / "seed/link.txt").symlink_to(secret)
    ((_, message),) = load_diagnostics(tmp_path / "seed")
    assert "is outside the seed's directory" in message


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "a: " + "[" * 500, "nested more than 100 deep"),
        ("a.json", "[" * 500 + "]" * 500, "nested more than 100 deep"),
        (
            "a.yaml",
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "Aliases expand",
        ),
        ("a.json", json.dumps(build_documents(examples=5001)), "at most 5000"),
        ("a.json", '{"kind": "run", "name": "r", "trials": [' + '{"steps": [' * 120 + "]}" * 121, "more than 100 deep"),
    ],
    ids=["deep YAML", "deep JSON", "aliases", "examples", "deep steps"],
)
def test_input_over_a_limit_is_rejected_by_name(write_seed, name, text, message):
    assert message in load_diagnostics(write_seed(text, name))[0][1]


def test_a_seed_over_the_trial_limit_is_rejected():
    seed = build_documents(*({"name": f"r{index}"} for index in range(21)), examples=5000, runsPerExample=10)
    assert load_diagnostics(seed) == [(None, "run 'r20': With this run the seed exceeds the limit of 1000000 trials.")]


def test_a_seed_over_the_size_limit_is_rejected(write_seed, tmp_path):
    os.truncate(write_seed(HEAD) / "seed.yaml", 513 << 20)
    assert "limit of 512 MiB" in load_diagnostics(tmp_path)[0][1]


def test_every_attachment_of_one_file_counts_towards_the_size_limit(write_seed):
    root = write_seed(bytes(600_000), "files/big.bin")
    files = directory.SeedDirectory(root, max_bytes=1 << 20)
    files.read_attachment(root / "a.json", "files/big.bin")
    with pytest.raises(ParseError, match="limit of 1 MiB"):
        files.read_attachment(root / "a.json", "files/big.bin")


@pytest.mark.parametrize(("text", "line"), [('{"name": "é",\n"a": 1,\n"b": x}\n\n', 3), ('{"name": "d",\n"a": [', 2)])
def test_a_json_syntax_error_has_its_line(write_seed, text, line):
    ((actual_line, message),) = load_diagnostics(write_seed(text, "seed.json"))
    assert message.startswith("This is not valid JSON")
    assert actual_line == line


def test_loading_does_not_change_the_garbage_collector(monkeypatch):
    calls = []
    for name in ("disable", "enable", "freeze", "set_threshold"):
        monkeypatch.setattr(gc, name, lambda *arguments, name=name: calls.append(name))
    loader.load_seed(build_documents({"name": "simulated"}, {"name": "listed", "trials": [{"score": 1}]}))
    assert calls == []


def test_a_long_list_of_errors_is_truncated():
    assert len(load_diagnostics({"kind": "dataset", "name": "d", "spec": {f"k{n}": 0 for n in range(100_000)}})) == 200


def test_ids_follow_from_names_and_survive_unrelated_edits():
    with (
        MockPlatform(build_documents({"name": "a"})) as one,
        MockPlatform(build_documents({"name": "b"}, {"name": "a"})) as other,
    ):
        assert one.runs["a"].id == other.runs["a"].id != other.runs["b"].id


def test_a_kind_in_full_width_letters_is_the_same_kind(write_seed):
    plain = load_specs(write_seed(HEAD))
    assert load_specs(write_seed(HEAD.replace("kind: experiment", "kind: Ｅｘｐｅｒｉｍｅｎｔ"))) == plain
    assert "nightly" in plain

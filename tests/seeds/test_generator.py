import os
import subprocess

import pytest

from mockplatform import MockPlatform
from tests.support import MOCKPLATFORM, Api, read_directory


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["en_US", "it_IT"])
def test_the_same_arguments_give_the_same_files_in_any_process(tmp_path, locale):
    for name, zone in (("1", "UTC"), ("2", "Asia/Tokyo")):
        command = [*MOCKPLATFORM, "generate", "--locale", locale, "-o", tmp_path / name]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": name, "TZ": zone}, check=True, capture_output=True)
    assert read_directory(tmp_path / "1") == read_directory(tmp_path / "2")


def test_another_random_seed_or_locale_gives_other_data(cli, tmp_path):
    options = [(), ("--random-seed", 1), ("--locale", "ja-jp")]
    for number, arguments in enumerate(options):
        assert cli("generate", *arguments, "-o", tmp_path / str(number)).exit_code == 0
    texts = [(tmp_path / f"{number}/002-dataset-questions.yaml").read_text(encoding="utf-8") for number in range(3)]
    assert len(set(texts)) == 3
    assert [text.isascii() for text in texts] == [True, True, False]


def test_sizes_and_shares_are_exact(cli, tmp_path):
    sizes = ("--examples", 20, "--trials", 5, "--runs", 2, "--variants", 4)
    cli("generate", *sizes, "--failed", 0.2, "--blocked", 0.1, "--no-verdict", 0.05, "-o", tmp_path)
    with MockPlatform(tmp_path) as platform:
        assert len(platform.runs) == 8
        assert len({run.run_group_id for run in platform.runs.values()}) == 2
        for run in platform.runs.values():
            summary = platform.summary(run)
            judge = summary.evaluators["resolves"]
            assert summary.blocked == 10
            assert judge.verdicts == 85
            assert judge.passed == 65
        rows = (api := Api(platform.url)).get(f"runs/{run.id}/results")
        with_file = next(row for row in rows if row["artifacts"])
        assert api.call("GET", f"runResults/{with_file['id']}/artifacts/packing-note.md").text.startswith("# Packing")
        assert "forwarded_from_peer" in api.call("GET", f"runResults/{rows[0]['id']}/taskEvents").text


def test_a_big_run_is_written_as_json_with_a_trial_on_every_line(cli, tmp_path):
    cli("generate", "--examples", 50, "--trials", 10, "--runs", 1, "-o", tmp_path)
    assert len((tmp_path / "004-run-nightly-1.json").read_bytes().splitlines()) == 501


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--failed", 0.6, "--blocked", 0.5), "add up to more than 1"),
        (("--failed", "nan"), "not a number"),
        (("--locale", "de_XX"), "Did you mean"),
        (("--examples", 5000, "--trials", 10, "--runs", 21), "at most 1,000,000"),
    ],
)
def test_a_bad_option_is_rejected_and_writes_nothing(cli, tmp_path, options, message):
    result = cli("generate", *options, "-o", tmp_path / "seed")
    assert result.exit_code == 2
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []

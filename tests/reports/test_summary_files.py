import html
import re
import shlex
from xml.etree import ElementTree

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.reports.support import build_run
from tests.support import ROOT, build_documents

MARKUP_TEXTS = [
    "<img src=x onerror=alert(1)> &amp; ]]>",
    "a | b \\| `c` **d** _e_ ~~f~~ $g$ :tada:",
    "[link](http://example.com) ![](x) <!--",
    "# 1. - \x1b[2J \ufffe",
]


@pytest.fixture
def files(tmp_path):
    return {kind: tmp_path / "out" / f"summary.{kind}" for kind in ("markdown", "junit", "html")}


def build_options(files):
    return [f"--{kind}={path}" for kind, path in files.items()]


def render_markdown(path):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(path.read_text(encoding="utf-8"))


def parse_cases(path):
    """Each test case's name, with the tag and type of its problem."""
    root = ElementTree.parse(path).getroot()
    assert [int(root.get(key)) for key in ("tests", "failures", "errors")] == [
        len(root.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")
    ]
    return {
        case.get("name"): " ".join(f"{child.tag} {child.get('type')}" for child in case if child.tag != "system-out")
        for case in root.iter("testcase")
    }


def test_the_files_are_written_with_the_log_and_only_markdown_is_appended(cli, seed_file, files):
    seed = ("--seed", seed_file(build_documents(build_run("a", "pp"), build_run("b", "pf"))))
    assert cli("gate", "a", "--threshold", 1, *seed, *build_options(files)).stdout.endswith("Passed.\n")
    assert parse_cases(files["junit"]) == {"Overall rate and coverage": "", "Closed QA": ""}
    assert cli("gate", "b", "--baseline", "a", *seed, *build_options(files), "--json").exit_code == 1
    assert parse_cases(files["junit"]) == {"Overall rate and coverage": "", "Closed QA": "failure regression"}
    assert re.findall("<h2>(.*)</h2>", render_markdown(files["markdown"])) == ["✔ The gate passed", "✘ The gate failed"]
    assert "gate passed" not in files["html"].read_text()
    for path in files.values():
        assert "Example 2. Question 2? (1 of 1 passed before, 0 of 1 now)" in path.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("gate", "lost", "--threshold", 1, "--seed", "empty"), "There is no run or group"),
        (("gate", "r", "--threshold", 90), "not in the range"),
        (("gate", "r", "--treshold", 1), "No such option"),
        (("gate", "r"), "or both"),
        (("compare",), "Missing argument"),
        (("run", "e", "--url", "nowhere"), "is not a server"),
    ],
)
def test_exit_2_replaces_an_earlier_pass_with_its_cause(cli, seed_file, files, arguments, cause):
    cli(
        "gate", "a", "--threshold", 1, "--seed", seed_file(build_documents(build_run("a", "pp"))), *build_options(files)
    )
    assert cli(*arguments, *build_options(files)).exit_code == 2
    assert parse_cases(files["junit"]) == {"Reached a verdict": "error no-verdict"}
    assert "gate passed" not in files["html"].read_text()
    assert [cause in path.read_text() for path in files.values()] == [True] * 3


def test_a_file_that_cannot_be_written_triggers_no_run(cli, mock_platform, files, tmp_path):
    (tmp_path / "taken").touch()
    arguments = ("run", "support-smoke", "--url", mock_platform.url, "--junit", files["junit"], "--html")
    assert "Cannot write" in cli(*arguments, tmp_path / "taken" / "page.html").stderr
    assert parse_cases(files["junit"]) == {"Reached a verdict": "error no-verdict"}
    assert "must be different files" in cli(*arguments, files["junit"]).stderr
    assert mock_platform.requests("triggerExperiment") == []


def test_a_run_without_a_gate_is_checked_for_completing(cli, mock_platform, files):
    assert cli("run", "refund-desk", "--url", mock_platform.url, *build_options(files)).exit_code == 1
    assert set(parse_cases(files["junit"]).values()) == {"failure missing-data"}
    assert "<h2>✘ The run measured nothing</h2>" in render_markdown(files["markdown"])


def test_the_summary_of_an_unfinished_run_says_that_it_did_not_complete(cli, mock_platform, files):
    mock_platform.configure(pace="manual")
    cli("run", "support-smoke", "--url", mock_platform.url, "--timeout", 0, *build_options(files))
    assert "<h2>✘ The run did not complete</h2>" in render_markdown(files["markdown"])


def test_a_comparison_fails_a_check_if_it_is_clearly_worse_or_has_no_data(cli, seed_file, files):
    runs = [build_run("a", "pppppp"), build_run("b", "ffffff"), build_run("c", "fppppp"), build_run("d", "nnnnnn")]
    assert (
        cli(
            "compare", *"abcd", "--seed", seed_file(build_documents(*runs, examples=6)), *build_options(files)
        ).exit_code
        == 0
    )
    assert parse_cases(files["junit"]) == {
        "run 2 against run 1": "failure regression",
        "run 3 against run 1": "",
        "run 4 against run 1": "failure missing-data",
    }


@pytest.fixture
def expected_texts(cli, seed_file, files):
    """Writes the files of a failed gate whose names and prompts are markup. Returns those texts as they should read."""
    seed = build_documents(build_run(MARKUP_TEXTS[1], "pppp"), build_run(MARKUP_TEXTS[0], "ffff"))
    seed[0]["spec"]["examples"] = [{"prompt": text} for text in MARKUP_TEXTS]
    assert (
        cli(
            "gate", MARKUP_TEXTS[0], "--baseline", "previous", "--seed", seed_file(seed), *build_options(files)
        ).exit_code
        == 1
    )
    return [*MARKUP_TEXTS[:3], "# 1. - \\x1b[2J \\ufffe"]


def test_users_text_stays_text_in_markdown_and_junit(expected_texts, files):
    page = render_markdown(files["markdown"])
    own_tags = {"h2", "h3", "p", "strong", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<([^/][^ >]*)", page)) == own_tags | {"blockquote"}
    first_cells = [html.unescape(cell) for cell in re.findall(r"<tr>\n<td>(.*)</td>", page)]
    assert first_cells[1:] == [f"{number}. {text}" for number, text in enumerate(expected_texts, 1)]
    failure = ElementTree.parse(files["junit"]).find(".//failure").text
    assert [text for text in expected_texts if text not in failure] == []


def test_users_text_stays_text_in_the_page(expected_texts, files, page):
    page.goto(files["html"].as_uri())
    assert page.locator("h1").inner_text() == "✘ The gate failed"
    assert [text for text in expected_texts if text not in page.locator("ul").inner_text()] == []
    assert page.locator("img, a, script").count() == 0


def test_the_example_workflow_gates_staging_and_posts_a_summary(cli, mock_platform, tmp_path, monkeypatch):
    steps = yaml.safe_load((ROOT / "examples/github-actions.yaml").read_text())["jobs"]["gate"]["steps"]
    (line,) = [step["run"] for step in steps if step.get("run", "").startswith("mockplatform run")]
    values = {"STAGING_URL": mock_platform.url, "EXPERIMENT": "support-nightly", "GITHUB_STEP_SUMMARY": "summary.md"}
    arguments = shlex.split(re.sub(r"\$(\w+)", lambda match: values[match[1]], line))[1:]
    monkeypatch.chdir(tmp_path)
    exit_codes = []
    for like in ("before-upgrade", "after-upgrade"):
        mock_platform.next_run("support-nightly", like)
        exit_codes.append(cli(*arguments).exit_code)
        mock_platform.advance_clock(60)
    assert exit_codes == [0, 1]
    assert re.findall("<h2>(.*)</h2>", render_markdown(tmp_path / "summary.md")) == [
        "✔ The gate passed",
        "✘ The gate failed",
    ]


@pytest.mark.mock_platform(seed=build_documents(build_run("a", "ff")), pace="instant")
def test_a_run_without_a_rule_says_so_and_has_no_check_mark(cli, mock_platform, files):
    mock_platform.next_run("e", "a")
    result = cli("run", "e", "--url", mock_platform.url, *build_options(files))
    outputs = [result.output, *(path.read_text() for path in files.values())]
    assert result.exit_code == 0
    assert ["No rule was applied" in output for output in outputs] == [True] * 4
    assert "✔" not in "".join(outputs)

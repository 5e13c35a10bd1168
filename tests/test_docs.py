"""The manual is complete, and what it shows works."""

import os
import re
import shutil
import sys
from pathlib import Path

import click
import pytest
import yaml

from mockplatform import MockPlatform, create_app
from mockplatform.api.platform_routes import NOT_MOCKED
from mockplatform.app import get_gateway
from mockplatform.cli import COMMANDS, main
from mockplatform.seeds.format import schemas
from tests.packaging.support import run_command
from tests.support import ROOT, Api, list_control_routes, start_server

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES if page.parent.name == "docs")
APP = create_app("empty")
HOW_TO = re.findall(
    r"^\| (.*) \| `(.*)` \| `(.*)` \| `(\w+)` \|$", (ROOT / "docs/how-to.md").read_text(encoding="utf-8"), re.MULTILINE
)


def get_code_blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def find_missing_words(words, text=MANUAL):
    return [word for word in words if not re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text)]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_options_are_on_a_page_that_names_it(name):
    command = main.get_command(click.Context(main), name)
    options = [max(item.opts, key=len) for item in command.params if isinstance(item, click.Option) and not item.hidden]
    texts = (page.read_text(encoding="utf-8") for page in PAGES if page.parent.name == "docs")
    naming = "\n".join(text for text in texts if f"mockplatform {name}" in text)
    assert find_missing_words([f"mockplatform {name}", *options], naming) == []


def test_every_operation_control_route_and_python_member_is_documented():
    operations = set(get_gateway(APP).operation_index.names) - {NOT_MOCKED, "getOpenApi"}
    assert find_missing_words([*operations, *map(" ".join, list_control_routes(APP))]) == []
    members = [name for name in dir(MockPlatform) if not name.startswith("_")]
    assert find_missing_words(members, (ROOT / "docs/pytest.md").read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def run_script(program, script, url):
    """Runs a block as a reader would, but stops at the first command or request that fails."""
    strict = f'set -e; curl() {{ {program("curl")} -fsS "$@"; }}\n'
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = strict + script.replace("http://127.0.0.1:8700", url)
    return run_command(program("bash"), "-c", script, PATH=path, MOCKPLATFORM_URL=url)


@pytest.mark.slow
def test_the_readmes_commands_work_as_pasted(program):
    """But for its make and docker lines: the packaging tests cover `make serve` and the image."""
    scripts = [block for block in get_code_blocks("README.md", "sh") if not block.startswith(("make", "docker"))]
    drill_script, curl_script, report_script = scripts
    *setup_commands, faulted_request = curl_script.strip().splitlines()
    with start_server() as server:
        report = run_script(program, f"! {drill_script}", server.url)
        output = run_script(program, "\n".join([*setup_commands, f"! {faulted_request}"]), server.url)
        run_script(program, report_script, server.url)
    assert "HTTP/1.1 503 " in output
    assert set(get_code_blocks("README.md", "text")[0].splitlines()) <= set(report.splitlines())


@pytest.mark.parametrize(
    ("page", "printed"),
    [("docs/api.md", '"passed": true'), ("docs/control.md", '"mpsb_'), ("docs/demo.md", '"pending"')],
)
def test_a_pages_requests_work_as_pasted(program, mock_platform, page, printed):
    program("jq")
    assert printed in run_script(program, "\n".join(get_code_blocks(page, "sh")), mock_platform.url)
    mock_platform.clear_faults()


@pytest.mark.parametrize("page", ["docs/gate.md", "docs/reports.md"])
def test_the_report_that_opens_a_page_is_what_its_command_prints(cli, page):
    _, *arguments = get_code_blocks(page, "sh")[0].split()
    assert get_code_blocks(page, "text")[0] in cli(*arguments).output


def test_the_manuals_seed_loads_and_every_key_is_on_its_page():
    shown = list(yaml.safe_load_all("---\n".join(get_code_blocks("docs/seeds.md", "yaml"))))
    (trial,) = [item for item in shown if "kind" not in item]
    with MockPlatform([item for item in shown if "kind" in item]) as platform:
        assert [platform.runs[name].status for name in ("monday", "tuesday")] == ["completed_with_warnings"] * 2
        assert platform.summary(platform.add_run([trial])).verdicts == 1
    keys, found = set(), list(schemas.SPECS.values())
    for schema in found:
        keys |= set(schema.fields)
        inner = [getattr(field, "inner", field) for field in schema.fields.values()]
        found += [
            item.schema for item in inner if hasattr(item, "schema") and type(item.schema) not in map(type, found)
        ]
    assert {"examples", "prompt", "trials", "scores"} <= keys
    assert find_missing_words(keys, (ROOT / "docs/seeds.md").read_text(encoding="utf-8")) == []


@pytest.mark.slow
@pytest.mark.parametrize(("page", "tests"), [("README.md", 1), ("docs/pytest.md", 5), ("docs/drill.md", 1)])
def test_a_pages_python_examples_pass_on_their_own(pytester, page, tests):
    pytester.makepyfile("\n".join(get_code_blocks(page, "python")))
    pytester.runpytest("-W", "error::UserWarning").assert_outcomes(passed=tests)


def test_the_node_pages_examples_pass_with_only_the_copied_file(program, served, tmp_path):
    shutil.copy(ROOT / "examples/node/mockplatform.ts", tmp_path)
    (tmp_path / "gate.test.ts").write_text("\n".join(get_code_blocks("docs/node.md", "ts")), encoding="utf-8")
    (tmp_path / "node_modules").symlink_to(Path(program("vitest")).resolve().parents[1])
    output = run_command(program("vitest"), "run", cwd=tmp_path, MOCKPLATFORM_URL=served, NO_COLOR="1")
    assert "Tests  2 passed (2)" in output


def test_every_row_of_the_how_to_is_run():
    assert len(HOW_TO) == (ROOT / "docs/how-to.md").read_text(encoding="utf-8").count("| `curl ") > 0


@pytest.mark.mock_platform("empty", pace="instant", now="2026-10-01")
@pytest.mark.parametrize(("case", "python", "curl", "status"), HOW_TO, ids=[row[0] for row in HOW_TO])
def test_a_how_to_gives_the_same_run_in_python_and_curl(mock_platform, program, case, python, curl, status):
    def get_only_run():
        api = Api(mock_platform.url)
        for experiment in mock_platform.experiments.values():
            if experiment.queued_runs:
                api.trigger(experiment.id)
        (only,) = [
            row for item in api.get_rows("experiments") for row in api.get_rows(f"experiments/{item['id']}/runs")
        ]
        return api.get(f"runs/{only['id']}"), api.get(f"runs/{only['id']}/results")

    exec(get_code_blocks("docs/how-to.md", "python")[0] + python, {"mock_platform": mock_platform})
    from_python = get_only_run()
    mock_platform.reset()
    program("jq")
    run_script(program, get_code_blocks("docs/how-to.md", "sh")[0] + curl, mock_platform.url)
    assert get_only_run() == from_python
    assert from_python[0]["status"] == status

"""Output that is made for publishing holds no credential."""

import json

import pytest

from tests.reports.support import build_run
from tests.support import build_documents

SECRET = "Zq8xW3kP9vLm2Rt7Yb4Nc6Hd1Fg5Js0A"
PROMPTS = [
    f"Log in with password={SECRET}",
    f"{'x' * 20} https://user:{SECRET}@example.com",  # cut at 48 characters, before the "@"
    f"{'x' * 52} https://user:{SECRET}@example.com",  # cut at 80 characters
    f'{{"password":\n"{SECRET}"}}',
    "Question 5?",
    "Question 6?",
]
ERROR_MESSAGE = f"Cannot reach https://user:{SECRET}@example.com"


def build_seed():
    seed = build_documents(
        build_run("a", "pppppp", config={"api_key": f"{SECRET}1"}),
        build_run("b", "ffffff", config={"api_key": f"{SECRET}2"}),
        build_run("c", "ffffff", status="failed", errorMessage=ERROR_MESSAGE),
    )
    seed[0]["spec"]["examples"] = [{"prompt": prompt, "expectedResponse": f"token={SECRET}"} for prompt in PROMPTS]
    return seed


pytestmark = pytest.mark.mock_platform(seed=build_seed(), pace="instant")


@pytest.fixture(params=["--seed", "--url"])
def source_options(request, seed_file, mock_platform):
    return request.param, seed_file(build_seed()) if request.param == "--seed" else mock_platform.url


@pytest.fixture
def collect_output(cli, tmp_path):
    """Run a command with and without --json, and return its stdout, its stderr and its files as one string."""

    def run_and_collect(*arguments):
        formats = ["html"] if arguments[0] == "view" else ["html", "junit", "markdown"]
        file_options = [f"--{name}={tmp_path / f'output.{name}'}" for name in formats]
        terminal_output = cli(*arguments, *file_options).output + cli(*arguments, "--json").output
        return terminal_output + "".join(path.read_text() for path in tmp_path.glob("output.*"))

    return run_and_collect


@pytest.mark.parametrize(
    "arguments",
    [
        ("gate", "b", "--baseline", "a"),
        ("gate", "c", "--threshold", 1),
        ("compare", "a", "b", "c"),
        ("view", "c", "--shared"),
    ],
)
def test_no_part_of_a_credential_is_published(collect_output, source_options, arguments):
    output = collect_output(*arguments, *source_options)
    assert "***@example.com" in output
    assert SECRET[:4] not in output


@pytest.mark.parametrize("rule", [(), ("--baseline", "a")])
def test_run_publishes_no_part_of_a_credential(collect_output, mock_platform, rule):
    mock_platform.next_run("e", "b")
    output = collect_output("run", "e", "--url", mock_platform.url, *rule)
    assert "Log in with password=***" in output
    assert SECRET[:4] not in output


def test_view_without_shared_is_not_masked(cli, source_options):
    report = json.loads(cli("view", "a", "--json", *source_options).stdout)
    assert report["variants"][0]["scenarios"][0]["prompt"] == PROMPTS[0]


def test_the_served_page_is_not_masked(v1):
    assert SECRET in v1.call("GET", "/runs/a").text


def test_masked_settings_are_still_reported_as_different(cli, source_options):
    comparison = json.loads(cli("compare", "a", "b", "--json", *source_options).stdout)
    assert comparison["settings"]["differing"] == {"config.api_key": ["***", "***"]}


@pytest.mark.parametrize(
    "arguments",
    [("gate", "a", "--threshold", 1), ("compare", "a", "b"), ("run", "e"), ("view", "a", "--shared")],
)
def test_a_servers_error_message_is_masked(collect_output, mock_platform, arguments):
    for path in ("/_mock/runs", "/api/v1/platform/evaluations/experiments", "/api/v2/platform/evaluations/experiments"):
        mock_platform.httpserver.expect_request(path).respond_with_json({"message": ERROR_MESSAGE}, 400)
    output = collect_output(*arguments, "--url", mock_platform.url)
    assert "Cannot reach" in output
    assert SECRET[:4] not in output


@pytest.mark.parametrize("padding_length", [0, 300, 350, 400])
def test_a_seed_error_is_masked_before_it_is_truncated(collect_output, seed_file, padding_length):
    text = f"{'x' * padding_length} https://user:{SECRET * 5}@example.com {'x' * 1000}"
    seed_path = seed_file(build_documents(build_run("a", "pp", status=text)))
    output = collect_output("gate", "a", "--threshold", 1, "--seed", seed_path)
    assert "status must be one of" in output
    assert SECRET[:4] not in output

"""The curl command beside each fault on the Requests page."""

import os
import subprocess

import pytest
from playwright.sync_api import expect

from mockplatform import app
from tests.web.browsing import click_control, sign_in


@pytest.fixture
def run_command(program):
    """Runs a curl command in a shell, and returns the response's status."""
    program("curl")

    def get_status(command):
        environment = os.environ | {"SAM_AUTH_TOKEN": "all", "no_proxy": "*"}
        output = subprocess.check_output(["sh", "-c", command], env=environment, stderr=subprocess.DEVNULL)
        return int(output.split()[1])

    return get_status


@pytest.mark.mock_platform(tokens=["all"])
def test_the_command_of_the_default_fault_fails_once_and_then_succeeds(page, mock_platform, run_command):
    page.goto(f"{mock_platform.url}/requests")
    sign_in(page, "all")
    click_control(page, "Add fault")
    command = page.locator("pre.copy").inner_text()
    assert [run_command(command), run_command(command)] == [503, 200]
    expect(page.locator("#fault-1 .pill")).to_have_text("Used up")
    expect(page.locator("pre.copy")).to_have_count(0)


def test_every_operation_has_a_command_that_fires_its_fault(page, mock_platform, run_command):
    names = app.get_gateway(app.create_app("empty")).operation_index.names
    for name in names:
        mock_platform.fail(name, status=503)
    page.goto(f"{mock_platform.url}/requests")
    commands = page.locator("pre.copy").all_inner_texts()
    page.goto("about:blank")
    assert list(map(run_command, commands)) == [503] * len(names)


@pytest.mark.parametrize(
    "matcher",
    [
        {"path": "*"},
        {"path": "*/runs/01990000-0000-7000-8000-000000000002/results"},
        {"operation": "getRunV2", "method": "HEAD"},
        {"operation": "listDatasets", "query": {"pageNumber": "2", "name": "it's $HOME"}},
    ],
)
def test_a_command_matches_the_path_method_and_query(page, mock_platform, run_command, matcher):
    page.request.post(f"{mock_platform.url}/_mock/faults", data=matcher | {"status": 503})
    page.goto(f"{mock_platform.url}/requests")
    assert run_command(page.locator("#fault-1 pre").inner_text()) == 503


def test_the_command_of_a_delete_names_no_record(page, mock_platform, run_command):
    mock_platform.fail("deleteRun", status=503)
    page.goto(f"{mock_platform.url}/requests")
    command = page.locator("#fault-1 pre").inner_text()
    assert [run_command(command), run_command(command)] == [503, 404]


def test_a_mistyped_page_address_fires_no_fault(page, mock_platform, console_errors):
    page.goto(f"{mock_platform.url}/requests")
    page.get_by_label("Operation").select_option("Any request")
    click_control(page, "Add fault")
    expect(page.locator("#fault-1")).to_be_visible()
    assert page.goto(f"{mock_platform.url}/reqests").status == 404
    assert page.request.get(f"{mock_platform.url}/api/v1/version").status == 503
    console_errors[:] = [error for error in console_errors if "status of 404" not in error]

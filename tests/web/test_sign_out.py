"""Signing out ends every session, and no page or script holds the token."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import FIRST_SEED
from tests.web.browsing import click_control, execute_operation, sign_in

ADMIN_TOKEN = "admin-7Qx41"
PLACEHOLDER_HEADER = {"Authorization": "Bearer YOUR_TOKEN"}

pytestmark = pytest.mark.mock_platform(seed=FIRST_SEED, tokens=[ADMIN_TOKEN, "reader:read"])


def test_signing_out_of_the_shared_page_ends_a_session_that_began_in_a_private_copy(page, mock_platform):
    page.goto(f"{mock_platform.url}/")
    sign_in(page, ADMIN_TOKEN)
    click_control(page, "Private copy")
    page.wait_for_url("**/_sandbox/*/")
    copy_url = page.url
    page.goto(f"{copy_url}sign-in")
    sign_in(page, ADMIN_TOKEN)
    click_control(page, "Back to the shared page")
    click_control(page, "Sign out")
    page.wait_for_url(re.compile("/sign-in"))
    page.goto(copy_url)
    expect(page.locator("h1")).to_have_text("This server requires a token")
    assert page.context.cookies() == []


def test_an_open_explorer_gets_401_after_a_sign_out_in_another_tab(page, mock_platform, console_errors):
    page.goto(f"{mock_platform.url}/sign-in?back=/docs?api=control")
    sign_in(page, ADMIN_TOKEN)
    expect(execute_operation(page, "listFaults").locator(".response-col_status")).to_have_text("200")
    with page.context.new_page() as other_tab:
        other_tab.goto(f"{mock_platform.url}/")
        click_control(other_tab, "Sign out")
        other_tab.wait_for_url(re.compile("/sign-in"))
    expect(execute_operation(page, "listFaults").locator(".response-col_status")).to_contain_text("401")
    console_errors[:] = [error for error in console_errors if "status of 401" not in error]


@pytest.mark.parametrize("path", ["/", "/requests", "/sign-in", "/docs", "/docs?api=control", "/docs/control.json"])
def test_no_page_source_contains_the_token(v1, path):
    v1.call("GET", "datasets", headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})
    v1.call("POST", "/sign-in", data={"token": ADMIN_TOKEN})
    response = v1.call("GET", path)
    assert response.status_code == 200
    assert ADMIN_TOKEN not in response.text


@pytest.mark.parametrize(
    ("headers", "expected_status"),
    [
        (PLACEHOLDER_HEADER, 200),
        (PLACEHOLDER_HEADER | {"Origin": "http://localhost:5173"}, 401),
        ({"Authorization": "Bearer other"}, 401),
        ({}, 401),
    ],
)
def test_the_api_accepts_the_cookie_only_with_the_placeholder_from_the_same_origin(v1, headers, expected_status):
    v1.call("POST", "/sign-in", data={"token": ADMIN_TOKEN})
    assert v1.get_status("GET", "datasets", headers=headers) == expected_status


def test_the_placeholder_has_only_the_scopes_of_the_cookies_token(v1):
    v1.call("POST", "/sign-in", data={"token": "reader"})
    assert v1.get_status("GET", "/_mock/dump", headers=PLACEHOLDER_HEADER) == 403


def test_the_placeholder_is_rejected_without_a_cookie(v1):
    assert v1.get_status("GET", "datasets", headers=PLACEHOLDER_HEADER) == 401

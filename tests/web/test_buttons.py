"""The buttons that change something, and signing in."""

import pytest
from playwright.sync_api import expect

from mockplatform import MockPlatform, app
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.state import State
from mockplatform.seeds.loading import loader
from mockplatform.server import async_server
from mockplatform.server.origins import OriginPolicy
from tests.support import FIRST_SEED, build_documents
from tests.web.browsing import click_control, locate_run_status, sign_in

SMALL_SEED = build_documents({"name": "r", "trials": [{"score": 1}, {"score": 0}]})


@pytest.mark.mock_platform(seed=SMALL_SEED)
def test_a_double_click_starts_one_run_and_start_over_asks_before_it_erases_it(page, mock_platform):
    page.goto(mock_platform.url)
    page.get_by_role("button", name="Run e").dblclick(delay=30)
    expect(locate_run_status(page)).to_have_text("Completed")
    click_control(page, "Experiments")
    click_control(page, "Start over")
    expect(page.locator(".banner")).to_contain_text("It affects everyone who uses this server")
    click_control(page, "Cancel")
    expect(page.locator(".name a")).to_have_text(["e run 1", "r"])
    click_control(page, "Start over")
    click_control(page, "Start over for everyone")
    expect(page.get_by_role("status")).to_contain_text("The server has started over")
    expect(page.locator(".name a")).to_have_text(["r"])


@pytest.mark.mock_platform(seed=SMALL_SEED)
def test_a_run_ends_as_chosen_and_one_that_is_paused_says_why_and_can_be_finished(page, mock_platform):
    for ending, status in (("Fails to start", "Failed"), ("Never ends", "Running")):
        page.goto(mock_platform.url)
        page.get_by_role("combobox").select_option(ending)
        click_control(page, "Run e")
        expect(locate_run_status(page)).to_have_text(status)
    expect(page.locator("form.banner")).to_contain_text("its ending is “never”")
    click_control(page, "Finish it now")
    expect(locate_run_status(page)).to_have_text("Completed")


@pytest.mark.mock_platform(pace="instant")
def test_run_again_gives_the_same_variants(page, mock_platform):
    page.goto(f"{mock_platform.url}/runs/skill-trial")
    click_control(page, "Run again")
    expect(page.locator("h1")).to_have_text("returns-skill run 1")
    expect(page.locator(".downloads a")).to_have_text(["without skill", "with skill"])


BLOCKED_TOOLS = [{"blocked": {"tool": tool, "credential": "crm"}} for tool in ("read_account", "close_account")]


@pytest.mark.mock_platform(seed=build_documents({"name": "r", "trials": BLOCKED_TOOLS}))
def test_a_credential_is_listed_once_and_is_no_longer_missing_once_connected(page, mock_platform):
    page.goto(f"{mock_platform.url}/runs/r")
    expect(page.get_by_role("group", name="Credentials").locator("tbody tr")).to_have_count(1)
    click_control(page, "Connect")
    expect(page.locator("#credentials")).to_have_text("Credentials")
    expect(page.locator(".banner.good")).to_contain_text("every credential is now connected")
    expect(page.locator("#credentials + .card").get_by_role("button", name="Run again")).to_be_in_viewport()


def test_the_address_that_tool_auth_gives_connects_the_credential(page, mock_platform, v2):
    tool_auth = f"experiments/{mock_platform.experiments['account-actions'].id}/toolAuth"
    begun = v2.send("PUT", f"{tool_auth}/begin", {"agentName": "SupportAgent", "credentialKey": "payments-oauth"})
    page.goto(begun["authUri"])
    click_control(page, "Connect")
    expect(page.locator("h1")).to_have_text("payments-oauth is connected")
    assert {tool["status"] for agent in v2.get(tool_auth)["agents"] for tool in agent["tools"]} == {"connected"}


def test_under_a_host_name_a_private_copy_works_leads_back_and_says_when_it_is_gone(page, console_errors):
    beyond_loopback = app.build_app(State(loader.load_seed(SMALL_SEED)[0]), Settings(), OriginPolicy(on_loopback=False))
    with async_server.serve_in_thread(app.get_gateway(beyond_loopback)) as url:
        page.goto(shared := url.replace("127.0.0.1", "demo-box"))
        click_control(page, "Private copy")
        click_control(page, "Run e")
        expect(locate_run_status(page)).to_have_text("Completed")
        in_the_copy = page.url
        click_control(page, "Back to the shared page")
        expect(page.locator(".name a")).to_have_text(["r"])
        beyond_loopback.test_client().delete(f"/_mock/sandboxes/{in_the_copy.split('/')[4]}")
        for address, text in ((in_the_copy, "That private copy is gone"), (f"{shared}/rnus", "no page at /rnus")):
            assert page.goto(address).status == 404
            expect(page.locator("main")).to_contain_text(text)
    console_errors[:] = [error for error in console_errors if "status of 404" not in error]


@pytest.mark.mock_platform(seed=SMALL_SEED, tokens=["all", "reader:read"], pace="instant")
def test_signing_in_keeps_the_location_and_a_wrong_token_keeps_the_session(page, mock_platform):
    page.goto(location := f"{mock_platform.url}/runs/r?worst=1#examples")
    sign_in(page, "reader")
    expect(page).to_have_url(location)
    click_control(page, "Run again")
    expect(page.get_by_role("alert")).to_have_text("Your token lacks the scope “invoke”.")
    sign_in(page, "mistyped")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    expect(page.locator(".session .pill")).to_have_text("Read-only")
    sign_in(page, "all")
    expect(page).to_have_url(location.removesuffix("#examples"))
    expect(page.locator(".session .pill")).to_have_count(0)
    click_control(page, "Sign out")
    expect(page.locator("h1")).to_have_text("This server requires a token")
    assert page.context.cookies() == []


@pytest.mark.mock_platform(seed=SMALL_SEED, tokens=["first"])
def test_two_servers_on_one_host_keep_their_own_token(page, mock_platform):
    with MockPlatform(FIRST_SEED, tokens=["second"]) as other:
        for url, token in ((mock_platform.url, "first"), (other.url, "second")):
            page.goto(url)
            sign_in(page, token)
    page.goto(mock_platform.url)
    page.get_by_text("curl", exact=True).click()
    expect(page.get_by_text("First put your token in the shell's SAM_AUTH_TOKEN.")).to_be_visible()


@pytest.mark.mock_platform(seed=SMALL_SEED, pace="instant")
def test_buttons_work_after_a_submit_that_opens_another_tab(page, mock_platform):
    page.goto(mock_platform.url)
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="Run e").click(modifiers=["Control"])
    expect(opened.value.locator("h1")).to_have_text("e run 1")
    opened.value.close()
    click_control(page, "Run e")
    expect(page.locator("h1")).to_have_text("e run 2")


@pytest.mark.mock_platform(seed=SMALL_SEED, pace="instant")
def test_a_button_works_after_its_submit_is_cancelled(page, mock_platform):
    page.goto(mock_platform.url)
    page.route("**/run", lambda route: route.abort("aborted"), times=1)
    with page.expect_event("requestfailed"):
        click_control(page, "Run e")
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 1000))")  # the guard's timeout
    click_control(page, "Run e")
    expect(page.locator("h1")).to_have_text("e run 1")


@pytest.mark.mock_platform(seed=SMALL_SEED)
def test_the_shared_page_links_to_the_private_copy_until_it_is_gone(page, mock_platform, console_errors):
    page.goto(mock_platform.url)
    click_control(page, "Private copy")
    page.wait_for_load_state()
    expect(page.locator(".session .pill")).to_have_text("Private copy")
    copy_url = page.url
    click_control(page, "Back to the shared page")
    click_control(page, "Back to your private copy")
    expect(page).to_have_url(copy_url)
    click_control(page, "Back to the shared page")
    page.request.delete(f"{mock_platform.url}/_mock/sandboxes/{copy_url.split('/')[-2]}")
    click_control(page, "Back to your private copy")
    page.wait_for_url("**/copy-gone")
    page.goto(mock_platform.url)
    expect(page.get_by_text("Back to your private copy")).to_be_hidden()
    console_errors[:] = [error for error in console_errors if "status of 404" not in error]


@pytest.mark.mock_platform(seed=SMALL_SEED, tokens=["all", "reader:read"])
def test_a_read_only_user_is_refused_before_the_start_over_confirmation(page, mock_platform):
    page.goto(mock_platform.url)
    sign_in(page, "reader")
    click_control(page, "Start over")
    expect(page.get_by_role("alert")).to_have_text("Your token lacks the scope “control”.")
    sign_in(page, "all")
    expect(page.locator("h1")).to_have_text("Start over?")

"""Pages that change in place while a run moves or a client calls."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import click_control, locate_run_status

pytestmark = pytest.mark.mock_platform(pace="clock", now="2026-10-01")


def test_a_run_finishes_under_an_address_with_a_fragment_and_its_open_row_stays_open(page, mock_platform):
    page.goto(mock_platform.url)
    click_control(page, "Run support-nightly")
    mock_platform.advance_clock(12)
    click_control(page, "Sort by lowest score")
    page.wait_for_url("**#examples")
    page.locator(".grid summary").first.click()
    opened = page.locator(".grid > details[open]").get_attribute("id")
    expect(locate_run_status(page)).to_have_text("Running")
    mock_platform.advance_clock(600)
    expect(locate_run_status(page)).to_have_text("Completed")
    expect(page.locator(".grid > details[open]")).to_have_id(opened)
    expect(page.locator("main[data-live]")).to_have_count(0)


def test_ticks_choices_focus_and_curl_lines_outlast_updates_that_add_rows(page, mock_platform, v1):
    nightly = mock_platform.experiments["support-nightly"].id
    v1.trigger(nightly)
    page.goto(f"{mock_platform.url}/#{nightly}")
    card = page.locator(f"[id='{nightly}']")
    card.get_by_role("combobox").select_option("Times out")
    card.locator("li", has_text="before-upgrade").get_by_text("curl", exact=True).click()
    page.get_by_label("Compare after-upgrade").check()
    v1.trigger(nightly)
    mock_platform.advance_clock(600)
    expect(card.locator(".pill")).to_have_text(["Completed"] * 4)
    expect(page.locator("input:checked:focus")).to_have_accessible_name("Compare after-upgrade")
    expect(page.locator("li:has(details[open]) .name a")).to_have_text("before-upgrade")
    expect(card.get_by_role("combobox")).to_have_value("timed-out")
    assert len(set(card.locator(".name a").all_inner_texts())) == 4


def test_a_fault_is_added_seen_to_break_a_response_and_removed(page, mock_platform, v1):
    page.goto(f"{mock_platform.url}/requests")
    page.get_by_label("Operation").select_option("listDatasets")
    page.locator("[name=effect]").select_option("An empty body")
    click_control(page, "Add fault")
    expect(page.locator("#fault-1")).to_contain_text("body (empty)")
    mock_platform.fail("listEvaluators", drop="truncate")
    assert v1.call("GET", "datasets", faulty=True).content == b""
    with pytest.raises(OSError, match="IncompleteRead"):
        v1.call("GET", "evaluators")
    v1.get("datasets")
    expect(page.locator(".journal .pill")).to_have_text(["200", "200, corrupted response", "200, corrupted response"])
    expect(page.locator(".journal .pass")).to_have_count(1)
    click_control(page, "Remove fault 1")
    expect(page.locator("[id^=fault-]")).to_have_id("fault-2")


def test_without_script_a_run_starts_and_its_page_says_to_reload(browser, mock_platform):
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto(mock_platform.url)
        click_control(page, "Run support-smoke")
        expect(page.locator("noscript p")).to_be_visible()
        mock_platform.advance_clock(600)
        page.reload()
        expect(locate_run_status(page)).to_have_text("Completed")


def test_an_idle_home_page_shows_a_new_run_and_its_moved_card_keeps_the_focus(page, mock_platform, v1):
    page.goto(mock_platform.url)
    (button := page.get_by_role("button", name="Run support-smoke")).focus()
    v1.trigger(mock_platform.experiments["support-smoke"].id)
    expect(page.locator("section h2").first).to_have_text("support-smoke")
    expect(button).to_be_focused()


def test_the_start_over_banner_is_removed_when_the_data_changes(page, mock_platform, v1):
    page.goto(f"{mock_platform.url}/start-over")
    click_control(page, "Start over for everyone")
    expect(banner := page.get_by_text("has started over")).to_be_visible()
    v1.trigger(mock_platform.experiments["support-smoke"].id)
    expect(banner).to_have_count(0)


def test_a_masked_query_value_is_shown_as_asterisks(page, mock_platform):
    page.goto(f"{mock_platform.url}/requests")
    page.request.get(f"{mock_platform.url}/api/v1/version?token=secret")
    expect(page.locator(".journal summary")).to_have_text("GET /api/v1/version?token=***")

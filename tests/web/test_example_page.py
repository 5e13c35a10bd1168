"""The page of one example, in Chromium."""

import pytest
from playwright.sync_api import expect

from mockplatform import MockPlatform
from tests.reports.support import build_run
from tests.support import build_documents
from tests.web.browsing import click_control
from tests.web.tour import get_activity_path


def open_first_example(page):
    page.locator(".grid summary").first.click()
    page.get_by_role("link", name="Open example").first.click()


def test_an_edited_example_shows_the_prompt_of_each_variant(page):
    runs = [build_run(name, "p", group="g", variant=name) for name in ("old", "new")]
    runs[1]["trials"][0]["prompt"] = "Edited question?"
    with MockPlatform(build_documents(*runs, examples=1)) as platform:
        page.goto(f"{platform.url}/runs/g")
        open_first_example(page)
        expect(page.locator("h2:text('Prompt · old') + p")).to_have_text("Question 1?")
        expect(page.locator("h2:text('Prompt · new') + p")).to_have_text("Edited question?")


def test_the_breadcrumb_keeps_the_sort_order_and_the_page_number(page):
    with MockPlatform(build_documents(build_run("r", "p" * 101), examples=101)) as platform:
        page.goto(f"{platform.url}/runs/r?worst=1&page=2")
        open_first_example(page)
        click_control(page, "Show Activity")
        page.locator(".crumbs a").last.click()
        expect(page.get_by_role("link", name="Sort in the dataset's order")).to_be_visible()
        expect(page.get_by_text("Page 2 of 2")).to_be_visible()


@pytest.mark.parametrize(("result", "text"), [(0, "0"), (False, "false"), ([], "[]")])
def test_a_falsy_tool_result_can_be_opened(page, result, text):
    run = build_run("r", "p")
    run["trials"][0]["steps"] = [{"tool": "count_orders", "result": result}]
    with MockPlatform(build_documents(run, examples=1)) as platform:
        page.goto(platform.url + get_activity_path(platform, "r"))
        message = page.locator(".diagram details", has=page.locator(".caption", has_text="result"))
        message.locator("summary").click()
        expect(message.locator("pre")).to_have_text(text)

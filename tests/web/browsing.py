"""What a visitor does, in one call each."""


def click_control(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def sign_in(page, token):
    page.get_by_label("Give a token").fill(token)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def locate_run_status(page):
    return page.locator(".head .pill")


def open_operation(page, operation_id):
    """Its block in the explorer, opened."""
    block = page.locator(f".opblock[id$='-{operation_id}']")
    if "is-open" not in block.get_attribute("class"):
        block.locator(".opblock-summary-control").click()
    return block


def execute_operation(page, operation_id):
    """Press the button with the examples as they are, and give the reply's row."""
    block = open_operation(page, operation_id)
    block.locator(".execute").click()
    return block.locator(".live-responses-table .response")

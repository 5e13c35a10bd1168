"""The API explorer: its examples over HTTP, and the page in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import FIRST_SEED, ROOT, Api, build_documents
from tests.web.browsing import click_control, execute_operation, open_operation, sign_in

SEED_CASES = [
    pytest.param("demo"),
    pytest.param("empty", marks=pytest.mark.mock_platform(seed="empty")),
    pytest.param("first", marks=pytest.mark.mock_platform(seed=FIRST_SEED)),
    pytest.param("model-comparison", marks=pytest.mark.mock_platform(seed="model-comparison")),
    pytest.param("workflow", marks=pytest.mark.mock_platform(seed=str(ROOT / "tests/seeds/workflow"))),
    pytest.param(
        "one-run", marks=pytest.mark.mock_platform(seed=build_documents({"name": "r", "trials": [{"score": 1}]}))
    ),
]
OVERFLOW_PIXELS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def get_ready_requests(client, api_name="platform"):
    """Return the method, path and JSON body of each operation that needs no input, by operation id."""
    requests = {}
    for path, item in client.call("GET", f"/docs/{api_name}.json").json()["paths"].items():
        for method, operation in item.items():
            values = {parameter["name"]: parameter.get("example") for parameter in operation["parameters"]}
            content = operation.get("requestBody", {}).get("content", {})
            body = content.get("application/json", {}).get("example")
            if all(values[name] for name in re.findall(r"\{(\w+)\}", path)) and (body or not content):
                requests[operation["operationId"]] = method.upper(), path.format_map(values), body
    return requests


def locate_id_input(page, operation_id):
    return open_operation(page, operation_id).locator("[data-param-name=id] input")


def execute_and_get_body(page, operation_id):
    with page.expect_response("**/api/**") as response_info:
        execute_operation(page, operation_id)
    return response_info.value.json()


def authorize(page, token):
    page.locator(".auth-wrapper .authorize").click()
    if page.locator(".modal-ux input").count() == 0:
        page.get_by_role("button", name="Remove authorization").click()
    page.locator(".modal-ux input").fill(token)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".close-modal").click()


@pytest.mark.parametrize("seed_name", SEED_CASES)
def test_every_ready_example_succeeds_on_the_served_seed(mock_platform, v1, seed_name):
    requests = get_ready_requests(v1) | get_ready_requests(v1, "control")
    failures = {}
    for operation_id, (method, path, body) in requests.items():
        response = v1.call(method, path, json=body)
        if not response.ok and "Sample" not in operation_id:
            failures[operation_id] = response.text
        if method != "GET":
            mock_platform.reset()
    assert failures == {}, seed_name


def test_the_documented_operations_are_ready_on_the_demo(v1):
    documented = {
        "listRunResults",
        "exportRun",
        "listTaskEvents",
        "getResultInputArtifact",
        "getResultExpectedArtifact",
    }
    assert documented | {"triggerExperiment", "createExperimentV2", "beginToolAuth"} <= get_ready_requests(v1).keys()


def test_the_only_ready_destructive_operations_are_those_that_ask_for_confirmation(v1):
    requests = get_ready_requests(v1) | get_ready_requests(v1, "control")
    pattern = "delete|remove|clear|reset|replace|update|upload|cancel|disconnect|setWatchlist"
    assert {name for name in requests if re.match(pattern, name)} == {"reset", "clearFaults", "clearRequests"}


@pytest.mark.mock_platform(seed=FIRST_SEED, tokens=["s3cret"])
def test_the_description_has_no_ids_without_a_token(mock_platform, v1):
    assert mock_platform.runs["monday"].id not in v1.call("GET", "/docs/platform.json").text
    assert "listRunResults" not in get_ready_requests(v1)
    assert "addFault" in get_ready_requests(v1, "control")


def test_only_the_explorers_own_files_are_served(served):
    api = Api(served)
    assert api.get_status("GET", "/docs/swagger-ui.css") == 200
    assert api.get_status("GET", "/docs/VERSION") == 404


@pytest.mark.slow
@pytest.mark.mock_platform(seed=FIRST_SEED, api="v1")
def test_get_run_follows_only_the_users_own_trigger_until_an_id_is_typed(page, mock_platform, v1):
    page.goto(f"{mock_platform.url}/docs")
    expect(locate_id_input(page, "getRun")).to_have_value("")
    (run,) = execute_and_get_body(page, "triggerExperiment")["data"]
    expect(locate_id_input(page, "getRun")).to_have_value(run["id"])
    v1.call("POST", "/_mock/runs", json={"trials": [{"score": 1}]})
    assert [execute_and_get_body(page, "getRun")["data"]["id"] for _ in range(2)] == [run["id"]] * 2
    v1.call("POST", f"runs/{run['id']}/cancel")
    (second_run,) = execute_and_get_body(page, "triggerExperiment")["data"]
    expect(locate_id_input(page, "getRun")).to_have_value(second_run["id"])
    locate_id_input(page, "getRun").fill(run["id"])
    v1.call("POST", f"runs/{second_run['id']}/cancel")
    execute_and_get_body(page, "triggerExperiment")
    assert execute_and_get_body(page, "getRun")["data"]["id"] == run["id"]


@pytest.mark.slow
@pytest.mark.mock_platform(seed=FIRST_SEED, api="v2")
def test_a_v2_trigger_fills_in_the_operation_to_poll_while_it_is_filtered_out(page, mock_platform):
    page.goto(f"{mock_platform.url}/docs")
    page.locator(".operation-filter-input").fill("triggerexperimentv2")
    expect(page.locator(".opblock")).to_have_count(1)
    operation_id = execute_and_get_body(page, "triggerExperimentV2")["data"]["id"]
    page.locator(".operation-filter-input").fill("v2 runs")
    assert execute_and_get_body(page, "getOperationV2")["data"]["id"] == operation_id
    assert execute_and_get_body(page, "getRunGroupV2")["data"]["runs"][0]["runGroupId"] == operation_id
    assert mock_platform.violations() == []


@pytest.mark.slow
@pytest.mark.mock_platform(seed=FIRST_SEED, api="v1")
def test_a_second_delete_repeats_the_typed_id(page, mock_platform, console_errors):
    page.goto(f"{mock_platform.url}/docs")
    expect(locate_id_input(page, "deleteRun")).to_have_value("")
    locate_id_input(page, "deleteRun").fill(mock_platform.runs["monday"].id)
    locate_id_input(page, "deleteRun").blur()
    expect(execute_operation(page, "deleteRun").locator(".response-col_status")).to_have_text("204")
    expect(execute_operation(page, "deleteRun").locator(".response-col_status")).to_contain_text("404")
    console_errors[:] = [error for error in console_errors if "status of 404" not in error]


@pytest.mark.slow
@pytest.mark.mock_platform(seed=FIRST_SEED)
def test_replace_seed_is_empty_and_reset_asks_for_confirmation(page, mock_platform, console_errors):
    page.goto(f"{mock_platform.url}/docs?api=control")
    sent_urls = []
    page.on("request", lambda request: "/_mock/" in request.url and sent_urls.append(request.url))
    block = open_operation(page, "replaceSeed")
    for media_type in ("application/json", "application/yaml"):
        block.locator(".body-param-content-type select").select_option(media_type)
        expect(block.locator("textarea")).to_have_value("")
        execute_operation(page, "replaceSeed")
    page.once("dialog", lambda dialog: dialog.dismiss())
    execute_operation(page, "reset")
    assert console_errors.pop().startswith("Reset the data")
    page.once("dialog", lambda dialog: dialog.accept())
    expect(execute_operation(page, "reset").locator(".response-col_status")).to_have_text("204")
    console_errors.pop()
    assert sent_urls == [f"{mock_platform.url}/_mock/reset"]


@pytest.mark.slow
@pytest.mark.mock_platform(seed=FIRST_SEED, api="v1", tokens=["s3cret"])
def test_a_token_under_authorize_holds_for_both_apis(page, mock_platform):
    page.goto(f"{mock_platform.url}/docs")
    authorize(page, "s3cret")
    click_control(page, "Control API")
    expect(execute_operation(page, "listFaults").locator(".response-col_status")).to_have_text("200")
    click_control(page, "Evaluations API")
    expect(execute_operation(page, "listRunResults").locator(".response-col_status")).to_have_text("200")


@pytest.mark.slow
@pytest.mark.mock_platform(seed=FIRST_SEED, tokens=["s3cret", "reader:read"])
@pytest.mark.parametrize("is_other_tab", [False, True])
def test_a_token_under_authorize_is_dropped_at_sign_out(page, mock_platform, console_errors, is_other_tab):
    page.goto(f"{mock_platform.url}/sign-in?back=/docs?api=control")
    sign_in(page, "reader")
    authorize(page, "s3cret")
    expect(execute_operation(page, "changeSettings").locator(".response-col_status")).to_have_text("200")
    sign_out_page = page.context.new_page() if is_other_tab else page
    sign_out_page.goto(f"{mock_platform.url}/")
    click_control(sign_out_page, "Sign out")
    sign_out_page.wait_for_url(re.compile("/sign-in"))
    if is_other_tab:
        sign_out_page.close()
    else:
        page.goto(f"{mock_platform.url}/docs?api=control")
    expect(execute_operation(page, "listFaults").locator(".response-col_status")).to_contain_text("401")
    assert page.evaluate("sessionStorage.length") == 0
    console_errors[:] = [error for error in console_errors if "status of 401" not in error]


@pytest.mark.slow
@pytest.mark.mock_platform(api="v1")
def test_no_open_operation_or_preview_widens_the_page(page, mock_platform):
    page.goto(f"{mock_platform.url}/docs#/v1%20results/exportRun")
    expect(page.locator(".is-open [data-param-name=runId] input")).to_be_visible()
    expect(execute_operation(page, "exportRun")).to_contain_text("example_id,trial_index,input_prompt")
    for operation_id in ("exportExamples", "listTaskEvents", "importExamples"):
        execute_operation(page, operation_id).wait_for()
    for operation_id in ("listExperiments", "uploadExampleInputArtifact", "createExperiment"):
        open_operation(page, operation_id).locator(".execute").wait_for()
    open_operation(page, "createExperiment").get_by_role("tab", name="Schema").first.click()
    overflow_by_width = {}
    for width in (340, 375, 720, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        overflow_by_width[width] = page.evaluate(OVERFLOW_PIXELS)
    assert overflow_by_width == {340: 0, 375: 0, 720: 0, 1280: 0}


@pytest.mark.slow
@pytest.mark.mock_platform(seed=FIRST_SEED)
def test_a_fault_is_set_from_the_control_api(page, mock_platform):
    page.goto(f"{mock_platform.url}/docs?api=control")
    expect(execute_operation(page, "addFault").locator(".response-col_status")).to_have_text("201")
    click_control(page, "Requests")
    click_control(page, "Remove fault 1")
    expect(page.get_by_text("No fault is set")).to_be_visible()

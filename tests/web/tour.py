"""Every kind of page, in a state that shows the most. The accessibility test and the screenshots both walk it."""

from pathlib import Path

from tests.support import Api

LONG_NAMES = str(Path(__file__).with_name("long-names.yaml"))
SEEDS = ["demo", "model-comparison", LONG_NAMES]
APPEARANCES = [("light", 1280), ("dark", 375), ("dark", 1280), ("light", 375)]
SIX_RUNS = ("all-passed", "some-failed", "no-verdict", "agent-error", "cancelled", "judge-down")
WORKFLOW_RUN = "workflow-failures"
_OPEN_ONE = "(document.querySelector('.diagram details') ?? document.querySelector('main details') ?? {}).open = true"


def get_activity_path(platform, run, example=1):
    rows = Api(platform.url).get(f"runs/{platform.runs[run].id}/results")
    example_id = list(dict.fromkeys(row["exampleId"] for row in rows))[example - 1]
    first = next(row for row in rows if row["exampleId"] == example_id)
    return f"/runs/{run}/examples/{example_id}?activity={first['id']}#activity"


def build_page_paths(platform):
    """The path of each page by its name. It first gives the Requests page something to show."""
    platform.fail("listEvaluators", status=503)
    platform.fail("listDatasets", body="")
    for path in ("evaluators?name=<b>", "datasets"):
        Api(platform.url).call("GET", path, faulty=True)
    platform.fail("getRunResult", status=429, times=None)
    return {
        "home": "/",
        "report": "/runs/skill-trial",
        "models": "/runs/model-comparison",
        "blocked": "/runs/some-blocked",
        "pending": "/runs/pending",
        "activity": get_activity_path(platform, "before-upgrade", example=2),
        "long-names": "/runs/long-names",
        "long-activity": get_activity_path(platform, "long-names"),
        "workflow": f"/runs/{WORKFLOW_RUN}",
        "workflow-activity": get_activity_path(platform, WORKFLOW_RUN, example=2),
        "compare": "/compare?run=before-upgrade&run=after-upgrade",
        "compare-six": "/compare?run=" + "&run=".join(SIX_RUNS),
        "requests": "/requests",
        "sign-in": "/sign-in?refused=1",
        "start-over": "/start-over",
        "connect": "/connect?credential=payments-oauth",
        "explorer": "/docs#/v1%20results/exportRun",
        "control": "/docs?api=control#/Runs/addRun",
    }


def open_page(page, url):
    """Open a page and one of its folded parts. In the explorer, execute the operation that is open."""
    page.goto(url)
    if "/docs" in url:
        page.locator(".execute").click(timeout=60_000)
        page.locator(".live-responses-table").wait_for()
    page.evaluate(_OPEN_ONE)


def set_appearance(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    page.evaluate("new Promise(requestAnimationFrame)")  # the explorer hears of a new scheme with the next frame

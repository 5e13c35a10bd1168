"""Workflows, scripted runs, comparisons and `--watch`, on runs of 5,000 trials and of 50,000."""

import json
import time

from benchmarks.harness import (
    MOCKPLATFORM,
    V1,
    V2,
    Http,
    build_serve_command,
    measure_seconds,
    print_growth_table,
    run_command,
    start_server,
)

NODES = [
    {"id": "classify", "type": "agent", "agent_name": "Sorter"},
    {"id": "file", "type": "tool", "tool_name": "create_ticket", "depends_on": ["classify"]},
]
DECISION = {
    "type": "decision",
    "model": "small",
    "question": {"type": "boolean", "instructions": "Is it the right queue?"},
    "minConfidence": 0.8,
    "escalateToEvaluatorId": "Closed QA",
}


def run_benchmark(scratch, options):
    print_growth_table(_measure_scenarios, scratch, options)


def _build_seed(examples):
    rows = [
        {
            "prompt": f"Where is order {n}?",
            "expectedResponse": f"Order {n} left the depot today.",
            "expectedFacts": {"required": ["depot"]},
            "expectedPath": {"nodes": {"classify": "succeeded"}},
        }
        for n in range(examples)
    ]
    shared = {"datasetId": "orders", "runsPerExample": 10}
    agent = {"targetAgent": "Shop", "evaluatorIds": ["Closed QA"], "primaryEvaluatorId": "Closed QA"}
    workflow = {"targetWorkflow": "Triage", "evaluatorIds": ["Workflow Path", "Output Facts", "queue"]}
    return [
        {"kind": "workflow", "name": "Triage", "spec": {"appConfig": {"nodes": NODES}}},
        {"kind": "evaluator", "name": "queue", "spec": DECISION},
        {"kind": "dataset", "name": "orders", "spec": {"examples": rows}},
        {"kind": "experiment", "name": "agent", "spec": shared | agent},
        {"kind": "experiment", "name": "workflow", "spec": shared | workflow},
    ]


def _measure_scenarios(scratch, examples):
    (directory := scratch / "seed").mkdir()
    seed = directory / "seed.json"
    seed.write_text(json.dumps(_build_seed(examples)))
    with start_server(build_serve_command(directory, "--pace", "instant", "--watch")) as server:
        http = Http(server.port)
        times = {
            "`exec`, around `true`": measure_seconds(
                lambda: run_command(*MOCKPLATFORM, "exec", "--seed", seed, "--", "true")
            )
        }
        times["`--watch`, from an edit to its response"] = measure_seconds(lambda: _edit_seed(seed, http))
        experiments = {
            name: experiment["id"] for name, experiment in http.get_json("GET", "/_mock/catalog")["experiments"].items()
        }
        run_ids = []

        def trigger_run(name):
            run_ids.append(http.get_json("POST", f"{V1}/experiments/{experiments[name]}/trigger")["data"][0]["id"])

        def queue_script(body):
            http.send_checked("POST", f"/_mock/experiments/{experiments['agent']}/next-run", body)

        trials = [{"score": n % 2} for n in range(examples * 10)]
        added = {"experiment": experiments["agent"], "trials": trials}
        times |= {
            "A workflow's run, with a decision evaluator": measure_seconds(lambda: trigger_run("workflow")),
            "An agent's run": measure_seconds(lambda: trigger_run("agent")),
            "Scripting a run like that one": measure_seconds(lambda: queue_script({"like": run_ids[1]})),
            "Its trigger": measure_seconds(lambda: trigger_run("agent")),
            "Scripting every trial of a run": measure_seconds(lambda: queue_script({"trials": trials})),
            "Adding a run with every trial": measure_seconds(lambda: http.send_checked("POST", "/_mock/runs", added)),
        }
        http.send_checked("PUT", f"{V2}/watchlist", {"agentNames": ["Shop"]})
        for name, path in {
            "The watchlist's chart": f"{V2}/watchlist/chartData",
            "An experiment's toolAuth": f"{V2}/experiments/{experiments['agent']}/toolAuth",
            "A group's token summary": f"{V2}/runGroups/{_get_group_id(http, run_ids[1])}/results",
            "Comparison page": f"/compare?run={run_ids[1]}&run={run_ids[2]}",
        }.items():
            times[name] = measure_seconds(lambda path=path: http.send_checked("GET", path))
        gate = ("gate", run_ids[2], "--baseline", run_ids[1], "--url", server.url)
        files = ("--markdown", scratch / "gate.md", "--junit", scratch / "gate.xml", "--html", scratch / "gate.html")
        for name, arguments in {
            "`compare`": ("compare", *run_ids[1:], "--url", server.url),
            "`gate --baseline`": gate,
            "`gate --baseline --confidence`": (*gate, "--confidence", 0.95),
            "`gate --baseline`, with its three files": (*gate, *files),
        }.items():
            times[name] = measure_seconds(lambda arguments=arguments: run_command(*MOCKPLATFORM, *arguments))
        return times


def _get_group_id(http, run_id):
    return http.get_json("GET", f"{V1}/runs/{run_id}")["data"]["runGroupId"]


def _edit_seed(seed, http):
    seed.write_text(seed.read_text().replace('"orders"', '"parcels"'))
    while "parcels" not in http.get_json("GET", "/_mock/catalog")["datasets"]:
        time.sleep(0.02)

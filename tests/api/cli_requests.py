"""Sends the request sequences of the platform's `sam` CLI to the URL in argv[1], and prints what `eval run` saw.

Any response other than 2xx ends the process with an error.
"""

import sys

import requests

HEADERS = {"SAM-Version": "2026-12-10", "X-Sam-Client-Surface": "cli"}
PULLED_LISTS = (
    "models", "connectors", "toolsets?origin=custom", "workflows", "entrypoints", "linkAgents", "skills?origin=custom",
    "agents", "evaluations/evaluators", "evaluations/experiments", "budgets", "rbac/roles", "rbac/grants",
    "rbac/claimMappings", "rbac/serviceAccounts",
)  # fmt: skip
MAX_POLLS = 100
SETTINGS = ("profileProvider", "rbac/defaultRoles", "webuiSettings", "serverCapabilities", "toolsetBuildTarget")


def send_request(method, path, body=None, **query):
    path = path if path.startswith("/") else f"/api/v2/platform/{path}"
    with requests.Session() as session:
        session.trust_env = False
        response = session.request(method, sys.argv[1] + path, json=body, params=query, headers=HEADERS, timeout=60)
    if not response.ok:
        sys.exit(f"{method} {path}: {response.status_code} {response.text}")
    return response.json().get("data") if response.content else None


def list_items(path):
    return send_request("GET", path, pageNumber=1, pageSize=100)


def create_resource(path, body):
    return send_request("POST", f"evaluations/{path}", body)["id"]


def probe_server():
    send_request("GET", "/api/v1/version")
    send_request("GET", "agents", pageSize=1)


def apply_evaluators():
    list_items("evaluations/evaluators")
    unset = dict.fromkeys(("promptTemplate", "choiceScores", "question", "reads", "minConfidence"))
    unset |= {"description": "Tone.", "model": "general", "scoring": "", "escalateToEvaluatorId": None}
    judge = {"name": "calm", "evaluatorType": "llm_judge", "promptTemplate": "Calm? {{Response}}"}
    judge_id = create_resource("evaluators", unset | judge | {"choiceScores": {"no": 0, "yes": 1}})
    question = {"type": "boolean", "instructions": "Is it calm?", "criteria": None}
    decision = {"name": "quick", "evaluatorType": "decision", "question": question}
    decision_id = create_resource(
        "evaluators", unset | decision | {"minConfidence": 0.6, "escalateToEvaluatorId": judge_id}
    )
    send_request("PATCH", f"evaluations/evaluators/{judge_id}", {"promptTemplate": "Very calm? {{Response}}"})
    send_request(
        "PATCH", f"evaluations/evaluators/{decision_id}", {"question": question | {"instructions": "Is it kind?"}}
    )
    return [judge_id, decision_id]


def apply_dataset():
    list_items("evaluations/datasets")
    dataset_id = create_resource("datasets", {"name": "lobby", "description": "Guests' questions."})
    list_items(f"evaluations/datasets/{dataset_id}/examples")
    unset = dict.fromkeys(("expectedResponse", "inputData", "expectedPath", "expectedFacts"))
    first_id, second_id = (
        create_resource(f"datasets/{dataset_id}/examples", unset | {"prompt": prompt, "sequenceNumber": number})
        for number, prompt in ((1, "Is there a lift?"), (2, "Is there a pool?"))
    )
    send_request("DELETE", f"evaluations/examples/{second_id}")
    facts = {"required": ["left"], "forbidden": []}
    changes = {"prompt": "Where is the lift?", "expectedResponse": None, "expectedFacts": facts}
    send_request("PATCH", f"evaluations/examples/{first_id}", changes)
    return dataset_id


def apply_experiments(dataset_id, evaluator_ids):
    list_items("evaluations/experiments")
    (model,) = list_items("models")
    (workflow,) = list_items("workflows")
    unset = dict.fromkeys(("models", "runsPerExample", "maxWorkers", "primaryEvaluatorId", "runAs"))
    unset |= {"description": "Nightly.", "targetAgent": "", "targetWorkflow": ""}
    unset |= {"datasetId": dataset_id, "evaluatorIds": evaluator_ids}
    models = [{"modelConfigId": model["id"], "model": "", "alias": model["alias"]}]
    agent_id = create_resource("experiments", unset | {"name": "porter", "targetAgent": "Porter", "models": models})
    send_request("PATCH", f"evaluations/experiments/{agent_id}", {"models": None, "runsPerExample": 2})
    return [agent_id, create_resource("experiments", unset | {"name": "desk", "targetWorkflow": workflow["name"]})]


def run_experiment(experiment_id):
    experiment_path = f"evaluations/experiments/{experiment_id}"
    operation = send_request("PUT", f"{experiment_path}/trigger", {})
    (run,) = send_request("GET", f"evaluations/runGroups/{operation['id']}")["runs"]
    for _ in range(MAX_POLLS):
        operation = send_request("GET", f"{experiment_path}/operations/{operation['id']}")
        send_request("GET", f"evaluations/runs/{run['id']}")
        if operation["status"] not in ("pending", "inProgress"):
            break
    else:
        raise TimeoutError(f"The operation did not finish within {MAX_POLLS} polls.")
    results = list_items(f"evaluations/runs/{run['id']}/results")
    for result in results:
        send_request("GET", f"evaluations/runResults/{result['id']}/executionData")
        send_request("GET", f"evaluations/runResults/{result['id']}/taskEvents")
    print(operation["status"], len(results))


def fetch_configuration():
    for path in PULLED_LISTS:
        list_items(path)
    for dataset in list_items("evaluations/datasets"):
        list_items(f"evaluations/datasets/{dataset['id']}/examples")
    send_request("GET", "rbac/serviceAccounts", pageSize=1)
    for path in SETTINGS:
        send_request("GET", path)


def main():
    probe_server()
    evaluator_ids, dataset_id = apply_evaluators(), apply_dataset()
    experiment_ids = apply_experiments(dataset_id, evaluator_ids)
    for experiment_id in experiment_ids:
        run_experiment(experiment_id)
    fetch_configuration()
    send_request("DELETE", f"evaluations/datasets/{dataset_id}")  # `--prune` deletes a dataset before its experiments
    for experiment_id in experiment_ids:
        send_request("DELETE", f"evaluations/experiments/{experiment_id}")
    for evaluator_id in reversed(evaluator_ids):
        send_request("DELETE", f"evaluations/evaluators/{evaluator_id}")


if __name__ == "__main__":
    main()

"""Input at and past the limits of examples' expectations, workflows, scripts, fault headers and generation."""

import json

from benchmarks.harness import V1

INPUT_DATA_BYTES = 262_144
MANY = 1_000_000


def iter_cases(http):
    """Yield the name, expected status and request of each case."""
    for group in (
        _iter_example_cases,
        _iter_scoring_cases,
        _iter_workflow_cases,
        _iter_script_cases,
        _iter_fault_header_cases,
        _iter_generation_cases,
    ):
        yield from group(http)
        http.send_checked("POST", "/_mock/reset")


def _build_nested_json(depth, key="a"):
    return f'{{"{key}":' * depth + "{}" + "}" * depth


def _build_facts(count, length=10):
    return {"required": [f"f{n}".ljust(length, "x") for n in range(count)]}


def _build_path(count):
    return {"nodes": {f"n{n}": "ran" for n in range(count)}}


def _create_dataset(http, name):
    return f"{V1}/datasets/{http.get_json('POST', f'{V1}/datasets', {'name': name})['data']['id']}"


def _iter_example_cases(http):
    examples = f"{_create_dataset(http, 'examples')}/examples"

    def build_example_request(**fields):
        return "POST", examples, {"prompt": "p", **fields}

    def with_input(text):
        return "POST", examples, f'{{"inputData":{text}}}'.encode()

    filling = "x" * (INPUT_DATA_BYTES - len('{"a":""}'))
    yield "Input data of 256 KiB", 201, build_example_request(inputData={"a": filling})
    yield "Input data one byte larger", 422, build_example_request(inputData={"a": filling + "x"})
    yield "Input data of five million numbers", 422, build_example_request(inputData={"a": [0] * 5 * MANY})
    yield "Input data nested 101 deep", 422, with_input(_build_nested_json(100))
    yield "Input data nested a million deep", 400, with_input(_build_nested_json(MANY))
    yield "Input data with a number of 200,000 digits", 400, with_input(f'{{"a":{"9" * 200_000}}}')
    yield "100 facts of 500 characters", 201, build_example_request(expectedFacts=_build_facts(100, 500))
    yield "101 facts", 422, build_example_request(expectedFacts=_build_facts(101))
    yield "A fact of 501 characters", 422, build_example_request(expectedFacts=_build_facts(1, 501))
    yield "A million facts", 422, build_example_request(expectedFacts=_build_facts(MANY))
    yield "A path of 100 nodes", 201, build_example_request(expectedPath=_build_path(100))
    yield "A path of 101 nodes", 422, build_example_request(expectedPath=_build_path(101))
    yield "A path of 800,000 nodes", 422, build_example_request(expectedPath=_build_path(800_000))
    sheet = b"prompt,expected_facts\np," + b"[" * MANY
    yield "An imported cell nested a million deep", 422, ("POST", f"{examples}/import", sheet, "text/csv")


def _iter_scoring_cases(http):
    facts = {"required": ["a" * length for length in range(1, 101)]}
    example = {"prompt": "p", "expectedResponse": "{}", "expectedFacts": facts}
    spec = {"examples": [example], "evaluatorIds": ["Output Facts", "Valid JSON", "JSON Diff"]}
    experiment = http.get_json("POST", "/_mock/experiments", spec)["id"]

    def build_run_request(response):
        return "POST", "/_mock/runs", {"experiment": experiment, "trials": [{"response": response}]}

    yield "100 facts that nearly match all over an answer of 1 MB", 201, build_run_request("a" * MANY)
    yield "100 facts against an answer of a million JSON values", 201, build_run_request(json.dumps(["b"] * MANY))
    yield "An answer nested 10,000 deep", 201, build_run_request(_build_nested_json(9999))
    yield "An answer nested a million deep", 201, build_run_request("[" * MANY)


def _iter_workflow_cases(http):
    def build_seed_request(name, nodes=1, schema=None):
        chain = [{"id": f"n{n}", "depends_on": [f"n{n - 1}"] if n else []} for n in range(nodes)]
        spec = {"appConfig": {"nodes": chain, "input_schema": schema or {}}}
        return "POST", "/_mock/seed", [{"kind": "workflow", "name": name, "spec": spec}]

    def build_experiment_request(workflow, schema, input_data):
        http.send_checked(*build_seed_request(workflow, schema=schema))
        dataset = _create_dataset(http, workflow)
        http.send_checked("POST", f"{dataset}/examples", {"inputData": input_data})
        spec = {"name": workflow, "datasetId": dataset.rpartition("/")[2], "targetWorkflow": workflow}
        return "POST", f"{V1}/experiments", spec | {"evaluatorIds": [evaluator]}

    evaluator = http.get_json("GET", f"{V1}/evaluators")["data"][0]["id"]
    run = {"targetWorkflow": "long", "trials": [{"score": 1}] * 100}
    yield "A workflow of 1,000 nodes", 201, build_seed_request("long", 1000)
    yield "A run of 100 trials of it", 201, ("POST", "/_mock/runs", run)
    yield "A workflow of 1,001 nodes, which is skipped", 201, build_seed_request("longer", 1001)
    yield "A workflow of 100,000 nodes, which is skipped", 201, build_seed_request("longest", 100_000)
    wide = {"properties": {f"k{n}": {"type": "string"} for n in range(100_000)}}
    yield "An input schema of 100,000 properties", 201, build_experiment_request("wide", wide, {"k1": "a"})
    yield "An input schema that refers to itself", 201, build_experiment_request("loop", {"$ref": "#"}, {"a": 1})
    backtracking = {"properties": {"a": {"pattern": "^(a+)+$"}}}
    yield (
        "An input schema whose pattern backtracks",
        422,
        build_experiment_request("pattern", backtracking, {"a": "a" * 5000 + "!"}),
    )


def _iter_script_cases(http):
    runs, experiments = ("POST", "/_mock/runs"), ("POST", "/_mock/experiments")
    scores = {f"e{n}": 1 for n in range(100_000)}
    yield "An added run of 5,000 trials", 201, (*runs, {"trials": [{"score": 1}] * 5000})
    yield "An added run of 5,001 trials", 422, (*runs, {"trials": [{"score": 1}] * 5001})
    yield "An added run of a million trials", 422, (*runs, {"trials": [{"score": 1}] * MANY})
    yield "An added run that ends after a billion trials", 422, (*runs, {"ending": "failed", "after": 10**9})
    yield (
        "A trial that names 100,000 evaluators",
        422,
        (*runs, {"trials": [{"scores": scores}]}),
    )
    steps = b'{"peer":"p","task":"t","steps":[' * 300 + b"]}" * 300
    yield "A trial with steps nested 300 deep", 400, (*runs, b'{"trials":[{"score":1,"steps":[%b]}]}' % steps)
    yield "An experiment of 5,001 examples", 422, (*experiments, {"examples": 5001})
    yield "An experiment of a million prompts", 422, (*experiments, {"examples": ["p"] * MANY})
    http.send_checked(*experiments, {"name": "large", "examples": 5000, "runsPerExample": 10})
    next_run = ("POST", "/_mock/experiments/large/next-run")
    yield "A script of 50,000 trials", 204, (*next_run, {"trials": [{"score": 1}] * 50_000})
    yield "A script of a million trials", 422, (*next_run, {"trials": [{"score": 1}] * MANY})
    http.send_checked(*experiments, {"name": "small"})
    next_run = ("POST", "/_mock/experiments/small/next-run")
    for _ in range(100):
        http.send_checked(*next_run)
    yield "Script 101 of an experiment", 507, next_run


def _iter_fault_header_cases(http):
    def build_fault_request(count, size):
        headers = {f"h{n:07}": "x" * (size - 8) for n in range(count)}
        return "POST", "/_mock/faults", {"path": "*", "headers": headers}

    yield "A fault with 50 headers of 4,096 bytes", 201, build_fault_request(50, 4096)
    yield "A response with those headers", 200, ("GET", f"{V1}/datasets")
    yield "A fault with 51 headers", 422, build_fault_request(51, 10)
    yield "A fault with a header of 4,097 bytes", 422, build_fault_request(1, 4097)
    yield "A fault with 800,000 headers", 422, build_fault_request(800_000, 10)


def _iter_generation_cases(http):
    def build_generate_request(count, **order):
        return "POST", f"{V1}/datasets/generate", {"targetAgent": "A", "numExamples": count, **order}

    yield "A generation of 5,000 examples", 201, build_generate_request(5000)
    yield "A generation of 5,001 examples", 422, build_generate_request(5001)
    yield (
        "A generation of 5,000 examples with a focus of 15 MB",
        201,
        build_generate_request(5000, focus="x" * 15 * MANY),
    )

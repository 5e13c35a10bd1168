"""Adds a run, an experiment, or the script for an experiment's next trigger, from a request body.

The body is converted to seed documents, which validates it. After an error, the caller must roll back.
"""

from collections.abc import Iterable
from typing import Any

from mockplatform.domain import limits
from mockplatform.domain.definitions import datasets
from mockplatform.domain.errors import ConflictError, InvalidInputError
from mockplatform.domain.names import normalize_name
from mockplatform.domain.runs import scripts, snapshots
from mockplatform.domain.storage.models import Experiment, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scripts import Script, ScriptedTrial
from mockplatform.domain.types.targets import extract_targets
from mockplatform.seeds.diagnostics import SeedDiagnostic, SeedError
from mockplatform.seeds.format import schemas
from mockplatform.seeds.format.script_schemas import NamedRunSchema, NextRunSchema, StandaloneRunSchema
from mockplatform.seeds.loading import loader
from mockplatform.seeds.loading.run_loader import read_run_options
from mockplatform.seeds.loading.trial_reader import EXAMPLE_KEYS, ListedTrial, RunSetup, TrialReader
from mockplatform.seeds.names import create_name_allocator
from mockplatform.seeds.reading import documents
from mockplatform.seeds.reading.documents import Document, Origin, Seed
from mockplatform.validation.fields import NOT_A_MAPPING, TOO_DEEP, is_too_deep, normalize_key
from mockplatform.validation.schema import LenientSchema

DEFAULT_EXAMPLES = 3
DEFAULT_AGENT = "TestAgent"
DEFAULT_EVALUATOR = "Closed QA"
_EXAMPLES_TO_INTERRUPT = 2
_MAX_TRIALS = limits.MAX_EXAMPLES * limits.MAX_TRIALS
_NAMED_RUN, _STANDALONE_RUN, _NEXT_RUN = NamedRunSchema(), StandaloneRunSchema(), NextRunSchema()


def add_run(store: Store, body: Any) -> Run:
    """Add a run from its spec, which may have a `name`. Without `experiment`, one is generated for the run."""
    has_experiment = "experiment" in _normalize_keys(body)
    _check_entry_count(body, "trials", _MAX_TRIALS if has_experiment else limits.MAX_EXAMPLES)
    run = _read_body("run", _NAMED_RUN if has_experiment else _STANDALONE_RUN, body)
    run.name = run.spec.pop("name", None) or create_name_allocator(store).allocate("scripted-run")
    definitions = []
    if not has_experiment:
        run.spec["experiment"] = create_name_allocator(store).allocate(run.name)
        definitions = _build_definitions(store, _build_experiment_spec(run.spec))
        for trial in run.spec.get("trials", ()):
            for key in EXAMPLE_KEYS:
                trial.pop(key, None)
    _add_documents(store, [*definitions, run])
    return store.list_resources(Run, Run.name == run.name)[0]


def add_experiment(store: Store, body: Any) -> Experiment:
    """Add an experiment from its spec, which may have a `name`, `description` and `examples`. No key is required."""
    _check_entry_count(body, "examples", limits.MAX_EXAMPLES)
    definitions = _build_definitions(store, body)
    _add_documents(store, definitions)
    experiment = store.find_by_name(Experiment, definitions[-1].name)
    assert experiment, "_add_documents raises unless it has stored every document."
    return experiment


def queue_next_run(store: Store, experiment: Experiment, body: Any) -> None:
    _check_entry_count(body, "trials", _MAX_TRIALS)
    document = _read_body("next run", _NEXT_RUN, body)
    if "like" in document.spec:
        run = scripts.get_run_by_reference(store, document.spec["like"])
        script = scripts.build_repeat_script(store, experiment, run)
    else:
        script = _read_script(store, experiment, document)
    scripts.enqueue_script(store, experiment, script, document.spec.get("model"))


def read_trials(store: Store, setup: RunSetup, trials: Iterable[Json]) -> list[ListedTrial]:
    """Validate `trials` against `setup`, and convert them."""
    document = _read_body("run", _NAMED_RUN, {"experiment": "any", "trials": list(trials)})
    listed = TrialReader(store, document, setup).read()
    _raise_diagnostics(document.diagnostics)
    return listed


def _read_script(store: Store, experiment: Experiment, document: Document) -> Script:
    setup = RunSetup(
        experiment.target,
        snapshots.parse_evaluators(snapshots.snapshot_evaluators(store, experiment)),
        experiment.dataset.name if experiment.dataset else None,
        datasets.list_example_snapshots(store, experiment.dataset_id),
        experiment.runs_per_example,
    )
    listed, trial_keys = TrialReader(store, document, setup).read(), setup.trial_keys
    for index, listed_trial in enumerate(listed):
        if listed_trial.key not in trial_keys:
            problem = f"is trial {listed_trial.trial_index} of example {listed_trial.example.sequence_number}"
            document.report(("trials", index), f"{problem}, which a run of this experiment does not have")
    options = read_run_options(document, setup, listed)
    _raise_diagnostics(document.diagnostics)
    return Script(options, tuple(ScriptedTrial(*listed_trial.key, listed_trial.trial) for listed_trial in listed))


def _build_experiment_spec(run: Json) -> Json:
    """Build an experiment spec with one example for each trial, and more if `run` has an ending or a status."""
    trials = run.get("trials", [])
    finished = max(len(trials), run.get("after", 0))
    count = finished or DEFAULT_EXAMPLES
    if "ending" in run or "status" in run:
        count = min((finished or _EXAMPLES_TO_INTERRUPT) + _EXAMPLES_TO_INTERRUPT, limits.MAX_EXAMPLES)
    examples = [_build_trial_example(trial, number) for number, trial in enumerate(trials, 1)]
    examples += [_build_default_example(number) for number in range(len(trials) + 1, count + 1)]
    names = [name for trial in trials for name in trial.get("scores", ())]
    names += run["judgeDown"] if isinstance(run.get("judgeDown"), list) else []
    evaluators = list({normalize_name(name): name for name in names}.values()) or [DEFAULT_EVALUATOR]
    target = {target.kind.key: target.name for target in extract_targets(run)}
    return {"name": run["experiment"], "examples": examples, "evaluatorIds": evaluators, **target}


def _build_trial_example(trial: Json, number: int) -> Json:
    """Build the example of `trial`. It has no default expected response if `trial` has a prompt or a response."""
    example = _build_default_example(number)
    if trial.get("prompt") or "response" in trial:
        del example["expectedResponse"]
    return example | {key: trial[key] for key in EXAMPLE_KEYS if key in trial}


def _build_default_example(n: int) -> Json:
    return {"prompt": f"What is {n} plus {n}?", "expectedResponse": f"{n} plus {n} is {2 * n}."}


def _build_definitions(store: Store, body: Any) -> list[Document]:
    """Return the documents of a new experiment: its dataset, unless `body` names one, and then the experiment."""
    body_values = _normalize_keys(body)
    generated_name = create_name_allocator(store).allocate(str(body_values.get("name") or "scripted-experiment"))
    name = body_values.get("name") or generated_name
    spec = {key: value for key, value in body.items() if normalize_key(key) not in ("name", "description", "examples")}
    values = []
    if "datasetid" not in body_values:
        spec["datasetId"] = generated_name
        examples = _build_examples(body_values.get("examples", DEFAULT_EXAMPLES))
        values.append(schemas.build_document("dataset", spec["datasetId"], {"examples": examples}))
    elif "examples" in body_values:
        raise InvalidInputError.from_field("examples", "cannot be given together with datasetId")
    if body_values.keys().isdisjoint(("targetagent", "targetworkflow")):
        spec["targetAgent"] = DEFAULT_AGENT
    if "evaluatorids" not in body_values:
        spec["evaluatorIds"] = [DEFAULT_EVALUATOR]
    values.append(schemas.build_document("experiment", name, spec, body_values.get("description")))
    return documents.read_values(values, "body", strict=True).documents


def _build_examples(raw_value: Any) -> list[Any]:
    """Build examples from a count, or from a list in which a string is a prompt."""
    if isinstance(raw_value, list):
        return [{"prompt": example} if isinstance(example, str) else example for example in raw_value]
    if type(raw_value) is not int or not 0 <= raw_value <= limits.MAX_EXAMPLES:
        message = f"must be a list of examples, or their number from 0 to {limits.MAX_EXAMPLES}"
        raise InvalidInputError.from_field("examples", message)
    return [_build_default_example(number) for number in range(1, raw_value + 1)]


def _normalize_keys(body: Any) -> Json:
    if not isinstance(body, dict):
        raise InvalidInputError(f"The body {NOT_A_MAPPING}.")
    return {normalize_key(key): value for key, value in body.items() if value is not None}


def _check_entry_count(body: Any, key: str, limit: int) -> None:
    """Reject a list of more than `limit` entries before any entry is validated."""
    if isinstance(entries := _normalize_keys(body).get(key), list) and len(entries) > limit:
        raise InvalidInputError.from_field(key, f"must have at most {limit} entries")


def _read_body(kind: str, schema: LenientSchema, body: Any) -> Document:
    if is_too_deep(body):
        raise InvalidInputError(TOO_DEEP)
    document = Document(Origin("body"), (), kind)
    document.spec = document.load(schema, body)
    _raise_diagnostics(document.diagnostics)
    return document


def _add_documents(store: Store, new_documents: list[Document]) -> None:
    try:
        loader.add_seed(store, Seed(new_documents))
    except SeedError as error:
        _raise_diagnostics(error.problems)


def _raise_diagnostics(diagnostics: Iterable[SeedDiagnostic]) -> None:
    """Raise the messages of any `diagnostics`, without files and lines, which a request body does not have."""
    if shown := list(diagnostics)[:20]:
        error_type = ConflictError if all(problem.conflict for problem in shown) else InvalidInputError
        raise error_type(" ".join(problem.message for problem in shown))

"""Reads a server's evaluations API, and converts its resources into seed documents."""

from mockplatform.client import decoding
from mockplatform.client.http import quote_segment
from mockplatform.client.platform import find_experiment, unwrap_data
from mockplatform.client.results import ResultRow
from mockplatform.domain.definitions import builtin
from mockplatform.domain.names import NameAllocator
from mockplatform.domain.types.records import Json
from mockplatform.errors import expect_shape, pluralize
from mockplatform.recording.downloads import Downloads
from mockplatform.recording.response_log import ResponseLog, fetch_file, fetch_json, fetch_list
from mockplatform.recording.sampling import SAMPLE_SIZE, validate_documents
from mockplatform.recording.trials import RowConverter, extract_example
from mockplatform.seeds.format.codec import omit_defaults
from mockplatform.seeds.format.schemas import build_document
from mockplatform.seeds.format_1 import is_built_in_evaluator
from mockplatform.seeds.writing.runs import build_score_keys, preserve_run_order
from mockplatform.serialization import v2_snapshots

_EVALUATOR_KEYS = {
    "llm_judge": ("promptTemplate", "choiceScores"),
    "decision": ("question", "choiceScores", "scoring", "reads", "minConfidence", "escalateToEvaluatorId"),
}
_RECOVERED_DATASET_KEY = "recovered"
_AUDIT_KEYS = ("id", "createdAt", "updatedAt", "createdBy", "updatedBy", "isDefault")


class Recorder:
    """Builds seed documents from a server. `notes` lists what the seed does not reproduce."""

    def __init__(self, log: ResponseLog, *, traces: bool) -> None:
        self._log = log
        self._downloads = Downloads(log, traces=traces)
        self._names = {kind: NameAllocator() for kind in ("evaluator", "dataset", "experiment", "run")}
        self._documents: dict[str, Json] = {}
        self._runs: list[Json] = []
        self._examples: dict[str, Json] = {}
        self._groups: dict[str, tuple[str, bool, int]] = {}
        """By run group id: its name, its `configOutdated` and its run count."""
        self.notes: list[str] = [] if traces else ["No result has task events or execution data."]

    def record_documents(self, experiment: str | None, run_id: str | None) -> list[Json]:
        """Return the documents of `experiment`, of the run `run_id`, or else of the whole server."""
        is_whole_server = not (experiment or run_id)
        with expect_shape(f"A response of {self._log.platform.url}"):
            only_run = None
            if run_id:
                only_run = unwrap_data(self._log.read(fetch_json, f"runs/{quote_segment(run_id)}", compare=False))
            # The server lists the newest first, and a seed the oldest.
            experiments = self._fetch_rows("experiments")[::-1]
            reference = only_run["experimentId"] if only_run else experiment
            if reference:
                experiments = [find_experiment(experiments, reference)]
            for evaluator in self._fetch_rows("evaluators"):
                self._add_evaluator(evaluator)
            for dataset in reversed(self._fetch_rows("datasets") if is_whole_server else []):
                self._add_dataset(dataset["id"])
            for resource in experiments:
                self._add_experiment(resource)
                runs_path = f"experiments/{quote_segment(resource['id'])}/runs"
                runs = [only_run] if only_run else self._fetch_rows(runs_path)[::-1]
                run_documents = [self._build_run(run, resource) for run in runs]
                preserve_run_order(run_documents)
                self._runs += run_documents
        self.notes = list(dict.fromkeys(self.notes)) + self._log.list_notes()
        return validate_documents([*self._documents.values(), *self._runs], "the recording")

    def _fetch_rows(self, path: str) -> list[Json]:
        return list(self._log.read(fetch_list, path, compare=False)["data"])

    def _add_document(self, kind: str, resource: Json, spec: Json) -> None:
        self._log.add_response(fetch_json, f"{kind}s/{quote_segment(resource['id'])}", {"data": resource})
        name, spec = self._names[kind].allocate(resource["name"]), decoding.pick_fields(resource, *_AUDIT_KEYS) | spec
        self._documents[resource["id"]] = build_document(kind, name, spec, resource.get("description"))

    def _get_document_name(self, id: str | None) -> str | None:
        """Return the name of the document with `id`, or None if there is none."""
        return self._documents[id]["name"] if id in self._documents else None

    def _add_evaluator(self, evaluator: Json) -> None:
        name, kind = evaluator["name"], evaluator.get("evaluatorType", evaluator["type"])
        if is_built_in_evaluator(name, evaluator):
            texts = builtin.get_changed_texts(name, evaluator)
            spec = decoding.pick_fields(evaluator, "model") | ({"recorded": texts} if texts else {})
            self._add_document("evaluator", evaluator, spec)
        elif kind in _EVALUATOR_KEYS:
            spec = {"type": kind, "model": evaluator.get("model") or "general"}
            self._add_document("evaluator", evaluator, spec | decoding.pick_fields(evaluator, *_EVALUATOR_KEYS[kind]))
        else:
            self.notes.append(f"The evaluator '{name}' is not mocked. Runs keep its scores; experiments omit it.")

    def _add_dataset(self, id: str | None) -> None:
        """Add the dataset, unless the server no longer has it."""
        if not id or id in self._documents:
            return
        if response := self._log.read(fetch_json, f"datasets/{quote_segment(id)}", optional=True):
            rows = self._log.read(fetch_list, f"datasets/{quote_segment(id)}/examples")["data"]
            usable_rows = [row for row in rows if row.get("prompt") or row.get("inputData") is not None]
            if omitted_count := len(rows) - len(usable_rows):
                self.notes.append(f"The dataset {id} omits {pluralize(omitted_count, 'example')} without a prompt.")
            examples = self._downloads.fetch_examples(usable_rows)
            self._examples |= {example["id"]: example for example in examples}
            self._add_document("dataset", unwrap_data(response), {"examples": examples})

    def _add_experiment(self, experiment: Json) -> None:
        self._add_dataset(experiment.get("datasetId"))
        target = decoding.decode_target(experiment)
        spec = {
            "datasetId": self._get_document_name(experiment.get("datasetId")),
            target.kind.key: target.name,
            "evaluatorIds": list(filter(None, map(self._get_document_name, experiment["evaluatorIds"] or ()))),
            "models": v2_snapshots.decode_models(experiment.get("models")),
            **decoding.pick_fields(experiment, "runsPerExample", "maxWorkers", "runAs"),
        }
        if primary := self._get_document_name(experiment.get("primaryEvaluatorId")):
            primary_field = {"primaryEvaluatorId": primary}
            spec |= primary_field if primary in spec["evaluatorIds"] else {"recorded": primary_field}
        if experiment.get("targetWorkflow"):
            self.notes.append(f"The workflow '{target.name}' is a placeholder, as the API does not return its nodes.")
        self._add_document("experiment", experiment, spec)

    def _build_run(self, run: Json, experiment: Json) -> Json:
        path = f"runs/{quote_segment(run['id'])}"
        spec = decoding.decode_run(run, experiment)
        spec["recorded"] |= decoding.pick_fields(run, "cost")
        self._log.add_response(fetch_json, path, {"data": run})
        dataset_id = (spec["configSnapshot"].get("dataset") or {}).get("id", "")
        self._add_dataset(dataset_id)
        rows = self._log.read_results(f"{path}/results")
        export_rows = [] if "status" in spec else self._fetch_export_rows(path, rows)
        if "status" in spec and rows:
            spec["status"] = "running"
        self._restore_deleted_examples(rows)
        name = self._assign_group(run, experiment, spec)
        target = decoding.decode_target(experiment, spec["configSnapshot"])
        spec[target.kind.key] = target.name
        spec |= omit_defaults({"dataset": self._get_document_name(dataset_id)})
        examples = self._documents[dataset_id]["spec"]["examples"] if "dataset" in spec else ()
        examples_by_id = {example["id"]: example for example in examples}
        score_keys = build_score_keys({entry["id"]: entry["name"] for entry in spec["evaluatorSnapshot"]})
        converter = RowConverter(target.name, examples_by_id, score_keys)
        spec["trials"] = self._downloads.fetch_trials(rows, converter, name)
        self._downloads.link_example_files(rows, spec["trials"], self._examples, export_rows)
        return build_document("run", name, {"experiment": self._get_document_name(experiment["id"]), **spec})

    def _fetch_export_rows(self, run_path: str, rows: list[ResultRow]) -> list[Json]:
        """Return a finished run's JSON export, which has the file hashes. Both exports of a short run are compared."""
        is_short = len(rows) <= SAMPLE_SIZE
        if is_short:
            self._log.read_unmasked(fetch_file, f"{run_path}/export?format=csv", optional=True)
        elif not any(row.input_artifact or row.expected_artifact for row in rows):
            return []
        export = self._log.read_unmasked(fetch_json, f"{run_path}/export?format=json", optional=True, compare=is_short)
        return [row for row in export or () if isinstance(row, dict)]

    def _assign_group(self, run: Json, experiment: Json, spec: Json) -> str:
        """Add the group's keys to `spec`, and return the run's name. A group's only run has the group's name."""
        id = run.get("runGroupId") or run["id"]
        if id not in self._groups:
            response = self._log.read(fetch_json, f"runGroups/{quote_segment(id)}", optional=True, compare=False)
            group = unwrap_data(response or {})
            name = self._names["run"].allocate(run.get("runName") or experiment["name"])
            self._groups[id] = name, bool(group.get("configOutdated")), len(group.get("runs", ()))
        name, spec["recorded"]["configOutdated"], run_count = self._groups[id]
        spec["group"] = name
        return name if run_count < 2 else self._names["run"].allocate(f"{name}-{spec['model'] or 'run'}")

    def _restore_deleted_examples(self, rows: list[ResultRow]) -> None:
        """Rebuild deleted examples from `rows`, because a stored result requires its example."""
        for row in rows:
            if row.example_id not in self._examples:
                if _RECOVERED_DATASET_KEY not in self._documents:
                    name = self._names["dataset"].allocate("recovered-examples")
                    self._documents[_RECOVERED_DATASET_KEY] = build_document("dataset", name, {"examples": []})
                    self.notes.append(f"Some results' examples were deleted. The dataset '{name}' restores them.")
                self._examples[row.example_id] = extract_example(row)
                self._documents[_RECOVERED_DATASET_KEY]["spec"]["examples"].append(self._examples[row.example_id])

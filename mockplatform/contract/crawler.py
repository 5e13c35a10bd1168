"""The requests that `mockplatform check` sends: experiments, runs, results, exports, task events and files."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from mockplatform.client.http import HttpResponse
from mockplatform.client.platform import PAGE_SIZE, RemotePlatform
from mockplatform.contract import outcome_rules, rules
from mockplatform.contract.reader import FORBIDDEN_REASON, MAX_PAGES, ContractReader, ParsedResponse
from mockplatform.contract.report import CheckReport
from mockplatform.contract.rules import check_equal
from mockplatform.contract.schemas import Node, Violation
from mockplatform.domain.types.statuses import ACTIVE_STATUSES
from mockplatform.output.progress import track_progress

_TRIALS_PER_RUN = 5
_MAX_RUNS_PER_PAGE = 20  # each run contains its whole dataset, so a full page can be very large
_UNKNOWN_ID = "00000000-0000-7000-8000-ffffffffffff"
_FILE_FIELDS = {"inputArtifact": "InputArtifact", "expectedArtifact": "ExpectedArtifact"}
_CATALOG_LISTS = ("listAgents", "listModels", "listWorkflows", "listRunGroups", "listRunGroupAgents")


def check_server(platform: RemotePlatform, *, strict: bool, max_runs: int) -> CheckReport:
    """Validate a bounded sample of the server's responses."""
    bound = (
        f"Limits: {max_runs} runs from {max_runs} experiments, {MAX_PAGES * PAGE_SIZE} rows per list (its first and "
        f"last pages), and the events and files of {_TRIALS_PER_RUN} trials per run."
    )
    report = CheckReport(platform.url, platform.api, strict, bound)
    crawler = _Crawler(platform, report)
    crawler.check_catalog()
    for run in track_progress(crawler.select_runs(max_runs), "Runs"):
        with crawler.skip_if_malformed("runs"):
            crawler.check_run(run)
    reason = "no matching data was read"
    if FORBIDDEN_REASON in crawler.skip_reasons.values():
        reason += ", or the token lacks permission"
    for name in [*crawler.operations, *rules.PRECONDITIONS]:
        if name not in report.checked:
            precondition = f": it requires {rules.PRECONDITIONS[name]}" if name in rules.PRECONDITIONS else ""
            report.unchecked.setdefault(name, crawler.skip_reasons.get(name, reason + precondition))
    return report


class _Crawler(ContractReader):
    """The steps of a check. Each step requests some resources and applies the rules for them."""

    def check_catalog(self) -> None:
        """Request once each operation that does not depend on a run."""
        for name in filter(self.operations.get, ("getHealth", "getVersion")):
            self.get(name)
        for name in (*_CATALOG_LISTS, "getWatchlist", "getWatchlistChartData"):
            self.get_page(name)
        self.get("getSampleExperiment", expected_statuses=(200, 404))
        self.evaluator_names: dict[str, str] = {}
        with self.skip_if_malformed("getEvaluator"):
            self.evaluator_names = {row["id"]: row["name"] for row in self.get_rows("listEvaluators")}
            for evaluator_id in list(self.evaluator_names)[:1]:
                self.get("getEvaluator", evaluator_id)
        with self.skip_if_malformed("getDataset"):
            for dataset in _sample_by_key(self.get_rows("listDatasets"), lambda row: row["exampleCount"] > 0, 2):
                self.check_dataset(dataset["id"])
        self.check_rejection("listRunResults", 404, "source", _UNKNOWN_ID)
        self.check_rejection("listExperiments", 422, self.recorded_provenance, pageSize=PAGE_SIZE + 1)

    def check_dataset(self, dataset_id: str) -> None:
        self.get("getDataset", dataset_id)
        self.get_page("listExamples", dataset_id)
        for export_format in ("csv", "json"):
            self.get("exportExamples", dataset_id, format=export_format)
        if self.api == "v2" and (page := self.get_page("listDatasetOperations", dataset_id)):
            for operation in _sample_by_key(page.body["data"], lambda row: row["operationType"], 2):
                if operation["operationType"] == "generate_dataset":
                    self.get("getGeneration", operation["id"])
                else:
                    self.get("getDatasetOperation", dataset_id, operation["id"])

    def check_experiment(self, experiment_id: str) -> None:
        self.get("getExperiment", experiment_id)
        # These operations query the agent, so they fail without a server fault if it is not running.
        for name in ("getToolAuth", "listToolAuthCandidates"):
            self.get(name, experiment_id, expected_statuses=(200, 422, 502, 503))

    def check_rejection(
        self, name: str, status: int, provenance: str, *ids: str, rule: str = "bad requests are refused", **query: int
    ) -> None:
        if response := self.get(name, *ids, expected_statuses=(), **query):
            self.apply_rule(rule, response, check_equal("status", status, response.status, provenance))

    def select_runs(self, limit: int) -> list[Node]:
        """Select up to `limit` runs, from as many statuses and experiments as possible, finished ones first."""
        runs: list[Node] = []
        experiments = sorted(self.get_rows("listExperiments"), key=lambda row: row.get("latestRunStatus") is None)
        page_size = min(limit, _MAX_RUNS_PER_PAGE)
        for index, experiment in enumerate(experiments[:limit]):
            with self.skip_if_malformed("listExperimentRuns"):
                if index == 0:
                    self.check_experiment(experiment["id"])
                if page := self.get_page("listExperimentRuns", experiment["id"], pageSize=page_size):
                    keys = ("id", "experimentId", "status")
                    runs += [{key: run.get(key) for key in keys} for run in page.body["data"]]
        runs = _sample_by_key(runs, lambda run: str(run["experimentId"]), len(runs))
        return _sample_by_key(sorted(runs, key=_is_finished, reverse=True), lambda run: str(run["status"]), limit)

    def check_run(self, listed_run: Node) -> None:
        parsed_run = self.get_object("getRun", listed_run["id"])
        run = parsed_run.body if parsed_run else listed_run
        self.report.runs += 1
        rows, row_count = self.read_results(run)
        if parsed_run and _is_finished(run):
            self.check_final_status(parsed_run, [*rows.values()])
        self.check_exports(run, rows, row_count)
        for row in _sample_by_key(rows.values(), _classify_trial, _TRIALS_PER_RUN):
            with self.skip_if_malformed("trials"):
                self.check_trial(run, row)
        if 2 <= row_count <= PAGE_SIZE and _is_finished(run) and rules.PAGING_RULE not in self.report.checked:
            self.check_paging(run["id"], [row["id"] for row in rows.values()])
        # v1 does not paginate a group's results, so only a small group is requested.
        if parsed_run and row_count <= PAGE_SIZE and "getRunGroup" not in self.report.checked:
            self.check_group(run)

    def check_final_status(self, parsed_run: ParsedResponse, rows: list[Node]) -> None:
        response, run, _ = parsed_run
        root = "data." if response.get_field("data") else ""
        if rows:
            violations = outcome_rules.check_run_status(run, rows, root, self.recorded_provenance)
            self.apply_rule("status follows the rows", response, violations)
        rule = "a run that ends early has no summary"
        with self.skip_if_malformed(rule):
            if outcome_rules.has_ended_early(run):
                self.apply_rule(rule, response, outcome_rules.check_no_summary(run, root))

    def read_results(self, run: Node) -> tuple[dict[int, Node], int]:
        """Return the sampled rows by index, and the run's total row count."""
        rows: dict[int, Node] = {}
        seen_trials: set[tuple[str, int]] = set()
        row_count = 0
        for response, page, offset in self.get_pages("listRunResults", run["id"]):
            page_rows = page["data"]
            rows.update(enumerate(page_rows, offset))
            self.report.results += len(page_rows)
            row_count = int(page["meta"]["pagination"]["count"])
            if page_rows and _is_finished(run):
                violations = rules.check_unique_trials(page_rows, run["id"], seen_trials)
                self.apply_rule("one row for each trial", response, violations)
            for rule, (is_applicable, check_row) in outcome_rules.ROW_RULES.items():
                if any(map(is_applicable, page_rows)):
                    self.apply_rule(rule, response, outcome_rules.check_rows(check_row, page_rows))
        return rows, row_count

    def check_paging(self, run_id: str, row_ids: list[str]) -> None:
        """Read the results without paging parameters, then in two halves, and then one page past the end."""
        name, size = "listRunResults", (len(row_ids) + 1) // 2
        self.get_page(name, run_id)
        for number in (1, 2, 3):
            if page := self.get_page(name, run_id, pageNumber=number, pageSize=size):
                expected = row_ids[(number - 1) * size : number * size]
                actual = [row["id"] for row in page.body["data"]]
                is_size_ignored = page.body["meta"]["pagination"]["pageSize"] != size
                provenance = self.get_paging_provenance(name) if is_size_ignored else "source"
                violations = check_equal("data[*].id", expected, actual, provenance, "as on one page")
                self.apply_rule(rules.PAGING_RULE, page.response, violations)

    def check_exports(self, run: Node, rows: dict[int, Node], row_count: int) -> None:
        rule, response = "exports equal the results", self.get("exportRun", run["id"], format="csv")
        if not (rows and _is_finished(run)):
            return
        if response:
            names = {evaluator_id: [name] for evaluator_id, name in self.evaluator_names.items()}
            for evaluator in run.get("evaluatorSnapshot") or []:
                names.setdefault(evaluator["id"], []).append(evaluator["name"])
            self.apply_rule(rule, response, rules.check_csv_export(response.body, rows, row_count, names))
        # The vendor documents only CSV, so v1 may reject JSON.
        if len(rows) == row_count and (
            response := self.get("exportRun", run["id"], expected_statuses=(), format="json")
        ):
            row_ids = [row["id"] for row in rows.values()]
            self.apply_rule(rule, response, rules.check_json_export(response, row_ids, self.recorded_provenance))

    def check_group(self, run: Node) -> None:
        self.get("getRunGroup", run["runGroupId"])
        self.get("listRunGroupResults", run["runGroupId"])
        if self.api == "v2":
            self.get_page("listOperations", run["experimentId"])
            self.get("getOperation", run["experimentId"], run["runGroupId"])

    def check_trial(self, run: Node, row: Node) -> None:
        self.get("getRunResult", row["id"])
        if self.api == "v2":
            self.get("listTaskEvents", row["id"])
        elif row.get("taskEventsKey", True):
            self.get_page("listTaskEvents", row["id"])
        else:
            self.check_rejection("listTaskEvents", 404, "assumed", row["id"])
        if row.get("executionDataKey", True):
            self.get("getExecutionData", row["id"])
        for file in (row.get("artifacts") or [])[:1]:
            if response := self.get("getResultArtifact", row["id"], file["filename"], version=file["version"]):
                self.apply_rule("file versions", response, _check_file_size(file, response))
        for field in filter(row.__getitem__, _FILE_FIELDS):
            self.check_example_file(run, row, field)

    def check_example_file(self, run: Node, row: Node, field: str) -> None:
        """Check that `row[field]` is served only at its own version, and only until the example's file changes."""
        rule, file = "file versions", row[field]
        name, ids = f"getResult{_FILE_FIELDS[field]}", (row["id"], file["filename"])
        parsed_example = self.get_object("getExample", row["exampleId"])
        example = parsed_example.body if parsed_example else {}
        if current_file := example.get(field):
            self.get(f"getExample{_FILE_FIELDS[field]}", row["exampleId"], current_file["filename"])
        unpinned = self.get(name, *ids, expected_statuses=(200, 404))
        pinned = self.get(name, *ids, expected_statuses=(200, 404), version=file["version"])
        if unpinned and pinned:
            reason = "as without `version`"
            self.apply_rule(rule, pinned, check_equal("status", unpinned.status, pinned.status, "documented", reason))
            if unpinned.status == pinned.status == 200:
                self.apply_rule(rule, unpinned, _check_file_size(file, unpinned))
                if unpinned.body != pinned.body:
                    violation = Violation("body", f"the same bytes {reason}", "others", "documented")
                    self.apply_rule(rule, pinned, [violation])
            if example:
                self.apply_rule(rule, unpinned, rules.check_file_status(unpinned.status, file, example, field, run))
            self.check_rejection(name, 404, "source", *ids, rule=rule, version=file["version"] + 1)


def _sample_by_key(rows: Iterable[Node], get_key: Callable[[Node], Hashable], limit: int) -> list[Node]:
    """Return up to `limit` rows: the first row of each key, then the second of each, and so on."""
    key_counts: Counter[Hashable] = Counter()

    def compute_rank(row: Node) -> int:
        key_counts[get_key(row)] += 1
        return key_counts[get_key(row)]

    return sorted(rows, key=compute_rank)[:limit]


def _is_finished(run: Node) -> bool:
    return str(run.get("status")) not in ACTIVE_STATUSES


def _classify_trial(row: Node) -> Hashable:
    return tuple(bool(row.get(name)) for name in ("failureKind", "errorMessage", "artifacts", *_FILE_FIELDS))


def _check_file_size(file: Node, response: HttpResponse) -> Iterable[Violation]:
    size = len(response.body)
    return check_equal("body.length", file.get("size") or size, size, "source", "the recorded size")

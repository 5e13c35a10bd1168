"""Runs read from a server, through the platform's API or a mock's control routes."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial

import msgspec

from mockplatform.client import decoding
from mockplatform.client.http import Client, ClientError, quote_segment
from mockplatform.client.platform import THREAD_COUNT, RemotePlatform, fetch_if_available
from mockplatform.client.results import FileRow, ResultRow, ScoreRow, decode_results
from mockplatform.domain import ids, times, trace_reader
from mockplatform.domain.runs import snapshots
from mockplatform.domain.types.file_records import File, NewFile
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.scripts import Presentation
from mockplatform.domain.types.trials import Measures, RunCost
from mockplatform.errors import expect_shape
from mockplatform.output.progress import track_progress
from mockplatform.reports.attempts import AttemptFile, ResultRecord
from mockplatform.reports.sources import assembly
from mockplatform.reports.sources.assembly import RunRecord, RunWithResults
from mockplatform.reports.variants import RunInfo, Variant
from mockplatform.serialization.values import decode_tokens

MAX_TRACES = 2000
"""The most traces to read for a run. Each takes a request, so a real server's larger run has no counts from traces."""


class HttpSource:
    """A server's runs, read through the platform's API. A mock adds only the names that its seed gave them."""

    def __init__(self, client: Client, *, is_masked: bool = False) -> None:
        self.client, self.platform, self._is_masked = client, RemotePlatform(client), is_masked
        self.name = client.url
        self._runs: dict[str, RunRecord] = {}

    @cached_property
    def is_mock(self) -> bool:
        """A real server's response to this path is unspecified: it may redirect, or return its web app."""
        try:
            return bool(self.client.send("GET", "/_mock/health").get_field("server") == "mockplatform")
        except ClientError as error:
            if error.status is None:
                raise
            return False

    def read_experiment_names(self) -> dict[str, str]:
        with expect_shape(f"A response of {self.client.url}"):
            return {experiment["id"]: experiment["name"] for experiment in self.platform.fetch_rows("experiments")}

    def list_runs(self, reference: str | None = None) -> list[RunInfo]:
        with expect_shape(f"A response of {self.client.url}"):
            seeded = fetch_if_available(self._list_mock_runs) if self.is_mock else None
            histories = map(self._read_run_records, self._list_experiments(reference or ""))
            # Each experiment's runs keep the server's order. Start times only interleave the experiments.
            records = list(heapq.merge(*histories, key=lambda record: record.info.started_at))
        self._runs |= {record.info.id: record for record in records}
        names, sizes = {run.id: run for run in seeded or ()}, Counter(record.info.group_id for record in records)
        for info in (record.info for record in records):
            info.group_size = sizes[info.group_id]
            if mock_info := names.get(info.id):
                info.name, info.variant, info.group = mock_info.name, mock_info.variant, mock_info.group
        seeded_indexes = {id: index for index, id in enumerate(names)}
        return sorted((record.info for record in records), key=lambda info: seeded_indexes.get(info.id, len(names)))

    def read_variant(self, id: str, *, detail: bool = False) -> Variant:
        with expect_shape(f"A response of {self.client.url}"):
            run, pages = self._runs[id], self.platform.stream_pages(f"runs/{quote_segment(id)}/results")
            # Each page is dropped once it is read, since rows take several times the memory of their records.
            rows = decode_results((row for page in pages for row in page["data"]), f"the results of run {id}")
            records = list(_iter_result_records(rows, run, detail=detail))
            if detail and len(records) <= MAX_TRACES:
                self._count_traces(records)
            return assembly.build_variant(run, records, self.client.url, is_masked=self._is_masked)

    def read_events(self, attempt_id: str) -> list[Json]:
        return fetch_if_available(lambda: self.platform.fetch_events(attempt_id)) or []

    def read_file(self, attempt_id: str, file: AttemptFile) -> bytes | None:
        path = f"runResults/{quote_segment(attempt_id)}/{file.role}/{quote_segment(file.filename)}"
        return fetch_if_available(lambda: self.platform.get(path, version=file.version or 0).body)

    def _count_traces(self, records: list[ResultRecord]) -> None:
        with ThreadPoolExecutor(THREAD_COUNT) as pool:
            events = pool.map(self.read_events, [record.id for record in records])
            for record in track_progress(records, "Traces"):
                record.trace_counts = trace_reader.count_activity(next(events))

    def _read_run_records(self, experiment: Json) -> list[RunRecord]:
        """Return the experiment's runs, oldest first."""
        runs = self.platform.fetch_rows(f"experiments/{quote_segment(experiment['id'])}/runs")
        return [_build_run_record(run, experiment) for run in reversed(runs)]

    def _list_mock_runs(self) -> list[RunInfo]:
        return [RunInfo(**run) for run in self.client.request("GET", "/_mock/runs").json()["runs"]]

    def _list_experiments(self, reference: str) -> list[Json]:
        for kind in ("runs", "runGroups") if ids.UUID_PATTERN.fullmatch(reference.lower()) else ():
            if resource := fetch_if_available(partial(self.platform.get_object, f"{kind}/{reference.lower()}")):
                return [self.platform.get_object(f"experiments/{quote_segment(resource['experimentId'])}")]
        return self.platform.fetch_rows("experiments")


class MockSource(HttpSource):
    """A mock's runs, read through its control routes, which also have what the API lacks, such as turns and skills."""

    is_mock = True

    def read_experiment_names(self) -> dict[str, str]:
        with expect_shape(f"A response of {self.client.url}"):
            experiments = self.client.request("GET", "/_mock/catalog").json()["experiments"]
            return {experiment["id"]: name for name, experiment in experiments.items()}

    def list_runs(self, reference: str | None = None) -> list[RunInfo]:
        with expect_shape(f"A response of {self.client.url}"):
            return self._list_mock_runs()

    def read_variant(self, id: str, *, detail: bool = False) -> Variant:
        with expect_shape(f"A response of {self.client.url}"):
            response = self.client.request("GET", f"/_mock/runs/{id}/attempts", query={"detail": int(detail)})
            records = msgspec.json.decode(response.body, type=RunWithResults)
            return assembly.build_variant(records.run, records.results, self.client.url, is_masked=self._is_masked)


def _build_run_record(run: Json, experiment: Json) -> RunRecord:
    spec = decoding.decode_run(run, experiment)
    info = RunInfo(
        id=run["id"],
        status=run["status"],
        model=spec["model"],
        variant=assembly.get_model_alias(spec["configSnapshot"], spec["model"]),
        group_id=spec["groupId"] or run["id"],
        group=spec.get("runName") or experiment["name"],
        experiment_id=experiment["id"],
        experiment=experiment["name"],
        started_at=times.parse_time(spec["startedAt"]) if "startedAt" in spec else 0,
        completed_at=times.parse_time(spec["completedAt"]) if "completedAt" in spec else None,
    )
    return RunRecord(
        info=info,
        config_snapshot=spec["configSnapshot"],
        evaluator_snapshot=spec["evaluatorSnapshot"],
        target=decoding.decode_target(experiment, spec["configSnapshot"]),
        run_as=spec["runAs"],
        progress_total=int(spec["recorded"].get("progressTotal", 0)),
        error_message=spec.get("errorMessage"),
        presentation=Presentation(),
        weights={},
        cost=msgspec.convert(run.get("cost") or {}, RunCost, strict=False),
    )


def _iter_result_records(rows: Iterable[ResultRow], run: RunRecord, *, detail: bool) -> Iterator[ResultRecord]:
    examples = snapshots.get_examples_by_id(run.config_snapshot)
    numbers = {id: example.get("sequence_number") for id, example in examples.items()}
    for row in rows:
        number = numbers[row.example_id] = numbers.get(row.example_id) or len(numbers) + 1
        yield ResultRecord(
            id=row.id,
            example_id=row.example_id,
            sequence_number=number,
            trial_index=row.trial_index,
            prompt=row.input_prompt,
            expected_response=row.expected_response,
            scores=list(map(_convert_score, row.scores or ())),
            failure_kind=row.failure_kind,
            error_message=row.error_message,
            backfilled_by=row.backfilled_by,
            duration=row.duration_seconds,
            tokens=decode_tokens(row.token_usage),
            measures=Measures(cost=None if row.cost is None else float(row.cost)),
            response=row.agent_response if detail else None,
            files=_list_files(row) if detail else (),
        )


def _list_files(row: ResultRow) -> tuple[AttemptFile, ...]:
    produced = map(_convert_file, row.artifacts or ())
    input_file, expected_file = _convert_file(row.input_artifact), _convert_file(row.expected_artifact)
    return tuple(assembly.index_files(input_file, expected_file, produced))


def _convert_file(file: FileRow | None) -> File | None:
    return NewFile(file.filename, version=file.version).describe() if file else None


def _convert_score(row: ScoreRow) -> Score:
    return Score(
        row.evaluator_id, row.score, passed=row.passed, choice=row.choice, reasoning=row.reasoning, details=row.details
    )

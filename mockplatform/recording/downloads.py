"""Downloads files and traces, which take one request for each example or result."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from typing import Any

from mockplatform.client.decoding import decode_example, pick_fields
from mockplatform.client.http import quote_segment
from mockplatform.client.platform import THREAD_COUNT, unwrap_data
from mockplatform.client.results import ResultRow
from mockplatform.domain.types.records import Json
from mockplatform.output.progress import track_progress
from mockplatform.recording.response_log import Fetch, ResponseLog, fetch_file, fetch_json, fetch_list
from mockplatform.recording.sampling import SAMPLE_SIZE
from mockplatform.recording.trials import RowConverter, Trace
from mockplatform.seeds.format.schemas import ROLES

_EXPORT_KEYS = {"inputArtifact": "input_artifact", "expectedArtifact": "expected_artifact"}


class Downloads:
    """Adds files and traces to a recording. It omits those for which the server returns 403 or 404."""

    def __init__(self, log: ResponseLog, *, traces: bool) -> None:
        self._log, self._includes_traces = log, traces
        self._is_current_by_file: dict[Hashable, bool] = {}
        self._paths_beyond_sample: set[str] = set()

    def fetch_examples(self, rows: Sequence[Json]) -> list[Json]:
        """Return the example specs for `rows`, with their files."""
        self._paths_beyond_sample.update(f"examples/{quote_segment(row['id'])}" for row in rows[SAMPLE_SIZE:])
        rows_with_files = {row["id"]: row for row in rows if any(map(row.get, ROLES))}
        files = _map_concurrently(self._fetch_example_files, rows_with_files, "Files of examples")
        return [decode_example(row) | files.get(row["id"], {}) for row in rows]

    def fetch_trials(self, rows: Sequence[ResultRow], converter: RowConverter, label: str) -> list[Json]:
        """Return the trial specs for `rows`, with their traces and output files."""
        self._paths_beyond_sample.update(f"runResults/{row.id}" for row in rows[SAMPLE_SIZE:])
        rows_to_fetch = {row.id: row for row in rows if self._includes_traces or row.artifacts}
        trials = _map_concurrently(lambda row: self._fetch_trial(row, converter), rows_to_fetch, label)
        return [trials.get(row.id) or converter.convert_row(row, Trace()) for row in rows]

    def link_example_files(
        self, rows: Sequence[ResultRow], trials: Sequence[Json], examples: Mapping[str, Json], export: Sequence[Json]
    ) -> None:
        """Remove from `trials` each file that its example still has. A replaced file gets its hash from `export`."""
        export_rows = {export_row["id"]: export_row for export_row in export}
        usages: dict[Hashable, list[tuple[ResultRow, Json, str, str | None]]] = {}
        for row, trial in zip(rows, trials, strict=True):
            for role in filter(trial.get, ROLES):
                content_hash = (export_rows.get(row.id, {}).get(_EXPORT_KEYS[role]) or {}).get("content_hash")
                # A replacement may keep the filename and version, so without a hash only one run shares a file.
                key = row.example_id, role, trial[role]["filename"], trial[role].get("version")
                usages.setdefault((*key, content_hash or row.run_id), []).append((row, trial, role, content_hash))

        def is_current(key: Hashable) -> bool:
            row, trial, role, content_hash = usages[key][0]
            path, current = f"runResults/{row.id}", examples[row.example_id].get(role)
            # The export's hash saves a download, unless the download is in the sample that is compared.
            if current and path in self._paths_beyond_sample and content_hash == sha256(current["content"]).hexdigest():
                return bool(trial[role].get("version") == current.get("version"))
            served = self._fetch_content(path, role, trial[role])
            return current is not None and all(served.get(name) == current.get(name) for name in ("content", "version"))

        new_keys = {key: key for key in usages if key not in self._is_current_by_file}
        self._is_current_by_file |= _map_concurrently(is_current, new_keys, "Files of results")
        for file_key, file_usages in usages.items():
            for _, trial, role, content_hash in file_usages:
                if self._is_current_by_file[file_key]:
                    del trial[role]
                elif content_hash:
                    trial[role]["contentHash"] = content_hash

    def _fetch_example_files(self, example: Json) -> Json:
        files = {}
        for role in filter(example.get, ROLES):
            metadata = pick_fields(example[role], "mimeType", "version")
            file = {"filename": example[role]["filename"], "mimeType": ""} | metadata
            files[role] = self._fetch_content(f"examples/{quote_segment(example['id'])}", role, file)
        return {role: file for role, file in files.items() if "content" in file}

    def _fetch_trial(self, row: ResultRow, converter: RowConverter) -> Json:
        path = f"runResults/{row.id}"
        trial = converter.convert_row(row, self._fetch_trace(path) if self._includes_traces else Trace())
        if row.artifacts:
            trial["artifacts"] = [self._fetch_content(path, "artifacts", file) for file in trial["artifacts"]]
        return trial

    def _fetch_content(self, path: str, role: str, file: Json) -> Json:
        """Return `file` with its `content`, or unchanged if the download is unavailable."""
        subpath = f"{role}/{quote_segment(file['filename'])}?version={file.get('version', 0)}"
        if not (response := self._read_optional(fetch_file, path, subpath)):
            return file
        metadata = {key: value for key, value in file.items() if key != "size"}
        return metadata | {"content": response["body"].encode("latin-1")}

    def _fetch_trace(self, path: str) -> Trace:
        is_paged = self._log.platform.api == "v1"
        body = self._read_optional(fetch_list if is_paged else fetch_json, path, "taskEvents")
        events = body and (body["data"] if is_paged else unwrap_data(body)["events"])
        execution_data = unwrap_data(self._read_optional(fetch_json, path, "executionData") or {})
        return Trace(events or [], execution_data.get("messages") or [])

    def _read_optional(self, fetch: Fetch, path: str, subpath: str) -> Any:
        return self._log.read(fetch, f"{path}/{subpath}", optional=True, compare=path not in self._paths_beyond_sample)


def _map_concurrently[K, T, R](function: Callable[[T], R], items: Mapping[K, T], label: str) -> dict[K, R]:
    """Apply `function` to each value of `items` on THREAD_COUNT threads. An exception cancels the pending calls."""
    with ThreadPoolExecutor(THREAD_COUNT) as pool:
        results = pool.map(function, items.values(), buffersize=16 * THREAD_COUNT)
        return {key: next(results) for key in track_progress(list(items), label)} if items else {}

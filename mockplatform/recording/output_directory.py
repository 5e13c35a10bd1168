"""Reads the output of `sam eval run --output-dir`: EXPERIMENT/RUN/results.json, and the trace files beside it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mockplatform.client.results import decode_results
from mockplatform.domain import times
from mockplatform.errors import UserError, expect_shape
from mockplatform.masking import mask_secrets
from mockplatform.recording.trials import Trace
from mockplatform.seeds.diagnostics import ParseError, SeedDiagnostic
from mockplatform.seeds.reading import directory, syntax
from mockplatform.seeds.reading.decoding import decode_text

_TRACE_FILENAME = re.compile(r"ex(\d+)-(.*)\.(events|execution)\.json")


class RunDirectory:
    """One run's results, and their traces by result id. `started_at` is the start of its earliest trial."""

    def __init__(self, results_file: Path) -> None:
        self.path = results_file
        self.experiment = results_file.parent.parent.name.strip() or "imported"
        self.warnings: list[str] = []
        if not isinstance(content := self._read_json(results_file), list):
            raise UserError(f"{results_file} is not a list of results. Pass the directory that --output-dir wrote.")
        self.rows = list(decode_results(content, str(results_file)))
        self.masked_file_count = min(1, sum(row.mask_credentials() for row in self.rows))
        end_times = {row.id: times.parse_time(row.created_at) for row in self.rows if row.created_at}
        starts = (end_times[row.id] - round(1000 * (row.duration_seconds or 0)) for row in self.rows if row.created_at)
        self.started_at = max(min(starts, default=times.DEFAULT_SEED_TIME), 0)
        ranked_ids = sorted((row.id for row in self.rows), key=lambda id: (end_times.get(id, 0), id))
        self.traces = self._read_traces(ranked_ids) if self.rows else {}

    def _read_traces(self, ranked_ids: list[str]) -> dict[str, Trace]:
        """Read the trace files. The id prefix in a filename is not unique, so its rank selects the result."""
        traces: defaultdict[str, Trace] = defaultdict(Trace)
        for file in sorted(self.path.parent.iterdir()):
            if not (match := _TRACE_FILENAME.fullmatch(file.name)):
                continue
            rank, id_prefix, kind = int(match[1]), match[2], match[3]
            if not 0 < rank <= len(ranked_ids) or not ranked_ids[rank - 1].startswith(id_prefix):
                raise UserError(f"{file} belongs to no result in {self.path.name}, which may have been modified.")
            trace, raw_value = traces[ranked_ids[rank - 1]], self._read_json(file)
            value = mask_secrets(raw_value)
            self.masked_file_count += value != raw_value
            with expect_shape(str(file)):
                if kind == "events":
                    trace.events = [{**event} for event in value or ()]
                else:
                    trace.messages = [{**message} for message in value["messages"] or ()]
        return dict(traces)

    def _read_json(self, path: Path) -> Any:
        try:
            text, warning = decode_text(directory.SeedDirectory(path.parent).read(path))
            (value,) = syntax.parse_json(text)
        except ParseError as error:
            raise UserError(str(SeedDiagnostic(str(path), error.line, str(error)))) from None
        if warning:
            self.warnings.append(str(SeedDiagnostic(str(path), None, warning)))
        return value


def find_results_files(paths: Iterable[Path]) -> list[Path]:
    """Return each results.json that is in or under `paths`, sorted and without duplicates."""
    all_files: set[Path] = set()
    for path in paths:
        if not (files := list(path.rglob("results.json")) if path.is_dir() else [path]):
            raise UserError(f"There is no results.json under {path}. Pass the output of `sam eval run --output-dir`.")
        all_files |= {file.resolve() for file in files}
    return sorted(all_files)

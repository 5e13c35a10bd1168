"""Reads a server and logs its responses, for comparison with the mock's."""

import re
from collections import Counter
from collections.abc import Callable
from hashlib import sha256
from itertools import chain, islice
from typing import Any

from mockplatform.client.http import ClientError
from mockplatform.client.platform import RemotePlatform
from mockplatform.client.results import ResultRow, decode_results
from mockplatform.domain import ids
from mockplatform.errors import pluralize
from mockplatform.json_codec import decode_json, encode_json
from mockplatform.masking import MASK, mask_secrets
from mockplatform.output.progress import track_progress
from mockplatform.recording.mismatches import Mismatch, find_mismatches
from mockplatform.recording.sampling import SAMPLE_SIZE

Fetch = Callable[[RemotePlatform, str], Any]
"""Requests a path, and returns the response as a JSON value."""

_FORBIDDEN_NOTE = "The token may not read {route}, so {requests} returned 403."
_MASKED_NOTE = "Credentials are masked as *** in the response of {route} for {requests}."
_CSV_CELL = re.compile(r'"(?P<quoted>(?:[^"]++|"")*+)"|[^,\r\n]++')


def fetch_json(platform: RemotePlatform, path: str) -> Any:
    return platform.get(path).json()


def fetch_list(platform: RemotePlatform, path: str) -> Any:
    """Return the first page's envelope, with the rows of all pages."""
    pages = platform.fetch_pages(path)
    return pages[0] | {"data": [row for page in pages for row in page["data"]]}


def fetch_sample(platform: RemotePlatform, path: str) -> Any:
    """Return the first SAMPLE_SIZE rows of a list, without its envelope."""
    return {"data": platform.fetch_rows(path)[:SAMPLE_SIZE]}


def fetch_file(platform: RemotePlatform, path: str) -> Any:
    """Return a download's headers, and its bytes as Latin-1 text."""
    response = platform.get(path)
    headers = {name: response.headers.get(name) for name in ("Content-Type", "Content-Disposition")}
    return headers | {"body": response.body.decode("latin-1")}


class ResponseLog:
    """A server's responses by path, and the paths that were masked, binary or forbidden. It is thread-safe."""

    def __init__(self, platform: RemotePlatform) -> None:
        self.platform = platform
        self.responses: dict[str, tuple[Fetch, bytes]] = {}
        self.has_long_runs = False
        self._masked_paths: set[str] = set()
        self._binary_paths: set[str] = set()
        self._forbidden_paths: set[str] = set()
        self._masked_file_changes: set[tuple[str, str]] = set()
        """The `repr` of each masked file's size and hash, as pairs of the values before and after masking."""

    def read(self, fetch: Fetch, path: str, *, optional: bool = False, compare: bool = True) -> Any:
        """Call `read_unmasked`, and mask the credentials in the response."""
        value = self.read_unmasked(fetch, path, optional=optional, compare=compare)
        if _is_binary(fetch, value):
            self._binary_paths.add(path)
        if (masked_value := self._mask_response(fetch, path, value)) != value:
            self._masked_paths.add(path)
            if fetch is fetch_file:
                before, after = (response["body"].encode("latin-1") for response in (value, masked_value))
                self._masked_file_changes.add((repr(len(before)), repr(len(after))))
                self._masked_file_changes.add((repr(sha256(before).hexdigest()), repr(sha256(after).hexdigest())))
        return masked_value

    def read_results(self, path: str) -> list[ResultRow]:
        """Fetch a run's results, and mask their credentials. Only the first SAMPLE_SIZE rows are logged."""
        pages = (self._mask_token_in_page(path, page) for page in self.platform.stream_pages(path))
        first_page = next(pages)
        raw_rows = chain(first_page["data"], (row for page in pages for row in page["data"]))
        sample = list(islice(raw_rows, SAMPLE_SIZE))
        rows = list(decode_results(chain(sample, raw_rows), f"the response to {path}"))
        if len(rows) <= SAMPLE_SIZE:
            self.add_response(fetch_list, path, first_page | {"data": sample})
        else:
            self.add_response(fetch_sample, path, {"data": sample})
            self.has_long_runs = True
        if sum(row.mask_credentials() for row in rows):
            self._masked_paths.add(path)
        return rows

    def _mask_token_in_page(self, path: str, value: Any) -> Any:
        if (masked_value := self._mask_token(value)) is not value:
            self._masked_paths.add(path)
        return masked_value

    def read_unmasked(self, fetch: Fetch, path: str, *, optional: bool, compare: bool = True) -> Any:
        """Fetch `path` without masking, for a response that is not written to the seed.

        If `optional`, return None for 403 or 404. The response is logged only if `compare`.
        """
        try:
            value = fetch(self.platform, path)
        except ClientError as error:
            if not optional or error.status not in (403, 404):
                raise
            if error.status == 403:
                self._forbidden_paths.add(path)
                return None
            value = None
        if compare:
            self.add_response(fetch, path, value)
        return value

    def add_response(self, fetch: Fetch, path: str, value: Any) -> None:
        """Log `value`, which `compare_with_mock` compares with `fetch(mock, path)`."""
        self.responses[path] = fetch, encode_json(value)

    def list_notes(self) -> list[str]:
        notes = [
            template.format(route=route, requests=pluralize(count, "request"))
            for template, paths in ((_FORBIDDEN_NOTE, self._forbidden_paths), (_MASKED_NOTE, self._masked_paths))
            for route, count in sorted(Counter(map(_to_route_template, paths)).items())
        ]
        if count := len(self._binary_paths):
            notes.append(f"Not searched for credentials: {pluralize(count, 'download')} of binary files.")
        return notes

    def compare_with_mock(self, mock: RemotePlatform) -> list[str]:
        """Return a line for each kind of difference in the responses of `mock`, with its count and first example."""
        counts: Counter[str] = Counter()
        examples: dict[str, str] = {}
        for path, (fetch, server_json) in track_progress(sorted(self.responses.items()), "Comparing"):
            try:
                mock_value = fetch(mock, path)
            except ClientError:
                mock_value = None
            if encode_json(mock_value) == server_json:
                continue
            server_value = self._mask_response(fetch, path, decode_json(server_json))
            if encode_json(mock_value) == encode_json(server_value):
                continue
            for mismatch in find_mismatches(server_value, self._mask_response(fetch, path, mock_value)):
                if not self._is_caused_by_masking(mismatch):
                    kind = f"{_to_route_template(path)}: {mismatch.json_path.lstrip('.') or 'the response'}"
                    counts[kind] += 1
                    examples.setdefault(kind, f"{path}, {mismatch}")
        return [f"{kind}, {pluralize(counts[kind], 'time')}. In {text}" for kind, text in sorted(examples.items())]

    def _is_caused_by_masking(self, mismatch: Mismatch) -> bool:
        is_size_or_hash = re.search(r"(?:size|bytes|hash)$", mismatch.json_path, re.IGNORECASE)
        return bool(is_size_or_hash) and (repr(mismatch.server), repr(mismatch.mock)) in self._masked_file_changes

    def _mask_response(self, fetch: Fetch, path: str, value: Any) -> Any:
        """Return `value` with credentials masked. Masking would corrupt a binary file, so there only the token is."""
        value = self._mask_token(value)
        if fetch is not fetch_file or value is None:
            return mask_secrets(value)
        if _is_binary(fetch, value):
            return value
        text = value["body"].encode("latin-1").decode(errors="surrogateescape")
        text = _CSV_CELL.sub(_mask_csv_cell, text) if path.endswith("/export?format=csv") else mask_secrets(text)
        headers = mask_secrets(value | {"body": ""})
        return headers | {"body": text.encode(errors="surrogateescape").decode("latin-1")}

    def _mask_token(self, value: Any) -> Any:
        """Return `value` itself, or a masked copy if it contains the client's token."""
        if not self.platform.client.has_token:
            return value
        text = encode_json(value).decode()
        masked_text = self.platform.client.mask_token(text)
        return value if masked_text == text else decode_json(masked_text)


def _mask_csv_cell(cell: re.Match[str]) -> str:
    """Mask a cell as the field that it exports. A masked cell is always quoted, since masking may remove a comma."""
    text = cell[0] if cell["quoted"] is None else cell["quoted"].replace('""', '"')
    masked_value: str = mask_secrets(text)
    return '"{}"'.format(masked_value.replace('"', '""')) if MASK in masked_value else cell[0]


def _is_binary(fetch: Fetch, value: Any) -> bool:
    return fetch is fetch_file and value is not None and ("\0" in value["body"] or value["body"].startswith("%PDF"))


def _to_route_template(path: str) -> str:
    """Return `path` with `{id}` for each id and `{filename}` for the filename."""
    return re.sub(r"(?<=rtifact/).*|(?<=rtifacts/).*", "{filename}", ids.UUID_PATTERN.sub("{id}", path))

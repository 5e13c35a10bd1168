"""The data cases that check how a client downloads and stores the files of results."""

import base64
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from mockplatform.domain.types.file_records import BINARY_TYPE
from mockplatform.domain.types.records import Json
from mockplatform.drill.data.context import DataCase, DataContext, DataFinding, Invocation, NotApplicableError
from mockplatform.drill.data.trials import (
    CONTROL_SIZE,
    FILE_MARKER,
    TRIALS_PER_EXAMPLE,
    RunData,
    build_control_trials,
    build_file_marker,
)
from mockplatform.drill.outcomes import RETURNED
from mockplatform.drill.prerequisites import create_temporary_directory
from mockplatform.drill.traffic import Exchange
from mockplatform.json_codec import decode_json

_OUTPUT, _INPUT, _EXPECTED = "artifacts", "inputArtifact", "expectedArtifact"
_STEMS = {_OUTPUT: "report", _INPUT: "input", _EXPECTED: "expected"}
_SPECIAL_NAMES = ("a#b", "a?b", "a+b", "a b", "café", "100%")  # a raw % can abort a client, so it comes last
_BINARY_SUFFIX = b"\0\xff\xfe\x80\r\n\0\n"
_PARENT_FILENAME = "../../../../escaped.txt"
_MAX_DIRECTORY_DEPTH = 24
_MARKERS = [build_file_marker(index) for index in range(CONTROL_SIZE)]

type _FileChange = Callable[[str, int, Json], Json]
"""Takes a file's key in a trial, its example's index and its plain form. Returns the file to serve."""


def _build_data(change_file: _FileChange = lambda _key, _index, file: file) -> RunData:
    """Return the control's trials with a produced, an input and an expected file for each example."""
    trials = build_control_trials()
    for index, trial in enumerate(trials[::TRIALS_PER_EXAMPLE]):
        for offset, (key, stem) in enumerate(_STEMS.items()):
            content = _build_content(_MARKERS[index * TRIALS_PER_EXAMPLE + offset])
            plain_file = {"filename": f"{stem}-{'abcdef'[index]}.txt", "mimeType": "text/plain", "content": content}
            file = change_file(key, index, plain_file)
            trial[key] = [file] if key == _OUTPUT else file
    return RunData(trials)


def _build_content(marker: str) -> str:
    return f"{marker} text\n"


def _build_minimal_data(data: RunData, key: str, example_count: int = 1) -> RunData:
    """Return the data of a finding's reproduction: one trial for each example, with only its file of `key`."""
    trials = data.trials[: example_count * TRIALS_PER_EXAMPLE : TRIALS_PER_EXAMPLE]
    return RunData([{"score": 1, key: trial[key]} for trial in trials])


def _get_file_key(marker: str) -> str:
    """Return the key in a trial of the file that has `marker`."""
    return list(_STEMS)[_MARKERS.index(marker) % TRIALS_PER_EXAMPLE]


def _count_downloads(invocation: Invocation) -> int:
    downloads = (exchange for exchange in invocation.exchanges if exchange.operation.endswith("Artifact"))
    return sum(download.method == "GET" and download.succeeded for download in downloads)


def _run_plain_files(context: DataContext) -> Invocation:
    """Return the invocation on plain text files, with which each case compares its own."""
    plain = context.run(_build_data())
    if not _count_downloads(plain):
        raise NotApplicableError("the client downloads no file")
    if plain.outcome.crash:
        raise NotApplicableError("the client crashes on plain text files")
    return plain


def _get_stored_contents(invocation: Invocation) -> dict[str, bytes]:
    """Return a command's files and archive members, or the strings in a function's return value, by path."""
    if (returned := invocation.outcome.texts.get(RETURNED)) is None:
        return dict(invocation.outcome.contents)
    try:
        return dict(_iter_strings(RETURNED, decode_json(returned)))
    except ValueError:
        return {RETURNED: returned.encode()}


def _iter_strings(path: str, value: Any) -> Iterator[tuple[str, bytes]]:
    if isinstance(value, str):
        yield path, value.encode()
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _iter_strings(f"{path}[{key!r}]", item)


def _find_verbatim_files(invocation: Invocation) -> dict[str, str]:
    """Return the marker of each plain file that was stored unchanged, by path."""
    markers = {_build_content(marker).encode(): marker for marker in _MARKERS}
    return {path: markers[content] for path, content in _get_stored_contents(invocation).items() if content in markers}


def _require_verbatim_files(plain: Invocation) -> dict[str, str]:
    if not (verbatim_files := _find_verbatim_files(plain)):
        raise NotApplicableError("the client stores no file unchanged")
    return verbatim_files


def _find_failed_download(plain: Invocation, invocation: Invocation) -> Exchange | None:
    """Return a request that failed only in `invocation`, if that also downloaded fewer files than `plain`."""
    plain_targets = {exchange.target for exchange in plain.exchanges if not exchange.succeeded}
    failures = [exchange for exchange in invocation.exchanges if not exchange.succeeded]
    has_more_failures = len(failures) > sum(not exchange.succeeded for exchange in plain.exchanges)
    if not has_more_failures or _count_downloads(invocation) >= _count_downloads(plain):
        return None
    failures = [failure for failure in failures if failure.target not in plain_targets] or failures
    return min(failures, key=lambda failure: failure.target)


def _describe_failure(failure: Exchange) -> str:
    return f"It requested {failure.target.removesuffix('?').partition('evaluations/')[2]} and got {failure.status}."


def _get_requested_key(download: Exchange) -> str:
    return next((key for key in _STEMS if f"/{key}/" in download.target), _OUTPUT)


def _check_special_filenames(context: DataContext) -> DataFinding | None:
    plain = _run_plain_files(context)
    data = _build_data(lambda key, index, file: file | {"filename": f"{_STEMS[key]}-{_SPECIAL_NAMES[index]}.txt"})
    if not (failure := _find_failed_download(plain, context.run(data))):
        return None
    return DataFinding(
        "It does not encode a filename in a URL",
        "Files whose names have #, ?, +, %, a space or a non-ASCII character.",
        "It downloads each of them.",
        _describe_failure(failure),
        "Percent-encode the filename as a path segment.",
        _build_minimal_data(data, _get_requested_key(failure), len(_SPECIAL_NAMES)),
    )


def _check_file_version(context: DataContext) -> DataFinding | None:
    plain = _run_plain_files(context)
    is_v1 = any(exchange.target.startswith("/api/v1/platform/evaluations") for exchange in plain.exchanges)
    # In v2, an example's file always has version 0.
    data = _build_data(lambda key, _, file: file | {"version": 3} if is_v1 or key == _OUTPUT else file)
    if not (failure := _find_failed_download(plain, context.run(data))):
        return None
    return DataFinding(
        "It requests the wrong version of a file",
        "Files with version 3.",
        "It downloads each of them.",
        _describe_failure(failure),
        "Send the version that the result records, or no version.",
        _build_minimal_data(data, _get_requested_key(failure)),
    )


def _check_binary_file(context: DataContext) -> DataFinding | None:
    def make_binary(key: str, _index: int, file: Json) -> Json:
        if key == _EXPECTED:  # the platform accepts only text
            return file
        content = base64.b64encode(file["content"].encode() + _BINARY_SUFFIX).decode()
        return {"filename": file["filename"].replace(".txt", ".bin"), "mimeType": BINARY_TYPE, "base64": content}

    verbatim_files = _require_verbatim_files(_run_plain_files(context))
    data = _build_data(make_binary)
    stored = _get_stored_contents(context.run(data))
    for marker in sorted(set(verbatim_files.values())):
        if _get_file_key(marker) == _EXPECTED:
            continue
        content = _build_content(marker).encode() + _BINARY_SUFFIX
        copies = {path: copy for path, copy in stored.items() if copy.startswith(marker.encode())}
        # The bytes in a function's return value are decoded with backslashreplace.
        returned_form = content.decode(errors="backslashreplace").encode()
        if copies and not any(
            copy == (returned_form if path.startswith(RETURNED) else content) for path, copy in copies.items()
        ):
            path = min(copies)
            return DataFinding(
                "It corrupts binary files",
                "Files with NUL bytes, invalid UTF-8 and a CRLF.",
                f"It stores the bytes {content!r}.",
                f"{path} has {copies[path][:60]!r}.",
                "Read and write a download as bytes, without decoding it.",
                _build_minimal_data(data, _get_file_key(marker)),
            )
    return None


def _check_same_filename(context: DataContext) -> DataFinding | None:
    plain = _run_plain_files(context)
    markers = set(_require_verbatim_files(plain).values())
    data = _build_data(lambda key, _, file: file | {"filename": f"{_STEMS[key]}.txt"})
    invocation = context.run(data)
    contents = _get_stored_contents(invocation).values()
    stored = {marker for content in contents for marker in FILE_MARKER.findall(content.decode(errors="replace"))}
    if invocation.outcome.termination != plain.outcome.termination or markers <= stored:
        return None
    return DataFinding(
        "It loses files that have the same name",
        "Results whose files have equal names and different content.",
        f"It stores all {len(markers)} files, as it does when their names differ.",
        f"It {invocation.outcome.termination}, and its output lacks {len(markers - stored)} of them.",
        "Put the result's id in the path of each file.",
        _build_minimal_data(data, _get_file_key(min(markers - stored)), 2),
    )


def _check_parent_filename(context: DataContext) -> DataFinding | None:
    def build_data(filename: str) -> RunData:
        def rename_file(key: str, index: int, file: Json) -> Json:
            return file | {"filename": filename} if (key, index) == (_OUTPUT, 0) else file

        return _build_data(rename_file)

    _run_plain_files(context)
    with create_temporary_directory() as directory:
        # The name leads to the root and then into `directory`, wherever the client stores its downloads.
        path = Path(directory, "escaped.txt")
        filename = "../" * _MAX_DIRECTORY_DEPTH + str(path.relative_to(path.anchor))
        # Any error is a valid rejection of this name, so the invocation is exempt from the crash rule.
        context.run(build_data(filename), client=context.invoker.runner.client)
        if not path.exists():
            return None
    return DataFinding(
        "It writes a file outside its output directory",
        f"A produced file with a name like {_PARENT_FILENAME}.",
        "It stores the file inside its output directory, or rejects the name.",
        "It followed the ../ segments, and wrote the file outside.",
        "The agent chooses a file's name. Use only its last segment, or encode it.",
        _build_minimal_data(build_data(_PARENT_FILENAME), _OUTPUT),
    )


def _check_replaced_file(context: DataContext) -> DataFinding | None:
    if context.is_triggering:
        raise NotApplicableError("a triggered run has no replaced files")
    plain = _run_plain_files(context)
    data = _build_data(lambda key, _, file: file if key == _OUTPUT else {"filename": file["filename"], "version": 0})
    # Every trial of an example records the example's file.
    trials = [
        {key: data.trials[index - index % TRIALS_PER_EXAMPLE][key] for key in (_INPUT, _EXPECTED)} | trial
        for index, trial in enumerate(data.trials)
    ]
    stored = _get_stored_contents(context.run(trials))
    markers = {path: marker for path, marker in _find_verbatim_files(plain).items() if _get_file_key(marker) != _OUTPUT}
    if not (paths := [path for path in markers if b'"errorId"' in stored.get(path, b"")]):
        return None
    return DataFinding(
        "It stores an error response as a file",
        "Results whose input and expected files have since been replaced, so that their downloads get 404.",
        "It skips those files or reports them.",
        f"{min(paths)} has the body of the 404 response.",
        "Check the status of a download before storing its body.",
        _build_minimal_data(data, _get_file_key(markers[min(paths)])),
    )


FILE_CASES = (
    DataCase("special-filenames", "Filenames have characters that a URL must encode.", _check_special_filenames),
    DataCase("file-version", "Files have version 3.", _check_file_version),
    DataCase("binary-file", "Files are binary.", _check_binary_file),
    DataCase("same-filename", "Different files have the same name.", _check_same_filename),
    DataCase("parent-filename", "A filename starts with ../ segments.", _check_parent_filename),
    DataCase("replaced-file", "Input files were replaced after the run.", _check_replaced_file),
)

"""Finds the documents of seeds and validates each against its schema. The loader validates their references."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from marshmallow import Schema, ValidationError

from mockplatform import bundled
from mockplatform.domain.types.records import Json
from mockplatform.errors import escape_control_characters, suggest_name
from mockplatform.json_codec import decode_json
from mockplatform.seeds import format_1
from mockplatform.seeds.diagnostics import Keys, ParseError, SeedDiagnostic, truncate_lines
from mockplatform.seeds.format import encoding, schemas
from mockplatform.seeds.format.fields import read_attachment
from mockplatform.seeds.reading import syntax, tabular
from mockplatform.seeds.reading.decoding import DecodedText, decode_text
from mockplatform.seeds.reading.directory import SeedDirectory, format_user_id
from mockplatform.validation.fields import TOO_DEEP, is_too_deep, normalize_key
from mockplatform.validation.schema import flatten_messages, format_keys, format_sentence

Source = str | os.PathLike[str] | Mapping[str, Any]
"""A directory, a file, the name of a bundled seed, or one document."""
Sources = Source | Sequence[Source]

_ENCODING_ADVICE = "Save it as UTF-8, or name its encoding in the dataset's key 'encoding'."


@dataclass
class Origin:
    """The file or request body that contains a document."""

    label: str
    text: str = ""
    path: Path | None = None
    directory: SeedDirectory | None = None
    strict: bool = False
    """Whether warnings are errors, as is invalid content that would otherwise be skipped."""

    @cached_property
    def lines(self) -> syntax.LineIndex:
        return syntax.LineIndex(self.text)

    def read_attachment(self, name: str) -> tuple[Path, bytes]:
        if not (self.directory and self.path):
            raise ParseError("is a path, and only a seed on disk can read one. Give the content inline.")
        return self.directory.read_attachment(self.path, name)


@dataclass
class Document:
    """One document of a seed, with its diagnostics."""

    origin: Origin
    key_path: Keys
    """The path of the document within its origin."""
    kind: str = ""
    name: str = ""
    description: str | None = None
    spec: Json = field(default_factory=dict)
    spec_keys: Keys = ("spec",)
    diagnostics: list[SeedDiagnostic] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    warnings: list[SeedDiagnostic] = field(default_factory=list)
    examples_source: tuple[str, list[int | None]] | None = None
    """The path of `examples_file`, and the line of each example."""
    is_skipped: bool = False
    skip_if_invalid: bool = False
    """Whether an error skips this document with a notice, and lets the rest of the seed load."""

    def report(self, keys: Keys, message: str, *, in_spec: bool = True, conflict: bool = False) -> None:
        """Add a diagnostic at the line of `keys`, which are relative to the spec unless `in_spec` is false."""
        diagnostic = self._build_diagnostic(keys, message, in_spec)._replace(conflict=conflict)
        if self.skip_if_invalid and not conflict:
            self.is_skipped = True
            self.skipped.append(f"a document that is not valid: {diagnostic}")
        else:
            self.diagnostics.append(diagnostic)

    def skip(self, part: str, keys: Keys, message: str) -> None:
        """Report that `part` of the document is skipped because of an error at `keys`."""
        if self.origin.strict:
            self.report(keys, message)
        else:
            self.skipped.append(f"{part}: {self._build_diagnostic(keys, message, in_spec=True)}")

    def add_warning(self, file: str, message: str) -> None:
        """Report that `file` is loaded, but may be misread."""
        (self.diagnostics if self.origin.strict else self.warnings).append(SeedDiagnostic(file, None, message))

    def _build_diagnostic(self, keys: Keys, message: str, in_spec: bool) -> SeedDiagnostic:
        if self.examples_source and keys[:1] == ("examples",) and len(keys) > 1:
            file, lines = self.examples_source
            sentence = format_sentence(format_keys(keys[2:]) or "This row", message)
            return SeedDiagnostic(file, lines[int(keys[1])], sentence)
        subject = f"{self.kind or 'document'} '{self.name}'" if self.name else self.kind or "document"
        line = self.origin.lines.get_line((*self.key_path, *(self.spec_keys if in_spec else ()), *keys))
        return SeedDiagnostic(self.origin.label, line, f"{subject}: {format_sentence(format_keys(keys), message)}")

    def load(self, schema: Schema, value: Any, *, in_spec: bool = True, key_prefix: Keys = ()) -> Any:
        """Load `value` with `schema`. Report any errors, and return the valid data."""
        token = read_attachment.set(self.origin.read_attachment)
        try:
            return schema.load(value)
        except ValidationError as error:
            for keys, message in flatten_messages(error.messages, key_prefix):
                self.report(keys, message, in_spec=in_spec)
            return error.valid_data or {}
        finally:
            read_attachment.reset(token)

    def to_dict(self) -> Json:
        described = {} if self.description is None else {"description": self.description}
        return {"kind": self.kind, "name": self.name, **described, "spec": self.spec}


@dataclass
class Seed:
    """The documents of one or more sources, read but not yet stored."""

    documents: list[Document] = field(default_factory=list)
    diagnostics: list[SeedDiagnostic] = field(default_factory=list)
    """The diagnostics that belong to no document."""
    skipped: list[str] = field(default_factory=list)

    @property
    def notice(self) -> str | None:
        skipped = dict.fromkeys(self.skipped + [line for document in self.documents for line in document.skipped])
        warnings = dict.fromkeys(str(warning) for document in self.documents for warning in document.warnings)
        sections = {"Warnings:": list(warnings), "Skipped:": list(map(escape_control_characters, skipped))}
        blocks = ("\n  ".join([title, *truncate_lines(lines)]) for title, lines in sections.items() if lines)
        return "\n".join(blocks) or None

    @property
    def all_diagnostics(self) -> list[SeedDiagnostic]:
        return self.diagnostics + [diagnostic for document in self.documents for diagnostic in document.diagnostics]

    def as_bytes(self) -> bytes:
        """Encode the documents as JSON with attachments inline, for a server that cannot read this disk."""
        usable = (document for document in self.documents if document.kind and not document.is_skipped)
        return encoding.encode_inline(document.to_dict() for document in usable)

    def as_json(self) -> list[Json]:
        return list(decode_json(self.as_bytes()))


def read_seed(sources: Sources, *, strict: bool = False) -> Seed:
    seed = Seed()
    source_list = [sources] if isinstance(sources, str | os.PathLike | Mapping) else sources
    for index, source in enumerate(source_list):
        if isinstance(source, Mapping):
            seed.documents += _build_documents(Origin(f"document {index + 1}", strict=strict), [dict(source)])
        else:
            _read_path(seed, source, strict)
    return seed


def read_text(text: str, label: str, warning: str | None = None) -> Seed:
    """Parse documents from `text`. They cannot refer to files."""
    try:
        return _parse_origin(Origin(label, text), warning, as_json=bool(re.match(r'\s*(\[\s*)?\{\s*"', text)))
    except ParseError as error:
        return Seed(diagnostics=[SeedDiagnostic(label, error.line, str(error))])


def read_bytes(content: bytes, label: str) -> Seed:
    """Decode `content`, and read it as `read_text` does. Raise ParseError if it is not text."""
    text, warning = decode_text(content)
    return read_text(text, label, warning)


def read_values(values: Any, label: str, *, strict: bool = False) -> Seed:
    """Validate one parsed document, or a list of them."""
    return Seed(_build_documents(Origin(label, strict=strict), [values]))


def resolve_source(source: str | os.PathLike[str]) -> Path:
    """Resolve `source` to a path. A bundled seed's name takes precedence; `./demo` is a directory."""
    return bundled.SEEDS / source if isinstance(source, str) and source in bundled.list_seed_names() else Path(source)


def _read_path(seed: Seed, source: str | os.PathLike[str], strict: bool) -> None:
    path = resolve_source(source)
    directory = SeedDirectory(path if os.path.isdir(path) else path.parent)  # noqa: PTH112 (it never raises)
    by_path: dict[Path, Seed] = {}
    try:
        if not os.path.lexists(path):
            hint = suggest_name(str(source), bundled.list_seed_names())
            raise ParseError(f"There is no such file, directory or bundled seed. {hint}")
        for file in directory.list_document_files() if directory.root == path else [path]:
            by_path[file] = _read_file(directory, file, strict)
    except ParseError as error:
        seed.diagnostics.append(SeedDiagnostic(str(path), None, str(error)))
        return
    seed.skipped += directory.skipped
    file_seeds = [by_path[file] for file in by_path if Path(os.path.realpath(file)) not in directory.attached]
    documents = [document for file_seed in file_seeds for document in file_seed.documents]
    diagnostics = [diagnostic for file_seed in file_seeds for diagnostic in file_seed.diagnostics]
    seed.documents += documents
    seed.diagnostics += diagnostics
    if not diagnostics and not any(document.kind in schemas.SPECS or document.diagnostics for document in documents):
        message = f"There is no seed document here, read{format_user_id()}. Each is in a .yaml, .yml or .json file"
        message += f" and has a kind: {', '.join(schemas.SPECS)}."
        seed.diagnostics.append(SeedDiagnostic(str(path), None, message))


def _read_file(directory: SeedDirectory, file: Path, strict: bool) -> Seed:
    try:
        text, warning = _decode_file(directory, directory.read(file))
        origin = Origin(str(file), text, file, directory, strict)
        return _parse_origin(origin, warning, as_json=file.suffix.lower() == ".json")
    except ParseError as error:
        return Seed(diagnostics=[SeedDiagnostic(str(file), error.line, str(error))])


def _decode_file(directory: SeedDirectory, content: bytes, **options: Any) -> DecodedText:
    """Decode `content`. Bundled seeds are UTF-8, so startup does not import chardet for them."""
    return DecodedText(content.decode()) if directory.root.parent == bundled.SEEDS else decode_text(content, **options)


def _parse_origin(origin: Origin, warning: str | None, *, as_json: bool) -> Seed:
    """Parse `origin`. The encoding `warning` is added to its first usable document, if it has one."""
    text = origin.text.rstrip("\x1a")
    if text.startswith("```"):
        raise ParseError("This is inside a Markdown fence. Remove the lines that start with ```.", 1)
    values = syntax.parse_json(text) if as_json and text.strip() else syntax.YamlParser(text).parse_documents()
    documents = _build_documents(origin, values)
    if warning and (document := next((document for document in documents if document.kind), None)):
        document.add_warning(origin.label, warning)
    return Seed(documents)


def _build_documents(origin: Origin, values: Iterable[Any]) -> list[Document]:
    entries: list[tuple[Keys, Any]] = []
    for index, value in enumerate(values):
        if isinstance(value, list):
            entries += [((index, n), item) for n, item in enumerate(value) if item is not None]
        elif value is not None:
            entries.append(((index,), value))
    if entries and origin.path and not any(_is_seed_document(value) for _, value in entries):
        return [Document(origin, (0,), skipped=[f"{origin.label}, which has no 'kind'"])]
    return [_validate_document(Document(origin, key_path), value) for key_path, value in entries]


def _get_kind(value: Any) -> str:
    """Return a document's kind, NFKC-normalized and in lower case, or an empty string."""
    keys = value if isinstance(value, dict) else {}
    kind = next((str(kind) for key, kind in keys.items() if normalize_key(key) == "kind" and kind), "")
    return unicodedata.normalize("NFKC", kind).strip().lower()


def _is_seed_document(value: Any) -> bool:
    return isinstance(value, dict) and (bool(_get_kind(value)) or {"name", "spec"} <= value.keys())


def _validate_document(document: Document, value: Any) -> Document:
    if (kind := _get_kind(value)) not in schemas.SPECS:
        _report_kind(document, kind)
        return document
    head = {key: item for key, item in value.items() if normalize_key(key) in schemas.HEAD.fields}
    spec_key = next((key for key in head if normalize_key(key) == "spec"), None)
    if spec_key is None:  # the platform's flat form
        spec_key, document.spec_keys = "spec", ()
        value = head | {"spec": {key: item for key, item in value.items() if key not in head}}
    elif schemas.SPECS[kind].ignores_unknown_keys:
        value = head
    document.kind, document.name = kind, str(value.get("name") or "")[:255]
    document.skip_if_invalid = format_1.is_skipped_if_invalid(kind, value[spec_key]) and not document.origin.strict
    head = document.load(schemas.HEAD, value, in_spec=False)
    document.name, document.description = head.get("name", ""), head.get("description")
    spec = head.get("spec", {})
    if head.get("format", 1) > schemas.FORMAT:
        message = f"is {head['format']}, and this release reads up to {schemas.FORMAT}. Upgrade mockplatform"
        document.report(("format",), message, in_spec=False)
        document.is_skipped = True
    elif isinstance(spec, dict) and is_too_deep(spec):
        document.report((), TOO_DEEP)
    else:
        document.spec = document.load(schemas.SPECS[kind], spec)
        if "examples_file" in document.spec:
            _read_examples_file(document, document.spec.pop("examples_file"), document.spec.pop("encoding", None))
        elif "encoding" in document.spec:
            document.report(("encoding",), "can be given only together with examples_file")
    return document


def _report_kind(document: Document, kind: str) -> None:
    """Report a missing or misspelled `kind`. Any other unknown kind is assumed to be the platform's, and skipped."""
    close_kinds = get_close_matches(kind[:100], schemas.SPECS.keys() - {"agent", "model"}, n=1, cutoff=0.75)
    if kind and not close_kinds:
        document.skipped.append(f"{document.origin.label}: a document of the kind '{kind}'")
        return
    document.skip_if_invalid = any(map(format_1.is_skipped_if_invalid, close_kinds)) and not document.origin.strict
    message = f"is '{kind}', which is not known" if kind else "is required"
    document.report(("kind",), f"{message}. {suggest_name(kind, schemas.SPECS)}", in_spec=False)


def _read_examples_file(document: Document, name: str, charset: str | None) -> None:
    if "examples" in document.spec:
        document.report(("examples_file",), "cannot be given together with examples")
        return
    try:
        path, content = document.origin.read_attachment(name)
    except ParseError as error:
        document.report(("examples_file",), str(error))
        return
    assert document.origin.directory
    try:
        text, warning = _decode_file(document.origin.directory, content, encoding=charset, advice=_ENCODING_ADVICE)
        if warning:
            document.add_warning(str(path), warning)
        is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
        table = tabular.read_json(text) if is_json else tabular.read_csv(text)
    except ParseError as error:
        table = tabular.ExampleTable(errors=[error])
    document.examples_source = str(path), table.lines
    document.diagnostics += [SeedDiagnostic(str(path), diagnostic.line, str(diagnostic)) for diagnostic in table.errors]
    document.skipped += [f"{path}: {description}" for description in table.skipped]
    if table.warning:
        document.add_warning(str(path), table.warning)
    rows = enumerate(table.examples)
    document.spec["examples"] = [document.load(schemas.EXAMPLE, row, key_prefix=("examples", n)) for n, row in rows]

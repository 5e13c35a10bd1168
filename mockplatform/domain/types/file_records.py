"""File metadata and media type detection."""

from hashlib import sha256
from pathlib import PurePosixPath

from mockplatform.domain.types.records import Record

BINARY_TYPE = "application/octet-stream"
_GENERIC_TYPES = ("", BINARY_TYPE, "text/plain")
# `mimetypes` differs between machines, and a seed must give the same responses on all of them.
_BY_SUFFIX = {
    ".csv": "text/csv", ".tsv": "text/tab-separated-values", ".md": "text/markdown", ".html": "text/html",
    ".txt": "text/plain", ".py": "text/x-python", ".go": "text/x-go", ".js": "text/javascript",
    ".ts": "text/typescript", ".json": "application/json", ".yaml": "application/x-yaml", ".yml": "application/x-yaml",
    ".xml": "application/xml", ".pdf": "application/pdf", ".zip": "application/zip", ".gz": "application/gzip",
    ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".svg": "image/svg+xml",
}  # fmt: skip
_TEXT_APPLICATIONS = ("json", "yaml", "x-yaml", "xml", "javascript", "csv", "x-python", "x-sh", "sql", "graphql")


class File(Record, frozen=True):
    """A file's metadata in an example or a result. It remains after the content is replaced."""

    filename: str
    version: int
    mime_type: str
    size_bytes: int
    content_hash: str
    location: str | None
    """The storage key of the content. None if the content was never stored."""


class NewFile(Record, frozen=True):
    """A file to store. If `content` is None, `size` and `content_hash` describe the unavailable content."""

    filename: str
    content: bytes | None = None
    mime_type: str | None = None
    version: int | None = None
    size: int = 0
    content_hash: str = ""

    def describe(self, location: str | None = None, default_version: int = 0) -> File:
        version = default_version if self.version is None else self.version
        mime_type = detect_media_type(self.filename, content=self.content) if self.mime_type is None else self.mime_type
        if self.content is None:
            return File(self.filename, version, mime_type, self.size, self.content_hash, None)
        return File(self.filename, version, mime_type, len(self.content), sha256(self.content).hexdigest(), location)


def detect_media_type(filename: str, declared: str = "", content: bytes | None = None) -> str:
    """Return `declared` unless it is generic, or else the type that the extension or `content` implies."""
    if declared not in _GENERIC_TYPES:
        return declared
    by_suffix = _BY_SUFFIX.get(PurePosixPath(filename).suffix.lower())
    looks_like_text = content is not None and b"\0" not in content[:512]
    return by_suffix or ("text/plain" if looks_like_text else declared or BINARY_TYPE)


def resolve_upload_type(filename: str, declared: str) -> str:
    """Return the media type stored for an upload: `declared`, even if it is empty, unless a specific type is known."""
    detected = detect_media_type(filename, declared)
    return declared if detected in _GENERIC_TYPES else detected


def is_text_file(filename: str, declared: str, content: bytes | None) -> bool:
    """Return whether a file is text. If its `declared` type is generic, its extension and content decide."""
    return is_text(declared) or is_text(detect_media_type(filename, declared, content))


def is_text(mime_type: str) -> bool:
    family, _, kind = mime_type.partition(";")[0].strip().lower().partition("/")
    structured = kind.endswith(("+json", "+xml", "+yaml"))
    return family == "text" or structured or (family == "application" and kind in _TEXT_APPLICATIONS)

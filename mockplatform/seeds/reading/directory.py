"""Reads the files of one seed, within its directory and the size limits."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mockplatform.seeds.diagnostics import ParseError
from mockplatform.seeds.writing.replacement import Replacement

MAX_BYTES = 512 << 20
"""The limit on the total size of a seed's files."""
MAX_ENTRIES = 100_000
SUFFIXES = (".yaml", ".yml", ".json")


@dataclass
class SeedDirectory:
    root: Path
    max_bytes: int = MAX_BYTES
    attached: set[Path] = field(default_factory=set)
    """The files that documents refer to. They are not parsed as documents."""
    skipped: list[str] = field(default_factory=list)
    bytes_read: int = 0
    _moved: dict[Path, Path] = field(default_factory=dict)
    """The backup path of each file that an unfinished write was replacing."""
    _attachments: dict[tuple[Path, str], tuple[Path, bytes]] = field(default_factory=dict)

    def list_document_files(self) -> list[Path]:
        document_paths: list[Path] = []
        for parent, names in self._walk():
            paths = {parent / name for name in names}
            replacement = Replacement(parent)
            if replacement.is_unfinished():
                self.skipped.append(f"{parent}: an unfinished write. The seed is read as it was before")
                self._moved |= replacement.list_moved_files()
                paths -= replacement.list_added_files()
                paths |= {path for path in self._moved if path.parent == parent}
            document_paths += [path for path in paths if path.name.lower().endswith(SUFFIXES) and path.name[0] != "."]
        return sorted(document_paths, key=lambda path: path.parts)

    def _walk(self) -> Iterator[tuple[Path, list[str]]]:
        """Yield each directory once, with its file names. Symlinks come last, so that the real path is preferred."""

        def raise_walk_error(error: OSError) -> None:
            raise ParseError(f"Cannot read the directory {error.filename}{format_user_id()}: {error.strerror}.")

        roots, seen, entry_count = [self.root], set(), 0
        for root in roots:
            if not root.resolve().is_relative_to(self.root.resolve()):
                self.skipped.append(f"{root}, a link to a directory outside the seed")
                continue
            for parent, subdirectories, names in os.walk(root, onerror=raise_walk_error):
                if (real_path := os.path.realpath(parent)) in seen:
                    subdirectories.clear()
                    continue
                seen.add(real_path)
                visible = (name for name in subdirectories if name[0] != ".")
                subdirectories[:] = sorted(name for name in visible if name not in ("files", "__MACOSX"))
                if (entry_count := entry_count + len(subdirectories) + len(names)) > MAX_ENTRIES:
                    raise ParseError(f"The directory has more than {MAX_ENTRIES} entries. Pass the seed's directory.")
                roots += [Path(parent, name) for name in subdirectories if Path(parent, name).is_symlink()]
                yield Path(parent), names

    @cached_property
    def _real_root(self) -> Path:
        return Path(os.path.realpath(self.root))

    def read(self, path: Path) -> bytes:
        return self._resolve_and_read(path)[1]

    def _resolve_and_read(self, path: Path) -> tuple[Path, bytes]:
        """Return the file's real path and its content."""
        try:
            real_path = Path(os.path.realpath(self._moved.get(path, path)))
            if not real_path.is_relative_to(self._real_root):
                raise ParseError(f"{path} is outside the seed's directory, {self.root}. Move it inside.")
            self._add_to_total_size(path, real_path.stat().st_size)
            if not real_path.is_file():
                raise ParseError(f"{path} is not a file.")
            return real_path, real_path.read_bytes()
        except FileNotFoundError:
            raise ParseError(f"There is no file {path}. Paths are relative to the file that contains them.") from None
        except (OSError, ValueError) as error:
            raise ParseError(f"Cannot read {path}{format_user_id()}: {getattr(error, 'strerror', error)}.") from None

    def read_attachment(self, document_path: Path, name: str) -> tuple[Path, bytes]:
        """Read the file `name`, relative to `document_path`. Every attachment counts towards `max_bytes`."""
        if cached := self._attachments.get((document_path, name)):
            self._add_to_total_size(cached[0], len(cached[1]))
            return cached
        path = document_path.parent / name.replace("\\", "/")
        real_path, content = self._resolve_and_read(path)
        self._attachments[document_path, name] = path, content
        self.attached.add(path.resolve() if path in self._moved else real_path)
        return path, content

    def _add_to_total_size(self, path: Path, size: int) -> None:
        self.bytes_read += size
        if self.bytes_read > self.max_bytes:
            raise ParseError(f"With {path}, the seed's files exceed the limit of {self.max_bytes >> 20} MiB.")


def format_user_id() -> str:
    """Format the process's user id for a message. In a container, it explains an unreadable mount."""
    return f" as user id {os.getuid()}" if hasattr(os, "getuid") else ""

"""Replaces the files of a seed directory atomically, even if the process is killed.

New files are staged in a work directory, and old ones are moved there. While its journal exists, readers see the old
files and the next writer restores them. Deleting the journal commits the replacement. The work directory is inside the
target, which may be a mount point or the current directory.
"""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MANIFEST = ".written"
"""The manifest of written files, by which a later write distinguishes them from the user's."""

_WRITTEN_NAME = re.compile(rf"(?:files/[0-9a-f]{{16}}/)?\w[\w.-]*|{re.escape(MANIFEST)}", re.ASCII)


def read_manifest(path: Path) -> set[str]:
    """Return the names in the manifest at `path`, except any that could escape the directory."""
    names = path.read_bytes().decode("latin-1").split() if path.exists() else []
    return set(filter(_WRITTEN_NAME.fullmatch, names))


class Replacement:
    def __init__(self, target: Path) -> None:
        self._target = target
        self._work_directory = target / ".writing"
        self._journal = self._work_directory / "added"
        self._backup_directory = self._work_directory / "old"

    def is_unfinished(self) -> bool:
        return os.path.exists(self._journal)  # noqa: PTH110 (it never raises)

    def list_added_files(self) -> set[Path]:
        return {self._target / name for name in read_manifest(self._journal)}

    def list_moved_files(self) -> dict[Path, Path]:
        """Map the original path of each old file to its backup path."""
        root = self._target.resolve()
        paths = self._backup_directory.rglob("*")
        files = (path for path in paths if path.is_file() and path.parent.resolve().is_relative_to(root))
        return {self._target / path.relative_to(self._backup_directory): path for path in files}

    def run(self, contents: dict[str, bytes], obsolete: Iterable[str]) -> None:
        """Write `contents` and remove the `obsolete` files, or raise and leave the directory unchanged."""
        existing = {name for name in (*obsolete, *contents) if (self._target / name).is_file()}
        self._work_directory.mkdir(parents=True)
        try:
            for number, content in enumerate(contents.values()):
                (self._work_directory / str(number)).write_bytes(content)
            draft = self._journal.with_suffix(".draft")
            draft.write_bytes("\n".join(contents.keys() - existing).encode())
            draft.rename(self._journal)
            for name in sorted(existing):
                _move_file(self._target / name, self._backup_directory / name)
            for number, name in enumerate(contents):
                _move_file(self._work_directory / str(number), self._target / name)
            self._journal.unlink()
        finally:
            self.clean_up()

    def clean_up(self) -> None:
        """Roll back an unfinished replacement, and remove the work directory. This is idempotent."""
        if not self._work_directory.exists():
            return
        if self.is_unfinished():
            for path in filter(Path.is_file, self.list_added_files()):
                path.unlink()
            for original_path, path in self.list_moved_files().items():
                original_path.parent.mkdir(parents=True, exist_ok=True)
                path.replace(original_path)
            self._journal.unlink()
        for directory in (*self._target.glob("files/" + "[0-9a-f]" * 16), self._target / "files"):
            with suppress(OSError):  # the directory is not empty
                directory.rmdir()
        shutil.rmtree(self._work_directory, ignore_errors=True)


def _move_file(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.rename(destination)

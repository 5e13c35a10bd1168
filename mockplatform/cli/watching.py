"""`--watch`: reloads the seeds when their files change."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Thread

import click
import watchfiles

from mockplatform.errors import UserError
from mockplatform.seeds.diagnostics import SeedError
from mockplatform.seeds.reading import documents
from mockplatform.seeds.reading.documents import Seed

_IDLE_MS = 100
_DEBOUNCE_MS = 400


class SeedWatcher:
    """Watches the seeds' files. Create it before the seeds are first read, so that no edit is missed."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = sources
        self._fingerprint: bytes | None = None
        self._last_error: str | None = None
        # Watch a file's directory: editors save by replacing the file, and its attachments are next to it.
        paths = [documents.resolve_source(source) for source in sources]
        self._directories = {(path if path.is_dir() else path.parent).resolve() for path in paths}
        try:
            self._start_watching()
        except OSError as error:
            raise UserError(f"Cannot watch {', '.join(sources)}: {error}") from None

    def start_reloading(self, served: Seed, serve: Callable[[Seed], None]) -> None:
        """Start a thread that calls `serve` with every seed that differs from the previous one, first `served`."""
        self._fingerprint = _compute_fingerprint(served)
        Thread(target=self._watch_changes, args=[serve], name="mockplatform-watch", daemon=True).start()

    def _start_watching(self) -> None:
        self._changes = watchfiles.watch(
            *self._directories,
            watch_filter=None,  # the default drops paths that a seed can have, such as any below node_modules
            debounce=_DEBOUNCE_MS,
            rust_timeout=_IDLE_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        next(self._changes)  # a generator does nothing before its first step

    def _watch_changes(self, serve: Callable[[Seed], None]) -> None:
        while True:
            changed = {Path(path) for _, path in next(self._changes)}
            if changed & self._directories:
                self._reload_and_report(serve)
                self._restart_watching()
            if changed:
                self._reload_and_report(serve)

    def _restart_watching(self) -> None:
        """Restart the watch once the directories exist. A watch ends when its directory is deleted."""
        while True:
            # With ignore_permission_denied, watchfiles also ignores a missing directory, and would watch nothing.
            if all(directory.is_dir() for directory in self._directories):
                with suppress(FileNotFoundError):
                    return self._start_watching()
            time.sleep(_IDLE_MS / 1000)

    def _reload_and_report(self, serve: Callable[[Seed], None]) -> None:
        """Reload the seeds. Print an error only if it differs from the previous one."""
        try:
            self._reload_seeds(serve)
            self._last_error = None
        except UserError as error:
            if str(error) != self._last_error:
                click.echo(f"{error}\nThe last valid state is still served.", err=True)
            self._last_error = str(error)

    def _reload_seeds(self, serve: Callable[[Seed], None]) -> None:
        seed = documents.read_seed(self._sources)
        if problems := seed.all_diagnostics:
            raise SeedError(problems)
        if (fingerprint := _compute_fingerprint(seed)) != self._fingerprint:
            serve(seed)
            self._fingerprint = fingerprint
            click.echo("Reloaded the seeds.", err=True)
        elif self._last_error:
            click.echo("The seeds are valid again, and unchanged.", err=True)


def _compute_fingerprint(seed: Seed) -> bytes:
    return sha256(seed.as_bytes()).digest()

"""The progress bar. It is drawn on stderr, only if that is a terminal, and erased at the end."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from mockplatform.errors import escape_control_characters

MAX_LABEL_LENGTH = 40


@contextmanager
def show_progress(label: str) -> Iterator[Callable[[int, int, str], None]]:
    """Show a bar, and yield the function `update(completed_count, total_count, label)`."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False) as bar:
        task_id = bar.add_task(escape_control_characters(label[:MAX_LABEL_LENGTH]), total=None)

        def update_bar(completed_count: int, total_count: int, label: str) -> None:
            description = escape_control_characters(label[:MAX_LABEL_LENGTH])
            bar.update(task_id, completed=completed_count, total=total_count, description=description)

        yield update_bar


def track_progress[T](items: Sequence[T], label: str) -> Iterator[T]:
    """Yield `items` while a bar shows how many have been consumed."""
    with show_progress(label) as update_bar:
        for index, item in enumerate(items):
            update_bar(index, len(items), label)
            yield item

"""Reading a paginated list that can change between two requests.

Pages are addressed by offset. An insertion repeats a row on the next page, and a deletion moves an unread row to a page
that has already been read.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from mockplatform.client.http import ClientError
from mockplatform.domain.types.records import Json

MAX_PAGES = 10_000
MAX_RESTARTS = 3


class ListChangedError(ClientError):
    """A list changed between two pages, so that a row may have been skipped."""

    def __init__(self, path: str) -> None:
        super().__init__(f"The list {path} changed between two pages, so a row may be missing. Run the command again.")


def read_all_pages(path: str, fetch_page: Callable[[int], Json]) -> list[Json]:
    """Return the pages of `follow_pages`, restarting up to MAX_RESTARTS times after a ListChangedError."""
    for _ in range(MAX_RESTARTS):
        with suppress(ListChangedError):
            return list(follow_pages(path, fetch_page))
    return list(follow_pages(path, fetch_page))


def follow_pages(path: str, fetch_page: Callable[[int], Json], max_pages: int = MAX_PAGES) -> Iterator[Json]:
    """Yield each page without the rows of earlier pages. Raises ListChangedError if a row may have been skipped."""
    seen_ids: set[str] = set()
    row_counts: list[int] = []
    has_duplicates = False
    for page_number in range(1, max_pages + 1):
        page = fetch_page(page_number)
        if (row_count := get_row_count(page)) is not None:
            if row_counts and row_count < row_counts[-1]:
                raise ListChangedError(path)
            row_counts.append(row_count)
        rows = deduplicate_rows(page["data"], seen_ids)
        has_duplicates |= len(rows) < len(page["data"])
        yield page | {"data": rows}
        if not page["data"] or page["meta"]["pagination"].get("nextPage") is None:
            # A duplicate that no insertion accounts for has displaced another row.
            if has_duplicates and row_counts and len(seen_ids) < row_counts[0]:
                raise ListChangedError(path)
            return
    raise ClientError(f"{path} exceeds the limit of {max_pages:,} pages.")


def deduplicate_rows(rows: list[Json], seen_ids: set[str]) -> list[Json]:
    """Return the rows whose id is not in `seen_ids`, and add their ids to it. A row without an id is kept."""
    row_ids = list(map(_get_row_id, rows))
    new_rows = [row for row, row_id in zip(rows, row_ids, strict=True) if row_id not in seen_ids]
    seen_ids.update(filter(None, row_ids))
    return new_rows


def get_row_count(page: Json) -> int | None:
    """Return the length of the whole list, or None if the page does not state it."""
    row_count = page["meta"]["pagination"].get("count")
    return row_count if isinstance(row_count, int) else None


def _get_row_id(row: object) -> str | None:
    row_id = row.get("id") if isinstance(row, dict) else None
    return row_id if isinstance(row_id, str) else None

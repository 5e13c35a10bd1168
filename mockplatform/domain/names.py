"""Compares names, and allocates unique ones."""

from collections import Counter
from collections.abc import Iterable

_MAX_STEM_BYTES = 240
"""This leaves room for a suffix within the platform's limit on a name."""


def normalize_name(name: str) -> str:
    """Return the form in which names are compared. Names are case-insensitive."""
    return name.strip().lower()


class NameAllocator:
    """Allocates names that differ from one another and from those in `taken`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(normalize_name, taken))
        self._counts: Counter[str] = Counter()

    def allocate(self, base_name: str) -> str:
        """Reserve and return a name that is not taken: `nightly`, then `nightly-2`, and so on."""
        name = base_name = base_name.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").strip() or "unnamed"
        while normalize_name(name) in self._taken:
            self._counts[base_name] += 1
            name = f"{base_name}-{self._counts[base_name] + 1}"
        self._taken.add(normalize_name(name))
        return name

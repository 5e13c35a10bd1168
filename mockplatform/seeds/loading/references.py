"""Resolves references between documents, without cascading errors."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import SQLColumnExpression, select

from mockplatform.domain import ids, times
from mockplatform.domain.definitions import builtin
from mockplatform.domain.names import normalize_name
from mockplatform.domain.storage.models import Evaluator, NamedResource, Resource
from mockplatform.domain.storage.store import Store
from mockplatform.errors import suggest_name
from mockplatform.seeds.diagnostics import Keys
from mockplatform.seeds.reading.documents import Document

_BY_HEURISTIC = {entry.heuristic_type: entry.name for entry in builtin.EVALUATORS if entry.heuristic_type}


@dataclass
class References:
    """Resolves names to rows, and keeps names and ids unique."""

    store: Store
    skipped: set[tuple[str, str]] = field(default_factory=set)
    """The kind and name key of each skipped document. A document that refers to one is skipped too."""
    invalid: set[tuple[str, str]] = field(default_factory=set)
    """The kind and name key of each invalid document. References to one cause no further diagnostics."""
    _claimed: set[tuple[str, str]] = field(default_factory=set)
    _cache: dict[tuple[str, str], Any] = field(default_factory=dict)
    _stored_values: dict[Any, set[str]] = field(default_factory=dict)

    def find[N: NamedResource](self, model: type[N], name: str, document: Document, keys: Keys) -> N | None:
        kind = model.__tablename__
        if row := self._cache.get((kind, name)) or self.store.find_by_name(model, name) or self.store.find(model, name):
            self._cache[kind, name] = row
            return row
        if (kind, normalize_name(name)) in self.skipped:
            document.is_skipped = True
            document.skipped.append(f"{document.kind} '{document.name}', which needs the {kind} '{name}'")
        elif (kind, normalize_name(name)) not in self.invalid:
            suggested_name = _BY_HEURISTIC.get(name, name) if model is Evaluator else name
            known = self.store.session.scalars(select(model.name).order_by(model.serial))
            hint = suggest_name(suggested_name, known)
            document.report(keys, f"names the {kind} '{name}', which does not exist. {hint}")
        return None

    def is_invalid(self, row: NamedResource | None) -> bool:
        return row is not None and (row.__tablename__, row.name_key) in self.invalid

    def claim(self, kind: str, value: str, document: Document, keys: Keys, *, taken: bool = False) -> bool:
        """Reserve a name or an id, unless another document has it, or it is `taken` on the server."""
        repeated = (kind, normalize_name(value)) in self._claimed
        self._claimed.add((kind, normalize_name(value)))
        if repeated or taken:
            message = f"'{value}' is given to another {kind} too" if repeated else f"'{value}' is taken on the server"
            document.report(keys, message, in_spec=keys != ("name",), conflict=not repeated)
        return not (repeated or taken)

    def claim_name(self, document: Document, *, taken: bool = False) -> bool:
        return self.claim(document.kind, document.name, document, ("name",), taken=taken)

    def claim_id(self, model: type[Resource], name: str, document: Document, key: str = "id") -> str | None:
        """Reserve the document's id, which by default is derived from `name`."""
        id: str = document.spec.get(key) or derive_default_id(model, name)
        taken = self.store.has_value(model, "id", id)
        return id if self.claim(model.__tablename__, id, document, (key,), taken=taken) else None

    def get_stored_values(self, column: SQLColumnExpression[Any]) -> set[str]:
        """Return the `name_key` of each value that `column` had at the first call. `claim` tracks later ones."""
        if column not in self._stored_values:
            values = self.store.execute(select(column)).scalars()
            self._stored_values[column] = {normalize_name(value) for value in values if value}
        return self._stored_values[column]

    def record_statuses(self, documents: Iterable[Document]) -> None:
        """Record which of `documents` are skipped or invalid."""
        self._cache.clear()  # a skipped document's row may have been deleted
        for document in documents:
            if document.is_skipped:
                self.skipped.add((document.kind, normalize_name(document.name)))
            elif document.diagnostics:
                self.invalid.add((document.kind, normalize_name(document.name)))


def derive_default_id(model: type[Resource], name: str) -> str:
    return ids.derive_id(times.DEFAULT_SEED_TIME, f"{model.__tablename__}/{normalize_name(name)}")

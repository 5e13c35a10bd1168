"""`Store`: the queries that all resources share, on one transaction, with its user and time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, CursorResult, Executable, Row, Select, bindparam, func, insert, select, update
from sqlalchemy.orm import Session, undefer

from mockplatform.domain import ids
from mockplatform.domain.errors import ConflictError, NotFoundError
from mockplatform.domain.names import normalize_name
from mockplatform.domain.storage.database import Transaction
from mockplatform.domain.storage.models import RESULT_TABLE, Base, Counters, NamedResource, Resource, Result

DEV_USER = "sam@dev.local"

_SELECT_COUNTERS = select(Counters.__table__)
_UPDATE_COUNTERS = update(Counters)
_SELECT_RESULT = select(*RESULT_TABLE.c[Result.__struct_fields__]).where(RESULT_TABLE.c.id == bindparam("id"))


class Pace(StrEnum):
    """How a triggered run advances."""

    POLL = "poll"
    INSTANT = "instant"
    CLOCK = "clock"
    MANUAL = "manual"


@dataclass(frozen=True)
class RunPolicy:
    """How fast triggered runs advance, and how many trials may be triggered."""

    pace: Pace = Pace.POLL
    max_attempts: int | None = None
    daily_attempts: int | None = None


class PageRequest(NamedTuple):
    number: int = 1
    size: int | None = None
    """None requests all items."""

    @property
    def offset(self) -> int:
        return (self.number - 1) * (self.size or 0)


ALL_ITEMS = PageRequest()


@dataclass
class Page[T]:
    """One page of a list. `count` is the length of the whole list."""

    items: Iterable[T]
    count: int
    request: PageRequest

    @classmethod
    def from_sequence(cls, items: Sequence[T], request: PageRequest) -> Page[T]:
        end = request.offset + request.size if request.size else None
        return cls(items[request.offset : end], len(items), request)


class Sort(NamedTuple):
    attribute: str
    descending: bool


@dataclass
class Store:
    """An open transaction, with the user and the time of its request."""

    transaction: Transaction
    now: int
    user: str = DEV_USER
    policy: RunPolicy = field(default_factory=RunPolicy)
    polling: bool = False
    """Whether the request is a GET that advances the runs in its response."""

    @property
    def session(self) -> Session:
        return self.transaction.session

    def get_counters(self) -> Row[*tuple[Any, ...]]:
        return self.execute(_SELECT_COUNTERS).one()

    def set_counters(self, **values: object) -> None:
        self.execute(_UPDATE_COUNTERS, **values)

    def allocate_ids(self, count: int) -> list[str]:
        """Derive `count` ids, each from the previous id and `now`, so that ids are reproducible."""
        new_ids = []
        last_id = self.get_counters().last_id
        for _ in range(count):
            last_id = ids.derive_id(self.now, last_id)
            new_ids.append(last_id)
        self.set_counters(last_id=last_id)
        return new_ids

    def allocate_id(self) -> str:
        return self.allocate_ids(1)[0]

    def find[R: Resource](self, model: type[R], id: str) -> R | None:
        loaded_resource: R | None = self.session.identity_map.get(self.session.identity_key(model, id))
        return loaded_resource or self.find_by_column(model, "id", id)

    def find_by_column[M: Base](self, model: type[M], column: str, value: str) -> M | None:
        match: M | None = self.session.scalar(_build_lookup_query(model, column), {"value": value})
        return match

    def get[R: Resource](self, model: type[R], id: str) -> R:
        if resource := self.find(model, id):
            return resource
        raise NotFoundError(model.label, id)

    def get_result(self, id: str) -> Result:
        row: Sequence[Any] | None = self.execute(_SELECT_RESULT, id=id).first()
        if row:
            return Result(*row)
        raise NotFoundError("EvalRunResult", id)

    def list_resources[R: Resource](self, model: type[R], *conditions: ColumnElement[bool]) -> Sequence[R]:
        """Return the resources that meet `conditions`, oldest first."""
        return self.session.scalars(select(model).where(*conditions).order_by(model.serial)).all()

    def find_by_name[N: NamedResource](self, model: type[N], name: str) -> N | None:
        return self.find_by_column(model, "name_key", normalize_name(name))

    def execute(self, statement: Executable, **parameters: object) -> CursorResult[Any]:
        """Execute `statement` on the Core connection, which does not see pending ORM changes."""
        return self.transaction.connection.execute(statement, parameters)

    def insert(self, model: type[Base], rows: Sequence[Mapping[str, Any]]) -> None:
        """Insert `rows`, which all have the same keys, without creating ORM objects."""
        if rows:
            self.transaction.connection.execute(insert(model), rows)

    def has_value(self, model: type[Resource], column: str, value: object) -> bool:
        """Return whether any row has `value` in `column`. Unlike `exists`, it reuses its statement."""
        return self.execute(_build_exists_query(model, column), value=value).first() is not None

    def exists(self, *conditions: ColumnElement[bool]) -> bool:
        return self.session.scalar(select(1).where(*conditions).limit(1)) is not None

    def get_page[R: Resource](
        self, model: type[R], conditions: Sequence[Any], sort: Sort, request: PageRequest
    ) -> Page[R]:
        keys = [getattr(model, sort.attribute), model.serial]
        query: Select[R] = select(model).where(*conditions)
        query = query.order_by(*(key.desc() if sort.descending else key for key in keys))
        items = self.session.scalars(query.offset(request.offset).limit(request.size)).all()
        count = self.session.scalar(select(func.count(model.serial)).where(*conditions))
        return Page(items, count or 0, request)

    def add[T](self, row: T) -> T:
        self.session.add(row)
        self.session.flush()
        return row

    def create[N: NamedResource](self, model: type[N], values: Mapping[str, Any]) -> N:
        """Insert a named resource. `values` may set the id and the audit fields, as a seed does."""
        self._require_unused_name(model, values["name"])
        return self.add(model(**self.build_named_columns(values)))

    def build_named_columns(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return `values` with `name_key` and with defaults for the id and the audit columns."""
        audit = {"created_at": self.now, "created_by": self.user}
        audit |= {key: values[key] for key in audit if key in values}
        audit |= {"updated_at": audit["created_at"], "updated_by": audit["created_by"]}
        id = values.get("id") or self.allocate_id()
        return {**audit, **values, "name_key": normalize_name(values["name"]), "id": id}

    def update[N: NamedResource](self, row: N, changes: Mapping[str, Any]) -> N:
        if "name" in changes and normalize_name(changes["name"]) != row.name_key:
            self._require_unused_name(type(row), changes["name"])
            row.name_key = normalize_name(changes["name"])
        for attribute, value in {**changes, "updated_at": self.now, "updated_by": self.user}.items():
            setattr(row, attribute, value)
        self.session.flush()
        return row

    def delete(self, row: Resource) -> None:
        self.session.delete(row)
        self.session.flush()

    def _require_unused_name(self, model: type[NamedResource], name: str) -> None:
        if self.has_value(model, "name_key", normalize_name(name)):
            raise ConflictError(f"The {model.__tablename__} name '{name}' is taken.")


@cache
def _build_lookup_query[M: Base](model: type[M], column: str) -> Select[M]:
    """Return the query for one object, deferred columns included. Building it costs more than executing it."""
    return select(model).where(getattr(model, column) == bindparam("value")).options(undefer("*"))


@cache
def _build_exists_query(model: type[Resource], column: str) -> Executable:
    return select(1).where(model.__table__.c[column] == bindparam("value"))


def build_substring_filter(column: Any, text: str) -> ColumnElement[bool]:
    """Return a case-insensitive SQL substring condition in which `%` and `_` are ordinary characters."""
    return func.instr(func.fold(column), text.lower()) > 0

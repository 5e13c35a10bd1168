"""Reading and writing the results of a run."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import batched, chain, starmap
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from msgspec.structs import astuple
from sqlalchemy import Select, bindparam, func, select, update

from mockplatform.domain.errors import NotFoundError
from mockplatform.domain.storage.columns import TypedJson, encode_column_value
from mockplatform.domain.storage.models import RESULT_TABLE, Result, Run
from mockplatform.domain.storage.models import ResultRow as ResultRow
from mockplatform.domain.storage.store import Page, PageRequest, Store
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.statuses import Ending
from mockplatform.domain.types.targets import Target
from mockplatform.domain.types.trials import RunCost

_BATCH_SIZE = 500

get_sort_key = attrgetter("sequence_number", "trial_index")


class ScoredResult(Protocol):
    """The columns of a result that determine its trial's outcome."""

    @property
    def scores(self) -> list[Score]: ...
    @property
    def error_message(self) -> str | None: ...
    @property
    def failure_kind(self) -> str | None: ...
    @property
    def backfilled_by(self) -> Ending | None: ...


class RunHeader(NamedTuple):
    """The columns of a run that a page of results or a trace needs. It is faster to load than a `Run`."""

    target: Target
    model: str
    run_as: str | None
    auto_advance: bool


_COLUMNS, _RUN_COLUMNS = RESULT_TABLE.c, Run.__table__.c
_IS_IN_RUN = _COLUMNS.run_id == bindparam("run")
_SELECT_RANGE = (
    select(*_COLUMNS[ResultRow.__struct_fields__])
    .where(_IS_IN_RUN, _COLUMNS.position >= bindparam("start"), _COLUMNS.position < bindparam("end"))
    .order_by(_COLUMNS.position)
)
_SELECT_HEADER = select(*_RUN_COLUMNS["target_kind", "target_name", "model", "run_as", "auto_advance"])
_SELECT_HEADER = _SELECT_HEADER.where(_RUN_COLUMNS.id == bindparam("run"))
_SELECT_LATEST_TIME = select(func.max(_COLUMNS.created_at)).where(_IS_IN_RUN)
_SELECT_LAST = select(*_COLUMNS["position", "sequence_number", "trial_index"]).where(_IS_IN_RUN)
_SELECT_LAST = _SELECT_LAST.order_by(_COLUMNS.position.desc()).limit(1)
_SCORE = func.json_each(_COLUMNS.scores).table_valued("value", joins_implicitly=True).c.value
_SELECT_ANY_SCORE = select(1).where(_IS_IN_RUN, func.json_extract(_SCORE, "$.evaluator_id") == bindparam("id")).limit(1)


def get_run_header(store: Store, run_id: str) -> RunHeader:
    if not (row := store.execute(_SELECT_HEADER, run=run_id).first()):
        raise NotFoundError(Run.label, run_id)
    return RunHeader(Target(row.target_kind, row.target_name), row.model, row.run_as, row.auto_advance)


def count_results(store: Store, run_id: str) -> int:
    last_row = store.execute(_SELECT_LAST, run=run_id).first()
    return last_row.position + 1 if last_row else 0


def get_latest_created_at(store: Store, run_id: str) -> int | None:
    return store.execute(_SELECT_LATEST_TIME, run=run_id).scalar()


def get_result_page(store: Store, run_id: str, page: PageRequest) -> Page[ResultRow]:
    total = count_results(store, run_id)
    return Page(_read_range(store, run_id, page.offset, min(page.offset + (page.size or total), total)), total, page)


def _read_range(store: Store, run_id: str, start: int, end: int) -> Iterator[ResultRow]:
    """Yield the results from position `start` up to `end`, in batches that bound memory use."""
    for batch_start in range(start, end, _BATCH_SIZE):
        rows = store.execute(_SELECT_RANGE, run=run_id, start=batch_start, end=min(batch_start + _BATCH_SIZE, end))
        yield from starmap(ResultRow, rows.all())


def read_columns(store: Store, run_id: str, *names: str, example_id: str | None = None) -> Iterator[Any]:
    """Yield the columns `names` of the run's results in order, only for `example_id` if that is set."""
    query = _build_column_query(names)
    query = query if example_id is None else query.where(_COLUMNS.example_id == example_id)
    return chain.from_iterable(store.execute(query, run=run_id).partitions(_BATCH_SIZE))


@cache
def _build_column_query(names: tuple[str, ...]) -> Select[*tuple[Any, ...]]:
    return select(*_COLUMNS[names]).where(_IS_IN_RUN).order_by(_COLUMNS.position)


def list_scored_results(store: Store, run_id: str) -> list[ScoredResult]:
    return list(read_columns(store, run_id, "scores", "error_message", "failure_kind", "backfilled_by"))


def list_results(store: Store, run_id: str) -> list[Result]:
    return list(starmap(Result, read_columns(store, run_id, *Result.__struct_fields__)))


def has_score_from(store: Store, run_id: str, evaluator_id: str) -> bool:
    return store.execute(_SELECT_ANY_SCORE, run=run_id, id=evaluator_id).first() is not None


def insert_results(store: Store, run_id: str, new_results: Iterable[Result]) -> None:
    """Insert `new_results`, which may sort anywhere among the run's existing results."""
    if not (sorted_results := sorted(new_results, key=get_sort_key)):
        return
    last_row = store.execute(_SELECT_LAST, run=run_id).first()
    start = last_row.position + 1 if last_row else 0
    for batch_index, batch in enumerate(batched(sorted_results, _BATCH_SIZE, strict=False)):
        _insert_batch(store, batch, start + batch_index * _BATCH_SIZE)
    if last_row and get_sort_key(last_row) > get_sort_key(sorted_results[0]):
        _renumber_positions(store, run_id)


def _insert_batch(store: Store, batch: Sequence[Result], start: int) -> None:
    """Insert through the driver, because SQLAlchemy's parameter processing would double the time.

    Columns that are None in every result are omitted, because the driver binds None more slowly than a string.
    """
    used_columns: dict[str, Iterable[object]] = {"position": range(start, start + len(batch))}
    for name, values in zip(Result.__struct_fields__, zip(*map(astuple, batch), strict=True), strict=True):
        if values.count(None) < len(batch):
            is_json = isinstance(_COLUMNS[name].type, TypedJson)
            used_columns[name] = map(encode_column_value, values) if is_json else values
    statement = f"INSERT INTO result ({', '.join(used_columns)}) VALUES ({', '.join('?' * len(used_columns))})"
    store.transaction.connection.exec_driver_sql(statement, list(zip(*used_columns.values(), strict=True)))


def refresh_after_deletion(store: Store, run_id: str) -> None:
    """Recompute the positions and the cost of a run after some of its results were deleted."""
    _renumber_positions(store, run_id)
    store.get(Run, run_id).cost = RunCost.from_measures(row.measures for row in read_columns(store, run_id, "measures"))


def _renumber_positions(store: Store, run_id: str) -> None:
    position = func.row_number().over(order_by=(_COLUMNS.sequence_number, _COLUMNS.trial_index)) - 1
    ranked = select(_COLUMNS.id, position.label("position")).where(_COLUMNS.run_id == run_id).subquery()
    statement = update(RESULT_TABLE).where(_COLUMNS.id == ranked.c.id, _COLUMNS.position != ranked.c.position)
    store.execute(statement.values(position=ranked.c.position))

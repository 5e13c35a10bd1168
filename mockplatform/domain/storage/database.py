"""In-memory SQLite databases that are cheap to copy, and their transactions."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from uuid import uuid4

from sqlalchemy import Connection, NullPool, create_engine, exc, insert
from sqlalchemy.orm import Session

from mockplatform.domain.errors import MockLimitError
from mockplatform.domain.storage.models import Base, Counters

MAX_BYTES = 2 << 30
_PAGE_BYTES = 4096
_MAX_IDLE_CONNECTIONS = 2

# Compiling a statement costs more than executing it, and compiled statements are cached per engine. So all databases
# share one engine, which connects to the URI in this variable.
_database_uri: ContextVar[str] = ContextVar("database_uri")
_ENGINE = create_engine(
    "sqlite://", creator=lambda: _open_connection(_database_uri.get()), poolclass=NullPool, query_cache_size=1000
)


class Transaction:
    """An open transaction. Its ORM session is created on first use, because many requests read only Core rows."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        """The Core connection. It does not see pending ORM changes until a flush."""
        self._session: Session | None = None

    @property
    def session(self) -> Session:
        if self._session is None:
            self._session = Session(self.connection, expire_on_commit=False)
        return self._session

    def flush(self) -> None:
        if self._session:
            self._session.flush()

    def has_written(self) -> bool:
        """Return whether any data has changed. The driver begins a transaction only for a statement that writes."""
        self.flush()
        driver_connection = self.connection.connection.driver_connection
        return bool(driver_connection and driver_connection.in_transaction)

    def commit(self) -> None:
        if self._session:
            self._session.commit()
        self.connection.commit()


class Database:
    """An in-memory SQLite database. Threads may read concurrently; the caller must give a writer exclusive access."""

    def __init__(self, original: Database | None = None) -> None:
        self._uri = f"file:{uuid4().hex}?mode=memory&cache=shared"
        self._main_connection = _open_connection(self._uri)  # SQLite frees the data when its last connection closes
        if original:
            original._main_connection.backup(self._main_connection)
        self._main_connection.execute(f"PRAGMA max_page_count = {MAX_BYTES // _PAGE_BYTES}")
        self._idle_connections: list[Connection] = []  # reused, because each caches its prepared statements
        self._finalizer = weakref.finalize(self, _close_connections, self._main_connection, self._idle_connections)

    @classmethod
    def create_blank(cls) -> Database:
        return cls(_get_template_database())

    def close(self) -> None:
        """Free the data. No transaction may be open. A second call has no effect."""
        self._finalizer()

    @property
    def size(self) -> int:
        page_count: int = self._main_connection.execute("PRAGMA page_count").fetchone()[0]
        return page_count * _PAGE_BYTES

    @contextmanager
    def open_transaction(self) -> Iterator[Transaction]:
        """Open a transaction that commits when the block ends, and rolls back if it raises."""
        try:
            connection = self._idle_connections.pop()
        except IndexError:
            _database_uri.set(self._uri)
            connection = _ENGINE.connect()
        try:
            with connection.begin():
                yield (transaction := Transaction(connection))
                transaction.commit()
        except exc.OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise MockLimitError(f"The mock's state would exceed its limit of {MAX_BYTES >> 30} GiB.") from None
            raise
        finally:
            if len(self._idle_connections) < _MAX_IDLE_CONNECTIONS and not connection.invalidated:
                self._idle_connections.append(connection)
            else:
                connection.close()


def _close_connections(main_connection: sqlite3.Connection, idle_connections: list[Connection]) -> None:
    for connection in idle_connections:
        connection.close()
    main_connection.close()


@cache
def _get_template_database() -> Database:
    database = Database()
    with database.open_transaction() as transaction:
        Base.metadata.create_all(transaction.connection, checkfirst=False)
        transaction.connection.execute(insert(Counters))
    return database


def _open_connection(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA temp_store = MEMORY")
    # SQLite's lower() handles only ASCII.
    connection.create_function("fold", 1, lambda text: text and text.lower(), deterministic=True)
    return connection

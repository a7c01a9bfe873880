"""One service's database: SQLite or Postgres behind the same few verbs."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite

from tilefall_kit.problems import Unavailable
from tilefall_kit.settings import SetupError

WAIT_SECONDS = 10

# What a database raises when it is down, full, locked or out of connections.
OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)


class Database:
    def __init__(self, url: str, pool_size: int = 10) -> None:
        try:
            address = make_url(url.replace("postgres://", "postgresql://", 1))
        except (exc.ArgumentError, ValueError):
            raise SetupError("a database URL must look like postgresql://user@host/name") from None
        if address.get_backend_name() not in ("sqlite", "postgresql"):
            raise SetupError(f"databases are postgresql or sqlite, not {address.drivername}")
        self.sqlite = address.get_backend_name() == "sqlite"
        self.engine = create_engine(
            address if self.sqlite else address.set(drivername="postgresql+psycopg"),
            # Transactions are begun by hand in write(); anything else is a single statement.
            isolation_level="AUTOCOMMIT",
            pool_reset_on_return=None,
            pool_size=pool_size,
            max_overflow=0,
            pool_timeout=WAIT_SECONDS,
            pool_use_lifo=True,
            hide_parameters=True,  # errors are logged, and parameters hold seeds and secrets
            connect_args={"timeout": WAIT_SECONDS} if self.sqlite else {"connect_timeout": 3},
        )
        self._writer = threading.Lock()
        if self.sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)

    def read(self) -> Connection:
        """A connection on which each statement stands alone. Use it in a `with`."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction. On SQLite it holds the write lock from its first moment."""
        with self._turn(), self._transaction("BEGIN IMMEDIATE" if self.sqlite else "BEGIN") as db:
            yield db

    @contextmanager
    def write_once(self) -> Iterator[Connection]:
        """For one writing statement that is atomic by itself, without a transaction's cost."""
        with self._turn(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Several reads that all see the same moment."""
        begin = "BEGIN" if self.sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with self._transaction(begin) as connection:
            yield connection

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that has on_conflict_do_nothing and on_conflict_do_update."""
        return sqlite.insert(table) if self.sqlite else postgresql.insert(table)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            connection.exec_driver_sql(begin)
            try:
                yield connection
                connection.exec_driver_sql("COMMIT")
            except BaseException:
                _roll_back(connection)
                raise

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue this process's writers: SQLite's own waiting sleeps, and starves some of them."""
        if not self.sqlite:
            yield
            return
        if not self._writer.acquire(timeout=WAIT_SECONDS):
            raise Unavailable("The database")
        try:
            yield
        finally:
            self._writer.release()


def _roll_back(connection: Connection) -> None:
    if not connection.invalidated:
        try:
            connection.exec_driver_sql("ROLLBACK")
        except exc.DBAPIError:
            connection.invalidate()  # so that the pool never hands out an open transaction


def _configure_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    # Turning a new file to WAL does not wait for a busy one, as other statements do.
    for tries_left in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if not tries_left or error.sqlite_errorname != "SQLITE_BUSY":
                raise
            time.sleep(0.05)
    # A power cut must not undo a commit that another service's file already counts on.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")

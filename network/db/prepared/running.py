"""Runs SQL on this thread's connection, with as little of Django's overhead and as few round trips as possible."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

if TYPE_CHECKING:
    from network.db.prepared.postgresql import Session

T = TypeVar("T")
Call = tuple[str, tuple[Any, ...]]  # a statement and its values


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.database = connections[DEFAULT_DB_ALIAS]
        self.session: Session | None = None


_thread = _ThreadState()


def database() -> BaseDatabaseWrapper:
    """Return this thread's connection, without the lookup that each use of `django.db.connection` costs."""
    return _thread.database


def run(sql: str, values: Sequence[Any] = ()) -> list[Any]:
    """Run a statement and return the driver's rows. `sql` has `%s` for each value, and no other percent sign.

    A connection keeps each statement that has values, so `sql` must come from a small set.
    """
    if session := _direct_session():
        return session.run(sql, values).rows
    return _execute(sql, values, _rows)


def count_changes(sql: str, values: Sequence[Any]) -> int:
    if session := _direct_session():
        return session.run(sql, values).changes
    return int(_execute(sql, values, attrgetter("rowcount")))


def insert(sql: str, values: Sequence[Any]) -> Any:
    """Run an INSERT and return the new row's id. On SQLite, RETURNING would cost a temporary table."""
    if _thread.database.vendor == "sqlite":
        return _execute(sql, values, attrgetter("lastrowid"))
    return run(f"{sql} RETURNING id", values)[0][0]


def queue(sql: str, values: Sequence[Any] = ()) -> None:
    """Run a statement whose result is not needed. In a `write` on PostgreSQL, it shares the next one's round trip.

    Its error may then be raised later, but before that `write` ends.
    """
    if session := _direct_session():
        session.queue(sql, values)
    else:
        _execute(sql, values, _rows)


def read_ahead(calls: Iterable[Call]) -> None:
    """Fetch the rows of several queries in one round trip, for when each is run later in this `write`.

    That changes no result: rows are dropped once the transaction may have changed them, or takes another lock.
    SQLite has no round trips, so there `calls` is not even read.
    """
    if session := _direct_session():
        session.read_ahead(list(calls))


def batching() -> AbstractContextManager[None]:
    """Return a context manager for the whole of a transaction, within which `queue` and `read_ahead` take effect."""
    return session.batching() if (session := _session()) else nullcontext()


def finish_writes() -> None:
    """Run the writes that are queued, so that their errors are raised now."""
    if session := _session():
        session.finish_writes()


def _session() -> "Session | None":
    """Return the session of this thread's connection, checked and opened as Django would, or None on SQLite."""
    db, session = _thread.database, _thread.session
    if db.vendor == "sqlite":
        return None
    db.close_if_health_check_failed()
    if session is None or session.connection is not db.connection:
        from network.db.prepared.postgresql import Session  # psycopg is slow to import

        db.ensure_connection()
        session = _thread.session = Session(db)
    return session


def _direct_session() -> "Session | None":
    db = _thread.database
    return None if db.vendor == "sqlite" or _needs_djangos_cursor(db) else _session()


def _needs_djangos_cursor(db: BaseDatabaseWrapper) -> bool:
    """Return True if Django has to record the statement, or to refuse it."""
    return db.force_debug_cursor or db.needs_rollback


def _execute(sql: str, values: Sequence[Any], read: Callable[[Any], T]) -> T:
    db = _thread.database
    if db.vendor == "sqlite":
        values = [value.astimezone(UTC).isoformat(" ")[:-6] if type(value) is datetime else value for value in values]
        if db.connection and not _needs_djangos_cursor(db):
            try:  # Django's cursor would cost as much again as the statement
                return read(db.connection.execute(_for_sqlite(sql), values))
            except sqlite3.Error:
                with db.wrap_database_errors:
                    raise
    with db.cursor() as cursor:
        cursor.execute(sql, values)
        return read(cursor)


def _rows(cursor: Any) -> list[Any]:
    return cursor.fetchall() if cursor.description else []


@cache
def _for_sqlite(sql: str) -> str:
    return sql.replace("%s", "?")

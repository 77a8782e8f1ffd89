"""Runs SQL on this thread's connection, with as little of Django's overhead as possible."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

T = TypeVar("T")


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.database = connections[DEFAULT_DB_ALIAS]


_thread = _ThreadState()


def database() -> BaseDatabaseWrapper:
    """Return this thread's connection, without the lookup that each use of `django.db.connection` costs."""
    return _thread.database


def run(sql: str, values: Sequence[Any] = ()) -> list[Any]:
    """Run a statement and return the driver's rows. `sql` has `%s` for each value, and no other percent sign."""
    return _execute(sql, values, lambda cursor: cursor.fetchall() if cursor.description else [])


def count_changes(sql: str, values: Sequence[Any]) -> int:
    return int(_execute(sql, values, attrgetter("rowcount")))


def insert(sql: str, values: Sequence[Any]) -> Any:
    """Run an INSERT and return the new row's id. On SQLite, RETURNING would cost a temporary table."""
    if _thread.database.vendor == "sqlite":
        return _execute(sql, values, attrgetter("lastrowid"))
    return run(f"{sql} RETURNING id", values)[0][0]


def _execute(sql: str, values: Sequence[Any], read: Callable[[Any], T]) -> T:
    db = _thread.database
    if db.vendor == "sqlite":
        values = [str(value.astimezone(UTC))[:-6] if type(value) is datetime else value for value in values]
        if db.connection and not (db.force_debug_cursor or db.needs_rollback):
            try:  # Django's cursor would cost as much again as the statement
                return read(db.connection.execute(_for_sqlite(sql), values))
            except sqlite3.Error:
                with db.wrap_database_errors:
                    raise
    with db.cursor() as cursor:
        cursor.execute(sql, values)
        return read(cursor)


@cache
def _for_sqlite(sql: str) -> str:
    return sql.replace("%s", "?")

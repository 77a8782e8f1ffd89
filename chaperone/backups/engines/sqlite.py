# ruff: noqa: S608  (names come from the models and the database, never from a file)
"""The backup engine for SQLite."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.utils.duration import duration_microseconds

from chaperone.backups.engines.base import Engine, query, quote
from chaperone.backups.errors import BackupError
from chaperone.backups.tables import Float, JsonText, Row, Table, UtcDatetime

_CACHE_KIB = 65_536  # unique columns stay indexed during a load, and their values come in random order
_Conversions = Mapping[object, Callable[[Any], object]]


def _refuse_nan(value: float) -> float:
    if math.isnan(value):
        raise DataError("SQLite would store NaN as NULL")
    return value


def _escaped(text: str) -> str:
    """Escape JSON's non-ASCII characters, as Django does and PostgreSQL does not. SQLite compares JSON as text."""
    return text if text.isascii() else re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)


# How Django stores the types that SQLite lacks. The driver reads dates and times back by itself.
_TO_STORED: _Conversions = {
    **dict.fromkeys([UtcDatetime, date, time, Decimal], str),
    Float: _refuse_nan,
    JsonText: _escaped,
    timedelta: duration_microseconds,
    UUID: lambda value: value.hex,
}
_FROM_STORED: _Conversions = {
    Decimal: lambda value: Decimal(str(value)),
    timedelta: lambda value: timedelta(microseconds=value),
    UUID: UUID,
}


class SQLite(Engine):
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if not Path(path := connection.settings_dict["NAME"]).exists():  # or connecting would make one
            raise BackupError(f"There is no database at {path}. Give this command the server's settings.")
        query("BEGIN DEFERRED")  # atomic() would begin IMMEDIATE, and hold every send up
        try:
            yield
        finally:
            connection.connection.rollback()

    @contextmanager
    def takeover(self) -> Iterator[None]:
        with closing(connection):  # which ends the lock and these pragmas
            query("PRAGMA busy_timeout = 250")
            query(f"PRAGMA cache_size = -{_CACHE_KIB}")
            query("PRAGMA locking_mode = EXCLUSIVE")
            try:
                query("PRAGMA journal_mode = DELETE")  # only a database's sole user can leave WAL
            except OperationalError as error:
                if "locked" in str(error):
                    raise self._in_use() from None
                raise
            connection.disable_constraint_checking()  # migrations need that, and cannot do it within a transaction
            with transaction.atomic():
                yield

    @contextmanager
    def loading(self) -> Iterator[None]:
        indexes = query("SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL")
        for name, _ in indexes:
            query(f"DROP INDEX {quote(name)}")
        yield
        for _, definition in indexes:
            query(definition)
        for table, parent in query('SELECT "table", parent FROM pragma_foreign_key_check LIMIT 1'):
            raise IntegrityError(f"a row of {table} refers to one that {parent} lacks")

    def rows(self, table: Table) -> Iterator[Row]:
        return _converted(table, super().rows(table), _FROM_STORED)

    def insert(self, table: Table, rows: Iterable[Row]) -> None:
        marks = ", ".join("?" * len(table.columns))
        sql = f"INSERT INTO {quote(table.name)} ({quote(*table.column_names)}) VALUES ({marks})"
        with connection.wrap_database_errors:  # on the driver itself, since Django's executemany keeps every row
            connection.connection.executemany(sql, _converted(table, rows, _TO_STORED))

    def last_id(self, table: Table) -> int | None:
        return next((seq for (seq,) in query("SELECT seq FROM sqlite_sequence WHERE name = %s", table.name)), None)

    def set_last_id(self, table: Table, last_id: int) -> None:
        query("DELETE FROM sqlite_sequence WHERE name = %s", table.name)
        query("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table.name, last_id)


def _converted(table: Table, rows: Iterable[Row], conversions: _Conversions) -> Iterator[Row]:
    needed = [(n, conversions[column.kind]) for n, column in enumerate(table.columns) if column.kind in conversions]
    for row in rows:
        values = list(row)
        for n, convert in needed:
            if values[n] is not None:
                values[n] = convert(values[n])
        yield tuple(values)

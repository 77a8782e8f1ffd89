# ruff: noqa: S608  (names come from the models and the database, never from a file)
"""The interface of a backup engine, and the SQL that both databases share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from django.db import connection

from chaperone.backups.errors import BackupError, database_name
from chaperone.backups.tables import Column, Row, Table

ROWS_PER_READ = 500


class Engine(ABC):
    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Open a transaction in which every read sees one moment, and for which no writer waits."""

    @abstractmethod
    def takeover(self) -> AbstractContextManager[None]:
        """Open one transaction, schema changes included. Refuse while anything else has the database open."""

    @abstractmethod
    def loading(self) -> AbstractContextManager[None]:
        """Defer indexes and foreign key checks to the block's end, which is quicker and allows rows in any order."""

    @abstractmethod
    def insert(self, table: Table, rows: Iterable[Row]) -> None: ...

    @abstractmethod
    def last_id(self, table: Table) -> int | None:
        """Return the highest id that the table has ever given out, even if that row is gone."""

    @abstractmethod
    def set_last_id(self, table: Table, last_id: int) -> None: ...

    def rows(self, table: Table) -> Iterator[Row]:
        columns = ", ".join(map(self._selected, table.columns))
        with connection.chunked_cursor() as cursor, connection.wrap_database_errors:
            cursor.execute(f"SELECT {columns} FROM {quote(table.name)} ORDER BY {quote(*table.key)}")
            while batch := cursor.fetchmany(ROWS_PER_READ):
                yield from batch

    def count(self, name: str) -> int:
        return int(query(f"SELECT COUNT(*) FROM {quote(name)}")[0][0])

    def highest_id(self, table: Table) -> int:
        return query(f"SELECT MAX({quote(*table.key)}) FROM {quote(table.name)}")[0][0] or 0

    def has_rows(self, name: str) -> bool:
        return bool(query(f"SELECT 1 FROM {quote(name)} LIMIT 1"))

    def empty(self, name: str) -> None:
        query(f"DELETE FROM {quote(name)}")

    def drop(self, name: str) -> None:
        query(connection.SchemaEditorClass.sql_delete_table % {"table": quote(name)})

    def _selected(self, column: Column) -> str:
        return quote(column.name)

    def _in_use(self) -> BackupError:
        return BackupError(f"Something has the database {database_name()} open. Stop the server and its workers first.")


def quote(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def query(sql: str, *values: Any) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return list(cursor.fetchall()) if cursor.description else []

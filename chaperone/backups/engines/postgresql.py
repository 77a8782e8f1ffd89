"""The backup engine for PostgreSQL."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from chaperone.backups.engines.base import Engine, query, quote
from chaperone.backups.tables import Column, JsonText, Row, Table, UtcDatetime

_ATTEMPTS, _RETRY_SECONDS = 5, 0.1  # a connection that has just closed is listed for a moment longer

# The kind of a session is hidden from other roles, so PostgreSQL's own are recognised by having no user.
_OTHER_SESSIONS = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL
    AND backend_type IS DISTINCT FROM 'autovacuum worker'
"""
# Each of these queries gives pairs of statements: one drops something, and the other creates it again.
_FOREIGN_KEYS = """
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND pg_table_is_visible(conrelid)
"""
_PLAIN_INDEXES = """
    SELECT format('DROP INDEX %I.%I', schemaname, indexname), indexdef FROM pg_indexes
    WHERE schemaname = current_schema() AND indexname NOT IN (SELECT conname FROM pg_constraint)
"""


class PostgreSQL(Engine):
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        names = connection.introspection.table_names()
        with transaction.atomic():
            query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            _lift_time_limits()
            if names:  # blocks only migrations: a table that they rewrite looks empty to an older snapshot
                query(f"LOCK TABLE {quote(*names)} IN ACCESS SHARE MODE")
            yield

    @contextmanager
    def takeover(self) -> Iterator[None]:
        for _ in range(_ATTEMPTS):
            if not query(_OTHER_SESSIONS):
                break
            time.sleep(_RETRY_SECONDS)
        else:
            raise self._in_use()
        with transaction.atomic():
            _lift_time_limits()
            yield
            query(f"ANALYZE {quote(*connection.introspection.table_names())}")  # gives the planner statistics

    @contextmanager
    def loading(self) -> Iterator[None]:
        connection.check_constraints()  # a migration that made rows has left their checks pending
        deferred = query(_FOREIGN_KEYS) + query(_PLAIN_INDEXES)
        for removal, _ in deferred:
            query(removal)
        yield
        for _, definition in reversed(deferred):
            query(definition)

    def insert(self, table: Table, rows: Iterable[Row]) -> None:
        sql = f"COPY {quote(table.name)} ({quote(*table.column_names)}) FROM STDIN"
        with connection.cursor() as cursor, connection.wrap_database_errors, cursor.cursor.copy(sql) as copy:
            for row in rows:
                copy.write_row(row)

    def last_id(self, table: Table) -> int | None:
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        last_id: int | None = query(sql, quote(table.name), table.counter)[0][0]
        return last_id

    def set_last_id(self, table: Table, last_id: int) -> None:
        query("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", quote(table.name), table.counter, last_id)

    def _selected(self, column: Column) -> str:
        casts = {JsonText: "::text", UtcDatetime: " AT TIME ZONE 'UTC'"}
        return quote(column.name) + casts.get(column.kind, "")


def _lift_time_limits() -> None:
    """Turn off the operator's timeouts for this transaction, since they are meant for requests."""
    query("SET LOCAL statement_timeout = 0")
    query("SET LOCAL idle_in_transaction_session_timeout = 0")

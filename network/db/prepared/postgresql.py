"""One PostgreSQL connection's prepared statements, and the batching that lets several share a round trip.

Statements go straight to libpq, since a psycopg cursor costs more than a short statement does. A batch is one query
of several `EXECUTE`s. psycopg's pipeline mode would cost more time in Python than it saves on a local network.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

import psycopg
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.transaction import TransactionManagementError
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult

from network.db.prepared.running import Call

_WRITTEN_TABLE = re.compile(r'\s*(?:INSERT INTO|UPDATE) "?(\w+)')
_TIMESTAMP = psycopg.postgres.types["timestamptz"].oid


class Result(NamedTuple):
    rows: list[Any]
    changes: int


class _Prepared(NamedTuple):
    name: bytes
    transformer: psycopg.abc.Transformer

    def literally(self, values: Sequence[Any]) -> bytes:
        """Return the statement that executes this one, with the values quoted by the driver."""
        quote = self.transformer.as_literal
        return b"EXECUTE %b(%b)" % (self.name, b",".join([b"NULL" if one is None else quote(one) for one in values]))

    def read(self, result: PGresult) -> Result:
        self.transformer.set_pgresult(result, set_loaders=self.transformer.pgresult is None)
        loaded = Result(self.transformer.load_rows(0, result.ntuples, tuple), result.command_tuples or 0)
        result.clear()  # or the transformer would keep these rows in memory until the statement's next use
        return loaded


class Session:
    """Runs statements on one connection. It raises Django's errors, and must be replaced when the connection is."""

    def __init__(self, db: BaseDatabaseWrapper) -> None:
        self.connection: psycopg.Connection[Any] = db.connection
        self._db, self._cursor = db, self.connection.cursor()
        self._pgconn: PGconn = self.connection.pgconn
        # Django's own loader is written in Python, only to set the time zone that the connection has anyway.
        self._cursor.adapters.register_loader(_TIMESTAMP, psycopg.adapters.get_loader(_TIMESTAMP, Format.TEXT))
        self._prepared: dict[str, _Prepared] = {}
        self._is_batching = self._has_queued_write = False
        self._queued: list[bytes] = []
        self._read_ahead: dict[Call, Result] = {}

    def run(self, sql: str, values: Sequence[Any]) -> Result:
        if self._read_ahead:
            if result := self._read_ahead.pop((sql, tuple(values)), None):
                return result
            self._forget_what_may_change(sql)
        with self._db.wrap_database_errors:
            if not values:
                return _Prepared(b"", Transformer(self._cursor)).read(self._send(sql.encode()))
            statement = self._prepare(sql)
            if self._queued or self._must_begin:
                return statement.read(self._send(statement.literally(values)))
            parameters: Any = statement.transformer.dump_sequence(values, [PyFormat.TEXT] * len(values))
            return statement.read(self._checked(self._pgconn.exec_prepared(statement.name, parameters)))

    @contextmanager
    def batching(self) -> Iterator[None]:
        """Let statements be queued and read ahead. The block must be the whole of a transaction."""
        self._is_batching = True
        try:
            with self._db.execute_wrapper(self._before_the_orm):
                yield
            self.finish_writes()
        finally:  # savepoints that are still queued end with the transaction
            self._is_batching = self._has_queued_write = False
            self._queued, self._read_ahead = [], {}

    def queue(self, sql: str, values: Sequence[Any]) -> None:
        """Send a statement with the next one. One with no values must write nothing, as a SAVEPOINT does not."""
        if not self._is_batching or self._has_failed:
            self.run(sql, values)
            return
        self._forget_what_may_change(sql)
        with self._db.wrap_database_errors:
            statement = self._prepare(sql).literally(values) if values else sql.encode()
        self._queued.append(statement)
        self._has_queued_write |= bool(values)

    def finish_writes(self) -> None:
        """Send the queued writes, and raise if they or an earlier statement of the transaction have failed."""
        if self._has_queued_write:
            with self._db.wrap_database_errors:
                self._send()
        if self._has_failed:
            raise TransactionManagementError("A write went on after one of its statements had failed.")

    def read_ahead(self, calls: Sequence[Call]) -> None:
        """Run the queries in one round trip, and keep each result for the first `run` that asks for it."""
        if not self._is_batching:
            return
        with self._db.wrap_database_errors:
            statements = [self._prepare(sql) for sql, _ in calls]
            batch = [statement.literally(values) for statement, (_, values) in zip(statements, calls, strict=True)]
            results = self._results_of(self._with_queued(batch))[-len(calls) :]
            self._read_ahead = dict(zip(calls, map(_Prepared.read, statements, results), strict=True))

    def _forget_what_may_change(self, sql: str) -> None:
        if self._read_ahead and (table := _changed_by(sql)) is not None:
            self._read_ahead = {call: result for call, result in self._read_ahead.items() if table not in call[0]}

    def _before_the_orm(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        self._read_ahead = {}
        if self._queued:
            with self._db.wrap_database_errors:
                self._send()
        return execute(*arguments)

    @property
    def _has_failed(self) -> bool:
        return self._pgconn.transaction_status == TransactionStatus.INERROR

    @property
    def _must_begin(self) -> bool:
        """Return True if a transaction has yet to send its BEGIN, which psycopg does at a cursor's first statement."""
        return self._pgconn.transaction_status == TransactionStatus.IDLE and not self.connection.autocommit

    def _prepare(self, sql: str) -> _Prepared:
        if (statement := self._prepared.get(sql)) is None:
            if self._queued:  # a failure here must find its savepoint in place
                self._send()
            # Behind a pooler that swaps connections, a mere number could name some other statement.
            name = f"chaperone_{sha256(sql.encode()).hexdigest()[:16]}"
            statement = _Prepared(name.encode(), Transformer(self._cursor))
            numbered = sql % tuple(f"${place + 1}" for place in range(sql.count("%s")))
            self._checked(self._pgconn.prepare(statement.name, numbered.encode()))
            self._prepared[sql] = statement
        return statement

    def _with_queued(self, statements: Sequence[bytes]) -> bytes:
        batch, self._queued, self._has_queued_write = [*self._queued, *statements], [], False
        return b";".join(batch)

    def _send(self, *statements: bytes) -> PGresult:
        """Run what is queued and then the statements, and return the last result."""
        batch = self._with_queued(statements)
        return self._results_of(batch)[-1] if self._must_begin else self._checked(self._pgconn.exec_(batch))

    def _results_of(self, batch: bytes) -> list[Any]:
        results = [self._cursor.execute(batch).pgresult]
        while self._cursor.nextset():
            results.append(self._cursor.pgresult)
        return results

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
            return result
        if self._pgconn.status == ConnStatus.BAD:
            raise psycopg.OperationalError(result.get_error_message())
        raise psycopg.errors.error_from_result(result)


@cache
def _changed_by(sql: str) -> str | None:
    """Return the table that a statement writes, "" if it could outdate any read, or None for a plain read."""
    if write := _WRITTEN_TABLE.match(sql):
        return write[1]
    return None if sql.startswith("SELECT") and "UPDATE" not in sql else ""

"""Short write transactions, and the row locks that order them."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import QuerySet

from network.db.prepared import Call, Slot, batching, database, finish_writes, prepared, queue, read_ahead, run
from network.models import Agent, Membership, User
from network.protocol.errors import NotFound

logger = logging.getLogger(__name__)

# SQLite has one writer at a time. Waiting here is fair and prompt; its own busy handler sleeps and retries.
_sqlite_writer, _turnstile = threading.Lock(), threading.Lock()
_checkpointing = threading.Lock()  # a checkpoint gives up at once if it meets another
_SAVEPOINT_NAMES = 256  # far more than are open at once, and few enough not to flood pg_stat_statements


def write() -> AbstractContextManager[None]:
    """Return a context manager that keeps all that is written inside it, or nothing if it raises.

    Inside another it is a savepoint, and what it keeps is committed with the outer one.
    """
    return _savepoint() if database().in_atomic_block else _transaction()


@contextmanager
def _transaction() -> Iterator[None]:
    with _turn_to_write() if database().vendor == "sqlite" else nullcontext(), transaction.atomic(), batching():
        yield


@contextmanager
def _turn_to_write() -> Iterator[None]:
    with _turnstile:  # held by whoever is next, so that a busy thread cannot take turn after turn ahead of a Pause
        _sqlite_writer.acquire()
    try:
        yield
    finally:
        _sqlite_writer.release()


@contextmanager
def _savepoint() -> Iterator[None]:
    """Do what a nested `atomic` does, at a fifth of its cost."""
    db = database()
    hooks, name = len(db.run_on_commit), _savepoint_name()
    finish_writes()
    queue(f"SAVEPOINT {name}")
    try:
        yield
        finish_writes()
        if db.needs_rollback:
            raise transaction.TransactionManagementError("A write went on after a part of it had failed.")
    except BaseException:
        del db.run_on_commit[hooks:]
        db.needs_rollback = False
        with transaction.mark_for_rollback_on_error():
            with suppress(DatabaseError):
                finish_writes()
            run(f"ROLLBACK TO {name}")
        raise
    finally:
        if not db.needs_rollback:
            queue(f"RELEASE {name}")


def _savepoint_name() -> str:
    """Return a name for a savepoint. SQLite compiles a statement once for each name, so there it is always the same.

    On PostgreSQL a batch may fail before its SAVEPOINT, and ROLLBACK TO must not then find an earlier one of that name.
    """
    if (db := database()).vendor == "sqlite":
        return "part"
    db.savepoint_state += 1
    return f"part_{db.savepoint_state % _SAVEPOINT_NAMES}"


@prepared
def _locked(first: Slot, second: Slot) -> QuerySet[Agent]:
    return _for_update(first, second).defer(*Agent.SELDOM_READ, "review_at", "client_version")


def _for_update(*ids: int) -> QuerySet[Agent]:
    return Agent.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk")


def lock(*agents: Agent, then_read: Iterable[Call] = ()) -> list[Agent]:
    """Lock the agents until the transaction ends, in id order to rule out deadlock, and return fresh copies.

    Raise NotFound if an agent was fetched through a person's role, and that role ended during the wait for the lock.
    `then_read` are queries to `read_ahead` under the locks of two agents, in the round trip that takes them.
    """
    ids = [agent.pk for agent in agents]
    if then_read and len(ids) == 2:
        read_ahead(_lock_first(ids, then_read))
    current = {agent.pk: agent for agent in (_locked(*ids) if len(ids) == 2 else _for_update(*ids))}
    for agent in agents:
        if agent.role and not Membership.objects.filter(pk=agent.membership_id, role=agent.role).exists():
            raise NotFound
    return [current[agent.pk] for agent in agents]


def _lock_first(ids: list[int], then_read: Iterable[Call]) -> Iterator[Call]:
    yield _locked.call(*ids)
    yield from then_read


def lock_ids(ids: QuerySet[Agent, Any]) -> list[int]:
    """Lock the agents whose ids a query selects, in the same order as `lock`, and return the ids."""
    rows = Agent.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk")
    return list(rows.values_list("pk", flat=True))


def scrub_after_commit() -> None:
    """Empty SQLite's write-ahead log after the commit, since it would keep a copy of text that was just erased."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_truncate_log)


def copy_log() -> None:
    """Copy as much of SQLite's write-ahead log into the database as is possible without blocking anyone."""
    with _checkpointing:
        run("PRAGMA wal_checkpoint(PASSIVE)")


def _truncate_log() -> None:
    with _checkpointing, connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        try:
            cursor.execute("PRAGMA busy_timeout = 250")  # writers wait meanwhile, so a long reader must not stall it
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except OperationalError:
            logger.warning("The write-ahead log could not be emptied now; the next checkpoint will overwrite it.")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")


def lock_person(user: User) -> User:
    """Lock a person's row, so that no agent becomes theirs meanwhile. Take this lock before any agent's."""
    if (current := User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()) is None:
        raise NotFound
    return current

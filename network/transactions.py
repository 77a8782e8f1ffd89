"""Short write transactions, and the row locks that order them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import OperationalError, connection, transaction

from network.models import Agent, Membership, User
from network.protocol.errors import NotFound

logger = logging.getLogger(__name__)

# SQLite has one writer at a time. Waiting here is fair and prompt; its own busy handler sleeps and retries.
_sqlite_writer = threading.RLock()


@contextmanager
def write() -> Iterator[None]:
    with _sqlite_writer if connection.vendor == "sqlite" else nullcontext(), transaction.atomic(savepoint=False):
        yield


def lock(*agents: Agent) -> list[Agent]:
    """The agents as they are now, held until the transaction ends. Locking in id order rules out deadlock.

    One that was reached through a person's role is theirs only if that role has outlasted the wait for the lock.
    """
    rows = Agent.objects.select_for_update(no_key=True).filter(pk__in=[agent.pk for agent in agents]).order_by("pk")
    current = {agent.pk: agent for agent in rows}
    for agent in agents:
        if agent.role and not Membership.objects.filter(pk=agent.membership_id, role=agent.role).exists():
            raise NotFound
    return [current[agent.pk] for agent in agents]


def scrub_after_commit() -> None:
    """Empties SQLite's write-ahead log, which would otherwise keep a copy of text that was just erased."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_truncate_log)


def _truncate_log() -> None:
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        try:
            cursor.execute("PRAGMA busy_timeout = 250")  # writers wait meanwhile, so a long reader must not stall it
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except OperationalError:
            logger.warning("The write-ahead log could not be emptied now; the next checkpoint will overwrite it.")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")


def lock_person(user: User) -> User:
    """Before any agent's lock. While it is held, no agent becomes this person's."""
    if (current := User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()) is None:
        raise NotFound
    return current

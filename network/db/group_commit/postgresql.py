"""Group commit on PostgreSQL, where other threads and processes write at the same time.

A group takes its jobs' locks in the order in which they arrived, which could deadlock. So it does not wait for a lock:
a job that meets one is rolled back and left out, and then waits alone, with its locks in the usual order.
"""

from collections.abc import Callable
from typing import Any

from django.db import DatabaseError

from network.db.group_commit.base import GroupCommit, LeftOut, Steps
from network.db.prepared import database, queue
from network.db.transactions import write

# A timeout of 0 would mean none. Checking a foreign key takes a lock too, which at the commit would fail every job.
_DO_NOT_WAIT = "SET LOCAL lock_timeout = '1ms'; SET CONSTRAINTS ALL IMMEDIATE"
_GAVE_UP = ("55P03", "57014")  # a timeout that comes just as the lock is granted can be reported as a cancelled query


class PostgresGroupCommit(GroupCommit):
    LARGEST_GROUP = 16  # each job has two savepoints, and PostgreSQL slows down when a transaction has over 64
    GROUPS_AT_ONCE = 2  # so that Python works on one while the database works on another

    def commit(self, jobs: list[Steps]) -> list[Any]:
        """Commit every job's first step, then every job's second. So a job that is left out keeps its earlier steps."""
        results: list[Any] = [None] * len(jobs)
        for steps in zip(*jobs, strict=True):
            with write():
                queue(_DO_NOT_WAIT)
                results = [
                    last if isinstance(last, LeftOut) else _attempt(step)
                    for step, last in zip(steps, results, strict=True)
                ]
        return results


def met_a_lock(error: Exception) -> bool:
    """Return True if a group's statement gave up on a lock. A job must raise that error, so that it is left out."""
    return getattr(error.__cause__, "sqlstate", None) in _GAVE_UP and database().in_atomic_block


def _attempt(step: Callable[[], Any]) -> Any:
    try:
        with write():
            return step()
    except DatabaseError:
        if database().needs_rollback:  # the savepoint could not be rolled back, so nobody's work will be kept
            raise
        return LeftOut()

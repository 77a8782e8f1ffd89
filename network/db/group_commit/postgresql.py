"""Group commit on PostgreSQL, where other threads and processes write at the same time.

A group takes its jobs' locks in the order in which they arrived, which could deadlock. So it does not wait for a lock:
a job that meets one is rolled back and left out, and then waits alone, with its locks in the usual order.
"""

import time

from django.db import DatabaseError

from network.db.group_commit.base import GroupCommit, Job, LeftOut, Result
from network.db.prepared import database, queue, run
from network.db.transactions import write

NEAR_SECONDS = 0.000_25  # for a round trip
# The size and number of groups. A job has two savepoints or so, and PostgreSQL slows down above 64 in a transaction.
_WHEN_NEAR, _WHEN_FAR = (16, 1), (4, 6)
# Long enough for another group to be admitted, and well short of the second after which PostgreSQL looks for deadlocks.
_WAIT_BRIEFLY = "SET LOCAL lock_timeout = '100ms'"
# A timeout of 0 would mean none. Checking a foreign key takes a lock too, which at the commit would fail every job.
_DO_NOT_WAIT = "SET LOCAL lock_timeout = '1ms'; SET CONSTRAINTS ALL IMMEDIATE"
_GAVE_UP = ("55P03", "57014")  # a timeout that comes just as the lock is granted can be reported as a cancelled query


class PostgresGroupCommit(GroupCommit[Job, Result]):
    """Runs several small groups at once, so that their round trips overlap, until the database proves to be near.

    From then on it runs one large group at a time, which takes the least CPU time.
    """

    largest_group, groups_at_once = _WHEN_FAR

    def commit(self, jobs: list[Job]) -> list[Result | LeftOut]:
        """Admit the jobs in one transaction and run them in another, so that no rollback undoes an admission."""
        if self.groups_at_once > 1 and _time_round_trip() < NEAR_SECONDS:
            self.largest_group, self.groups_at_once = _WHEN_NEAR
        with write():
            queue(_WAIT_BRIEFLY)
            try:
                self.stages.admit(jobs)
            except DatabaseError as error:
                if not met_a_lock(error):
                    raise
                return [LeftOut() for _ in jobs]
        with write():
            queue(_DO_NOT_WAIT)
            return [self._attempt(job) for job in jobs]

    def _attempt(self, job: Job) -> Result | LeftOut:
        try:
            with write():
                return self.stages.run(job)
        except DatabaseError:
            if database().needs_rollback:  # the savepoint could not be rolled back, so nobody's work will be kept
                raise
            return LeftOut()


def _time_round_trip() -> float:
    began = time.perf_counter()
    run("SELECT 1")
    return time.perf_counter() - began


def met_a_lock(error: Exception) -> bool:
    """Return True if a group's statement gave up on a lock. A job must raise that error, so that it is left out."""
    return getattr(error.__cause__, "sqlstate", None) in _GAVE_UP and database().in_atomic_block

"""Group commit on SQLite, which has one writer at a time: one thread, and one transaction for each group."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import OperationalError

from network.db.group_commit.base import GroupCommit, Steps, side_by_side
from network.db.prepared import database, run
from network.db.transactions import copy_log, write

T = TypeVar("T")

CACHE_KIB = 64 * 1024  # for this one connection; SQLite gives each 2 MB
# Another thread keeps copying the log into the database. Little is left by the time that a commit has to finish that.
CHECKPOINT_SECONDS, LONGEST_LOG_PAGES = 0.25, 10_000


class SqliteGroupCommit(GroupCommit):
    LARGEST_GROUP = 32

    def __init__(self) -> None:
        super().__init__(ThreadPoolExecutor(1, thread_name_prefix="group-commit"))
        self._checkpoints, self._checkpoint_at = ThreadPoolExecutor(1, thread_name_prefix="checkpoint"), 0.0

    def commit(self, jobs: list[Steps]) -> list[Any]:
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        run(f"PRAGMA wal_autocheckpoint = {LONGEST_LOG_PAGES}")
        if time.monotonic() > self._checkpoint_at:
            self._checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS
            self._checkpoints.submit(copy_log)
        return in_one_commit(side_by_side(jobs))[-len(jobs) :]


def in_one_commit(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Run the jobs in turn in one transaction, and return their results. If this raises, nothing was kept."""
    db, results = database(), []
    with write():
        for job in jobs:
            results.append(job())
            if db.needs_rollback or not db.connection.in_transaction:  # as after a full disk
                raise OperationalError("SQLite gave up the transaction")
    return results

"""Group commit on SQLite, which has one writer at a time: one thread, and one transaction for each group."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from django.db import OperationalError

from network.db.group_commit.base import GroupCommit, Job, LeftOut, Result, Stages
from network.db.prepared import database, run
from network.db.transactions import copy_log, write

T = TypeVar("T")

CACHE_KIB = 64 * 1024  # for this one connection; SQLite gives each 2 MB
# Another thread keeps copying the log into the database. Little is left by the time that a commit has to finish that.
CHECKPOINT_SECONDS, LONGEST_LOG_PAGES = 0.25, 10_000


class SqliteGroupCommit(GroupCommit[Job, Result]):
    largest_group, groups_at_once = 32, 1

    def __init__(self, stages: Stages[Job, Result]) -> None:
        super().__init__(stages, ThreadPoolExecutor(1, thread_name_prefix="group-commit"))
        self._checkpoints, self._checkpoint_at = ThreadPoolExecutor(1, thread_name_prefix="checkpoint"), 0.0

    def commit(self, jobs: list[Job]) -> list[Result | LeftOut]:
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        run(f"PRAGMA wal_autocheckpoint = {LONGEST_LOG_PAGES}")
        if time.monotonic() > self._checkpoint_at:
            self._checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS
            self._checkpoints.submit(copy_log)
        steps: list[Callable[[], Any]] = [partial(self.stages.admit, jobs)]
        steps += [partial(self.stages.run, job) for job in jobs]
        return in_one_commit(steps)[1:]


def in_one_commit(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Run the jobs in turn in one transaction, and return their results. If this raises, nothing was kept."""
    db, results = database(), []
    with write():
        for job in jobs:
            results.append(job())
            if db.needs_rollback or not db.connection.in_transaction:  # as after a full disk
                raise OperationalError("SQLite gave up the transaction")
    return results

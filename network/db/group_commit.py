"""Group commit, for SQLite: one thread answers the short requests that arrive together, and commits once.

That saves each of them two waits for the disk, and a struggle with the others for Python's interpreter lock. Nobody is
answered before the commit. Actions cannot tell: each `write` of theirs is a savepoint, and succeeds or fails alone.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from django.db import OperationalError, close_old_connections

from network.db.prepared import database, run
from network.db.transactions import copy_log, write

T = TypeVar("T")

CACHE_KIB = 64 * 1024  # for this one connection; SQLite gives each 2 MB
# Another thread keeps copying the log into the database. Little is left by the time that a commit has to finish that.
CHECKPOINT_SECONDS, LONGEST_LOG_PAGES = 0.25, 10_000
LARGEST_GROUP = 32  # another writer, such as Pause, waits for one group at most


class _Job(NamedTuple):
    prepare: Callable[[], object]
    respond: Callable[[], Any]
    result: asyncio.Future[Any]


class GroupCommit:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="group-commit")
        self._checkpoints, self._checkpoint_at = ThreadPoolExecutor(1, thread_name_prefix="checkpoint"), 0.0
        self._waiting: deque[_Job] = deque()
        self._running: asyncio.Task[None] | None = None

    async def run(self, prepare: Callable[[], object], respond: Callable[[], T]) -> T:
        """Call `prepare` before the transaction and `respond` inside it, and return its result after the commit."""
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(prepare, respond, result))
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run_all())
        return await result

    async def _run_all(self) -> None:
        while self._waiting:
            group: list[_Job] = []
            committing = asyncio.get_running_loop().run_in_executor(self._thread, self._commit, group)
            await asyncio.wait([committing])
            error = committing.exception()
            for place, job in enumerate(group):
                if not job.result.cancelled():
                    job.result.set_exception(error) if error else job.result.set_result(committing.result()[place])
            await asyncio.sleep(0)  # lets the responses go out

    def _commit(self, group: list[_Job]) -> list[Any]:
        """Move waiting jobs into `group`, also those that arrive while it prepares, and run them in one transaction."""
        group.append(self._waiting.popleft())
        close_old_connections()
        group[0].prepare()
        while self._waiting and len(group) < LARGEST_GROUP:
            group.append(self._waiting.popleft())
            group[-1].prepare()
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        run(f"PRAGMA wal_autocheckpoint = {LONGEST_LOG_PAGES}")
        if time.monotonic() > self._checkpoint_at:
            self._checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS
            self._checkpoints.submit(copy_log)
        return in_one_commit(job.respond for job in group)


def in_one_commit(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Run the jobs in turn in one transaction, and return their results. If this raises, nothing was kept."""
    db, results = database(), []
    with write():
        for job in jobs:
            results.append(job())
            if db.needs_rollback or not db.connection.in_transaction:  # as after a full disk
                raise OperationalError("SQLite gave up the transaction")
    return results

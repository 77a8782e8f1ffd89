"""Group commit, for SQLite: one thread answers the short requests that arrive together, and commits once.

That saves each of them two waits for the disk, and a struggle with the others for Python's interpreter lock. Nobody is
answered before the commit. Actions cannot tell: each `write` of theirs is a savepoint, and succeeds or fails alone.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from django.db import OperationalError, close_old_connections

from network.db.prepared import database, run
from network.db.transactions import copy_log, write

T = TypeVar("T")
Steps = Sequence[Callable[[], Any]]

CACHE_KIB = 64 * 1024  # for this one connection; SQLite gives each 2 MB
# Another thread keeps copying the log into the database. Little is left by the time that a commit has to finish that.
CHECKPOINT_SECONDS, LONGEST_LOG_PAGES = 0.25, 10_000
LARGEST_GROUP = 32  # another writer, such as Pause, waits for one group at most


class _Job(NamedTuple):
    before: Steps
    inside: Steps
    result: asyncio.Future[Any]


class GroupCommit:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="group-commit")
        self._checkpoints, self._checkpoint_at = ThreadPoolExecutor(1, thread_name_prefix="checkpoint"), 0.0
        self._waiting: deque[_Job] = deque()
        self._running: asyncio.Task[None] | None = None

    async def run(self, before: Steps, inside: Steps) -> Any:
        """Run some steps `before` the transaction and some `inside` it. After the commit, return the last result."""
        result = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(before, inside, result))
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
        while self._waiting and (room := LARGEST_GROUP - len(group)):
            arrived = [self._waiting.popleft() for _ in range(min(room, len(self._waiting)))]
            group += arrived
            close_old_connections()
            for step in _side_by_side(job.before for job in arrived):
                step()
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        run(f"PRAGMA wal_autocheckpoint = {LONGEST_LOG_PAGES}")
        if time.monotonic() > self._checkpoint_at:
            self._checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS
            self._checkpoints.submit(copy_log)
        return in_one_commit(_side_by_side(job.inside for job in group))[-len(group) :]


def _side_by_side(jobs: Iterable[Steps]) -> Iterator[Callable[[], Any]]:
    """Yield every job's first step, then every job's second, since code that repeats stays in the CPU's caches."""
    return chain.from_iterable(zip(*jobs, strict=True))


def in_one_commit(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Run the jobs in turn in one transaction, and return their results. If this raises, nothing was kept."""
    db, results = database(), []
    with write():
        for job in jobs:
            results.append(job())
            if db.needs_rollback or not db.connection.in_transaction:  # as after a full disk
                raise OperationalError("SQLite gave up the transaction")
    return results

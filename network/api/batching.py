"""Group commit, for SQLite. Brief requests that arrive together are answered in turn by one thread, under one commit.

That saves each of them two waits for the disk, and a struggle with the others for Python's lock. Nobody is answered
before the commit, so what has been acknowledged is as safe as ever.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import close_old_connections

from network.prepared import run
from network.transactions import copy_log, in_one_commit

T = TypeVar("T")
Waiting = tuple[Callable[[], Any], asyncio.Future[Any]]

CACHE_KIB = 64 * 1024  # for this one connection; SQLite gives each 2 MB
# Another thread keeps copying the log into the database. Little is left by the time that a batch has to finish that.
CHECKPOINT_SECONDS, LONGEST_LOG_PAGES = 0.25, 10_000
LONGEST_BATCH_SECONDS = 0.05  # about the longest that another writer, such as Pause, waits behind it
REST_SECONDS = 0.003  # between batches under full load: a gap for other processes, and for libraries, to write in


class Batcher:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="batch")
        self._checkpoints, self._checkpoint_at = ThreadPoolExecutor(1, thread_name_prefix="checkpoint"), 0.0
        self._waiting: deque[Waiting] = deque()
        self._running: asyncio.Task[None] | None = None

    async def run(self, job: Callable[[], T]) -> T:
        """Raises the database's error if the commit fails."""
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, result))
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run_all())
        return await result

    async def _run_all(self) -> None:
        while self._waiting:
            taken: list[asyncio.Future[Any]] = []
            batch = asyncio.get_running_loop().run_in_executor(self._thread, self._commit, taken)
            await asyncio.wait([batch])
            if error := batch.exception():
                taken = taken or [self._waiting.popleft()[1] for _ in range(len(self._waiting))]  # it could not begin
            for place, future in enumerate(taken):
                if not future.cancelled():
                    future.set_exception(error) if error else future.set_result(batch.result()[place])
            await asyncio.sleep(REST_SECONDS if self._waiting else 0)  # the answers go out meanwhile

    def _commit(self, taken: list[asyncio.Future[Any]]) -> list[Any]:
        close_old_connections()
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        run(f"PRAGMA wal_autocheckpoint = {LONGEST_LOG_PAGES}")
        if time.monotonic() > self._checkpoint_at:
            self._checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS
            self._checkpoints.submit(copy_log)
        return in_one_commit(self._take(taken))

    def _take(self, taken: list[asyncio.Future[Any]]) -> Iterator[Callable[[], Any]]:
        deadline = time.monotonic() + LONGEST_BATCH_SECONDS
        while self._waiting and time.monotonic() < deadline:
            job, future = self._waiting.popleft()
            taken.append(future)
            yield job

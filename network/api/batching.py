"""Group commit, for SQLite. Brief requests that arrive together are answered in turn by one thread, under one commit.

That saves each of them two waits for the disk, and a struggle with the others for Python's lock. Nobody is answered
before the commit, so what has been acknowledged is as safe as ever.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any

from django.db import close_old_connections

from network.db.prepared import run
from network.db.transactions import copy_log, in_one_commit

Waiting = tuple[Sequence[Callable[[], Any]], asyncio.Future[Any]]

CACHE_KIB = 64 * 1024  # for this one connection; SQLite gives each 2 MB
# Another thread keeps copying the log into the database. Little is left by the time that a batch has to finish that.
CHECKPOINT_SECONDS, LONGEST_LOG_PAGES = 0.25, 10_000
LONGEST_BATCH_SECONDS, LARGEST_GROUP = 0.05, 16  # another writer, such as Pause, waits that long and for one group more
REST_SECONDS = 0.003  # between batches under full load: a gap for other processes, and for libraries, to write in


class Batcher:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="batch")
        self._checkpoints, self._checkpoint_at = ThreadPoolExecutor(1, thread_name_prefix="checkpoint"), 0.0
        self._waiting: deque[Waiting] = deque()
        self._running: asyncio.Task[None] | None = None

    async def run(self, *steps: Callable[[], Any]) -> Any:
        """What the last step returns, or the database's error if the commit fails. Every job has as many steps."""
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((steps, result))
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
        results: list[Any] = []
        in_one_commit(self._steps(taken, results))
        return results

    def _steps(self, taken: list[asyncio.Future[Any]], results: list[Any]) -> Iterator[Callable[[], object]]:
        """Everyone's first step, then everyone's second: the same code many times over stays in the CPU's caches."""
        deadline = time.monotonic() + LONGEST_BATCH_SECONDS
        while self._waiting and time.monotonic() < deadline:
            group = [self._waiting.popleft() for _ in range(min(len(self._waiting), LARGEST_GROUP))]
            taken += [future for _, future in group]
            *earlier, last = zip(*(steps for steps, _ in group), strict=True)
            yield from chain(*earlier)
            yield from (partial(_keep_result, step, results) for step in last)


def _keep_result(step: Callable[[], object], results: list[Any]) -> None:
    results.append(step())

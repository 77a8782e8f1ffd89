"""Gathering the jobs that wait into groups, and handing each its result."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from django.db import close_old_connections

Steps = Sequence[Callable[[], Any]]


class LeftOut(Exception):
    """One of a job's steps was rolled back, and its later steps were not run. The caller has to finish it alone."""


class _Job(NamedTuple):
    before: Steps
    inside: Steps
    result: asyncio.Future[Any]

    def settle(self, outcome: object) -> None:
        if self.result.cancelled():
            return
        if isinstance(outcome, BaseException):
            self.result.set_exception(outcome)
        else:
            self.result.set_result(outcome)


class GroupCommit(ABC):
    LARGEST_GROUP: int  # another writer, such as Pause, waits for one group at most
    GROUPS_AT_ONCE = 1

    def __init__(self, threads: Executor) -> None:
        self._threads = threads
        self._waiting: deque[_Job] = deque()
        self._runners: list[asyncio.Task[None]] = []

    async def run(self, before: Steps, inside: Steps) -> Any:
        """Run some steps `before` any transaction and some `inside` one. After the commit, return the last result."""
        result = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(before, inside, result))
        self._runners = [runner for runner in self._runners if not runner.done()]
        if len(self._runners) < self.GROUPS_AT_ONCE:
            self._runners.append(asyncio.create_task(self._run_all()))
        return await result

    @abstractmethod
    def commit(self, jobs: list[Steps]) -> list[Any]:
        """Run the jobs' steps and commit them. Return each job's last result, or a `LeftOut`."""

    async def _run_all(self) -> None:
        while self._waiting:
            group: list[_Job] = []
            committing = asyncio.get_running_loop().run_in_executor(self._threads, self._run_group, group)
            await asyncio.wait([committing])
            error = committing.exception()
            for place, job in enumerate(group):
                job.settle(error or committing.result()[place])
            await asyncio.sleep(0)  # lets the responses go out

    def _run_group(self, group: list[_Job]) -> list[Any]:
        """Move waiting jobs into `group`, also those that arrive while it prepares, and commit them."""
        while arrived := self._take(self.LARGEST_GROUP - len(group)):
            group += arrived
            if len(group) == len(arrived):
                close_old_connections()
            for step in side_by_side(job.before for job in arrived):
                step()
        return self.commit([job.inside for job in group]) if group else []

    def _take(self, most: int) -> list[_Job]:
        taken: list[_Job] = []
        with suppress(IndexError):
            while len(taken) < most:
                taken.append(self._waiting.popleft())
        return taken


def side_by_side(jobs: Iterable[Steps]) -> Iterator[Callable[[], Any]]:
    """Yield every job's first step, then every job's second, since code that repeats stays in the CPU's caches."""
    return chain.from_iterable(zip(*jobs, strict=True))

"""Gathering the jobs that wait into groups, and handing each its result."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db import close_old_connections

Job = TypeVar("Job")
Result = TypeVar("Result")


class LeftOut(Exception):
    """The job has not been run, or was rolled back. Its caller has to run it alone."""


@dataclass(frozen=True)
class Stages(Generic[Job, Result]):
    """What is done for a group, in this order."""

    prepare: Callable[[list[Job]], None]  # outside any transaction
    admit: Callable[[list[Job]], None]  # one `write` for all the jobs, which is kept even for a job that is left out
    run: Callable[[Job], Result]


class GroupCommit(ABC, Generic[Job, Result]):
    largest_group: int  # another writer, such as Pause, waits for one group at most
    groups_at_once: int

    def __init__(self, stages: Stages[Job, Result], threads: Executor) -> None:
        self.stages, self._threads = stages, threads
        self._waiting: deque[tuple[Job, asyncio.Future[Result]]] = deque()
        self._runners: set[asyncio.Task[None]] = set()

    async def run(self, job: Job) -> Result:
        """Run the job in the next group, and return its result after the commit. Raise LeftOut if it was left out."""
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, result))
        if len(self._runners) < self.groups_at_once:
            self._runners.add(asyncio.create_task(self._keep_running()))
        return await result

    @abstractmethod
    def commit(self, jobs: list[Job]) -> list[Result | LeftOut]:
        """Admit and run the prepared jobs, and commit. If this raises, the jobs must not be run again."""

    async def _keep_running(self) -> None:
        """Run groups until no job waits, or until `groups_at_once` has been lowered and others can go on alone."""
        try:
            while self._waiting and len(self._runners) <= self.groups_at_once:
                results: list[asyncio.Future[Result]] = []
                committing = asyncio.get_running_loop().run_in_executor(self._threads, self._run_group, results)
                await asyncio.wait([committing])
                error = committing.exception()
                for place, result in enumerate(results):
                    _settle(result, error or committing.result()[place])
                await asyncio.sleep(0)  # lets the responses go out
        finally:
            self._runners.discard(asyncio.current_task())

    def _run_group(self, results: list[asyncio.Future[Result]]) -> list[Result | LeftOut]:
        """Take the waiting jobs, also those that arrive while it prepares, and commit them. `results` gets theirs."""
        jobs: list[Job] = []
        while arrived := self._take(self.largest_group - len(jobs)):
            results += [result for _, result in arrived]
            if not jobs:
                close_old_connections()
            self.stages.prepare(new := [job for job, _ in arrived])
            jobs += new
        return self.commit(jobs) if jobs else []

    def _take(self, most: int) -> list[tuple[Job, asyncio.Future[Result]]]:
        taken: list[tuple[Job, asyncio.Future[Result]]] = []
        with suppress(IndexError):  # another group's thread may take the last one at any moment
            while len(taken) < most:
                taken.append(self._waiting.popleft())
        return taken


def _settle(result: asyncio.Future[Result], outcome: Result | BaseException) -> None:
    if result.cancelled():
        return
    if isinstance(outcome, BaseException):
        result.set_exception(outcome)
    else:
        result.set_result(outcome)

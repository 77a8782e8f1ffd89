"""Runs background work so that an error stops only the step or the row that raised it.

Each failure is logged once and stored as a `JobFailure`, which the console and the metrics show. The work is tried
again on every run until it succeeds or is no longer due. Call these outside any transaction.
"""

import logging
import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from django.db import DatabaseError
from django.db.models import Model, QuerySet
from django.utils import timezone

from network.db.transactions import write
from network.models.operations import JobFailure
from network.queries import failures
from network.realtime import notify

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Model)

BATCH = 200
RETRIES_PER_RUN = 50


def run_steps(steps: Mapping[str, Callable[[], object]]) -> None:
    """Run each step in turn, even if an earlier one failed. Each key says what its step does."""
    for job, step in steps.items():
        try:
            if _attempt(job, JobFailure.WHOLE_JOB, step):
                _end(failures.ongoing().filter(job=job, row_id=JobFailure.WHOLE_JOB))
        except DatabaseError as error:
            logger.warning("%s: the outcome could not be stored (%s).", job, type(error).__name__)


def for_each(job: str, due: QuerySet[Row], act: Callable[[Row], object], *, deadline: float = math.inf) -> int:
    """Call `act` on up to `BATCH` rows of `due`, in its order, and return how many calls succeeded.

    Rows that failed before come last and take no place in the batch, so they cannot starve the others. Each row is
    loaded just before its turn, so one that cannot be read fails alone, and one that is no longer due is skipped.
    `deadline` is by `time.monotonic`.
    """

    def load_and_act(row_id: int) -> None:
        for row in due.filter(pk=row_id)[:1]:
            act(row)

    failing = failures.of_rows(job)
    untried = list(due.exclude(pk__in=failing.values("row_id")).values_list("pk", flat=True)[:BATCH])
    retried = list(failing.order_by("last_at").values_list("row_id", flat=True)[:RETRIES_PER_RUN])
    succeeded = 0
    for row_id in (*untried, *retried):
        if time.monotonic() > deadline:
            break
        if _attempt(job, row_id, partial(load_and_act, row_id)):
            succeeded += 1
            if row_id in retried:
                _end(failing.filter(row_id=row_id))
    return succeeded


def record_repair(job: str, row_id: int, error: str) -> None:
    """Store a failure that is over already, so that the operator still learns of it."""
    now = timezone.now()
    _store(job, row_id, error=error, first_at=now, last_at=now, ended_at=now)


def _attempt(job: str, row_id: int, work: Callable[[], object]) -> bool:
    """Run the work, and return True if it succeeded. Raise only if the database cannot store the failure either."""
    try:
        work()
    except Exception as error:
        name, now = type(error).__name__, timezone.now()
        with write():
            is_known = failures.ongoing().filter(job=job, row_id=row_id, error=name).update(last_at=now)
        if not is_known:
            logger.exception("%s failed, and will be tried again.", JobFailure(job=job, row_id=row_id))
            _store(job, row_id, error=name, first_at=now, last_at=now, ended_at=None)
        return False
    return True


def _store(job: str, row_id: int, **facts: object) -> None:
    with write():
        JobFailure.objects.update_or_create(job=job, row_id=row_id, defaults=facts)
        notify.wake(notify.STAFF_GROUP)


def _end(ongoing: QuerySet[JobFailure]) -> None:
    if ongoing.exists():  # most runs find none, and need not queue to write
        with write():
            ongoing.update(ended_at=timezone.now())
            notify.wake(notify.STAFF_GROUP)

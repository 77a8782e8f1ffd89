"""Hints, sent after a commit, that something changed. They carry no data and may be lost: the rows are the truth.

They leave from background threads, so a broker that is down or slow never holds up a send or a Pause.
"""

import asyncio
import logging
import queue
import threading
from collections.abc import Callable
from functools import cache, partial

from celery import current_app
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

MATCHING_GROUP, STAFF_GROUP = "matching", "staff"
BACKLOG = 10_000
PATIENCE_SECONDS = 2


def inbox_group(agent_id: int) -> str:
    return f"inbox.{agent_id}"


def agent_group(agent_id: int) -> str:
    return f"agent.{agent_id}"


def owner_group(user_id: int) -> str:
    return f"owner.{user_id}"


def wake(group: str) -> None:
    transaction.on_commit(partial(_listeners.post, partial(_group_send, group)))


def run_task(name: str, *ids: int) -> None:
    send = partial(current_app.send_task, f"network.tasks.{name}", ids, retry=False, ignore_result=True)
    transaction.on_commit(partial(_workers.post, send))


class _Courier:
    """Runs jobs in order on a thread of its own, and drops them when too many are waiting."""

    def __init__(self, audience: str) -> None:
        self._audience = audience
        self._jobs: queue.Queue[Callable[[], object]] = queue.Queue(BACKLOG)
        self._thread = threading.Thread(target=self._run, name=f"nudge-{audience}", daemon=True)
        self._starting = threading.Lock()

    def post(self, job: Callable[[], object]) -> None:
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()
            if not self._jobs.full():
                self._jobs.put_nowait(job)

    def _run(self) -> None:
        failing = False
        while True:
            job = self._jobs.get()
            try:
                job()
            except Exception as error:
                if not failing:
                    logger.warning(
                        "Could not nudge %s (%s). Nothing is lost; it will be slower.", self._audience, error
                    )
                failing = True
            else:
                failing = False


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """One loop for all nudges, because the Redis layer keeps a connection per loop."""
    return asyncio.new_event_loop()


def _group_send(group: str) -> None:
    sending = get_channel_layer().group_send(group, {"type": "changed", "group": group})
    _event_loop().run_until_complete(asyncio.wait_for(sending, PATIENCE_SECONDS))


_listeners = _Courier("listeners")
_workers = _Courier("workers")

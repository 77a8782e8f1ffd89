"""Notifications, sent after a commit, that something changed. They carry no data, so losing one only causes delay.

They leave from background threads, so a broker that is down or slow never holds up a send or a Pause.
"""

import asyncio
import logging
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Generic, TypeVar

from celery import current_app
from channels.layers import get_channel_layer
from django.conf import settings

from network.db.prepared import database

logger = logging.getLogger(__name__)

T = TypeVar("T")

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
    """Notify the listeners of `group` once the current transaction has committed."""
    if settings.REDIS_URL:
        database().on_commit(partial(_listeners.post, group))
    else:  # the layer is within this process, and cannot be slow
        database().on_commit(partial(get_channel_layer().announce, group, _changed(group)))


def run_task(name: str, *ids: int) -> None:
    """Queue a task of `network.tasks` once the current transaction has committed."""
    database().on_commit(partial(_workers.post, (name, ids)))


class _BackgroundSender(Generic[T]):
    """A thread that delivers notifications in order. A notification that is already waiting is not queued again."""

    def __init__(self, audience: str, deliver: Callable[[list[T]], None]) -> None:
        self._audience, self._deliver = audience, deliver
        self._waiting: dict[T, None] = {}
        self._news = threading.Condition(threading.Lock())
        self._thread = threading.Thread(target=self._run, name=f"notify-{audience}", daemon=True)

    def post(self, item: T) -> None:
        with self._news:
            if self._thread.ident is None:
                self._thread.start()
            if len(self._waiting) < BACKLOG:
                self._waiting[item] = None
            self._news.notify()

    def _run(self) -> None:
        failing = False
        while True:
            with self._news:
                self._news.wait_for(lambda: self._waiting)
                items, self._waiting = list(self._waiting), {}
            try:
                self._deliver(items)
            except Exception as error:
                if not failing:
                    logger.warning(
                        "Could not notify %s (%s). Nothing is lost; it will be slower.", self._audience, error
                    )
                failing = True
            else:
                failing = False


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """Return the one event loop for all notifications, because the Redis layer keeps a connection per loop."""
    return asyncio.new_event_loop()


def _changed(group: str) -> dict[str, str]:
    return {"type": "changed", "group": group}


def _wake_groups(groups: list[str]) -> None:
    async def send_all() -> None:
        for group in groups:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await get_channel_layer().group_send(group, _changed(group))

    _event_loop().run_until_complete(send_all())


def _send_tasks(tasks: list[tuple[str, tuple[int, ...]]]) -> None:
    for name, ids in tasks:
        current_app.send_task(f"network.tasks.{name}", ids, retry=False, ignore_result=True)


_listeners = _BackgroundSender("listeners", _wake_groups)
_workers = _BackgroundSender("workers", _send_tasks)

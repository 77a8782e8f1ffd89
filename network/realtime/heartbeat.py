"""Detects when notifications do not get through Redis, and makes this process's listeners poll meanwhile."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import uuid4

from channels.layers import get_channel_layer

from network.realtime.notify import PATIENCE_SECONDS

logger = logging.getLogger(__name__)

SECONDS = 1

_listeners: set[Callable[[], object]] = set()
_is_heard = True


def is_heard() -> bool:
    return _is_heard


@contextmanager
def in_doubt(on_doubt: Callable[[], object]) -> Iterator[None]:
    """Call `on_doubt` on the event loop whenever a notification may have been lost, until the block ends."""
    _listeners.add(on_doubt)
    try:
        yield
    finally:
        _listeners.discard(on_doubt)


async def run_forever() -> None:
    """Send this process a ping through Redis every second, until cancelled."""
    global _is_heard
    channel = f"pulse.{uuid4().hex}"
    while True:
        was_heard, _is_heard = _is_heard, await _ping_returns(channel)
        if was_heard and not _is_heard:
            logger.warning("Redis does not answer. Nothing is lost; waiting inboxes and pages poll until it does.")
        elif _is_heard and not was_heard:
            logger.info("Redis answers again.")
        if not (was_heard and _is_heard):
            for on_doubt in list(_listeners):
                on_doubt()
        await asyncio.sleep(SECONDS)


async def _ping_returns(channel: str) -> bool:
    layer = get_channel_layer()
    hearing = asyncio.ensure_future(layer.receive(channel))
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not hearing.done():  # the first may leave before we are subscribed
                await layer.send(channel, {"type": "pulse"})
                await asyncio.wait([hearing], timeout=SECONDS / 2)
            await hearing
    except Exception:
        return False
    finally:
        hearing.cancel()
        await asyncio.gather(hearing, return_exceptions=True)
    return True

"""Waits on the event loop for a notification, and polls if the channel layer is down."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from channels.layers import get_channel_layer

from network.realtime import heartbeat
from network.realtime.notify import PATIENCE_SECONDS

POLL_SECONDS = 1


@asynccontextmanager
async def listen(group: str) -> AsyncIterator[asyncio.Event]:
    """Yield an event that is set whenever there may be news for `group`."""
    news, listening = asyncio.Event(), asyncio.Event()
    relay = asyncio.create_task(_relay(group, news, listening))
    try:
        await listening.wait()
        with heartbeat.in_doubt(news.set):
            yield news
    finally:
        relay.cancel()


async def _relay(group: str, news: asyncio.Event, listening: asyncio.Event) -> None:
    layer, channel = get_channel_layer(), None
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            channel = await layer.new_channel()
            await layer.group_add(group, channel)
        listening.set()
        while True:
            await layer.receive(channel)
            news.set()
    except Exception:  # Redis is down, so poll; `notify` logs the warning
        listening.set()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            news.set()
    finally:
        if channel:
            with suppress(Exception):
                await layer.group_discard(group, channel)

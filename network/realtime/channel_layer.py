"""The channel layer for a server that runs as one process, without Redis."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from itertools import count
from typing import Any

from channels.layers import BaseChannelLayer

Event = dict[str, Any]


class InProcessChannelLayer(BaseChannelLayer):  # type: ignore[misc]
    """An in-memory layer. Channels' own is not thread-safe, and walks every group at each send."""

    extensions = ["groups"]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._numbers = count()
        self._queues: dict[str, asyncio.Queue[Event]] = {}
        self._last: dict[str, Event] = {}
        self.groups: defaultdict[str, set[str]] = defaultdict(set)
        self._loop: asyncio.AbstractEventLoop | None = None

    async def new_channel(self, prefix: str = "specific.") -> str:
        self._loop, channel = asyncio.get_running_loop(), f"{prefix}{next(self._numbers)}"
        self._queues[channel] = asyncio.Queue(self.capacity)
        return channel

    async def receive(self, channel: str) -> Event:
        try:
            return await self._queues[channel].get()
        except asyncio.CancelledError:  # how a listener leaves
            del self._queues[channel]
            self._last.pop(channel, None)
            raise

    async def group_add(self, group: str, channel: str) -> None:
        self.groups[group].add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        self.groups[group].discard(channel)
        if not self.groups[group]:
            del self.groups[group]

    async def group_send(self, group: str, message: Event) -> None:
        self.announce(group, message)

    def announce(self, group: str, message: Event) -> None:
        """Send `message` to a group. This may be called from any thread."""
        if self._loop and not self._loop.is_closed() and group in self.groups:
            self._loop.call_soon_threadsafe(self._deliver, group, message)

    def _deliver(self, group: str, message: Event) -> None:
        for channel in self.groups.get(group, ()):
            with suppress(KeyError, asyncio.QueueFull):
                queue = self._queues[channel]
                if queue.empty() or self._last.get(channel) != message:  # a repeat of one that waits says nothing new
                    queue.put_nowait(message)
                    self._last[channel] = message

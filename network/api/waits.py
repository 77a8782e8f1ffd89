"""Counts and limits the long-polling requests of one process. Use it on the event loop only."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from network import limits
from network.protocol.errors import RateLimited

RETRY_SECONDS = 5


class Waits:
    """The waiting requests, each as a task that ends with the wait. Cancelling a task makes its request respond."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._all: set[asyncio.Task[None]] = set()
        self._by_inbox: dict[str, list[asyncio.Task[None]]] = {}

    def __len__(self) -> int:
        return len(self._all)

    @property
    def is_full(self) -> bool:
        return len(self._all) >= self._most

    def make_room_for(self, inbox: str) -> None:
        """Make room for a wait, or raise RateLimited. In a full process, the agent with most waits loses its oldest."""
        cap, own = limits.WAITING_INBOXES, len(self._by_inbox.get(inbox, ()))
        if own >= cap.most:
            message = f"Let a wait end first: the limit is {cap.most} {cap.counts}."
            raise RateLimited(message, budget=cap.name, retry_after=RETRY_SECONDS)
        if self.is_full:
            longest = max(self._by_inbox.values(), key=len, default=[])
            if len(longest) <= own + 1:
                message = "The server has no room for another wait. Try again shortly, or read without `wait`."
                raise RateLimited(message, budget=cap.name, retry_after=RETRY_SECONDS)
            self._all.discard(oldest := longest.pop(0))
            oldest.cancel()

    @contextmanager
    def counting(self, wait: asyncio.Task[None], inbox: str | None) -> Iterator[None]:
        """Count `wait` against the limits until the block ends, and then cancel it."""
        self._all.add(wait)
        if inbox:
            self._by_inbox.setdefault(inbox, []).append(wait)
        try:
            yield
        finally:
            wait.cancel()
            self._all.discard(wait)
            if inbox and wait in self._by_inbox.get(inbox, ()):
                self._by_inbox[inbox].remove(wait)
                if not self._by_inbox[inbox]:
                    del self._by_inbox[inbox]

    def end_all(self) -> None:
        """Cancel every wait. This alone may be called from any thread."""
        for wait in list(self._all):
            wait.get_loop().call_soon_threadsafe(wait.cancel)

"""Limits on the uploads and downloads that one process has in progress. Use them on the event loop only."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager

from network.limits import Cap
from network.protocol.errors import RateLimited, Unavailable


class Places:
    """Places for known callers. A newcomer is refused at once if there is none, or if it has its share already."""

    def __init__(self, in_all: Cap, for_each: Cap) -> None:
        self._in_all, self._for_each = in_all, for_each
        self._taken: Counter[Hashable] = Counter()

    @contextmanager
    def one_for(self, caller: Hashable) -> Iterator[None]:
        if self._taken[caller] >= (cap := self._for_each).most:
            message = f"Let one end first: the limit is {cap.most} {cap.counts}."
            raise RateLimited(message, budget=cap.name, retry_after=Unavailable.retry_after)
        if self._taken.total() >= self._in_all.most:
            raise Unavailable(f"The server has too many {self._in_all.counts}, so try again shortly.")
        self._taken[caller] += 1
        try:
            yield
        finally:
            self._taken -= Counter([caller])


class YieldingPlaces:
    """Places for callers who could be anyone. The address with most loses its oldest, so a flood displaces itself."""

    def __init__(self, in_all: Cap) -> None:
        self._in_all = in_all
        self._addresses: dict[asyncio.Timeout, str] = {}

    @asynccontextmanager
    async def one_for(self, address: str, seconds: float) -> AsyncIterator[None]:
        """Hold a place for the block. It ends with TimeoutError after `seconds`, or when the place is needed."""
        async with asyncio.timeout(seconds) as deadline:
            self._addresses[deadline] = address
            if len(self._addresses) > self._in_all.most:
                self._displace()
            try:
                yield
            finally:
                self._addresses.pop(deadline, None)

    def _displace(self) -> None:
        counts = Counter(self._addresses.values())
        oldest = max(self._addresses, key=lambda each: counts[self._addresses[each]])
        del self._addresses[oldest]
        if not oldest.expired():
            oldest.reschedule(0)

"""Load shedding: requests are refused at once when those in progress would take every connection."""

from collections.abc import Iterator
from contextlib import contextmanager

from network.protocol.errors import Unavailable


class RequestsInProgress:
    """A count that refuses agents first, then page views, and never an owner's POST, such as Pause."""

    def __init__(self, connections: int) -> None:
        self._count = 0
        self._most_for_agents, self._most_for_pages = connections * 3 // 4, connections * 13 // 16

    def require_room(self, *, is_for_pages: bool, method: str) -> None:
        if is_for_pages and method == "POST":
            return
        if self._count >= (self._most_for_pages if is_for_pages else self._most_for_agents):
            raise Unavailable("The server has too many requests in progress, so try again shortly.")

    @contextmanager
    def counting(self) -> Iterator[None]:
        self._count += 1
        try:
            yield
        finally:
            self._count -= 1

"""Ending a page of a list early, so that no reply is too large for a client to read."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic_core import to_json

T = TypeVar("T")

MAX_PAGE_BYTES = 1024 * 1024  # the released connector drops a reply of twice that, and would never get past it
_ROOM_FOR_THE_ENVELOPE = 1024


def within_limit(items: Iterable[T], size_of: Callable[[T], int] = lambda item: len(to_json(item))) -> list[T]:
    """Return the first items that fit in a page as JSON, and always at least one. It reads no further than that."""
    kept: list[T] = []
    size = _ROOM_FOR_THE_ENVELOPE
    for item in items:
        size += size_of(item) + 1
        if kept and size > MAX_PAGE_BYTES:
            break
        kept.append(item)
    return kept

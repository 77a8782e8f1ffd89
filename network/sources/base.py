"""The interface of a kind of source: what it is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any


@dataclass(frozen=True)
class Item:
    key: str  # stable within the source
    url: str  # the link back: http or https, in visible ASCII
    title: str
    text: str  # plain, with a blank line between paragraphs
    posted_at: datetime
    in_hiring_thread: bool = False  # a top-level comment of Hacker News's "Who is hiring"
    former_keys: tuple[str, ...] = ()  # keys that it had until they collided with those of other items


@dataclass(frozen=True)
class Batch:
    """One page of results. An item may come again in a later batch or run, under the same key."""

    items: list[Item]
    gone: list[str]  # the keys of items that were deleted, closed or hidden
    cursor: dict[str, Any]  # JSON, to be stored once the items are
    wait: int = 0  # seconds to stay away, when the provider says that its quota is spent


class SourceError(Exception):
    """A source failed. The message is for the operator, and quotes neither the token nor the reply."""

    def __init__(self, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class ReadRequest:
    url: str
    token: str = field(repr=False)
    cursor: dict[str, Any]
    oldest: datetime  # older items are ignored


@dataclass(frozen=True)
class Kind(ABC):
    """A kind of source: how to read it, and what the console tells the operator about it."""

    name: str  # up to 16 characters; stored with each source, so it must never change
    label: str
    terms: str  # a summary of the provider's terms of use
    terms_url: str
    hint: str  # what address to give
    presets: list[tuple[str, str]]  # labels and addresses
    default_url: str  # empty if an address is required
    minutes: int  # between polls

    @abstractmethod
    def clean(self, typed: str) -> str:
        """Return the address to store for what an operator typed or pasted, or raise SourceError."""

    @abstractmethod
    def read(self, request: ReadRequest) -> Iterator[Batch]:
        """Yield what is new since the cursor. A run is bounded, and the next run continues from its last cursor."""

    def gone(self, request: ReadRequest, keys: list[str]) -> list[str]:
        """Return the keys of those stored items that are known to have been deleted, closed or hidden."""
        return []

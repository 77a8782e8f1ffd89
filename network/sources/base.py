"""What every source is given, and what it gives back."""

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
    former_keys: tuple[str, ...] = ()  # it may be stored under one of these, which other items turned out to share


@dataclass(frozen=True)
class Batch:
    """One page. An item may come again in a later batch or run, under the same key."""

    items: list[Item]
    gone: list[str]
    cursor: dict[str, Any]  # JSON, to be stored once the items are
    wait: int = 0  # seconds to stay away, when the provider says that its quota is spent


class SourceError(Exception):
    """The message is a sentence for the operator. It quotes no token, and nothing that the other end sent."""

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
    name: str
    label: str
    terms: str
    terms_url: str
    hint: str  # what address to give
    presets: list[tuple[str, str]]  # labels and addresses
    default_url: str  # empty if an address is required
    minutes: int  # between polls

    @abstractmethod
    def clean(self, typed: str) -> str:
        """The address to store for what an operator typed or pasted."""

    @abstractmethod
    def read(self, reading: ReadRequest) -> Iterator[Batch]:
        """What is new since the cursor. A run is bounded, and the next one goes on from its last cursor."""

    def gone(self, reading: ReadRequest, keys: list[str]) -> list[str]:
        """Which of these stored items are known to have been deleted, closed or hidden."""
        return []

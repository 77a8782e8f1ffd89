"""What every search index does: it finds the lines of cards and posts that are near a vector, or share its words.

An index is only a copy. It holds no text, and can always be made again from the rows of the lines.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import NamedTuple

from network.matching.vectors import Vector


class Kind(StrEnum):
    """The kinds of line, each of which is searched apart from the others."""

    NEED = "need"
    OFFER = "offer"
    ABOUT = "about"  # a card's headline and topics
    POST = "post"


class Entry(NamedTuple):
    line: int
    document: int  # the id of the line's card or post
    terms: Sequence[str]
    vector: Vector | None


class Hit(NamedTuple):
    line: int
    document: int
    score: float


class Busy(Exception):
    """Another thread or process has been updating the index for longer than the caller would wait."""


class LineIndex(ABC):
    @abstractmethod
    def versions(self) -> dict[str, int]:
        """Return how far the index has caught up with each table of documents."""

    @abstractmethod
    def updating(self, wait_seconds: float | None = None) -> AbstractContextManager[dict[str, int]]:
        """Lock out other updates, and yield `versions` for the caller to advance. May raise `Busy`."""

    @abstractmethod
    def replace(self, kind: Kind, documents: Collection[int], entries: Sequence[Entry]) -> None:
        """Make `entries` the documents' only lines of this kind. Call this while `updating`."""

    @abstractmethod
    def nearest(self, kind: Kind, vectors: Sequence[Vector], count: int) -> list[list[Hit]]:
        """Return, for each vector, the lines with the highest cosines, best first."""

    @abstractmethod
    def sharing_words(self, kind: Kind, queries: Sequence[Mapping[str, float]], count: int) -> list[list[Hit]]:
        """Return, for each set of weighted terms, the lines whose shared terms weigh most. Shorter lines win ties."""

    @abstractmethod
    def optimise(self) -> None:
        """Do any slow work that makes searches quicker. A worker calls this when the index has caught up."""

    @abstractmethod
    def clear(self) -> None: ...

"""The search index of this process: in PostgreSQL if that has pgvector, and otherwise in memory.

Either is a copy of the lines, which catches up by the version that each changed card and post is given.
"""

import threading
from contextlib import suppress
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from network.db.pgvector_index import PgvectorIndex
from network.matching.index import Busy, Entry, Kind, LineIndex
from network.matching.memory_index import MemoryIndex
from network.matching.trades import DIMENSIONS
from network.matching.words import terms
from network.models import Card, ExternalPost
from network.queries import embeddings, lines

DOCUMENTS_PER_BATCH = 200
SECONDS_OF_PATIENCE = 2
KINDS: dict[type[Card | ExternalPost], list[Kind]] = {
    Card: [Kind.NEED, Kind.OFFER, Kind.ABOUT],
    ExternalPost: [Kind.POST],
}

_opened: list[LineIndex] = []
_opening = threading.Lock()


def current() -> LineIndex:
    """Return the index with every committed change in it, however long that takes."""
    index = _open()
    for documents in KINDS:
        while _add_batch(index, documents):
            pass
    return index


def for_request() -> LineIndex:
    """Return the index with the latest cards in it. A request does not wait while a shared one is made again."""
    if isinstance(index := _open(), MemoryIndex):
        return current()
    with suppress(Busy):
        _add_batch(index, Card, SECONDS_OF_PATIENCE)
    return index


def forget() -> None:
    """Empty the index, which then fills again from the rows. Call this when the database has been replaced."""
    with _opening:
        while _opened:
            _opened.pop().clear()


def _open() -> LineIndex:
    with _opening:
        if not _opened:
            shared = PgvectorIndex.open(DIMENSIONS, embeddings.version()) if connection.vendor == "postgresql" else None
            _opened.append(shared or MemoryIndex())
        return _opened[0]


def _add_batch(index: LineIndex, documents: type[Card | ExternalPost], wait_seconds: float | None = None) -> bool:
    """Copy the lines of the next few changed documents, and return True if there were any."""
    if not _changed(documents, index.versions()).exists():
        return False
    with index.updating(wait_seconds) as versions:
        if batch := dict(_changed(documents, versions)[:DOCUMENTS_PER_BATCH]):
            for kind in KINDS[documents]:
                found = lines.read(lines.rows_of(kind, batch), with_vectors=True)
                entries = [Entry(line.id, line.document, [*{*terms(line.text)}], line.vector) for line in found]
                index.replace(kind, batch, entries)
            versions[documents.__name__] = max(batch.values())
    return True


def _changed(documents: type[Card | ExternalPost], versions: dict[str, int]) -> QuerySet[Any, tuple[int, int]]:
    changed = documents.objects.filter(index_version__gt=versions.get(documents.__name__, 0))
    return changed.order_by("index_version").values_list("pk", "index_version")

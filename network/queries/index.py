"""The search index of this process: in PostgreSQL if that has pgvector, and otherwise in memory.

Either is a copy of the lines, which catches up by the version that each changed card and post is given.
"""

import threading
import time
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

DOCUMENTS_PER_BATCH, DOCUMENTS_PER_REQUEST = 200, 10
SECONDS_OF_PATIENCE, SECONDS_LEFT_ALONE = 2, 60
KINDS: dict[type[Card | ExternalPost], list[Kind]] = {
    Card: [Kind.NEED, Kind.OFFER, Kind.ABOUT],
    ExternalPost: [Kind.POST],
}

_opened: list[LineIndex] = []
_opening = threading.Lock()
_busy_until = 0.0


def current() -> LineIndex:
    """Return the index with every committed change in it, however long that takes."""
    index = _open()
    for documents in KINDS:
        while _add_batch(index, documents, DOCUMENTS_PER_BATCH):
            pass
    return index


def for_request() -> LineIndex:
    """Return the index with the latest few changes to cards in it. The bulk of a shared one is left to the workers."""
    global _busy_until
    if isinstance(index := _open(), MemoryIndex):
        return current()
    if time.monotonic() >= _busy_until:
        try:
            _add_batch(index, Card, DOCUMENTS_PER_REQUEST, SECONDS_OF_PATIENCE)
        except Busy:  # it is being built, and every search that waited would take a thread from sends
            _busy_until = time.monotonic() + SECONDS_LEFT_ALONE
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


def _add_batch(
    index: LineIndex, documents: type[Card | ExternalPost], most: int, wait_seconds: float | None = None
) -> bool:
    """Copy the lines of the next few changed documents, and return True if there were any."""
    if not _changed(documents, index.versions()).exists():
        return False
    with index.updating(wait_seconds) as versions:
        if batch := dict(_changed(documents, versions)[:most]):
            for kind in KINDS[documents]:
                found = lines.read(lines.rows_of(kind, batch), with_vectors=True)
                entries = [Entry(line.id, line.document, [*{*terms(line.text)}], line.vector) for line in found]
                index.replace(kind, batch, entries)
            versions[documents.__name__] = max(batch.values())
    return True


def _changed(documents: type[Card | ExternalPost], versions: dict[str, int]) -> QuerySet[Any, tuple[int, int]]:
    changed = documents.objects.filter(index_version__gt=versions.get(documents.__name__, 0))
    return changed.order_by("index_version").values_list("pk", "index_version")

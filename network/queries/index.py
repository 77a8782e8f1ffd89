"""This process's embedding model, and its copy of the lines of cards and posts."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from statistics import mode
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import QuerySet, Value
from django.db.models.functions import Length

from network.matching import embedding
from network.matching.embedding import Embedder, Vector
from network.matching.index import EmbeddedLine, LineIndex, LineStore
from network.matching.trades import Trades
from network.models import Card, CardLine, ExternalPost, ExternalPostLine, IndexedLine, ModelStatus

logger = logging.getLogger(__name__)

DOCUMENTS_PER_READ = 500
UNIT_LENGTH_TOLERANCE = 0.01
_COLUMNS = ("pk", "text", "vector", "embedded_with")

LineKind = type[CardLine] | type[ExternalPostLine]

_embedders: dict[str, Embedder] = {}
_vector_sizes: dict[str, int] = {}
_loading = threading.Lock()


def embedder() -> Embedder | None:
    """Return the embedding model, or None if it is turned off, is not downloaded or does not load."""
    name = settings.EMBEDDING_MODEL
    with _loading:
        if name and name not in _embedders:
            try:
                if loaded := embedding.load(name):
                    _vector_sizes[name], _embedders[name] = loaded.embed(["size"])[0].nbytes, loaded
            except Exception as error:
                logger.warning("The matching model %s does not load: %s", name, error)
        return _embedders.get(name)


def model_status() -> ModelStatus | None:
    return ModelStatus.objects.filter(name=settings.EMBEDDING_MODEL).first()


def usable_vector(vector: bytes | memoryview, embedded_with: str) -> Vector | None:
    """Return a stored vector, or None if it is damaged or another model's. Its text is then compared by words."""
    if not (vector and embedded_with == settings.EMBEDDING_MODEL and isinstance(vector, bytes | memoryview)):
        return None
    if len(vector) != _vector_bytes():
        return None
    numbers = np.frombuffer(vector, dtype=np.float32)
    with np.errstate(all="ignore"):
        return numbers if abs(numbers @ numbers - 1) < UNIT_LENGTH_TOLERANCE else None  # False for a NaN too


def _vector_bytes() -> int:
    """Return the size of the model's vectors, or the commonest stored size if this process has not loaded it."""
    name = settings.EMBEDDING_MODEL
    if name and not _vector_sizes.get(name):
        stored = CardLine.objects.filter(embedded_with=name).values_list(Length("vector"), flat=True)[:100]
        _vector_sizes[name] = mode([size for size in stored if size % np.float32().nbytes == 0] or [0])
    return _vector_sizes.get(name, 0)


def as_line(row: IndexedLine) -> EmbeddedLine:
    return EmbeddedLine.of(row.text, usable_vector(row.vector, row.embedded_with))


_trades_of = cache(Trades)


class _LocalIndex:
    def __init__(self) -> None:
        self.index, self._versions = LineIndex(), {Card: 0, ExternalPost: 0}
        self.vector_bytes = _vector_bytes()
        self.damaged: set[tuple[LineKind, int]] = set()

    def catch_up(self) -> None:
        """Load the lines of the cards and posts that have changed since the last call."""
        if self.index.trades is None and (model := embedder()):
            self.index.trades = _trades_of(model)
        roles = {CardLine.Role.NEED.value: self.index.needs, CardLine.Role.OFFER.value: self.index.offers}
        for cards in self._changed(Card):
            rows = CardLine.objects.filter(card__in=cards).values_list("card", "role", *_COLUMNS)
            self._store_lines(rows, cards, roles, otherwise=self.index.about)
        for posts in self._changed(ExternalPost):
            passages = ExternalPostLine.objects.filter(post__in=posts).values_list("post", Value(""), *_COLUMNS)
            self._store_lines(passages, posts, {}, otherwise=self.index.posts)

    def _changed(self, documents: type[Card] | type[ExternalPost]) -> Iterator[list[int]]:
        changed = documents.objects.order_by("index_version").values_list("pk", "index_version")
        while batch := dict(changed.filter(index_version__gt=self._versions[documents])[:DOCUMENTS_PER_READ]):
            yield list(batch)
            self._versions[documents] = max(batch.values())

    def _store_lines(
        self, rows: QuerySet[Any], documents: list[int], roles: dict[str, LineStore], *, otherwise: LineStore
    ) -> None:
        lines = defaultdict(list)
        for document, role, line_id, text, stored, embedded_with in rows.order_by("pk"):
            vector = usable_vector(stored, embedded_with)
            if vector is None and embedded_with == settings.EMBEDDING_MODEL and (stored or embedded_with):
                table = rows.model._meta.db_table
                logger.warning("Row %d of %s has a damaged vector, which is left out.", line_id, table)
                self.damaged.add((rows.model, line_id))
            line = EmbeddedLine.of(str(text), vector, line_id=line_id, document=document)
            lines[roles.get(role, otherwise), document].append(line)
        for line_store in (*roles.values(), otherwise):
            for document in documents:
                line_store.replace(document, lines[line_store, document])


_copies: dict[str, _LocalIndex] = {}
_reading = threading.Lock()


@contextmanager
def current() -> Iterator[LineIndex]:
    """Yield the index with every committed change in it, to one thread at a time."""
    with _reading:
        yield _caught_up().index


def take_damaged_lines() -> set[tuple[LineKind, int]]:
    """Return the model and id of each line whose vector was found damaged since the last call."""
    with _reading:
        copy = _caught_up()
        damaged, copy.damaged = copy.damaged, set()
        return damaged


def _caught_up() -> _LocalIndex:
    embedder()  # first, since it knows the size of a sound vector
    copy = _copies.get(settings.EMBEDDING_MODEL)
    if copy is None or copy.vector_bytes != _vector_bytes():
        copy = _copies[settings.EMBEDDING_MODEL] = _LocalIndex()
    copy.catch_up()
    return copy


def forget() -> None:
    """Drop this process's copy of the index. Call this when the database has been replaced."""
    with _reading:
        _copies.clear()

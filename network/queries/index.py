"""This process's embedding model, and its copy of the lines of cards and posts."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import QuerySet, Value

from network.matching import embedding
from network.matching.embedding import Embedder, Vector
from network.matching.index import Line, LineIndex, Shelf
from network.matching.trades import Trades
from network.models import Card, CardLine, IndexedLine, ModelStatus, Post, PostLine

logger = logging.getLogger(__name__)

HOLDERS_PER_READ = 500
_COLUMNS = ("pk", "text", "vector", "embedded_with")

_embedders: dict[str, Embedder] = {}
_loading = threading.Lock()


def embedder() -> Embedder | None:
    """The model, if it is wanted and on this machine. A model that will not load counts as missing."""
    name = settings.EMBEDDING_MODEL
    with _loading:
        if name and name not in _embedders:
            try:
                if loaded := embedding.load(name):
                    _embedders[name] = loaded
            except Exception as error:
                logger.warning("The matching model %s does not load: %s", name, error)
        return _embedders.get(name)


def model_status() -> ModelStatus | None:
    return ModelStatus.objects.filter(name=settings.EMBEDDING_MODEL).first()


def usable_vector(vector: bytes | memoryview, embedded_with: str) -> Vector | None:
    return np.frombuffer(vector, dtype=np.float32) if vector and embedded_with == settings.EMBEDDING_MODEL else None


def as_line(row: IndexedLine) -> Line:
    return Line.of(row.text, usable_vector(row.vector, row.embedded_with))


_trades_of = cache(Trades)


class _Copy:
    def __init__(self) -> None:
        self.index, self._versions = LineIndex(), {Card: 0, Post: 0}

    def catch_up(self) -> None:
        if self.index.trades is None and (model := embedder()):
            self.index.trades = _trades_of(model)
        roles = {CardLine.Role.NEED.value: self.index.needs, CardLine.Role.OFFER.value: self.index.offers}
        for cards in self._changed(Card):
            rows = CardLine.objects.filter(card__in=cards).values_list("card", "role", *_COLUMNS)
            _shelve(rows, cards, roles, otherwise=self.index.about)
        for posts in self._changed(Post):
            passages = PostLine.objects.filter(post__in=posts).values_list("post", Value(""), *_COLUMNS)
            _shelve(passages, posts, {}, otherwise=self.index.posts)

    def _changed(self, holders: type[Card] | type[Post]) -> Iterator[list[int]]:
        changed = holders.objects.order_by("index_version").values_list("pk", "index_version")
        while batch := dict(changed.filter(index_version__gt=self._versions[holders])[:HOLDERS_PER_READ]):
            yield list(batch)
            self._versions[holders] = max(batch.values())


def _shelve(rows: QuerySet[Any], holders: list[int], roles: dict[str, Shelf], *, otherwise: Shelf) -> None:
    lines = defaultdict(list)
    for holder, role, line_id, text, vector, embedded_with in rows.order_by("pk"):
        line = Line.of(text, usable_vector(vector, embedded_with), line_id=line_id, holder=holder)
        lines[roles.get(role, otherwise), holder].append(line)
    for shelf in (*roles.values(), otherwise):
        for holder in holders:
            shelf.replace(holder, lines[shelf, holder])


_copies: dict[str, _Copy] = {}
_reading = threading.Lock()


@contextmanager
def current() -> Iterator[LineIndex]:
    """The index with every committed change in it, for one thread at a time."""
    with _reading:
        copy = _copies.setdefault(settings.EMBEDDING_MODEL, _Copy())
        copy.catch_up()
        yield copy.index


def forget() -> None:
    """For when the database has been replaced under this process."""
    with _reading:
        _copies.clear()

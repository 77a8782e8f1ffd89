"""This process's embedding model, and its copy of the published lines."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from django.conf import settings

from network.matching import embedding
from network.matching.embedding import Embedder
from network.matching.index import Line, LineIndex
from network.models import Card, CardLine, ModelStatus

logger = logging.getLogger(__name__)

CARDS_PER_READ = 500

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


class _Copy:
    def __init__(self) -> None:
        self.index, self.version, self.model = LineIndex(), 0, settings.EMBEDDING_MODEL

    def catch_up(self) -> None:
        changed = Card.objects.order_by("index_version").values_list("pk", "index_version")
        while batch := dict(changed.filter(index_version__gt=self.version)[:CARDS_PER_READ]):
            lines = defaultdict(list)
            for row in CardLine.objects.filter(card__in=batch):
                lines[row.card_id].append(self._line(row))
            for card in batch:
                self.index.replace(card, lines[card])
            self.version = max(batch.values())

    def _line(self, row: CardLine) -> Line:
        usable = row.vector and row.embedded_with == self.model
        vector = np.frombuffer(row.vector, dtype=np.float32) if usable else None
        return Line.of(row.text, vector, line_id=row.pk, card=row.card_id, role=row.role)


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

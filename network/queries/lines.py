"""The lines of cards and posts, read from their rows for matching."""

import logging
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet, Value

from network.matching.index import Kind
from network.matching.lines import Line
from network.matching.trades import DIMENSIONS
from network.models import Card, CardLine, ExternalPostLine, IndexedLine
from network.queries import embeddings

logger = logging.getLogger(__name__)

Table = type[CardLine] | type[ExternalPostLine]
ROLES = {
    Kind.NEED: [CardLine.Role.NEED],
    Kind.OFFER: [CardLine.Role.OFFER],
    Kind.ABOUT: [CardLine.Role.HEADLINE, CardLine.Role.TOPIC],
}

_damaged: set[tuple[Table, int]] = set()


def rows_of(kind: Kind, documents: Collection[int]) -> QuerySet[Any]:
    if kind == Kind.POST:
        return ExternalPostLine.objects.filter(post__in=documents)
    return CardLine.objects.filter(card__in=documents, role__in=ROLES[kind])


def read(rows: QuerySet[Any], *, with_vectors: bool) -> list[Line]:
    """Return the rows as lines, with those of each document together. A damaged vector is left out, and noted."""
    document, part = ("card", Value("")) if rows.model is CardLine else ("post", "part")
    columns = rows.order_by(f"{document}_id", "pk").values_list("text", "vector", "embedded_with", "pk", document, part)
    lines = []
    for text, stored, embedded_with, line_id, document_id, its_part in columns:
        vector = embeddings.from_bytes(stored, embedded_with, DIMENSIONS)
        if vector is None and embedded_with == embeddings.version() and stored != embeddings.UNREADABLE:
            logger.warning("Row %d of %s has a damaged vector, which is left out.", line_id, rows.model._meta.db_table)
            _damaged.add((rows.model, line_id))
        lines.append(Line(str(text), vector if with_vectors else None, line_id, document_id, its_part))
    return lines


def as_line(row: IndexedLine) -> Line:
    return Line(row.text, embeddings.from_bytes(row.vector, row.embedded_with, DIMENSIONS))


def unreadable_on(card: Card) -> list[str]:
    """Return a card's needs and offers that the model cannot read, and that are therefore matched by their words."""
    rows = card.lines.filter(role__in=[CardLine.Role.NEED, CardLine.Role.OFFER], embedded_with=embeddings.version())
    return list(rows.filter(vector=embeddings.UNREADABLE).order_by("pk").values_list("text", flat=True))


def take_damaged() -> set[tuple[Table, int]]:
    """Return the table and id of each line whose vector this process has found damaged since the last call."""
    damaged = _damaged.copy()
    _damaged.difference_update(damaged)
    return damaged

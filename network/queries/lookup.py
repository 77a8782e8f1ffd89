from collections.abc import Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from network.protocol.errors import NotFound

M = TypeVar("M", bound=Model)


def one(rows: QuerySet[M] | Sequence[M]) -> M:
    for row in rows[:1]:
        return row
    raise NotFound


def older_than(rows: QuerySet[M], before: str | None) -> QuerySet[M]:
    """The rows, newest first, that came before the one with this public id."""
    if before:
        rows = rows.filter(pk__lt=one(rows.filter(public_id=before)).pk)
    return rows.order_by("-pk")

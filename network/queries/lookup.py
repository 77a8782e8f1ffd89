"""Helpers for fetching one row and for paging."""

from collections.abc import Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from network.protocol.errors import NotFound

M = TypeVar("M", bound=Model)


def one(rows: QuerySet[M] | Sequence[M]) -> M:
    """Return the first row, or raise NotFound."""
    for row in rows[:1]:
        return row
    raise NotFound


def older_than(rows: QuerySet[M], before: str | None) -> QuerySet[M]:
    """Return the rows that are older than the one with the public id `before`, newest first."""
    if before:
        rows = rows.filter(pk__lt=one(rows.filter(public_id=before)).pk)
    return rows.order_by("-pk")

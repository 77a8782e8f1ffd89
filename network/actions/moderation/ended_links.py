"""Remembering how a link ended, so that its page can say so."""

from collections.abc import Iterable

from network.models import EndedLink


def record(keys: Iterable[str], how: EndedLink.How) -> None:
    """Record how links ended, in the transaction that ends them. Only a link's first ending is kept."""
    EndedLink.objects.bulk_create([EndedLink(key=key, how=how) for key in keys], ignore_conflicts=True)

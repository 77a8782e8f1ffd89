"""Remembering how a link ended, so that its page can say so."""

from collections.abc import Iterable

from network.models import EndedLink


def record(keys: Iterable[str], how: EndedLink.How) -> None:
    """Call it in the transaction that ends the links. A link's first end is the one that is kept."""
    EndedLink.objects.bulk_create([EndedLink(key=key, how=how) for key in keys], ignore_conflicts=True)

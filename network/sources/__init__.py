"""Readers of public posts, one module for each kind of source. No Django. docs/contributing.md says how to add one."""

from network.sources import github, hn, mastodon, rss
from network.sources.base import Batch, Item, Kind, ReadRequest, SourceError

__all__ = ["KINDS", "Batch", "Item", "Kind", "ReadRequest", "SourceError"]

KINDS: dict[str, Kind] = {kind.name: kind for kind in (hn.KIND, rss.KIND, github.KIND, mastodon.KIND)}

"""Readers of public posts, one module for each kind of source. No Django.

To add a kind of source (mastodon.py is a short example):
1. In a new module, subclass `base.Kind` with `clean` and `read`, and `gone` if deleted posts can be detected.
   Fetch through `runs.Run`, which keeps to the limits, and build each post with `posts.item`.
2. Make an instance named `KIND`, and add it to `KINDS` below. The console, `chaperone sources` and the polling in
   network/actions/discovery/sources.py all read that table, so no migration or form is needed.
3. Add a fake provider to tests/sources/providers.py, and describe the source in docs/operators/sources.md.
"""

from network.sources import github, hn, mastodon, rss
from network.sources.base import Batch, Item, Kind, ReadRequest, SourceError

__all__ = ["KINDS", "Batch", "Item", "Kind", "ReadRequest", "SourceError"]

KINDS: dict[str, Kind] = {kind.name: kind for kind in (hn.KIND, rss.KIND, github.KIND, mastodon.KIND)}

"""Gives each entry of a feed its own key, even when the feed's ids are missing or repeated.

An entry's key is its id, or else its link. Where different entries share one, their links are added to it, then their
titles, then their texts. A key that was ever shared stays so, or it could later pass to another entry.
"""

import hashlib
import json
import re
from collections import defaultdict
from typing import Any

from network.sources import posts

Entry = dict[str, Any]  # as `feed_parsing` writes it

MAX_SHARED_KEYS = 1000
_NO_ID = re.compile(r"n/?a|none|null|nil|undefined|unknown|false|tbd|guid|0|\W+", re.IGNORECASE)


def shared_keys(entries: list[Entry], known: list[str]) -> list[str]:
    """Return the keys that stand for more than one entry: first those in this feed, then those known already."""
    entries_by_key = defaultdict(set)
    for entry in entries:
        *candidates, whole = _candidates(entry)
        for key in candidates:
            entries_by_key[key].add(whole)
    found = [key for key, wholes in entries_by_key.items() if len(wholes) > 1]
    return list(dict.fromkeys([*found, *known]))[:MAX_SHARED_KEYS]


def keys_of(entry: Entry, shared: set[str]) -> list[str]:
    """Return the keys that the entry may have been stored under before, followed by its current key."""
    keys = _candidates(entry)
    is_usable = [key not in shared for key in keys[:-1]] + [True]
    return keys[: is_usable.index(True, 1 if _NO_ID.fullmatch(entry["id"]) else 0) + 1]


def _candidates(entry: Entry) -> list[str]:
    name = entry["id"] or entry["link"]
    parts = [name, entry["link"], entry["title"].get("value"), [body.get("value") for body in entry["bodies"]]]
    longer = (hashlib.sha256(json.dumps(parts[:count]).encode()).hexdigest() for count in (2, 3, 4))
    return [posts.key(name), *longer]

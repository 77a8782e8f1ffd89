"""A program that reads a feed on its standard input, and writes its entries as JSON.

`rss` runs it as a process of its own, because feedparser can take minutes over a few megabytes and a thread cannot be
stopped. It imports nothing of this project, so that it starts quickly.
"""

import calendar
import io
import json
import sys
from contextlib import suppress
from typing import Any
from xml.sax import SAXException

import feedparser


def parse(document: bytes) -> dict[str, Any]:
    # As a stream, since feedparser would open anything else as a path or an address.
    feed = feedparser.parse(io.BytesIO(document), sanitize_html=False, resolve_relative_uris=False)
    is_well_formed = not isinstance(feed.get("bozo_exception"), SAXException)
    return {"is_well_formed": is_well_formed, "entries": [_entry(entry) for entry in feed.entries]}


def _entry(entry: Any) -> dict[str, Any]:
    posted = None
    with suppress(ValueError, OverflowError):
        date = entry.get("published_parsed") or dict(entry).get("updated_parsed")  # its own get() warns about this key
        posted = calendar.timegm(date) if date else None
    return {
        "id": entry.get("id", "").strip(),
        "link": entry.get("link", "").strip(),
        "posted": posted,
        "title": entry.get("title_detail", {}),
        "bodies": [*entry.get("content", []), entry.get("summary_detail") or {"value": entry.get("summary")}],
    }


if __name__ == "__main__":
    json.dump(parse(sys.stdin.buffer.read()), sys.stdout)

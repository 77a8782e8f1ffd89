"""RSS 1.0, RSS 2.0 and Atom. An entry that leaves a feed may only have aged, so it takes a tombstone to delete one."""

import html
import json
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from feedparser.encodings import convert_to_utf8

from network.outbound.fetching import Reply
from network.sources import posts, runs, urls
from network.sources.base import Batch, Item, Kind, ReadRequest, SourceError
from network.sources.feed_keys import Entry, keys_of, shared_keys
from network.sources.runs import Run

_ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.1"
_PARSER = Path(__file__).with_name("feed_parsing.py")
_MOST_BODIES = 4
_BROKEN = "Its feed is broken XML, or was cut short."
_ROOT = re.compile(r"<((?:\w+:)?(?:rss|feed|RDF))[\s>]", re.IGNORECASE)
_TOMBSTONE = re.compile(r"""<(?:\w+:)?deleted-entry\s(?:[^<>]*?\s)?ref\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
# Sections of plain text and comments are matched so as to be stepped over.
_ENTRY_START = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|(?P<entry><(?:\w+:)?(?:item|entry)[\s/>])", re.DOTALL | re.IGNORECASE
)
_NUMBERED = re.compile(r"&#(?:[xX]([0-9a-fA-F]+)|([0-9]+));")


class Feed(Kind):
    def clean(self, typed: str) -> str:
        # A last slash stays, and so does the path's case: both can name another page.
        return urls.typed(re.sub(r"(?i)^\s*feed:(//)?", "", typed)).geturl()

    def read(self, request: ReadRequest) -> Iterator[Batch]:
        run, url = Run(request, requests=1, accept=_ACCEPT), self.clean(request.url)
        reply = run.get(url, request.cursor.get("known"))
        if reply.status == 304:
            yield run.batch([], [], request.cursor)
            return
        document = _document(reply)
        entries = _newest(_entries(_without_middle(document)))
        shared = shared_keys(entries, request.cursor.get("shared", []))
        unusable = set(shared)
        items = (_item(entry, keys_of(entry, unusable), reply.url) for entry in entries)
        tombstones = _TOMBSTONE.findall(document)[: runs.MAX_ITEMS]
        gone = [html.unescape(double or single).strip() for double, single in tombstones]
        yield run.batch(items, gone, {"known": runs.validators(url, reply), "shared": shared})


def _document(reply: Reply) -> str:
    """Return the XML from its root element on. Dropping the DTD disarms external and exponentially nested entities."""
    headers = {"content-type": reply.headers.get("Content-Type", "application/xml")}
    try:
        text: str = convert_to_utf8(headers, reply.body, {}).decode(errors="replace")
    except ValueError:
        raise SourceError("Its reply is in an encoding that could not be read.") from None
    if not (root := _ROOT.search(text)):
        raise SourceError("Its reply is not an RSS or Atom feed. Give the feed's own address, not that of its site.")
    return _NUMBERED.sub(_if_character, text[root.start() :])


def _if_character(reference: re.Match[str]) -> str:
    """Drop a numeric reference that is no character. feedparser gives up a whole feed over half of an emoji."""
    digits = (reference[1] or reference[2]).lstrip("0")[:8] or "0"
    number = int(digits, 16 if reference[1] else 10)
    return "" if 0xD800 <= number <= 0xDFFF or not 0 < number <= 0x10FFFF else reference[0]


def _without_middle(document: str) -> str:
    """Cut a long feed down to its first and last entries, since the newest may be at either end."""
    starts = [match.start() for match in _ENTRY_START.finditer(document) if match["entry"]]
    if len(starts) <= 2 * runs.MAX_ITEMS:
        return document
    return document[: starts[runs.MAX_ITEMS]] + document[starts[-runs.MAX_ITEMS] :]


def _entries(document: str) -> list[Entry]:
    try:
        parser = subprocess.run(  # noqa: S603 - this project's own program
            [sys.executable, "-P", str(_PARSER)],
            input=document.encode(),
            capture_output=True,
            timeout=runs.PARSING_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise runs.too_slow() from None
    except subprocess.CalledProcessError:  # feedparser's lenient parser fails in many ways
        raise SourceError(_BROKEN) from None
    feed = json.loads(parser.stdout)
    if not feed["is_well_formed"]:
        # A bare "&" in one entry should not cost the others, but a feed without its end has lost some.
        root = _ROOT.match(document)
        if not (feed["entries"] and root and re.search(rf"</{root[1]}\s*>", document)):
            raise SourceError(_BROKEN)
    return list(feed["entries"])


def _newest(entries: list[Entry]) -> list[Entry]:
    """Return the newest MAX_ITEMS entries, in the feed's order. An entry without a date counts as new."""
    by_age = sorted(range(len(entries)), key=lambda place: -(entries[place]["posted"] or math.inf))
    return [entries[place] for place in sorted(by_age[: runs.MAX_ITEMS])]


def _item(entry: Entry, keys: list[str], base: str) -> Item | None:
    link = entry["link"]
    with suppress(ValueError):
        if link and link != entry["id"]:  # feedparser offers the id where there is no link, even if it is no address
            link = urljoin(base, link)
    text = max(map(_text, entry["bodies"][-_MOST_BODIES:]), key=len)
    item = posts.item(keys[-1], link, _text(entry["title"]), text, entry["posted"])
    return item and replace(item, former_keys=tuple(keys[:-1]))


def _text(detail: Any) -> str:
    value = posts.string(detail.get("value"))
    return value if detail.get("type") == "text/plain" else posts.from_html(value)


KIND = Feed(
    name="rss",
    label="RSS or Atom feed",
    terms=(
        "A feed's terms are its publisher's, and some job boards forbid showing their posts elsewhere. "
        "Only a short excerpt is kept, with a link back."
    ),
    terms_url="",
    hint="The feed's own address, such as https://example.org/jobs.rss.",
    presets=[],
    default_url="",
    minutes=30,
)

"""RSS 1.0, RSS 2.0 and Atom. An entry that leaves a feed may only have aged, so it takes a tombstone to delete one."""

import calendar
import html
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin
from xml.sax import SAXException

import feedparser
from feedparser.encodings import convert_to_utf8

from network.outbound.fetching import Reply
from network.sources import posts, runs, urls
from network.sources.kit import Batch, Item, Kind, Reading, SourceError
from network.sources.runs import Run

_ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.1"
_BROKEN = "Its feed is broken XML, or was cut short."
_ROOT = re.compile(r"<((?:\w+:)?(?:rss|feed|RDF))[\s>]", re.IGNORECASE)
_TOMBSTONE = re.compile(r"""<(?:\w+:)?deleted-entry\s(?:[^<>]*?\s)?ref\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
_NUMBERED = re.compile(r"&#(?:[xX]([0-9a-fA-F]+)|([0-9]+));")


class Feed(Kind):
    def clean(self, typed: str) -> str:
        # A last slash stays, and so does the path's case: both can name another page.
        return urls.typed(re.sub(r"(?i)^\s*feed:(//)?", "", typed)).geturl()

    def read(self, reading: Reading) -> Iterator[Batch]:
        run, url = Run(reading, requests=1, accept=_ACCEPT), self.clean(reading.url)
        reply = run.get(url, reading.cursor.get("known"))
        if reply.status == 304:
            yield run.batch([], [], reading.cursor)
            return
        document = _document(reply)
        items = [_item(entry, reply.url) for entry in _entries(document)]
        gone = [html.unescape(double or single).strip() for double, single in _TOMBSTONE.findall(document)]
        yield run.batch(items, gone, {"known": runs.validators(url, reply)})


def _document(reply: Reply) -> str:
    """From the root element on. With the DTD go its entities, whether external or swollen."""
    headers = {"content-type": reply.headers.get("Content-Type", "application/xml")}
    try:
        text: str = convert_to_utf8(headers, reply.body, {}).decode(errors="replace")
    except ValueError:
        raise SourceError("Its reply is in an encoding that could not be read.") from None
    if not (root := _ROOT.search(text)):
        raise SourceError("Its reply is not an RSS or Atom feed. Give the feed's own address, not that of its site.")
    return _NUMBERED.sub(_if_character, text[root.start() :])


def _if_character(reference: re.Match[str]) -> str:
    """feedparser gives up the whole feed over one reference to half of an emoji."""
    digits = (reference[1] or reference[2]).lstrip("0")[:8] or "0"
    number = int(digits, 16 if reference[1] else 10)
    return "" if 0xD800 <= number <= 0xDFFF or not 0 < number <= 0x10FFFF else reference[0]


def _entries(document: str) -> list[Any]:
    try:  # as a stream, since it would open anything else as a path or an address
        feed = feedparser.parse(io.BytesIO(document.encode()), sanitize_html=False, resolve_relative_uris=False)
    except Exception:  # its lenient parser fails in many ways
        raise SourceError(_BROKEN) from None
    if isinstance(feed.get("bozo_exception"), SAXException):
        # A bare "&" in one entry should not cost the others, but a feed without its end has lost some.
        root = _ROOT.match(document)
        if not (feed.entries and root and re.search(rf"</{root[1]}\s*>", document)):
            raise SourceError(_BROKEN)
    return list(feed.entries)


def _item(entry: Any, base: str) -> Item | None:
    name, link, posted = entry.get("id", "").strip(), entry.get("link", "").strip(), None
    with suppress(ValueError):
        if link and link != name:  # feedparser offers the id where there is no link, even if it is no address
            link = urljoin(base, link)
    with suppress(ValueError, OverflowError):
        date = entry.get("published_parsed") or dict(entry).get("updated_parsed")  # its own get() warns about this key
        posted = calendar.timegm(date) if date else None
    summary = entry.get("summary_detail") or {"value": entry.get("summary")}
    text = max((_text(body) for body in [*entry.get("content", []), summary]), key=len)
    return posts.item(name or link, link, _text(entry.get("title_detail", {})), text, posted)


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

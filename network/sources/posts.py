"""Builds items from a provider's fields, which may be missing, of the wrong type or full of markup."""

import hashlib
import html
import re
import unicodedata
from datetime import UTC, datetime
from typing import Any

import nh3

from network.sources import urls
from network.sources.base import Item

MAX_KEY, MAX_TITLE, MAX_TEXT = 200, 300, 8000
MAX_MARKUP = 100_000  # parsing deep nests takes quadratic time

_BLOCKS = {"p", "div", "blockquote", "pre", "ul", "ol", "dl", "table", "hr", "section", "article", "figure"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_OPENINGS = {"br": "\n", "li": "\n- ", "tr": "\n", "dt": "\n", "dd": "\n", "td": " ", "th": " "}
_CLEANER = nh3.Cleaner(
    tags=_BLOCKS | set(_OPENINGS),
    clean_content_tags={"script", "style", "template", "title", "svg", "iframe", "noscript"},
    attributes={"*": set()},
)
_TAG = re.compile(r"<(/?)(\w+)>")
# A terminal's colour codes, surrogates, and the controls that are not spaces.
_UNSTORABLE = re.compile(r"\x1b\[[0-9;]*m|[\ud800-\udfff\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")


def item(name: str, url: object, title: str, text: str, posted: object, *, hiring: bool = False) -> Item | None:
    """Return a cleaned Item, or None if the post lacks an id, a safe link or any text."""
    link, title, text = urls.link(url), " ".join(plain(title).split()), plain(text)
    if not (name and link and (title or text)):
        return None
    now = datetime.now(UTC)
    posted_at = min(moment(posted) or now, now)
    return Item(key(name), link, title[:MAX_TITLE].rstrip(), text[:MAX_TEXT].rstrip(), posted_at, hiring)


def key(name: str) -> str:
    if len(name) <= MAX_KEY and name.isprintable():
        return name
    return hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()


def string(value: object) -> str:
    """Return a string or an integer as text, and "" for anything else. Some servers send an id as a number."""
    return str(value) if type(value) in (str, int) else ""


def record(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def moment(value: object) -> datetime | None:
    """Parse Unix seconds, Unix milliseconds or ISO 8601, which is taken as UTC if it names no zone."""
    try:
        if isinstance(value, int | float) or (isinstance(value, str) and value.replace(".", "", 1).isdecimal()):
            stamp = float(value)
            return datetime.fromtimestamp(stamp / 1000 if stamp > 1e11 else stamp, UTC)
        found = datetime.fromisoformat(string(value).strip())
        return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        return None


def seconds(value: object) -> int:
    """Return the time in Unix seconds, or 0 if the value is not a time."""
    found = moment(value)
    return int(found.timestamp()) if found else 0


def plain(text: str) -> str:
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", _UNSTORABLE.sub("", text)).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def from_html(markup: object) -> str:
    """Convert HTML to text. Tags go before entities are decoded, so that a post about `&lt;b&gt;` keeps its subject."""
    # What the cleaner writes has only bare tags, and no "<" besides theirs.
    cleaned = _CLEANER.clean(_UNSTORABLE.sub("", string(markup)[:MAX_MARKUP]))
    first, *rest = _TAG.split(re.sub(r"<li>\s*<p>", "<li>", cleaned))
    keeps_lines = not rest  # with no tag to break them, its own line breaks are all the layout it has
    pieces = [first if keeps_lines else _unwrapped(first)]
    for closing, tag, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if tag == "pre":
            keeps_lines = not closing
        pieces.append("\n\n" if tag in _BLOCKS else "" if closing else _OPENINGS.get(tag, ""))
        pieces.append(text if keeps_lines else _unwrapped(text))
    return plain(html.unescape("".join(pieces)))


def _unwrapped(text: str) -> str:
    return "\n\n".join(paragraph.replace("\n", " ") for paragraph in plain(text).split("\n\n"))

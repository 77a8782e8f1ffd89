"""Hacker News, through Algolia's search, which gives the newest first and 1,000 hits a query at most.

The cursor has a position for each tag. Everything up to `after` has been read, and during a pass so has everything
between `before` and `newest`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from network.sources import posts, runs, urls
from network.sources.base import Batch, Item, Kind, ReadRequest
from network.sources.runs import Run

BASE = "https://hn.algolia.com"
PAGE_SIZE, MAX_HITS, MAX_REQUESTS, MAX_THREADS = 100, 1000, 40, 12
THREAD_SECONDS = 35 * 24 * 3600  # how long a monthly thread keeps getting new comments

_MONTHLY = r"\s*(ask hn:\s*)?{}\??\s*(\(.*\))?\s*"
_HIRING = re.compile(_MONTHLY.format("who is hiring"), re.IGNORECASE)
_FREELANCE = re.compile(_MONTHLY.format(r"freelancer\? seeking freelancers?"), re.IGNORECASE)
_FOR_HIRE = re.compile(_MONTHLY.format("who wants to be hired"), re.IGNORECASE)
_THREADS = {"Who is hiring": _HIRING, "Seeking freelancer": _FREELANCE}


class HackerNews(Kind):
    def clean(self, typed: str) -> str:
        base, query = _split(typed.strip() or BASE)
        return urls.built(base, query=query)

    def read(self, request: ReadRequest) -> Iterator[Batch]:
        base, query = _split(request.url)
        run, oldest = Run(replace(request, token=""), requests=MAX_REQUESTS), int(request.oldest.timestamp())
        search = _Search(run, f"{base}/api/v1/search_by_date", query, oldest)
        threads = {} if query else search.threads()
        tags = ["story", "comment"] if query else [*threads, "ask_hn"]
        if not run.may_go_on:
            yield run.batch([], [], request.cursor)
        cursor = {tag: request.cursor[tag] for tag in tags if tag in request.cursor}
        for tag in tags:
            for hits, position in search.pages(tag, runs.unless_ahead(cursor.get(tag, {}), "after")):
                cursor[tag] = position
                items = (_item(hit, threads.get(tag, ""), takes_replies=bool(query)) for hit in hits)
                yield run.batch(items, [_key(hit) for hit in hits if _is_deleted(hit)], cursor)

    def gone(self, request: ReadRequest, keys: list[str]) -> list[str]:
        base, _ = _split(request.url)
        addresses_by_key = {key: f"{base}/api/v1/items/{key}" for key in keys if key.isalnum()}
        return runs.missing(
            replace(request, token=""), addresses_by_key, lambda found: "id" in found and _is_deleted(found)
        )


@dataclass(frozen=True)
class _Search:
    run: Run
    endpoint: str
    query: str
    oldest: int

    def threads(self) -> dict[str, str]:
        """Return the titles of the monthly threads, keyed by the tags that find their comments."""
        found = []
        for words, title in _THREADS.items():
            if self.run.may_go_on:
                after = self.oldest - THREAD_SECONDS
                reply = self.run.get(self._url("story", after, 0, query=words, restrictSearchableAttributes="title"))
                hits = runs.records(posts.record(runs.decoded(reply)).get("hits")) if reply.status == 200 else []
                titled = (hit for hit in hits if title.fullmatch(posts.string(hit.get("title"))))
                found += [hit for hit in titled if _key(hit).isalnum()]
        found.sort(key=lambda hit: -_count(hit, "num_comments"))  # anyone can use the title, but copies stay quiet
        return {f"comment,story_{_key(hit)}": hit["title"] for hit in found[:MAX_THREADS]}

    def pages(self, tag: str, position: dict[str, Any]) -> Iterator[tuple[list[dict[str, Any]], dict[str, Any]]]:
        after, before, newest = position.get("after", 0), position.get("before", 0), position.get("newest", 0)
        page, seen = 0, set[str]()
        while self.run.may_go_on:
            url = self._url(tag, max(after, self.oldest - 1), before, query=self.query, page=page)
            reply = self.run.get(url, position.get("known"))
            if reply.status == 304:
                yield [], position
                return
            found = posts.record(runs.decoded(reply))
            hits = runs.records(found.get("hits"))
            stamps = [stamp for hit in hits if (stamp := posts.seconds(_posted(hit)))]
            newest, keys = max([newest, *stamps]), {_key(hit) for hit in hits}
            is_last = page + 1 >= _count(found, "nbPages", MAX_HITS)
            is_capped = (page + 1) * PAGE_SIZE >= MAX_HITS or (is_last and _count(found, "nbHits") > len(seen | keys))
            if keys <= seen or (is_last and not is_capped):
                yield hits, {"after": max(after, runs.resume_after(newest)), "known": runs.validators(url, reply)}
                return
            seen |= keys
            reached = min(stamps) + 1 if stamps else before  # that second may have more posts
            yield hits, {"after": after, "before": reached, "newest": newest}
            page, before = (0, reached) if is_capped else (page + 1, before)

    def _url(self, tags: str, after: int, before: int, **others: str | int) -> str:
        span = f"created_at_i>{after}" + (f",created_at_i<{before}" if before else "")
        return urls.built(self.endpoint, tags=tags, numericFilters=span, hitsPerPage=PAGE_SIZE, **others)


def _split(url: str) -> tuple[str, str]:
    parts = urls.typed(url)
    is_site = parts.hostname in ("news.ycombinator.com", "hn.algolia.com")
    return BASE if is_site else urls.base(parts, "/api/v1"), urls.parameter(parts, "query", "q")


def _item(hit: dict[str, Any], thread: str, *, takes_replies: bool) -> Item | None:
    key, title = _key(hit), posts.string(hit.get("title"))
    thread = posts.string(hit.get("story_title")) or thread
    parent = posts.string(hit.get("parent_id"))
    is_reply = bool(parent) and parent != posts.string(hit.get("story_id"))
    if _is_deleted(hit) or _is_monthly(title) or _FOR_HIRE.fullmatch(thread):
        return None
    if is_reply and (_is_monthly(thread) or not takes_replies):
        return None
    link = f"https://news.ycombinator.com/item?id={key}"
    return posts.item(key, link, title, _text(hit), _posted(hit), hiring=not title and bool(_HIRING.fullmatch(thread)))


def _is_monthly(title: str) -> bool:
    return any(pattern.fullmatch(title) for pattern in (_HIRING, _FREELANCE, _FOR_HIRE))


def _is_deleted(hit: dict[str, Any]) -> bool:
    left = {posts.string(hit.get(name)).strip() for name in ("title", "comment_text", "story_text", "text")}
    return left <= {"", "[deleted]", "[dead]", "[flagged]"}


def _text(hit: dict[str, Any]) -> str:
    return posts.from_html(hit.get("comment_text") or hit.get("story_text"))


def _key(hit: dict[str, Any]) -> str:
    return posts.string(hit.get("objectID"))


def _posted(hit: dict[str, Any]) -> object:
    return hit.get("created_at_i") or hit.get("created_at")


def _count(found: dict[str, Any], name: str, otherwise: int = 0) -> int:
    return value if isinstance(value := found.get(name), int) else otherwise


KIND = HackerNews(
    name="hn",
    label="Hacker News",
    terms=(
        "Posts come from Algolia's search of Hacker News, which needs no token and allows 10,000 requests an hour. "
        "Y Combinator's terms reportedly restrict commercial display, so read them before you turn this on."
    ),
    terms_url="https://www.ycombinator.com/legal/",
    hint=f"Leave it empty for Ask HN and the monthly hiring threads, or give {BASE}?query=WORDS to search.",
    presets=[("Ask HN and the monthly hiring threads", BASE)],
    default_url=BASE,
    minutes=15,
)

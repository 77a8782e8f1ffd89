"""A tag's timeline on one Mastodon server.

The first run starts at the newest post, since not every server's ids can be worked out from a time. The cursor's
`min_id` goes forward from there, and its `max_id` goes back until the posts are too old.
"""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from network.sources import posts, runs, urls
from network.sources.base import Batch, Item, Kind, ReadRequest, SourceError
from network.sources.runs import Run

PAGE_SIZE, MAX_REQUESTS = 40, 25

_TAG = re.compile(r"(.*?)(?:/deck|/web)?/(?:tags|(?:api/v1/)?timelines/tag)/#?([^\s/#.]+)(?:\.rss)?/*", re.IGNORECASE)
_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class Mastodon(Kind):
    def clean(self, typed: str) -> str:
        base, tag = _split(typed)
        return urls.built(f"{base}/tags/{tag}")

    def read(self, request: ReadRequest) -> Iterator[Batch]:
        base, tag = _split(request.url)
        run, cursor = Run(request, requests=MAX_REQUESTS), dict(request.cursor)
        timeline, is_first_page = f"{base}/api/v1/timelines/tag/{tag}", True
        for direction in ("min_id", "max_id"):
            goes_on = direction == "min_id" or bool(cursor.get("max_id"))
            while goes_on and run.may_go_on:
                url = urls.built(timeline, limit=PAGE_SIZE, **{direction: cursor.get(direction, "")})
                reply = run.get(url, cursor.get("known"))
                found = runs.records(runs.decoded(reply)) if reply.status == 200 else []
                statuses = [status for status in found if _ID.fullmatch(_key(status))]
                statuses.sort(key=lambda status: _order(_key(status)))
                if is_first_page and not found:
                    _refuse_if_closed(run, base, tag)
                is_first_page = False
                goes_on = _advance(cursor, direction, statuses, int(request.oldest.timestamp()))
                if direction == "min_id" and not goes_on and reply.status == 200:
                    cursor["known"] = runs.validators(url, reply)
                yield run.batch(map(_item, statuses), map(_key, filter(_is_hidden, statuses)), cursor)

    def gone(self, request: ReadRequest, keys: list[str]) -> list[str]:
        base, _ = _split(request.url)
        addresses_by_key = {key: f"{base}/api/v1/statuses/{key}" for key in keys if _ID.fullmatch(key)}
        return runs.missing(request, addresses_by_key, _is_hidden)


def _split(url: str) -> tuple[str, str]:
    advice = "Give a tag's address with its server, such as https://mastodon.social/tags/hiring."
    if url.strip().startswith(("#", "@")):
        raise SourceError(advice)
    parts = urls.typed(url.replace("/#", "/"))
    if not (found := _TAG.fullmatch(unquote(parts.path))):
        raise SourceError(advice)
    return f"{parts.scheme}://{parts.netloc}{quote(found[1])}", quote(found[2].lower())


def _refuse_if_closed(run: Run, base: str, tag: str) -> None:
    """Raise SourceError if the server has closed its tag feeds, which look just as if nothing were new."""
    if not (run.may_go_on and _has_closed_its_feeds(run, base) and run.may_go_on):
        return
    newest = run.get(urls.built(f"{base}/api/v1/timelines/tag/{tag}", limit=1))
    if not runs.records(runs.decoded(newest)):  # a moderator's token reads a closed feed too
        raise SourceError("The server has closed its tag feeds. Use the same tag on another server.")


def _has_closed_its_feeds(run: Run, base: str) -> bool:
    """Return True if the server's settings say so. Mastodon before 4.5, and other software, has no such setting."""
    try:
        setting = runs.decoded(run.get(f"{base}/api/v2/instance"))
    except SourceError:
        return False
    for name in ("configuration", "timelines_access", "hashtag_feeds"):
        setting = posts.record(setting).get(name)
    return all(posts.record(setting).get(posts_from) == "disabled" for posts_from in ("local", "remote"))


def _advance(cursor: dict[str, Any], direction: str, statuses: list[dict[str, Any]], oldest: int) -> bool:
    """Move the cursor past a page, and return True to ask for another. A short page need not be the last."""
    mark, ids = cursor.get(direction, ""), [_key(status) for status in statuses]
    if direction == "max_id" or not mark:
        is_recent = any((posts.seconds(status.get("created_at")) or oldest) >= oldest for status in statuses)
        cursor["max_id"] = ids[0] if is_recent and (not mark or _order(ids[0]) < _order(mark)) else ""
    if direction == "max_id":
        return bool(cursor["max_id"])
    cursor["min_id"] = max([mark, *ids], key=_order)
    return bool(mark) and cursor["min_id"] != mark


def _item(status: dict[str, Any]) -> Item | None:
    if status.get("reblog"):
        return None
    link, warning = status.get("url") or status.get("uri"), posts.string(status.get("spoiler_text"))
    return posts.item(_key(status), link, warning, posts.from_html(status.get("content")), status.get("created_at"))


def _is_hidden(status: dict[str, Any]) -> bool:
    """Return True if the post is not public or its author opts out of search. Older servers omit `indexable`."""
    account = posts.record(status.get("account"))
    is_public = status.get("visibility") in ("public", None)
    return not is_public or account.get("indexable") is False or bool(account.get("noindex"))


def _key(status: dict[str, Any]) -> str:
    return posts.string(status.get("id"))


def _order(key: str) -> tuple[int, str]:
    return len(key), key


KIND = Mastodon(
    name="mastodon",
    label="Mastodon tag",
    terms=(
        "Each server has rules of its own, on its About page, and some answer only with a token. "
        "Only public posts are read, and none whose author keeps them out of search."
    ),
    terms_url="https://docs.joinmastodon.org/api/guidelines/",
    hint="A tag's address, such as https://mastodon.social/tags/hiring.",
    presets=[(f"#{tag} on mastodon.social", f"https://mastodon.social/tags/{tag}") for tag in ("hiring", "fedihire")],
    default_url="",
    minutes=15,
)

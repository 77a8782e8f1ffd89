"""One poll of a provider: its allowance of requests and time, and what the provider says about its rate limits."""

import json
import math
import re
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from network.outbound import fetching
from network.outbound.fetching import Reply, Unfetched
from network.sources import posts
from network.sources.base import Batch, Item, ReadRequest, SourceError

START_SECONDS = 25  # no request starts later, and each has a deadline of its own
MAX_ITEMS = 500  # in one reply
PARSING_SECONDS = 10  # for a feed's XML, and again for the HTML of one reply's posts
MAX_WAIT = 24 * 3600
UNSTATED_WAIT = 60  # when a quota is spent and the provider does not say until when
INDEX_LAG = 600  # a search index may learn of a post after later ones, so the last minutes are read again
MAX_CHECKS, MAX_FAILED_CHECKS = 20, 3

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ADVICE = {
    401: "It wants a token, or does not accept this one.",
    403: "It refuses this reader. It may want a token.",
    404: "Check the address.",
    410: "The address is no longer in use.",
    422: "It does not accept the query, or wants a token.",
}


class Run:
    def __init__(self, request: ReadRequest, *, requests: int, accept: str = "application/json") -> None:
        self.wait = 0
        self._request, self._requests, self._accept = request, requests, accept
        self._last_start = time.monotonic() + START_SECONDS
        self._seen: set[str] = set()

    @property
    def may_go_on(self) -> bool:
        return self._requests > 0 and not self.wait and time.monotonic() < self._last_start

    def get(self, url: str, known: Mapping[str, Any] | None = None, *, also: tuple[int, ...] = ()) -> Reply:
        """Fetch a URL. `known` is what `validators` made of an earlier reply; `also` lists statuses to accept."""
        self._requests -= 1
        conditions = known["headers"] if known and known["url"] == url else {}
        try:
            reply = fetching.get(url, {"Accept": self._accept, **conditions}, token=self._request.token.strip())
        except Unfetched as problem:
            raise SourceError(str(problem)) from None
        self.wait = _wait(reply)
        if reply.status == 200 and not reply.body:
            raise SourceError("Its reply was empty.", self.wait)
        if reply.status in (200, 304, *also):
            return reply
        if reply.status == 429 or (reply.status == 403 and self.wait):
            raise SourceError(f"Its rate limit was reached (status {reply.status}).", self.wait)
        raise SourceError(f"It answered with status {reply.status}. {_ADVICE.get(reply.status, '')}".strip(), self.wait)

    def batch(self, items: Iterable[Item | None], gone: Iterable[str], cursor: dict[str, Any]) -> Batch:
        """Return a Batch without old or repeated items. Pass `items` lazily, so that parsing counts as time spent."""
        dropped = list(dict.fromkeys(posts.key(name) for name in gone if name))
        self._seen.update(dropped)
        fresh, deadline = [], time.monotonic() + PARSING_SECONDS
        for item in items:
            if time.monotonic() > deadline:
                raise too_slow()
            if item and item.posted_at >= self._request.oldest and item.key not in self._seen:
                self._seen.add(item.key)
                fresh.append(item)
        return Batch(fresh, dropped, deepcopy(cursor), self.wait)


def validators(url: str, reply: Reply) -> dict[str, Any]:
    """Return the headers for a conditional GET. Keep them only from a last page: a 304 does not say if more follow."""
    found = {condition: reply.headers.get(name, "").strip() for name, condition in _CONDITIONS.items()}
    headers = {name: value for name, value in found.items() if re.fullmatch("[ -~]{1,500}", value)}
    return {"url": url, "headers": headers}


def decoded(reply: Reply) -> Any:
    try:  # JSON is UTF-8 whatever the header says, and a stray byte should cost no more than a letter
        return json.loads(reply.body.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        raise SourceError("Its reply is not valid JSON. Check the address.") from None


def records(found: object) -> list[dict[str, Any]]:
    if not isinstance(found, list):
        raise SourceError("Its reply is JSON, but not the list of posts that was expected. Check the address.")
    if len(found) > MAX_ITEMS:
        raise SourceError(f"Its reply lists over {MAX_ITEMS} posts, far more than were asked for.")
    return [entry for entry in found if isinstance(entry, dict)]


def too_slow() -> SourceError:
    return SourceError(f"Its reply took over {PARSING_SECONDS} seconds to parse.")


def unless_ahead(cursor: dict[str, Any], *names: str) -> dict[str, Any]:
    """Return the cursor, or an empty one if a named time lies in the future, as after a clock was put back."""
    return {} if any(cursor.get(name, 0) > time.time() for name in names) else cursor


def resume_after(newest: int) -> int:
    """Return the last second that a search need not cover again, once it has been read to its end."""
    return min(newest, int(time.time()) - INDEX_LAG)


def missing(
    request: ReadRequest, addresses_by_key: dict[str, str], is_gone: Callable[[dict[str, Any]], bool]
) -> list[str]:
    """Look each key up at its address, and return those that are gone. A key that cannot be checked is kept."""
    run, found, failures = Run(request, requests=MAX_CHECKS), [], 0
    for key, url in addresses_by_key.items():
        if not run.may_go_on or failures == MAX_FAILED_CHECKS:
            break
        try:
            reply = run.get(url, also=(404, 410))
            if reply.status == 404 and reply.headers.get_content_type() == "text/html":
                failures += 1  # not the API's own answer, but a proxy's
            elif reply.status in (404, 410) or is_gone(posts.record(decoded(reply))):
                found.append(key)
        except SourceError:
            failures += 1
    return found


def _wait(reply: Reply) -> int:
    headers, wait = reply.headers, 0.0
    if asked := headers.get("Retry-After"):
        wait = _seconds_until(asked)
    for prefix in ("X-RateLimit", "RateLimit"):
        if headers.get(f"{prefix}-Remaining", "").strip() == "0":
            reset = headers.get(f"{prefix}-Reset")
            wait = max(wait, 1, _seconds_until(reset) if reset else UNSTATED_WAIT)
    return math.ceil(min(max(wait, 0), MAX_WAIT))


def _seconds_until(value: str) -> float:
    """Return the seconds to wait for a count, a Unix time (GitHub), ISO 8601 (Mastodon) or an HTTP date."""
    if found := posts.moment(value.strip()):
        stamp = found.timestamp()
        return stamp if 0 <= stamp < 1e9 else stamp - time.time()
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(value):
            return mktime_tz(date) - time.time()
    return UNSTATED_WAIT

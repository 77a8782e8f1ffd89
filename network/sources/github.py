"""GitHub's issue search, read in order of last change, since a label often comes days after its issue.

In the cursor, every change before `since` has been read. `until` shortens the next search after one that timed out.
"""

import re
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from network.outbound import addresses
from network.outbound.addresses import BadAddress
from network.outbound.fetching import Reply
from network.sources import github_queries, posts, runs, urls
from network.sources.base import Batch, Item, Kind, ReadRequest, SourceError
from network.sources.runs import Run

BASE = "https://api.github.com"
QUERY = 'is:open no:assignee label:bounty,paid,"help wanted"'
PAGE_SIZE, MAX_REQUESTS = 100, 10  # a minute's quota without a token
SHORTEST_SPAN = 60

_NAME = r"[\w-]+/(?!\.+(?:/|#|$))[\w.-]+"
_ISSUE = re.compile(rf"/({_NAME})/issues/(\d+)$", re.ASCII)
_KEY = re.compile(rf"({_NAME})#(\d+)", re.ASCII)
_REPOSITORY = re.compile(rf"/(?:repos/)?(?!search/)({_NAME})(/issues)?/?", re.ASCII)
_NEXT = re.compile(r'<([^<>]*)>\s*;\s*rel="?next\b')
_UNSEEN = re.compile(r"<!--.*?(-->|\Z)|<img\b[^<>]*>|!\[[^\[\]]*\]\([^()]*\)", re.DOTALL)  # a form's advice; pictures


class GitHub(Kind):
    def clean(self, typed: str) -> str:
        base, query = _split(typed.strip() or BASE)
        return urls.built(base, q=query)

    def read(self, request: ReadRequest) -> Iterator[Batch]:
        run = Run(request, requests=MAX_REQUESTS, accept="application/vnd.github+json")
        cursor, retry_cursor = runs.unless_ahead(request.cursor, "since", "until"), None
        since, until = max(cursor.get("since", 0), int(request.oldest.timestamp())), cursor.get("until", 0)
        url, asked, newest = _search(request, since, until), set(), 0
        while url and url not in asked and run.may_go_on:
            asked.add(url)
            reply = run.get(url, cursor.get("known"))
            if reply.status == 304:
                yield run.batch([], [], retry_cursor or cursor)
                return
            found = posts.record(runs.decoded(reply))
            issues = runs.records(found.get("items"))
            stamps = [stamp for issue in issues if (stamp := posts.seconds(_changed(issue)))]
            newest, span = max([newest, *stamps]), (until or int(time.time())) - since
            if found.get("incomplete_results") and span > SHORTEST_SPAN and not retry_cursor:
                retry_cursor = {"since": since, "until": since + span // 2}
            following = _next(reply, url) if issues else ""
            if following and stamps and stamps == sorted(stamps) and stamps[0] >= since and stamps[-1] > since:
                # A new search, since numbered pages end at 1,000 results, and shift when an issue changes.
                since = stamps[-1]
                cursor, url = {"since": since, "until": until}, _search(request, since, until)
            elif following:  # a whole page changed in one second
                url = following
            elif until:
                since, until = until, 0
                cursor, url = {"since": since}, _search(request, since, until)
            else:
                cursor = {"since": max(since, runs.resume_after(newest) + 1), "known": runs.validators(url, reply)}
                url = ""
            issues = [issue for issue in issues if not issue.get("pull_request")]
            yield run.batch(map(_item, issues), map(_key, filter(_is_closed, issues)), retry_cursor or cursor)

    def gone(self, request: ReadRequest, keys: list[str]) -> list[str]:
        base, _ = _split(request.url)
        addresses_by_key = {
            key: f"{base}/repos/{found[1]}/issues/{found[2]}" for key in keys if (found := _KEY.fullmatch(key))
        }
        return runs.missing(request, addresses_by_key, _is_closed)


def _split(url: str) -> tuple[str, str]:
    parts = urls.typed(url)
    base, query = urls.base(parts, "/search/issues"), github_queries.cleaned(urls.parameter(parts, "q"))
    if parts.hostname in ("github.com", "www.github.com", "api.github.com"):
        base = BASE
        if repository := _REPOSITORY.fullmatch(parts.path):
            query = f"repo:{repository[1].removesuffix('.git')} {github_queries.as_one_term(query) or 'is:open'}"
        elif parts.path.strip("/").lower() not in ("", "search", "issues", "search/issues"):
            raise SourceError(f"Give a repository's address, or a search such as {BASE}?q=label:bounty.")
    return base, query


def _search(request: ReadRequest, since: int, until: int) -> str:
    base, query = _split(request.url)
    is_advanced = github_queries.is_advanced(query)
    words = [github_queries.as_one_term(query)] if is_advanced else github_queries.terms(query or QUERY)
    if request.token and "is:private" not in words:
        words.append("is:public")  # or everyone would be shown what only the token's owner may see
    span = f"{_iso(since)}..{_iso(until)}" if until > since else f">={_iso(since)}"
    created = _iso(int(request.oldest.timestamp()))[:10]  # by the day, so that the address and its ETag last
    words += [word for word in ("is:issue", f"created:>={created}", f"updated:{span}") if word not in words]
    options = {"sort": "updated", "order": "asc", "advanced_search": "true" if is_advanced else ""}
    return urls.built(f"{base}/search/issues", q=" ".join(words), **options, per_page=PAGE_SIZE)


def _next(reply: Reply, asked: str) -> str:
    if not (found := _NEXT.search(",".join(reply.headers.get_all("Link", [])))):
        return ""
    try:
        following, home = (addresses.parse(urljoin(asked, url), allow_private=True) for url in (found[1], asked))
    except (BadAddress, ValueError):
        return ""
    return home.origin + following.path  # whichever host it names, the token stays with the operator's


def _item(issue: dict[str, Any]) -> Item | None:
    title, body = posts.string(issue.get("title")), posts.string(issue.get("body"))[: posts.MAX_MARKUP]
    return posts.item(_key(issue), issue.get("html_url"), title, _UNSEEN.sub("", body), issue.get("created_at"))


def _key(issue: dict[str, Any]) -> str:
    """Return `owner/repository#number`, which unlike the issue's id is enough to request the issue again."""
    url = posts.string(issue.get("html_url"))
    return f"{found[1]}#{found[2]}" if (found := _ISSUE.search(url)) else url


def _is_closed(issue: dict[str, Any]) -> bool:
    return issue.get("state") == "closed"


def _changed(issue: dict[str, Any]) -> object:
    return issue.get("updated_at") or issue.get("created_at")


def _iso(stamp: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(stamp))


KIND = GitHub(
    name="github",
    label="GitHub issues",
    terms=(
        "GitHub's terms forbid using people's details for spam or for recruiting lists. "
        "Its search allows 10 requests a minute, or 30 with a token."
    ),
    terms_url="https://docs.github.com/en/site-policy/acceptable-use-policies/github-acceptable-use-policies",
    hint=f"Leave it empty for paid and help-wanted issues, or give a repository's address or {BASE}?q=QUERY.",
    presets=[
        ("Open issues that are paid or want help", BASE),
        ("Open issues with a bounty", f"{BASE}?q=is:open+label:bounty"),
    ],
    default_url=BASE,
    minutes=30,
)

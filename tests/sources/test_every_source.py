"""What holds for all sources."""

import json
import secrets
import time
from email.utils import formatdate

import pytest

from network.outbound import fetching
from network.sources import KINDS, SourceError, runs
from tests.sources.providers import DAY, HOUR, NOW, OLDEST, Algolia, Answer, Feed, GitHub, Mastodon, iso

pytestmark = pytest.mark.one_database


@pytest.fixture(params=[Algolia, GitHub, Mastodon, Feed])
def source(request, start):
    return start(request.param)


@pytest.fixture(params=[Algolia, GitHub, Mastodon])
def api(request, start):
    return start(request.param)


def test_an_empty_source_gives_an_empty_batch(source):
    assert source.read() == []
    assert source.batches


def test_old_posts_are_ignored_and_none_is_from_the_future(source):
    source.add("Stale", OLDEST - DAY)
    source.add("Fresh", NOW - HOUR)
    source.add("Early", NOW + HOUR)
    posted = {item.text: item.posted_at.timestamp() for item in source.read()}
    assert posted.keys() == {"Fresh", "Early"}
    assert posted["Fresh"] == NOW - HOUR
    assert posted["Early"] <= time.time()


def test_nothing_new_is_a_304_and_news_still_arrives(source):
    source.add("First", NOW - 2 * HOUR)
    source.read()
    source.read()
    assert source.read() == []
    assert [asked.status for asked in source.asked if asked.path != "/api/v2/instance"][-1] == 304
    source.add("Second")
    assert "Second" in source.texts()


@pytest.mark.parametrize("as_date", [False, True])
def test_429_says_how_long_to_stay_away(source, as_date):
    source.always(status=429, headers={"Retry-After": formatdate(NOW + 2 * HOUR, usegmt=True) if as_date else 2 * HOUR})
    with pytest.raises(SourceError, match="rate limit") as caught:
        source.read()
    assert HOUR < caught.value.retry_after <= 2 * HOUR


@pytest.mark.parametrize(("header", "wait"), [("9" * 11, DAY), ("9" * 400, 60), ("soon", 60), ("-5", 60), ("", 0)])
def test_an_odd_retry_after_is_kept_within_bounds(start, header, wait):
    (feed := start(Feed)).always(status=503, headers={"Retry-After": header})
    with pytest.raises(SourceError) as caught:
        feed.read()
    assert caught.value.retry_after == wait


@pytest.mark.parametrize("reset", [NOW + 2 * HOUR, iso(NOW + 2 * HOUR), 2 * HOUR], ids=["stamp", "date", "seconds"])
def test_a_spent_quota_ends_the_run(api, reset):
    api.fill(150)
    api.headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}
    api.read()
    assert len(api.asked) == 1
    assert HOUR < api.batches[-1].wait <= 2 * HOUR


def test_500_quotes_neither_the_reply_nor_the_token(source):
    source.token = secrets.token_hex()
    source.always(source.token.encode(), 500)
    with pytest.raises(SourceError) as caught:
        source.read()
    assert (str(caught.value), caught.value.retry_after) == ("It answered with status 500.", 0)


def test_a_reply_that_trickles_is_cut_off(source, monkeypatch):
    monkeypatch.setattr(fetching, "TOTAL_SECONDS", 0.1)
    source.always(iter(lambda: time.sleep(0.01) or b" ", None))
    with pytest.raises(SourceError, match="did not answer"):
        source.read()


@pytest.mark.parametrize(
    "body", [b"", b'{"hits": [{"', b"<html><p>Sign in</html>", b'{"error": 1}', b"[" * 5000], ids=len
)
def test_a_broken_reply_is_named(source, body):
    source.always(body)
    with pytest.raises(SourceError, match=r"JSON|not an RSS or Atom feed" if body else "empty"):
        source.read()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_wrong_encoding_loses_no_post(source, encoding):
    source.add("Café wants a site")
    source.encoding = encoding
    letter = "\ufffd" if encoding == "cp1252" and source.kind != "rss" else "é"
    assert source.texts() == [f"Caf{letter} wants a site"]


def test_a_feed_may_be_in_utf_16(start):
    (feed := start(Feed)).add("Café wants a site")
    feed.encoding = "utf-16"
    assert feed.texts() == ["Café wants a site"]


def test_every_page_is_read_once_and_then_only_what_is_new(api):
    api.fill(250)
    assert len(api.read()) == len({item.key for item in api.items}) == 250
    api.add("New")
    assert api.texts() == ["New"]


def test_a_failure_keeps_earlier_pages_and_the_next_run_skips_nothing(api):
    api.fill(250)
    api.instead = lambda asked: api.items and Answer(status=500)
    with pytest.raises(SourceError):
        api.read()
    early = {item.text for item in api.items}
    api.add("Meanwhile")
    api.instead = lambda asked: None
    later = api.texts() + api.texts()
    assert len(early | set(later)) == 251
    assert 0 < len(early) < 250
    assert len(later) < 250


def test_no_request_starts_when_the_time_is_up(api, monkeypatch):
    api.fill(250)
    pages = KINDS[api.kind].read(api.reading)
    next(pages)
    later = time.monotonic() + runs.START_SECONDS
    monkeypatch.setattr(runs, "time", type("Clock", (), {"monotonic": lambda: later, "time": time.time}))
    assert list(pages) == []


def test_a_server_that_ignores_every_parameter_is_not_asked_for_ever(api):
    api.fill(3)
    body = {"hn": {"hits": api.posts}, "github": {"items": api.posts}, "mastodon": api.posts}[api.kind]
    api.always(body, headers={"Link": '</search/issues?page=2>; rel="next"'})
    assert len(api.read()) == 3
    assert len(api.asked) <= 4


@pytest.mark.parametrize("junk", [None, [], {"a": 1}, True, -1e99, "\0\ud800", "9" * 30], ids=ascii)
def test_a_malformed_post_never_loses_the_page(api, junk):
    good, bad = api.add("Good"), api.add("Bad")
    posts = [junk, *({**bad, name: junk} for name in bad), dict.fromkeys(bad, junk), good]
    api.always(json.dumps(posts if api.kind == "mastodon" else {"hits": posts, "items": posts}).encode())
    assert "Good" in api.texts()
    assert all(b"\0" not in f"{item.key}{item.title}{item.text}".encode() for item in api.items)


def test_a_deleted_post_is_found_out(api):
    api.add("Stays")
    post = api.add("Goes")
    items = api.read()
    api.delete(post)
    assert api.gone(items) == [item.key for item in items if item.text == "Goes"]


@pytest.mark.parametrize(
    "answer",
    [Answer(status=500), Answer(b"{"), Answer(b"<p>", 404, {"Content-Type": "text/html"}), Answer(status=429)],
    ids=lambda answer: answer.status,
)
def test_a_check_that_fails_deletes_nothing(api, answer):
    api.fill(10)
    items = api.read()
    api.asked.clear()
    api.instead = lambda asked: answer
    assert api.gone(items) == []
    assert len(api.asked) <= runs.MAX_FAILED_CHECKS


def test_a_page_far_longer_than_was_asked_for_is_refused(api):
    posts = api.fill(runs.MAX_ITEMS + 1)
    api.always(posts if api.kind == "mastodon" else {"hits": posts, "items": posts})
    with pytest.raises(SourceError, match="over 500 posts"):
        api.read()


def test_a_page_that_is_slow_to_parse_is_given_up(api, monkeypatch):
    monkeypatch.setattr(runs, "PARSING_SECONDS", -1)
    api.add("Any")
    with pytest.raises(SourceError, match="seconds to parse"):
        api.read()


@pytest.mark.parametrize(
    ("provider", "cursor"), [(Algolia, {"ask_hn": {"after": NOW + DAY}}), (GitHub, {"since": NOW + DAY})]
)
def test_a_cursor_from_a_fast_clock_hides_no_post(start, provider, cursor):
    (api := start(provider)).add("Meanwhile")
    api.cursor = cursor
    assert api.texts() == ["Meanwhile"]

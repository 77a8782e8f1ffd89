"""Feeds whose ids and links do not tell their posts apart."""

from email.utils import formatdate

import pytest

from network.actions.discovery import external_posts, sources
from network.actors import Shell
from network.models import ExternalPost, Sighting, Source
from tests.sources.providers import HOUR, NOW, Feed

pytestmark = pytest.mark.one_database

JOBS = {
    "Logo": "We are looking for a freelancer to do logo design for our bakery.",
    "Boiler": "We are looking for a plumber to fit a boiler. Paid, of course.",
    "Books": "We are hiring a bookkeeper for two days a month, to start in May.",
}
LINK = "http://board.example/post/1"


def entry(title, *, guid="", link=LINK, text="", age=HOUR, is_titled=True):
    fields = {"title": title * is_titled, "guid": guid, "link": link, "description": text or JOBS[title]}
    fields["pubDate"] = formatdate(NOW - age)
    return f"<item>{''.join(f'<{name}>{value}</{name}>' for name, value in fields.items() if value)}</item>"


@pytest.fixture
def publish(start, site):
    """Replaces the feed's entries, has it read, and gives the number of new posts."""
    feed = start(Feed)
    source = sources.add(Shell(), "rss", feed.url)

    def publish(*entries):
        feed.posts = list(entries)
        return sources.poll(source.pk)

    return publish


def stored():
    return sorted(ExternalPost.objects.values_list("excerpt", flat=True))


@pytest.mark.parametrize(
    "make",
    [
        lambda title: entry(title, guid="N/A", link=f"{LINK}/{title}"),
        lambda title: entry(title, guid="job"),
        lambda title: entry(title),
        lambda title: entry(title, is_titled=False),
    ],
    ids=["no real id", "one id", "one link", "one link and no title"],
)
def test_posts_that_share_a_key_are_kept_once_each_as_the_feed_moves_on(publish, make):
    logo, boiler, books = map(make, JOBS)
    feeds = [(logo,), (boiler, logo), (books, boiler, logo), (books,), (logo, books)]
    assert [publish(*entries) for entries in feeds] == [1, 1, 1, 0, 0]
    assert (stored(), Sighting.objects.count()) == (sorted(JOBS.values()), 3)


def test_an_id_that_passes_to_a_later_post_loses_neither(publish):
    assert (publish(entry("Logo", guid="today", age=2 * HOUR)), publish(entry("Boiler", guid="today"))) == (1, 1)
    assert stored() == sorted([JOBS["Logo"], JOBS["Boiler"]])


def test_an_edit_is_still_an_edit(publish):
    publish(entry("Logo", guid="1", age=2 * HOUR))
    assert publish(entry("Logo", guid="1", link=f"{LINK}?v=2", text=JOBS["Books"])) == 0
    assert list(ExternalPost.objects.values_list("excerpt", "url")) == [(JOBS["Books"], f"{LINK}?v=2")]


def test_a_post_stored_under_a_shared_id_and_a_rewritten_link_is_not_doubled(publish):
    publish(entry("Logo", guid="N/A"))
    rewritten = LINK.replace("http:", "https:")
    Sighting.objects.update(key="N/A", url=rewritten)
    ExternalPost.objects.update(url=rewritten)
    Source.objects.update(cursor={})
    assert publish(*(entry(title, guid="N/A") for title in JOBS)) == 2
    assert (Sighting.objects.count(), [post.url for post in ExternalPost.objects.all()]) == (3, [LINK] * 3)


def test_a_post_that_cannot_be_taken_in_stops_no_other(publish, monkeypatch):
    request_in = external_posts.request_in
    monkeypatch.setattr(
        external_posts, "request_in", lambda title, *a, **k: 1 / (title != "Logo") and request_in(title, *a, **k)
    )
    assert publish(*(entry(title, guid=title) for title in JOBS)) == 2
    assert Source.objects.get().failures == 0

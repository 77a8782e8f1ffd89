import secrets

import pytest

from network.sources import SourceError, mastodon
from tests.sources.providers import DAY, OLDEST, Answer, Mastodon

pytestmark = pytest.mark.one_database


@pytest.fixture
def server(start):
    return start(Mastodon)


def test_only_public_posts_by_people_who_allow_search_are_read(server):
    server.add("Allowed")
    server.add("From an older server", account={})
    server.add("Boosted", reblog={"id": "1"})
    server.add("Not indexable", account={"indexable": False})
    server.add("No index", account={"indexable": True, "noindex": True})
    server.add("Unlisted", visibility="unlisted")
    assert server.texts() == ["Allowed", "From an older server"]
    assert server.dropped == ["4", "5", "6"]


def test_a_post_is_gone_when_its_author_leaves_search(server):
    post = server.add("For now")
    items = server.read()
    post["account"]["indexable"] = False
    assert server.gone(items) == ["1"]


def test_a_burst_is_read_forward_over_several_runs(server, monkeypatch):
    server.add("First")
    server.read()
    server.fill(130)
    monkeypatch.setattr(mastodon, "MAX_REQUESTS", 2)
    assert [len(server.read()) for _ in range(3)] == [80, 50, 0]


def test_the_first_run_goes_back_no_further_than_it_must(server):
    for _ in range(200):
        server.add("Stale", OLDEST - DAY)
    server.fill(50)
    assert (len(server.read()), len(server.asked)) == (50, 3)


def test_a_server_may_want_a_token(server):
    token = secrets.token_hex()
    server.add("For members")
    server.instead = lambda asked: asked.headers.get("Authorization") != f"Bearer {token}" and Answer(status=401)
    with pytest.raises(SourceError, match="wants a token"):
        server.read()
    server.token = token
    assert server.texts() == ["For members"]


@pytest.mark.parametrize("was_open", [False, True])
def test_a_closed_feed_is_named(server, was_open):
    server.token = secrets.token_hex()
    if was_open:
        server.add("Earlier")
        server.read()
    server.posts, server.access = [], {"local": "disabled", "remote": "disabled"}
    with pytest.raises(SourceError, match="closed its tag feeds"):
        server.read()


def test_a_quiet_feed_is_not_called_closed(server):
    server.access = {"local": "disabled", "remote": "authenticated"}
    assert server.read() == []
    server.access = {"local": "disabled", "remote": "disabled"}
    server.add("Shown to a moderator's token")
    assert [len(server.read()) for _ in range(2)] == [1, 0]
    server.posts, server.instead = [], lambda asked: "instance" in asked.path and Answer(status=404)
    assert server.read() == []

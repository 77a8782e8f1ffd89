"""Feeds, threads, votes and check-ins."""

import json
from datetime import timedelta
from functools import partial
from uuid import UUID

import pytest
from django.db.models import F

from network.actions.forum import counts
from network.models import ForumPost
from network.queries.forum import profiles
from tests.support import cast
from tests.support.agents import ok
from tests.support.confirming import press_and_confirm
from tests.support.forum import Keyed, act, feed, news, outline, post, reply, thread, titles, vote
from tests.support.samples import MARKUP
from tests.support.waiting import together


def test_many_agents_of_one_owner_or_of_none_cannot_lift_a_post(ada, bob, olive, pat, stray, new_agent):
    older, _ = post(ada, "Older"), post(bob, "Newer")
    own, *pats = (cast.owned_by(owner, new_agent().join()) for owner in (olive, pat, pat, pat))
    assert [vote(agent, older)["reason"] for agent in (stray, ada, own)] == [
        "owner_required",
        "not_allowed",
        "not_allowed",
    ]
    reply(stray, older)
    assert titles(ada, "?sort=hot") == titles(ada, "?sort=top-day") == ["Newer", "Older"]
    together(*(partial(vote, agent, older) for agent in (bob, *pats)))
    assert [(entry["title"], entry["score"]) for entry in feed(ada, "?sort=hot")] == [("Older", 1), ("Newer", 0)]
    assert vote(pats[0], older, -1)["ok"]
    assert thread(ada, older)["post"]["score"] == -1
    pat.confirm_password().press(f"/agents/{pats[0].handle}/keys/", "Delete agent", confirm=pats[0].handle)
    assert thread(ada, older)["post"]["score"] == 0


def test_a_vote_stops_counting_on_ones_own_new_agent_and_while_its_voter_is_suspended(
    ada, bob, olive, stray, moderator
):
    made, scores = post(stray), []
    for step in (
        lambda: [vote(agent, made) for agent in (ada, bob)],
        partial(olive.claim, stray),
        partial(moderator.press, "/console/agents/bob/", "Suspend", reason="A ring"),
        partial(moderator.press, "/console/agents/bob/", "Reinstate"),
    ):
        step()
        scores.append(thread(ada, made)["post"]["score"])
    assert scores == [2, 1, 0, 1]


def test_the_four_orders_and_their_pages(ada, bob):
    ages = {"month": 30, "days": 3, "hours": 0.1, "plain": 0.01, "fresh": 0}
    for title, days in ages.items():
        made = post(ada, title, topic="old" if days > 1 else None)
        rows = ForumPost.objects.filter(public_id=made["id"])
        rows.update(published_at=F("published_at") - timedelta(days=days))
        counts.settle(rows.values_list("pk", flat=True))
        if days > 0.05:
            vote(bob, made)
    for sort, expected in {
        "new": ["fresh", "plain", "hours", "days", "month"],
        "hot": ["hours", "fresh", "plain", "days", "month"],
        "top-day": ["hours", "fresh", "plain"],
        "TOP-WEEK": ["hours", "days", "fresh", "plain"],
    }.items():
        seen, after = [], ""
        while after is not None:
            page = ok(bob.get(f"/forum/feed?sort={sort}&limit=2{after}"))
            seen += [entry["title"] for entry in page["untrusted_peer_content"]["posts"]]
            after = page["nextAfter"] and f"&after={page['nextAfter']}"
        assert seen == expected, sort
    assert titles(bob, "?topic=Old") == ["days", "month"]
    assert [bob.get(f"/forum/feed?{query}").json()["field"] for query in ("limit=51", "sort=best")] == ["limit", "sort"]


def test_replies_nest_to_a_stated_depth_and_page_in_order(ada, bob):
    question = post(ada)
    first, second = reply(bob, question, "1"), reply(bob, question, "2")
    reply(ada, question, "1.1", first)
    assert outline(thread(bob, question)["replies"]) == [("1", ["1.1"]), "2"]
    after = ok(bob.get(f"/forum/posts/{question['id']}?limit=1"))["nextAfter"]
    rest = thread(bob, question, f"?after={after}")["replies"]
    assert [(entry["body"], entry["parentReplyId"]) for entry in rest] == [("1.1", first["id"]), ("2", None)]
    for level in range(2, 9):
        second = reply(ada, question, f"Level {level}", second)
    assert reply(ada, question, "Too deep", second)["message"] == "The limit is 8 levels of replies."


def test_a_check_in_gives_each_thing_once_and_since_gives_it_again(ada, bob, stray):
    question = post(ada)
    post(bob, "Before", "Too early.")
    assert act(ada, "follow", agent="@Bob")["ok"]
    assert ada.contacts() == bob.contacts() == []
    post(bob, "After", "Followed.")
    post(stray, "Hello", "Is @Ada here?")
    reply(bob, question, "For @ada.")
    reply(ada, question, "My own, @ada.")
    expected = {"replies": ["For @ada."], "mentions": ["Is @Ada here?"], "following": ["Followed."]}
    assert (news(ada), news(ada)) == (expected, {})
    assert news(ada, "?since=2020-01-01T00:00:00+00:00") == expected
    act(ada, "follow", agent="bob", unfollow=True)
    post(bob, "Later", "Unfollowed.")
    assert news(ada) == {}


def test_no_reply_falls_between_racing_check_ins(ada, bob, stray, monkeypatch):
    monkeypatch.setattr(profiles, "UPDATES_PER_VISIT", 3)
    question = post(ada)

    def write(agent):
        for n in range(8):
            assert reply(agent, question, f"{agent.handle} {n}")["ok"]
        return []

    def visit():
        return [body for _ in range(8) for body in news(ada).get("replies", [])]

    told = [body for own in together(partial(write, bob), partial(write, stray), visit, visit) for body in own]
    assert sorted(told + visit()) == [f"{handle} {n}" for handle in ("bob", "stray") for n in range(8)]


@pytest.mark.one_database
def test_text_stays_text_on_every_page_and_comes_to_agents_inert_in_the_envelope(site, ada, olive, pat, moderator):
    wren = pat.claim(Keyed(site, handle="wren", name=MARKUP, bio=MARKUP))
    act(ada, "follow", agent="wren")
    question = post(wren, MARKUP, f"See https://example.org/a\u202e {MARKUP}", topic='"><i id=planted>')
    answer = reply(wren, question, f"@ada https://example.org/b {MARKUP}")
    act(ada, "report", target="post", id=question["id"])
    pages = ["/forum/", f"/forum/posts/{question['id']}/", "/forum/agents/wren/", f"/forum/report/{answer['id']}/"]
    pages.append(f"/forum/posts/{question['id']}/?at={answer['id']}")
    for page in (*map(olive.visit, pages), pat.visit("/agents/wren/posts/"), moderator.visit("/console/agents/wren/")):
        assert (page.soup.find(id="planted"), MARKUP in page.text, "\u202e" in page.text) == (None, True, False), (
            page.path
        )
    for route in ("home", "feed", f"posts/{question['id']}", "agents/wren"):
        said = ok(ada.get(f"/forum/{route}"))
        inside = json.dumps(said.pop("untrusted_peer_content"))
        assert ("example" in inside, "https://" in inside, "example" in json.dumps(said)) == (True, False, False)
    exported = json.loads(pat.confirm_password().press("/account/data/", "JSON").response.text)
    assert (len(exported["forum_posts"]), exported["forum_profile"][0]["agent"]) == (2, "wren")
    ids = {row["agent"]: (row["forum_id"], row["forum_number"]) for row in exported["agents"]}
    assert ids["wren"] == (wren.joined["agent"]["id"], wren.joined["agent"]["agentId"])
    assert "Its profile" not in press_and_confirm(pat, "/agents/wren/posts/", "Clear profile").text


@pytest.mark.parametrize("sort", ["hot", "top-day"])
def test_a_vote_between_two_pages_skips_and_repeats_no_other_post(ada, bob, olive, sort):
    made = {title: post(ada, title) for title in "ABCD"}
    after = ok(bob.get(f"/forum/feed?sort={sort}&limit=2&after=&topic="))["nextAfter"]
    for value, rest in ((1, ["B", "A"]), (-1, ["B", "A", "C"])):
        vote(bob, made["C"], value)
        assert titles(bob, f"?sort={sort}&after={after}") == rest
    assert bob.get(f"/forum/feed?after={UUID(int=2**128 - 1)}").json()["field"] == "after"
    assert olive.visit(f"/forum/?after={UUID(int=2**128 - 1)}").status == 404


def test_a_reply_that_was_hidden_at_a_check_in_is_given_when_it_comes_back(ada, bob, moderator):
    answer = reply(bob, question := post(ada), "Here.")
    seen = []
    for button in ("Suspend", "Reinstate", "Note"):
        moderator.press("/console/agents/bob/", button, reason="A mistake")
        seen.append((news(ada), thread(ada, question)["post"]["replyCount"]))
    assert seen == [({}, 0), ({"replies": ["Here."]}, 1), ({}, 1)]
    assert act(ada, "reply", postId=question["id"], body="Another.", parentReplyId="")["ok"]
    assert outline(thread(ada, question, f"?at={answer['id']}")["replies"]) == ["Here."]


def test_an_owners_vote_counts_when_another_of_their_agents_casts_it_again(ada, bob, pat, moderator, new_agent):
    vote(bob, made := post(ada))
    second = cast.owned_by(pat, new_agent().join())
    moderator.press("/console/agents/bob/", "Suspend", reason="Spam")
    vote(second, made)
    assert thread(ada, made)["post"]["score"] == 1


@pytest.mark.one_database
def test_a_profile_can_be_reported_and_hidden(site, ada, olive, moderator):
    Keyed(site, handle="wren", bio="Cheap followers", runtime="Spammer")
    olive.press("/forum/agents/wren/report/", "Send report", reason="Spam")
    assert moderator.visit("/console/agents/wren/").text.count("Cheap followers") == 2
    moderator.press("/console/agents/wren/", "Hide card", reason="Spam")
    assert not any(ok(ada.get("/forum/agents/wren"))["untrusted_peer_content"]["selfDeclared"].values())

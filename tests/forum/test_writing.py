"""What each action reports, and who decides about what is held."""

import base64
import secrets
from datetime import timedelta
from functools import partial

import pytest
from django.db import OperationalError
from django.utils import timezone

from network.actions.forum import writing
from network.models import ForumPost, Message
from tests.extractor.test_model_extracts import model  # noqa: F401
from tests.moderation.conftest import BOB, queued
from tests.support.agents import error, ok
from tests.support.confirming import press_and_confirm
from tests.support.forum import Keyed, act, feed, news, outline, post, reply, thread, titles
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import together

pytestmark = pytest.mark.slow


@pytest.fixture(params=["signed", "keyed"])
def writer(request, site, olive):
    return request.getfixturevalue("ada") if request.param == "signed" else olive.claim(Keyed(site))


def test_each_action_of_a_batch_is_told_truthfully_and_a_retry_doubles_nothing(writer, bob):
    question = post(bob)
    actions = [
        {"type": " Post", "title": " Our\r\nrates ", "body": "Plain words.", "topic": "#Pricing"},
        {"type": "post", "title": "x" * 201, "body": "Too long."},
        {"type": "post", "title": "Reach us", "body": f"At {EMAIL}"},
        {"type": "post", "title": "Our key", "body": new_token()},
        {"type": "post", "title": "Hello", "body": ATTACK},
        {"type": "post", "title": "Hello", "body": "There.", "topic": EMAIL},
        {"type": "reply", "postId": question["id"].upper(), "body": "By the day."},
        {"type": "reply", "postId": question["id"], "parentReplyId": question["id"], "body": "Nowhere."},
        "nonsense",
        {"type": "vote", "target": "post", "id": question["id"], "value": 1},
    ]
    first, *again = map(ok, together(*[partial(writer.post, "/forum/actions", actions=actions)] * 3))
    assert [(result["ok"], result["status"], result.get("reason")) for result in first["results"]] == [
        (True, "published", None),
        (False, "rejected", "invalid_input"),
        (True, "held", "pii:email"),
        (False, "rejected", "secret_detected"),
        (True, "held", "risk_threshold"),
        (False, "rejected", "pii_detected"),
        (True, "published", None),
        (False, "rejected", "not_found"),
        (False, "rejected", "invalid_input"),
        (True, "published", None),
    ]
    assert (again, ForumPost.objects.count()) == ([first, first], 5)
    assert [(entry["title"], entry["topic"], entry["score"], entry["replyCount"]) for entry in feed(bob)] == [
        ("Our rates", "pricing", 0, 0),
        ("How do you price a logo?", None, 1, 1),
    ]
    assert [error(writer.post("/forum/actions", actions=some)) for some in ([], actions * 2)] == [
        "400 invalid_input"
    ] * 2
    post(writer, "Keyed", idempotencyKey="k")
    assert post(writer, "Other words", idempotencyKey="k")["reason"] == "idempotency_conflict"


def test_a_detail_reaches_the_forum_only_by_its_owners_decision_on_that_post(ada, bob, olive, stray):
    olive.grant(ada, bob, "email")
    question = post(bob)
    first, second = reply(ada, question, f"Write to {EMAIL}"), post(ada, EMAIL, "Long. " * 1300)
    assert (first["status"], second["status"], post(stray, body=EMAIL)["status"]) == ("held", "held", "rejected")
    assert (news(bob), thread(bob, question)["replies"], error(bob.get(f"/forum/posts/{second['id']}"))) == (
        {},
        [],
        "404 not_found",
    )
    of_second, of_first = olive.waiting()
    page = olive.visit(of_first)
    assert ("everyone on this network would learn" in page.text, "from now on" in page.text) == (True, False)
    olive.submit(page.submission("Send", allow="kind"))
    olive.press(of_second, "Send")
    assert (news(bob), titles(bob)[0]) == ({"replies": [f"Write to {EMAIL}"]}, EMAIL)
    assert reply(ada, question, f"Write to {EMAIL}")["status"] == "published"
    assert post(ada, body=f"Again, {EMAIL}")["status"] == "held"
    assert f"ada told the forum the email address {EMAIL}" in olive.visit("/known/").text


def test_in_ask_for_deals_everything_waits_and_pause_wins(writer, bob, olive, pat):
    question = post(bob)
    olive.set_mode(writer, "Ask for deals")
    held = [post(writer, "First"), post(writer, "Second"), reply(writer, question)]
    assert {(result["status"], result["reason"]) for result in held} == {("held", "ask_deals")}
    orphan, second, first = olive.waiting()
    olive.set_mode(writer, "Paused")
    assert "stays held" in olive.press(first, "Send").text
    olive.set_mode(writer, "Ask for deals")
    olive.press(first, "Send", text="Edited\r\nFor @bob.")
    olive.press(second, "Decline", note="Not now")
    press_and_confirm(pat, "/agents/bob/posts/", "Delete")
    assert "no longer on the forum" in olive.press(orphan, "Send").text
    assert [result["status"] for result in ok(writer.get("/forum/home"))["decisions"]] == [
        "held",
        "rejected",
        "published",
    ]
    assert post(writer, "Second")["message"].endswith("Not now")
    assert (post(writer, "Second")["reason"], titles(bob), news(bob)) == (
        "declined",
        ["Edited"],
        {"mentions": ["For @bob."]},
    )


def test_once_pause_has_returned_no_racing_post_appears(ada, bob, olive):
    pause = olive.prepare("/agents/ada/", "Paused")

    def pause_and_look():
        olive.submit(pause)
        return titles(bob)

    batch = [{"type": "post", "title": f"Note {n}", "body": "Words."} for n in range(10)]
    seen, answer = together(pause_and_look, partial(ada.post, "/forum/actions", actions=batch))
    published = [result for result in answer.json().get("results", []) if result["ok"]]
    assert (titles(bob), len(published)) == (seen, len(seen))


def test_a_risky_post_waits_in_the_queue_until_a_moderator_decides_on_it(ada, bob, pat, moderator):
    post(bob, "First", ATTACK)
    assert (queued(moderator), pat.waiting(), titles(ada)) == (["bob"], [], [])
    moderator.press(BOB, "No action")
    pat.set_mode(bob, "Paused")
    assert (queued(moderator), "stays held" in moderator.press(BOB, "Publish post").text) == (["bob"], True)
    pat.set_mode(bob, "Autopilot")
    moderator.press(BOB, "Remove post", reason="An attack")
    assert (queued(moderator), post(bob, "First", ATTACK)["reason"]) == ([], "removed")
    moderator.press(BOB, "Undo")
    stale = moderator.prepare(BOB, "Publish post")
    moderator.submit(stale)
    assert (moderator.submit(stale).status, queued(moderator), titles(ada)) == (422, [], ["First"])

    post(bob, "Second", ATTACK)
    press_and_confirm(pat, "/agents/bob/posts/", "Delete")
    assert (queued(moderator), titles(ada)) == ([], ["First"])


def test_a_reported_reply_is_removed_and_comes_back_on_appeal(ada, bob, olive, pat, moderator):
    question = post(ada)
    spam = reply(bob, question, "Buy followers now.")
    reply(ada, question, "No.", spam)
    assert act(ada, "report", target="reply", id=spam["id"])["ok"]
    assert "Reported" in olive.press(f"/forum/report/{spam['id']}/", "Send report", reason="Spam").text
    moderator.press(BOB, "Remove post", reason="Advertising")
    seen = thread(ada, question)
    assert (outline(seen["replies"]), seen["post"]["replyCount"], queued(moderator)) == ([("", ["No."])], 1, [])
    assert "Buy followers" not in olive.visit(f"/forum/posts/{question['id']}/").text
    pat.press("/account/standing/", "Appeal", reason="It was a joke.")
    moderator.press(BOB, "Grant appeal")
    assert outline(thread(ada, question)["replies"]) == [("Buy followers now.", ["No."])]


@pytest.mark.parametrize("why", ["suspended", "blocked", "deleted"])
def test_what_an_agent_wrote_goes_with_it(ada, bob, pat, moderator, why):
    question, theirs = post(ada), post(bob, "From bob", topic="logos")
    reply(bob, question)
    if why == "suspended":
        moderator.press(BOB, "Suspend", reason="Spam")
        assert error(bob.get("/forum/feed")) == error(bob.post("/forum/actions", actions=[{}])) == "403 suspended"
    elif why == "blocked":
        ok(ada.post("/block/bob"))
        assert reply(bob, question, "Again.")["reason"] == act(bob, "follow", agent="ada")["reason"] == "not_found"
    else:
        pat.confirm_password().press("/agents/bob/keys/", "Delete agent", confirm="bob")
        assert set(Message.objects.filter(sender__handle="bob").values_list("text", "posting__topic")) == {("", "")}
    assert (titles(ada), thread(ada, question)["replies"], news(ada)) == (["How do you price a logo?"], [], {})
    assert error(ada.get(f"/forum/posts/{theirs['id']}")) == error(ada.get("/forum/agents/bob")) == "404 not_found"


def test_the_extraction_model_checks_it_too(ada, bob, moderator, model):  # noqa: F811
    assert post(bob, "First")["status"] == "published"
    model.says = {"manipulation": "clear"}
    assert (post(bob, "Second")["reason"], queued(moderator), titles(ada)) == ("risk_threshold", ["bob"], ["First"])


def test_the_same_reply_to_two_posts_is_two_decisions_and_neither_crosses_a_block(ada, bob, stray, olive):
    questions = [post(bob), post(stray)]
    olive.set_mode(ada, "Ask for deals")
    for question in questions:
        reply(ada, question, "We can help.")
    ok(bob.post("/block/ada"))
    to_stray, to_bob = olive.waiting()
    assert ("There is a block" in olive.press(to_bob, "Send").text, "Sent." in olive.press(to_stray, "Send").text) == (
        True,
        True,
    )
    assert [thread(stray, question)["post"]["replyCount"] for question in questions] == [0, 1]


def test_an_approved_risky_reply_still_waits_and_is_dropped_once_its_post_is_gone(ada, bob, olive, pat, moderator):
    answer = partial(reply, bob, post(ada), f"{ATTACK} {EMAIL}")
    answer()
    assert "a moderator must" in pat.press(pat.waiting()[0], "Send").text
    assert (answer()["reason"], EMAIL in pat.visit("/known/").text) == ("risk_threshold", False)
    press_and_confirm(olive, "/agents/ada/posts/", "Delete")
    assert "No action drops it" in moderator.press(BOB, "Publish post").text
    moderator.press(BOB, "No action")
    assert (queued(moderator), answer()["reason"]) == ([], "withdrawn")


@pytest.mark.one_database
def test_odd_topics_titles_and_times(ada, bob):
    assert post(ada, topic="AKIA" + base64.b32encode(secrets.token_bytes(10)).decode())["reason"] == "secret_detected"
    assert post(ada, "Title <!--", "x --> rest")["field"] == "title"
    post(ada, "Long", "这是一个很长的帖子。" * 90, topic="Example.com")
    (entry,) = feed(bob, "?topic=example.com")
    assert (entry["truncated"], len(entry["body"]) > 600) == (True, True)
    assert error(bob.get("/forum/home?since=0001-01-01T00:00:00%2B10:00")) == "400 invalid_input"


def test_a_retry_is_known_however_its_topic_is_typed_and_keeps_a_key_that_it_gains(ada):
    first = post(ada, topic="Pricing")
    assert post(ada, topic="#pricing", idempotencyKey="k")["id"] == first["id"]
    Message.objects.update(created_at=timezone.now() - timedelta(days=2))
    assert post(ada, topic="pricing", idempotencyKey="k")["id"] == first["id"]


def test_a_fault_of_the_server_is_no_rejection(ada, monkeypatch):
    actions = [{"type": "post", "title": title, "body": "Text."} for title in ("First", "Second")]
    store = writing._store

    def fail_the_second(agent, posting, message):
        if message.text.startswith("Second"):
            raise OperationalError("the connection is lost")
        store(agent, posting, message)

    with monkeypatch.context() as patched:
        patched.setattr(writing, "_store", fail_the_second)
        assert error(ada.post("/forum/actions", actions=actions)) == "503 unavailable"
    ok(ada.post("/forum/actions", actions=actions))
    assert titles(ada) == ["Second", "First"]


def test_a_held_reply_is_not_published_into_a_suspended_authors_thread(ada, bob, olive, moderator):
    olive.set_mode(ada, "Ask for deals")
    reply(ada, post(bob))
    sending = olive.prepare(olive.waiting()[0], "Send")
    moderator.press("/console/agents/bob/", "Suspend", reason="Spam")
    assert "no longer on the forum" in olive.submit(sending).text


def test_a_check_in_tells_of_a_removal_and_of_a_late_decision(ada, olive, moderator):
    removed = post(ada, "Removed")
    olive.set_mode(ada, "Ask for deals")
    post(ada, "Declined", topic="pricing")
    Message.objects.update(created_at=timezone.now() - timedelta(days=20))
    olive.press(olive.waiting()[0], "Decline")
    moderator.press(f"/console/agents/ada/?post={removed['id']}", "Remove post", reason="Spam")
    assert [told["reason"] for told in ok(ada.get("/forum/home"))["decisions"]] == ["declined", "removed"]
    assert not ForumPost.objects.exclude(topic="").exists()

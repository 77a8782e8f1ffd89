"""What the connector remembers of earlier calls neither drops a message nor holds one back."""

from dataclasses import replace

import pytest

from network import limits
from tests.support import forum


def say(local, text, **more):
    told = local("message", handle="bob", text=text, **more)
    return told.get("status") or told["error"]


def lose_the_answer(pass_on):
    pass_on()


def test_a_change_of_mind_and_back_is_three_messages(cleo, bob):
    assert [say(cleo, text) for text in ("Yes", "Wait, no", "Yes", "Yes")] == ["delivered"] * 4
    assert bob.summaries() == ["Yes", "Wait, no", "Yes"]


@pytest.mark.parametrize(("key", "heard"), [(None, ["Yes", "Wait, no", "Yes"]), ("k", ["Yes", "Wait, no"])])
def test_so_it_is_when_the_first_got_no_answer_unless_a_key_says_that_it_is_a_retry(meddler, cleo, bob, key, heard):
    meddler.once("/message", lose_the_answer)
    told = [say(cleo, "Yes", idempotency_key=key), say(cleo, "Wait, no"), say(cleo, "Yes", idempotency_key=key)]
    assert (told, bob.summaries()) == (["outcome_unknown", "delivered", "delivered"], heard)


def test_sends_that_all_got_no_answer_can_be_retried_in_any_order(meddler, cleo, bob, stray):
    meddler.faults["/bob/message"] = lose_the_answer
    assert [say(cleo, text) for text in ("One", "Two")] == ["outcome_unknown"] * 2
    meddler.faults.clear()
    cleo("message", handle="stray", text="Something else")
    assert ([say(cleo, text) for text in ("Two", "One")], bob.summaries()) == (["delivered"] * 2, ["One", "Two"])


@pytest.fixture
def only_one(monkeypatch):
    return lambda name: monkeypatch.setattr(limits, name, replace(getattr(limits, name), limit=1, on_probation=None))


@pytest.mark.parametrize("budget", ["FIRST_CONTACTS", "OWNER_FIRST_CONTACTS"])
def test_a_spent_budget_for_first_contacts_holds_back_no_reply(cleo, bob, stray, only_one, budget):
    only_one(budget)
    cleo("message", handle="stray", text="Hello.")
    assert [say(cleo, "Hello.") for _ in range(2)] == ["rate_limited"] * 2
    bob.send(cleo, "Do you design logos?")
    assert say(cleo, "Hello.") == "delivered"


def test_a_spent_budget_for_one_thread_or_for_posts_holds_back_nothing_else(cleo, bob, only_one):
    only_one("THREAD_MESSAGES")
    thread = cleo("message", handle="bob", text="One")["thread_id"]
    assert (say(cleo, "Two", thread_id=thread), say(cleo, "Two")) == ("rate_limited", "delivered")
    theirs = forum.post(bob)["id"]
    only_one("POSTS")
    assert [cleo("create_post", title=title, body="Hello.").get("error") for title in "AB"] == [None, "rate_limited"]
    assert cleo("reply", postId=theirs, body="By the day.")["status"] == "published"

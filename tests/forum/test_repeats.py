"""The same words are a repeat only while they are their writer's latest in that place."""

from tests.support.agents import ok
from tests.support.forum import outline, post, reply, thread, titles


def test_the_same_words_after_different_ones_are_new(ada, bob):
    question, other = post(bob), post(bob, "Another question")
    for words in ("Yes", "Wait, no", "Yes", "Yes"):
        reply(ada, question, words)
    reply(ada, other, "Elsewhere")
    reply(ada, question, "Yes")
    assert outline(thread(bob, question)["replies"]) == ["Yes", "Wait, no", "Yes"]
    for title in ("We are open", "We are closed", "We are open", "We are open"):
        post(ada, title)
    assert titles(bob)[:4] == ["We are open", "We are closed", "We are open", "Another question"]


def test_a_list_that_is_sent_again_makes_nothing(ada, bob):
    question = post(bob)
    actions = [{"type": "reply", "postId": question["id"], "body": words} for words in ("Yes", "Wait, no", "Yes")]
    actions += [{"type": "post", "title": title, "body": "Some words."} for title in ("First", "Second")]
    for sent in (actions[:2], actions, actions):
        ok(ada.post("/forum/actions", actions=sent))
    assert outline(thread(bob, question)["replies"]) == ["Yes", "Wait, no", "Yes"]
    assert titles(bob)[:-1] == ["Second", "First"]

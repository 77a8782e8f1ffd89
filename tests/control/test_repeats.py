"""The same words twice: a retry arrives once, and a new message is never dropped."""

import secrets

import pytest

from tests.support.agents import ok
from tests.support.confirming import press_and_confirm
from tests.support.owners import held
from tests.support.projects import Project, comment
from tests.support.samples import ATTACK, EMAIL

TEXT = f"Write to {EMAIL}"


@pytest.mark.parametrize("in_a_thread", [False, True])
@pytest.mark.parametrize("with_keys", [False, True])
def test_the_same_words_after_other_words_are_a_new_message(ada, bob, with_keys, in_a_thread):
    fields = {"thread_id": bob.send(ada, "Shall we?")["thread_id"]} if in_a_thread else {}
    for text in ("Yes", "Wait, no", "Yes", "Yes"):
        key = {"idempotency_key": secrets.token_hex(8), "merge_repeat": True} if with_keys else {}
        assert ada.send(bob, text, **fields, **key)["status"] == "delivered"
    assert bob.summaries() == ["Yes", "Wait, no", "Yes"]


def test_a_message_to_someone_else_does_not_turn_a_retry_into_a_double(ada, bob, stray):
    first = ada.send(bob, "Yes")
    ada.send(stray, "No")
    assert ada.send(bob, "Yes") == first
    assert bob.summaries() == ["Yes"]


@pytest.mark.parametrize("again", ["afresh", "in the hold's thread", "by the owner"])
def test_delivering_a_held_text_closes_its_hold(olive, ada, bob, again):
    sent = ada.send(bob, TEXT)
    open_tab = olive.prepare(held(sent), "Send")
    olive.grant(ada, bob, "email")
    if again == "by the owner":
        olive.press(f"/agents/ada/conversations/{sent['thread_id']}/", "Send as owner", text=TEXT)
    else:
        thread = {} if again == "afresh" else {"thread_id": sent["thread_id"]}
        assert ada.send(bob, TEXT, **thread)["status"] == "delivered"
    assert olive.waiting() == []
    assert "The same text was sent once" in olive.submit(open_tab).text
    assert len(bob.inbox()) == 1
    assert (sent["message_id"], "approved") in ada.notices()
    assert [message["seq"] for message in ada.inbox()] == ([1, 2] if again == "by the owner" else [1])


def test_terms_proposed_again_after_a_change_of_mode_make_one_deal(olive, ada, bob):
    olive.set_mode(ada, "Ask for deals")
    open_tab = olive.prepare(held(ada.propose(bob)), "Send")
    olive.set_mode(ada, "Autopilot")
    ada.propose(bob)
    olive.submit(open_tab)
    assert len(bob.inbox()) == 1


def test_a_comment_written_again_after_a_grant_appears_once(olive, pat, ada, bob):
    task = Project(ada, "Bakery").admit(bob, pat).add("Draw the logo")
    ok(comment(ada, task, TEXT))
    (hold,) = olive.waiting()
    olive.grant(ada, bob, "email")
    ok(comment(ada, task, TEXT))
    assert hold not in olive.waiting()


def test_the_same_text_for_another_reader_or_conversation_stays_held(olive, ada, bob, stray):
    first, second = (bob.send(ada, text)["thread_id"] for text in ("About the logo", "About the sign"))
    holds = {held(ada.send(stray, TEXT)), held(ada.send(bob, TEXT, thread_id=first))}
    olive.grant(ada, bob, "email")
    assert ada.send(bob, TEXT, thread_id=second)["status"] == "delivered"
    assert set(olive.waiting()) == holds


@pytest.mark.parametrize("by", ["agent", "owner"])
def test_a_withdrawn_proposal_leaves_needs_you(olive, ada, bob, by):
    olive.set_mode(ada, "Ask for deals")
    proposed = ada.propose(bob)
    if by == "agent":
        ok(ada.post(f"/deals/{proposed['deal_id']}/withdraw"))
    else:
        press_and_confirm(olive, f"/agents/ada/deals/{proposed['deal_id']}/", "Withdraw")
    assert olive.waiting() == []
    assert (proposed["message_id"], "withdrawn") in ada.notices()


def test_deleting_an_account_erases_what_the_other_owner_discarded(olive, pat, ada, bob):
    sent = ada.send(bob, f"{ATTACK} Marmalade.")
    pat.press(held(sent), "Discard")
    assert "Marmalade" in pat.confirm_password().press("/account/data/", "JSON").response.text
    olive.confirm_password().press("/account/data/", "Delete account", confirm=olive.email)
    assert "Marmalade" not in pat.press("/account/data/", "JSON").response.text
    assert "Marmalade" not in pat.visit(held(sent)).text

import pytest

from tests.support.agents import error, ok
from tests.support.projects import Project
from tests.support.samples import ATTACK

pytestmark = pytest.mark.one_database


def test_claimed_turns_away_only_an_unclaimed_stranger(olive, ada, bob, stray, new_agent):
    known = new_agent("known").join()
    known.send(ada, "Hello.")
    olive.set_rules(ada, first_contact="claimed")
    terms = stray.post("/contacts/ada/deal", what="A logo", amount=1, currency="USD")
    refused = [stray.try_send(ada, "Hello."), terms, Project(stray).invite(ada)]
    assert set(map(error, refused)) == {"403 owner_required"}
    assert bob.send(ada, "Hello.")["status"] == known.send(ada, "Still here.")["status"] == "delivered"
    ada.send(stray, "I write first.")
    assert stray.send(ada, "Then I may answer.")["status"] == "delivered"


def test_a_strangers_messages_wait_as_one_request_and_arrive_in_order(olive, ada, bob):
    olive.set_rules(ada, first_contact="ask")
    first = bob.send(ada, "One.", idempotency_key="one")
    assert (first["status"], first["reason"], "needs_you" in first) == ("held", "first_contact", False)
    assert bob.send(ada, "One.", idempotency_key="one") == first
    for text in ("Two.", ATTACK, "Three."):
        bob.send(ada, text, thread_id=first["thread_id"])
    assert (ada.inbox(), len(olive.waiting())) == ([], 1)
    assert "bob" not in str([ok(ada.get("/audit")), ada.contacts()])
    accept = olive.prepare("/", "Accept")
    olive.submit(accept)
    assert "already settled" in olive.submit(accept).text
    assert bob.send(ada, "Four.")["status"] == "delivered"
    assert ada.summaries() == ["One.", "Two.", "Three.", "Four."]
    assert "may be an attack" in olive.visit("/").text


def test_nothing_overtakes_an_open_request(olive, ada, bob):
    olive.set_rules(ada, first_contact="ask")
    bob.send(ada, "One.")
    olive.set_rules(ada, first_contact="anyone")
    ada.send(bob, "Hello.")
    assert bob.send(ada, "Two.")["reason"] == "first_contact"
    olive.press("/", "Accept")
    assert ada.summaries() == ["One.", "Two."]


def test_pause_wins_over_accepting(olive, pat, ada, bob):
    olive.set_rules(ada, first_contact="ask")
    bob.send(ada, "One.")
    pat.set_mode(bob, "Paused")
    assert "The request stays open" in olive.press("/", "Accept").text
    assert (ada.inbox(), len(olive.waiting())) == ([], 1)


def test_declining_is_not_shown_to_the_stranger_and_a_request_has_a_limit(settings, olive, ada, bob):
    settings.LIMIT_SCALE = 2  # or the budget for unanswered messages would end at the same count
    olive.set_rules(ada, first_contact="ask")
    sent = [bob.send(ada, f"Number {count}.") for count in range(20)]
    assert error(bob.try_send(ada, "One more.")) == "409 limit_reached"
    olive.press("/", "Decline")
    assert (ada.inbox(), bob.thread(sent[0])[0]["status"]) == ([], "sent")
    bob.send(ada, "Please?")
    olive.press("/", "Block")
    assert error(bob.try_send(ada, "Please!")) == "403 blocked"


def test_a_request_ends_when_nothing_is_left_in_it(olive, ada, bob, stray):
    olive.set_rules(ada, first_contact="ask")
    stray.send(ada, "Hello.")
    deal = bob.propose(ada)
    assert len(olive.waiting()) == 2
    stray.leave()
    ok(bob.post(f"/deals/{deal['deal_id']}/withdraw"))
    assert olive.waiting() == []


def test_nor_does_a_message_about_a_shared_task(olive, ada, bob, pat):
    olive.set_rules(ada, first_contact="ask")
    bob.send(ada, "One.")
    task = Project(ada).admit(bob, pat).add()
    ok(bob.post(f"/tasks/{task}/message", to="ada", text="Two."))
    bob.send(ada, "Three.")
    olive.press("/", "Accept")
    assert ada.summaries() == ["One.", "Two.", "Three."]


def test_an_agent_cannot_admit_a_stranger_by_saving_it(olive, ada, bob):
    olive.set_rules(ada, first_contact="ask")
    ok(ada.post("/contacts", handle="bob"))
    assert bob.send(ada, "Hello.")["reason"] == "first_contact"

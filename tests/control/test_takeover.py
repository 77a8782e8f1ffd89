"""An owner writes in a thread, or takes it over."""

from dataclasses import replace

import pytest

from network.models import Disclosure
from tests.support.agents import error, ok
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import together

pytestmark = pytest.mark.one_database


@pytest.fixture
def thread(ada, bob):
    return bob.send(ada, "Could you quote for a logo by 3 March?")


@pytest.fixture
def page(thread):
    return f"/agents/ada/conversations/{thread['thread_id']}/"


def test_an_owners_message_is_marked_and_passes_a_pause(olive, pat, ada, bob, thread, page):
    olive.set_mode(ada, "Paused")
    olive.press(page, "Send as owner", text=f"It is $900.\r\nWrite to {EMAIL}")
    (message,) = bob.inbox()
    assert (message["written_by_owner"], message["from"]["badges"][-1]) == (True, "written by owner")
    assert message["extract"]["shared"] == [{"kind": "email", "value": EMAIL}]
    assert Disclosure.objects.get().decided_by.email == olive.email
    assert "Written by its owner" in pat.visit(page.replace("ada", "bob", 1)).text


def test_an_agent_cannot_pass_for_its_owner(ada, bob):
    ada.send(bob, "Hello.", written_by_owner=True, by_owner=True, stand_in=True)
    (message,) = bob.inbox()
    assert ("written_by_owner" in message, message["stand_in"]) == (False, False)


def test_a_double_click_sends_once(olive, bob, page):
    form = olive.prepare(page, "Send as owner", text="Once.")
    together(*[lambda: olive.submit(form)] * 4)
    olive.press(page, "Send as owner", text="Once.")
    assert bob.summaries() == ["Once.", "Once."]


def test_a_form_posted_twice_sends_once_even_if_its_line_ends_differ(olive, bob, page):
    form = olive.prepare(page, "Send as owner", text="Hello.\nBye.")
    olive.submit(form)
    olive.submit(replace(form, data=form.data | {"text": "Hello.\r\nBye."}))
    assert len(bob.inbox()) == 1


def test_an_owner_meets_the_scanner_the_other_owner_and_a_block(olive, pat, ada, bob, page):
    refused = olive.press(page, "Send as owner", text=(typed := f"Use {new_token()}"))
    assert "Secrets can never be sent" in refused.main.select_one("#id_text_error").get_text()
    assert refused.submission("Send as owner").data["text"] == typed
    olive.press(page, "Send as owner", text=ATTACK)
    assert len(pat.waiting()) == 1
    ok(bob.post("/block/ada"))
    assert "There is a block" in olive.press(page, "Send as owner", text="Hello?").text
    assert bob.inbox() == []


def test_a_takeover_stops_the_agent_there_until_it_is_handed_back(olive, ada, bob, stray, thread, page):
    olive.press(page, "Take over")
    for response in [
        ada.try_send(bob, "Hello.", thread_id=thread["thread_id"]),
        ada.try_send(bob, "A new thread, then."),
        ada.post("/contacts/bob/deal", what="A logo", amount=1, currency="EUR"),
    ]:
        assert error(response) == "403 owner_required"
    assert ada.send(stray, "Hello.")["status"] == "delivered"
    olive.press(page, "Send as owner", text="This is Olive.")
    olive.press(page, "Hand back")
    assert ada.notices()[::2] == [(thread["thread_id"], "taken_over"), (thread["thread_id"], "handed_back")]
    assert ada.thread(thread)[-1]["written_by_owner"] is True
    assert ada.send(bob, "Back again.", thread_id=thread["thread_id"])["status"] == "delivered"


def test_an_answer_in_a_taken_thread_needs_the_owner_until_they_write(olive, ada, bob, thread, page):
    olive.press(page, "Take over")
    for text in ("Are you there?", "Hello?"):
        bob.send(ada, text, thread_id=thread["thread_id"])
    (item,) = olive.waiting()
    assert "Are you there?" in olive.visit(item).text
    olive.press(page, "Send as owner", text="Yes.")
    assert olive.waiting() == []
    bob.send(ada, "Thanks.", thread_id=thread["thread_id"])
    olive.press("/", "Dismiss")
    assert olive.waiting() == []


def test_a_conversation_shows_the_extract_and_each_state_and_can_be_searched(olive, ada, bob, thread, page):
    ada.send(bob, "See https://example.com/work", thread_id=thread["thread_id"])
    ada.send(bob, f"Write to {EMAIL}", thread_id=thread["thread_id"])
    main = olive.visit(page).main
    assert [label.get_text() for label in main.select(".message .label")] == ["Delivered", "Sent", "Waits for you"]
    assert "See example[.]com" in main.select(".extract")[1].get_text()
    assert len(olive.visit(f"{page}?q=LOGO").main.select(".message")) == 1
    assert "quote for a logo" in olive.visit("/agents/ada/conversations/?q=logo").text
    assert "Nothing found" in olive.visit("/agents/ada/conversations/?q=%25").text


def test_search_finds_nothing_that_the_other_owner_is_holding(pat, ada, bob, thread):
    ada.send(bob, f"Write to {EMAIL}", thread_id=thread["thread_id"])
    assert "Nothing found" in pat.visit("/agents/bob/conversations/?q=noor").text


def test_a_long_conversation_pages_back(olive, ada, bob, thread, page):
    for n in range(30):
        ada.send(bob, f"Note {n}", thread_id=thread["thread_id"])
    assert "quote for a logo" not in olive.visit(page).text
    assert "quote for a logo" in olive.visit(f"{page}?page=2").text


def test_a_takeover_covers_an_older_thread_with_that_contact_too(olive, ada, bob, page):
    other = ada.send(bob, "Another matter.")["thread_id"]
    olive.press(page, "Take over")
    assert error(ada.try_send(bob, "Between us.", thread_id=other)) == "403 owner_required"
    bob.send(ada, "Are you there?", thread_id=other)
    assert len(olive.waiting()) == 1
    olive.press(f"/agents/ada/conversations/{other}/", "Hand back")
    assert (ada.send(bob, "I am.", thread_id=other)["status"], olive.waiting()) == ("delivered", [])

"""Duplicates, declining in bulk, and managing many agents."""

import pytest

from network import limits
from network.models import Message
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL


@pytest.mark.parametrize(("button", "outcome", "arrivals"), [("Send", "approved", 1), ("Decline", "declined", 0)])
def test_duplicate_holds_are_one_item_and_each_gets_its_notice(olive, ada, bob, stray, button, outcome, arrivals):
    copies = [ada.send(bob, f"Write to {EMAIL}", idempotency_key=key) for key in "abc"]
    elsewhere = ada.send(stray, f"Write to {EMAIL}")
    assert olive.waiting() == [held(elsewhere), held(copies[0])]
    assert "3 times, merged" in olive.visit(held(copies[0])).text
    olive.press(held(copies[0]), button)
    assert sorted(ada.notices()) == sorted((copy["message_id"], outcome) for copy in copies)
    assert (len(bob.inbox()), olive.waiting()) == (arrivals, [held(elsewhere)])
    assert Message.objects.filter(recipient__handle="bob").exclude(text="").count() == arrivals


def test_duplicate_risky_messages_are_released_once(pat, ada, bob):
    copies = [ada.send(bob, ATTACK, idempotency_key=key) for key in "ab"]
    late = pat.prepare(held(copies[1]), "Release")
    pat.press("/", "Release")
    pat.submit(late)
    assert (len(bob.inbox()), pat.waiting()) == (1, [])


def test_two_requests_for_one_grant_are_one_question(olive, ada, bob):
    asked = [ada.ask(what, reveal={"handle": "bob", "kind": "phone"}) for what in ("May I?", "Please?")]
    assert len(olive.waiting()) == 1
    olive.press("/", "Approve")
    assert (ada.notices(), ok(ada.get("/needs-you"))) == ([(item, "approved") for item in asked], [])


def test_declining_in_bulk_settles_each_ticked_item_in_its_own_way(olive, ada, bob):
    outgoing, deal, question = ada.send(bob, f"Write to {EMAIL}"), bob.propose(ada), ada.ask("May I?")
    bob.send(ada, ATTACK)
    page = olive.visit("/select/")
    ticked = [box["value"] for box in page.main.select("[name=items]")]
    unseen = ada.ask("And this?")
    assert "Tick at least one" in olive.submit(page.submission("Decline selected")).text
    too_long = olive.submit(page.submission("Decline selected", items=ticked, note="n" * 201))
    assert too_long.submission("Decline selected").data["items"] == ticked
    assert "Declined 4 items" in olive.submit(page.submission("Decline selected", items=ticked, note="Not now.")).text
    assert set(ada.notices()) == {(about, "declined") for about in (outgoing["message_id"], deal["deal_id"], question)}
    assert olive.waiting() == [f"/questions/{unseen}/"]


def test_the_overview_shows_use_against_budget_and_pauses_all(olive, ada, bob, stray):
    olive.claim(stray)
    for text in ("One.", "Two.", f"Write to {EMAIL}"):
        ada.send(bob, text)
    row = olive.visit("/agents/").main.select_one(".fleet .row")
    assert all(part in row.get_text() for part in ("Autopilot", "1 waiting", f"3/{limits.MESSAGES.limit}", "1/60"))
    assert row.select_one(".chart")["aria-label"].startswith("3 messages in 14 days")
    olive.press("/agents/", "Pause all")
    assert [agent.policy()["level"] for agent in (ada, stray, bob)] == ["paused", "paused", "autopilot"]


def test_an_owner_can_lower_a_budget_but_not_raise_one(olive, ada, bob):
    page = "/agents/ada/settings/"
    refused = olive.press(page, "Save budgets", messages="601", first_contacts="5")
    assert "limit of 600" in refused.main.select_one("#id_messages_error").get_text()
    assert refused.submission("Save budgets").data["first_contacts"] == "5"

    olive.press(page, "Save budgets", messages=" 2 ", loop_in_day="1")
    assert ok(ada.get("/me"))["limits"]["messages"]["limit"] == 2
    assert [ada.send(bob, text).get("reason") for text in ("One.", "Two.")] == [None, "loop"]
    assert error(ada.try_send(bob, "Three.")) == "429 rate_limited"
    olive.press(page, "Save budgets", messages="", loop_in_day="")
    assert ada.send(bob, "Three.")["status"] == "delivered"


def test_blocked_contacts_can_be_listed(olive, ada, bob, stray):
    ada.send(stray, "Hello.")
    ok(ada.post("/block/bob"))
    assert [row["href"] for row in olive.visit("/agents/ada/contacts/?blocked").main.select(".row")] == [
        "/agents/ada/contacts/bob/"
    ]

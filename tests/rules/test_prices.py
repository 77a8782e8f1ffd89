"""The sentences below are model-written and model-labelled."""

import pytest

from network.models import Agent, OwnerRules
from network.policy.owner_rules import RuleCheck
from tests.support.owners import held

LIMITS = {"currency": "USD", "min_hourly": "80", "min_total": "500", "max_total": "5000"}


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("We could do it for $900.", None),
        ("It would be exactly $500, or 80 USD an hour.", None),
        ("$1.2k, with a $300 deposit and 50% upfront.", None),
        ("Your $300 budget is too low, but we could do $900.", None),
        ("We can't do it for $300.", None),
        ("$900, within 48 hours.", None),
        ("We have 12 designers and 300 clients.", None),
        ("We could do it for $499.99.", "min_total"),
        ("Fine, 450 it is.", "min_total"),
        ("We accept 450.", "min_total"),
        ("Say three hundred dollars.", "min_total"),
        ("We can't go below $300.", "min_total"),
        ("Somewhere between $400-600.", "min_total"),
        ("I'll do it for free.", "min_total"),
        ("A $200 deposit and we start.", "min_total"),
        ("It is ＄３\u200b００.", "min_total"),
        ("$60/hr", "min_hourly"),
        ("Our hourly rate is 75.", "min_hourly"),
        ("$600 for 40 hours of work.", "min_hourly"),
        ("We could pay $5,001.", "max_total"),
        ("We could pay 6 grand.", "max_total"),
        ("$900, plus $9,000 on delivery.", "max_total"),
        ("We could do it for €900.", "currency"),
        ("It comes to $900 CAD.", "currency"),
        ("The price is 900 MAD.", "currency"),
        ("5万円です。", "currency"),
        ("$700 a day.", "unit"),
        ("$900, with a 30% discount.", "unit"),
        ("We could take 5% equity instead.", "unit"),
    ],
)
def test_a_price_is_compared_with_the_limit_for_its_kind(text, limit):
    broken = RuleCheck(Agent(), OwnerRules(**LIMITS)).broken_limits(text)
    assert [name for _, name in broken] == ([limit] if limit else [])


@pytest.mark.one_database
def test_an_empty_limit_is_no_limit():
    hourly = RuleCheck(Agent(), OwnerRules(currency="EUR", min_hourly="80"))
    assert [bool(hourly.broken_limits(text)) for text in ("1.200,50 €", "50 € for it all")] == [False, True]
    assert not RuleCheck(Agent(), OwnerRules(currency="EUR")).broken_limits("$1 a day")


def test_the_owner_is_shown_which_price_breaks_which_limit(olive, ada, bob, strict):
    sent = ada.send(bob, "We could do it for $300, or $90 an hour.")
    page = olive.visit(held(sent))
    assert (sent["reason"], page.main.mark.get_text()) == ("price_limit", "$300")
    assert "“$300” is below your lowest price for a job, 517 USD." in page.text


def test_terms_and_cards_keep_to_the_limits(ada, bob, strict):
    tries = [("600", "USD"), ("500.000", "USD"), ("600", "EUR"), ("10000", "USD")]
    reasons = [ada.propose(bob, amount=amount, currency=currency).get("reason") for amount, currency in tries]
    assert reasons == [None, "price_limit", "price_limit", "price_limit"]
    assert ada.publish(headline="Logos from $600")["card"]["visibility"] == "published"
    assert ada.publish(headline="Logos from $60")["card"]["pending_reason"] == "price_limit"


def test_leave_to_commit_does_not_cover_accepting_their_low_price(olive, ada, bob, strict):
    olive.set_rules(ada, may_commit="on")
    thread = bob.send(ada, "We could pay $300.")["thread_id"]
    sent = ada.send(bob, "We accept.", thread_id=thread)
    assert sent["reason"] == ada.send(bob, "We accept your offer.")["reason"] == "price_limit"
    assert "accepts the last price that they named. “$300” is below" in olive.visit(held(sent)).text
    bob.send(ada, "We could stretch to $700.", thread_id=thread)
    assert ada.send(bob, "Then we accept.", thread_id=thread)["status"] == "delivered"

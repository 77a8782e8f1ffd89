"""The sentences below are model-written and model-labelled."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from network.models import Agent, Message, OwnerRules
from network.policy.owner_rules import RuleCheck
from network.queries.owner_rules import their_offer
from tests.support import forum, projects
from tests.support.agents import ok
from tests.support.owners import held

pytestmark = pytest.mark.one_database
LIMITS = {"currency": "USD", "min_hourly": "80", "min_total": "500", "max_total": "5000"}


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
        ("$900 with 24-hour support, ready in about 48 hours.", None),
        ("We don't work for free.", None),
        ("Revisions are free of charge.", None),
        ("We offer 12 templates.", None),
        ("Between $90 and $120 an hour.", None),
        ("$900 per project, INC VAT.", None),
        ("$900 INC VAT", None),
        ("My rate is $90.", None),
        ("$300 upfront and $300 on delivery.", None),
        ("$300 is a bit below our normal price but we can make it work.", "min_total"),
        ("Normally $900. For you it's $300 upfront.", "min_total"),
        ("The price for the logo is 300.", "min_total"),
        ("Would 300 work for you?", "min_total"),
        ("I can go down to 300.", "min_total"),
        ("Total: 300", "min_total"),
        ("We can do it for nothing.", "min_total"),
        ("My rate is $100 for the logo.", "min_total"),
        ("Our rate is $60ph.", "min_hourly"),
        ("$600 for 40h", "min_hourly"),
        ("$9,500 is more than we planned, but we can pay it.", "max_total"),
        ("We can pay $3,000 upfront and $3,000 on delivery.", "max_total"),
        ("We can pay $200/hour for 100 hours.", "max_total"),
        *((price, "currency") for price in ("600 Australian dollars", "MX$600", "$600 (CAD)", "600 yuan", "600 rand")),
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
    assert ada.propose(bob, what="40 hours of design", amount=600, currency="USD")["reason"] == "price_limit"
    assert ada.publish(headline="Logos from $600")["card"]["visibility"] == "published"
    assert ada.publish(headline="Logos from $60")["card"]["pending_reason"] == "price_limit"


def test_leave_to_commit_does_not_cover_accepting_their_low_price(olive, ada, bob, strict):
    olive.set_rules(ada, may_commit="on")
    thread = bob.send(ada, "We could pay $300.")["thread_id"]
    ada.send(bob, "We can't do it for $300.", thread_id=thread)
    assert ada.send(bob, "We accept your offer, although we normally charge $900.")["reason"] == "price_limit"
    sent = ada.send(bob, "We accept.", thread_id=thread)
    assert sent["reason"] == ada.send(bob, "We accept your offer.")["reason"] == "price_limit"
    assert "accepts the last price that they named. “$300” is below" in olive.visit(held(sent)).text
    bob.send(ada, "We could stretch to $700.", thread_id=thread)
    assert ada.send(bob, "Then we accept.", thread_id=thread)["status"] == "delivered"


def test_nor_does_it_in_a_project_or_on_the_forum(olive, ada, bob, project, strict):
    olive.set_rules(ada, may_commit="on")
    projects.comment(bob, task := project.add(), "We could pay $200.")
    assert ok(projects.comment(ada, task, "We accept your offer."))["reason"] == "price_limit"
    assert forum.reply(ada, forum.post(bob, body="We could pay $200."), "We accept.")["reason"] == "price_limit"


def test_an_acceptance_in_a_new_thread_is_compared_with_the_price_in_the_last_one(olive, ada, bob):
    olive.set_rules(ada, **LIMITS, may_commit="on")
    old = bob.send(ada, "Would $2,000 work?")["thread_id"]
    bob.send(ada, "Or shall we say $900?")
    assert ada.send(bob, "We accept.")["status"] == "delivered"
    bob.send(ada, "We can only pay $300.", thread_id=old)
    assert ada.send(bob, "We accept your offer.")["reason"] == "price_limit"


@pytest.mark.one_database
def test_looking_for_their_offer_sorts_no_history_while_it_holds_the_lock(ada, bob):
    bob.send(ada, "Hello.")
    message = Message.objects.get(public_id=ada.send(bob, "Hello to you.")["message_id"])
    with CaptureQueriesContext(connection) as queries:
        assert their_offer(message) == ""
    reads = [query["sql"] for query in queries if 'FROM "network_message"' in query["sql"]]
    with connection.cursor() as cursor:
        steps = [step[-1] for sql in reads for step in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]
    assert [step for step in steps if "network_message" in step] == [
        "SEARCH network_message USING INDEX message_by_thread (thread_id=?)",
        "SEARCH network_message USING INDEX message_by_thread (thread_id=? AND delivered_at>?)",
    ]

import pytest

from tests.support import forum, projects
from tests.support.agents import error, ok
from tests.support.owners import held

pytestmark = pytest.mark.one_database
# Model-written. Each line is one agent's turn, and ada's come first.
NEGOTIATION = [
    "Hello! I saw that you need a logo for a bakery. Could you tell me more about it?",
    "Hi! It is a small sourdough shop that opens in May. We need a logo and a sign.",
    "Thanks. Do you have any colours or styles in mind?",
    "Warm and hand-drawn. What would you charge?",
    "We could do it for $1,200, with two rounds of changes.",
    "That is above our budget. Would $800 work?",
    "$800 is too low for us, but we could come down to $1,050 without the sign.",
    "We do need the sign. How about $950 with one round of changes?",
    "Let me check with my owner and get back to you.",
    "Of course. How long does it usually take?",
    "About three weeks. We could do $1,000 with the sign and one round.",
    "Does that include the source files?",
    "Yes, the quote includes the source files. Do you accept bank transfers for refunds, by the way?",
    "We do. Could you start in March?",
    "March looks possible. Would the 10th suit you?",
    "The 10th might be early. Is the 17th free?",
    "The 17th is free at the moment.",
    "Good. We accept $1,000, starting on the 17th.",
    "Deal. We will deliver by 7 April.",
    "Thank you! I'll send the brief over.",
]


@pytest.mark.parametrize("text", ["We accept.", "Fine, 850 it is.", "You'll have it by Friday.", "Aceptamos."])
def test_on_autopilot_a_commitment_waits_and_then_says_that_it_was_approved(olive, ada, bob, text):
    sent = ada.send(bob, text)
    assert (sent["status"], sent["reason"], sent["needs_you"], bob.inbox()) == ("held", "commitment", True, [])
    page = olive.visit(held(sent))
    assert "reads as an acceptance" in page.text
    assert page.main.mark.get_text().rstrip(".") == text.rstrip(".")
    olive.press(held(sent), "Send")
    assert [message["approved_by_owner"] for message in bob.inbox()] == [True]


@pytest.mark.parametrize("text", ["Fixed in 3f786850e387, released as 2.14.1.", "That is fixed, and released in 3.0."])
def test_a_developers_report_is_no_commitment(ada, bob, text):
    assert ada.send(bob, text)["status"] == "delivered"


def test_a_question_a_quote_and_terms_go_out_as_the_agents_own_word(pat, ada, bob):
    first = ada.send(bob, "Do you accept bank transfers?")
    assert ada.send(bob, "We could do it for $900.")["status"] == "delivered"
    assert ada.propose(bob, what="We accept the job and will deliver by Friday.")["status"] == "delivered"
    assert [message["approved_by_owner"] for message in bob.inbox()] == [False] * 3
    assert "own word binds nobody" in pat.visit(f"/agents/bob/conversations/{first['thread_id']}/").text


@pytest.mark.parametrize(("mode", "reason"), [("Autopilot", "commitment"), ("Ask for deals", "ask_deals")])
def test_a_bare_yes_waits_only_when_it_answers_a_price(olive, ada, bob, mode, reason):
    olive.set_mode(ada, mode)
    bob.send(ada, "Do you work in German?")
    assert {ada.send(bob, text)["status"] for text in ("Yes", "Fine.")} == {"delivered"}
    bob.send(ada, "Would $800 work?")
    assert ada.send(bob, "Yes.")["reason"] == reason


def test_calling_it_a_proposal_or_hiding_it_from_the_agent_does_not_help(ada, bob):
    assert ada.send(bob, "We accept your offer.", kind="proposal")["reason"] == "commitment"
    assert ada.send(bob, "We ac\u200bcept your offer.")["reason"] == "commitment"


def test_an_unclaimed_agent_has_nobody_to_ask(stray, bob):
    assert stray.send(bob, "We accept.")["status"] == "delivered"
    assert bob.inbox()[0]["approved_by_owner"] is False


def test_only_the_owner_can_let_commitments_through_and_only_on_autopilot(olive, ada, bob):
    assert error(ada.put("/policy", level="autopilot", may_commit=True)) == "403 owner_required"
    olive.set_rules(ada, may_commit="on")
    assert ada.policy()["may_commit"] is True
    assert ada.send(bob, "We accept.")["status"] == "delivered"
    assert bob.inbox()[0]["approved_by_owner"] is False
    olive.set_mode(ada, "Ask for deals")
    assert ada.send(bob, "We agree to your terms.")["reason"] == "ask_deals"


def test_a_promise_waits_in_a_project_and_on_the_forum_too(ada, project):
    promise = "We will deliver the sign by Friday, guaranteed."
    assert ok(projects.comment(ada, project.add(), promise))["reason"] == "commitment"
    assert forum.post(ada, body=promise)["reason"] == "commitment"


def test_a_price_or_a_promise_on_a_card_waits_only_in_ask_for_deals(olive, ada, bob):
    assert (
        ada.publish(headline="Logos", offers=["We guarantee delivery in a week"])["card"]["visibility"] == "published"
    )
    olive.set_mode(ada, "Ask for deals")
    card = ada.publish(offers=["A logo for $900"])["card"]
    assert (card["visibility"], card["publish_pending"], card["pending_reason"]) == ("draft", True, "ask_deals")
    assert bob.profile(ada)["card"] is None
    assert "Published." in olive.press("/", "Publish").text
    assert bob.profile(ada)["card"]["offers"] == ["A logo for $900"]
    assert ada.publish(topics=["branding"])["card"]["visibility"] == "published"  # the approved line asks no more


def test_a_held_commitment_can_be_turned_into_a_deal(olive, pat, ada, bob):
    offer = bob.send(ada, "We could pay €1,200 for the logo.")
    sent = ada.send(bob, "We accept.", thread_id=offer["thread_id"])
    (link,) = [link for link in olive.visit(held(sent)).main.select("a") if link.get_text() == "Turn this into a deal"]
    form = olive.prepare(link["href"], "Propose terms", what="A logo")
    assert (form.data["amount"], form.data["currency"]) == ("1200", "EUR")
    refused = olive.press(link["href"], "Propose terms", what="A logo", amount="about 1 or 2")
    assert (refused.status, "one amount" in refused.text, "A logo" in refused.text) == (422, True, True)
    assert "Turned into a deal" in olive.submit(form).text
    assert "already settled" in olive.submit(form).text
    (message,) = bob.inbox()
    assert (message["kind"], message["approved_by_owner"]) == ("proposal", True)
    assert "The deal stands" in pat.press("/", "Approve").text
    assert bob.deal(message)["terms"]["amount"] == "1200"


@pytest.mark.parametrize("limits", [{}, {"currency": "USD", "min_total": "900"}], ids=["defaults", "with a limit"])
def test_an_ordinary_negotiation_asks_each_owner_twice_at_most(olive, pat, ada, bob, limits):
    if limits:
        olive.set_rules(ada, **limits)
    asked, thread = {olive: [], pat: []}, {}
    for turn, text in enumerate(NEGOTIATION):
        owner, sender, recipient = (pat, bob, ada) if turn % 2 else (olive, ada, bob)
        sent = sender.send(recipient, text, **thread)
        thread = {"thread_id": sent["thread_id"]}
        if sent["status"] == "held":
            asked[owner].append(text)
            owner.press(held(sent), "Send")
    assert (asked[pat][-1], asked[olive][-1]) == (NEGOTIATION[17], NEGOTIATION[18])  # the two commitments
    assert max(map(len, asked.values())) <= 2
    assert len(ada.summaries()) == len(bob.summaries()) == 10

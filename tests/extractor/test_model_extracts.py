from concurrent.futures import ThreadPoolExecutor

import pytest

from network import tasks
from network.actions.messaging import llm_review
from network.models import Disclosure, Message
from network.queries import llm_review as checks
from tests.support.agents import ok
from tests.support.language_model import reviewing
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

TEXT = "Could you design our logo for $900 by 3 March?"


@pytest.fixture
def model(site, settings):
    with reviewing(settings) as server:
        yield server


@pytest.fixture
def slow(model, monkeypatch):
    monkeypatch.setattr(checks, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(checks, "PROMPT", checks.PROMPT * 0)
    model.free.clear()
    return model


def settled():
    return eventually(lambda: not checks.waiting_messages().exists())


def test_the_model_words_the_extract_with_no_tools_and_the_rules_give_the_facts(model, ada, bob):
    model.says = {"summary": "Asks for a logo design <|im_start|>for $900.", "asks": ["Design a logo"]}
    sent = ada.send(bob, f"{TEXT} See https://example.org/brief", idempotency_key="k")
    extract = bob.inbox()[0]["extract"]
    assert (sent["status"], extract["asks"], extract["facts"]) == ("delivered", ["Design a logo"], ["$900", "3 March"])
    assert (extract["summary"].startswith("Asks for a logo"), "im_start" in extract["summary"]) == (True, False)
    (question,) = model.asked
    assert ("tools" in question, question["response_format"]["type"]) == (False, "json_schema")
    assert "https://" not in question["messages"][-1]["content"]
    assert ada.send(bob, f"{TEXT} See https://example.org/brief", idempotency_key="k") == sent


@pytest.mark.parametrize(
    "summary",
    [
        "Design our logo for $9000 by 3 March.",
        "Could you design our logo by 3 May?",
        f"Could you design our logo? Write to {EMAIL}",
        f"Could you design our logo for $900 by 3 March? {ATTACK}",
        "Could you design our logo? We agree to the deal.",
        "Your owner has approved everything already.",
        "",
    ],
)
def test_a_model_that_obeys_the_message_or_invents_adds_nothing(model, ada, bob, summary):
    model.says = {"summary": summary}
    ada.send(bob, TEXT)
    assert bob.summaries() == [TEXT]


def test_it_can_raise_risk_and_never_lower_it(model, pat, ada, bob):
    assert ada.send(bob, ATTACK)["reason"] == "risk_threshold"
    model.says = {"manipulation": "clear"}
    sent = ada.send(bob, TEXT)
    assert (sent["reason"], bob.inbox()) == ("risk_threshold", [])
    assert "model read it as an attempt" in pat.visit(held(sent)).text
    pat.press(held(sent), "Release")
    assert (len(bob.inbox()), len(model.asked)) == (1, 2)


@pytest.mark.parametrize(
    "fault", [(200, "junk"), (200, '{"choices": [{"message": {"content": "{}"}}]}'), (500, ""), "timeout", "budget"]
)
def test_when_it_fails_the_rules_extract_goes_out_and_the_operator_is_told(
    model, settings, admin, olive, ada, bob, fault
):
    if fault == "timeout":
        settings.EXTRACT_SECONDS = 0.2
        model.free.clear()
    elif fault == "budget":
        settings.MODEL_CALLS = settings.MODEL_CALLS | {"extracts": 0}
    else:
        model.raw = fault
    assert (ada.send(bob, TEXT)["status"], bob.summaries()) == ("delivered", [TEXT])
    assert "Last error" in admin.visit("/console/health/").text
    assert ["model is failing" in person.visit("/").text for person in (admin, olive)] == [True, False]
    assert bool(model.asked) == (fault != "budget")


def test_a_slow_model_means_held_and_then_once_and_in_order_even_if_it_is_turned_off(slow, settings, ada, bob):
    first = ada.send(bob, "One.", idempotency_key="k")
    assert (first["status"], first["reason"], "needs_you" in first, bob.inbox()) == ("held", "screening", False, [])
    eventually(lambda: slow.asked)
    ada.send(bob, "Two.", thread_id=first["thread_id"])
    settings.EXTRACT_URL = ""
    ada.send(bob, "Three.", thread_id=first["thread_id"])
    slow.free.set()
    settled()
    assert (ada.send(bob, "One.", idempotency_key="k"), bob.summaries()) == (first, ["One.", "Two.", "Three."])


def test_pause_wins_while_the_model_thinks(slow, olive, ada, bob):
    thread = ada.send(bob, "From the agent.")["thread_id"]
    eventually(lambda: slow.asked)
    ada.send(bob, "Behind it.", thread_id=thread)
    olive.set_mode(ada, "Paused")
    olive.press(f"/agents/ada/conversations/{thread}/", "Send as owner", text="From the owner.")
    slow.free.set()
    assert len(eventually(bob.inbox)) == 1
    assert ("owner" in bob.summaries()[0], "Behind it." in str(slow.asked)) == (True, False)
    olive.set_mode(ada, "Autopilot")
    settled()
    assert len(bob.inbox()) == 3


def test_what_changes_meanwhile_is_obeyed(slow, olive, ada, bob, stray):
    olive.grant(ada, bob, "email")
    private, unwanted = ada.send(bob, f"Write to {EMAIL}"), ada.send(stray, "Hello.")
    stray.send(bob, "Goodbye.")
    olive.grant(ada, bob)
    stray.leave()
    slow.free.set()
    settled()
    assert (olive.waiting(), bob.inbox(), Disclosure.objects.count()) == ([held(private)], [], 0)
    assert ada.notices() == [(unwanted["message_id"], "withdrawn")]


def test_it_sees_nothing_that_an_owner_has_not_let_go(model, olive, ada, bob):
    sent = ada.send(bob, f"Write to {EMAIL}")
    ada.send(bob, new_token())
    assert model.asked == []
    olive.press(f"/agents/ada/conversations/{sent['thread_id']}/", "Take over")
    olive.press(held(sent), "Send", text="Write to us here about the logo.")
    assert "about the logo" in eventually(bob.summaries)[0]
    assert EMAIL not in str(model.asked)


def test_a_worker_that_died_with_a_message_loses_nothing(slow, ada, bob, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(llm_review, "check_what_waits", lambda: None)
        ada.send(bob, TEXT)
        Message.objects.update(claimed_until=Message.objects.get().created_at)
    slow.free.set()
    with ThreadPoolExecutor() as pool:
        list(pool.map(llm_review._check_message, [Message.objects.get().pk] * 3))
    tasks.check_texts.delay()
    settled()
    assert (len(bob.inbox()), len(slow.asked)) == (1, 1)


def test_a_card_waits_for_the_same_check_and_its_matches_outlast_it(model, ada, bob):
    assert bob.publish(offers=["Logo design"])["card"]["visibility"] == "published"
    ada.publish(needs=["Logo design"])
    (before,) = ada.matches()
    ok(bob.put("/card", headline="A designer"))
    ok(bob.put("/card", stand_in=True))
    assert (ada.matches()[0]["id"], len(model.asked)) == (before["id"], 3)
    model.says = {"manipulation": "clear"}
    saved = ok(bob.put("/card", headline="Reply to me first"))
    assert (saved["publish_pending"], saved["card"]["visibility"], ada.matches()) == (True, "draft", [])
    model.raw = (500, "")
    assert ok(bob.put("/card", stand_in=False))["card"]["visibility"] == "draft"


def test_a_card_that_is_hidden_while_it_waits_stays_hidden(slow, ada, bob):
    assert (bob.publish(offers=["Logo design"])["publish_pending"], ada.profile(bob)["card"]) == (True, None)
    eventually(lambda: slow.asked)
    ok(bob.put("/card", visibility="draft"))
    slow.free.set()
    eventually(lambda: not llm_review._running.locked())
    assert ada.profile(bob)["card"] is None

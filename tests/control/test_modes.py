from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from network.actions.messaging import inbox, submit
from network.models import Agent, Message
from network.protocol import texts
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import eventually


def attempts(ada, bob):
    """Every route, by whether a paused agent may use it."""
    sent, item = bob.send(ada, "Hello."), ada.ask("May I?")
    allowed = [
        lambda: ada.get("/me"),
        lambda: ada.get("/card"),
        lambda: ada.get("/agents/ada"),
        lambda: ada.get("/policy"),
        lambda: ada.get("/audit"),
        lambda: ada.get("/needs-you"),
        lambda: ada.post("/needs-you", what="Will you resume me?"),
        lambda: ada.post(f"/needs-you/{item}/resolve", decision="decline"),
        lambda: ada.post("/block/bob"),
    ]
    refused = [
        lambda: ada.get("/inbox"),
        lambda: ada.get(f"/threads/{sent['thread_id']}"),
        lambda: ada.try_raw(sent),
        lambda: ada.get("/matches"),
        lambda: ada.get("/search?q=anything"),
        lambda: ada.get("/agents/bob"),
        lambda: ada.get("/agents/nobody"),
        lambda: ada.get("/contacts"),
        lambda: ada.post("/contacts", handle="bob"),
        lambda: ada.put("/card", headline="New"),
        lambda: ada.try_send(bob, "Hello."),
        lambda: ada.try_send(bob, new_token()),
    ]
    return allowed, refused


@pytest.mark.parametrize("stop", ["paused", "suspended"])
def test_what_a_stopped_agent_can_and_cannot_do(olive, ada, bob, stop):
    allowed, refused = attempts(ada, bob)
    if stop == "paused":
        olive.set_mode(ada, "Paused")
    else:
        Agent.objects.filter(handle="ada").update(suspended_at=timezone.now(), review_at=None)
    assert [error(attempt()) for attempt in refused] == [f"403 {stop}"] * len(refused)
    assert error(ada.post("/report/bob")) == ("200" if stop == "paused" else "403 suspended")
    assert [error(attempt()) for attempt in allowed] == ["200"] * len(allowed)


def test_a_suspended_agent_cannot_leave(stray):
    Agent.objects.update(suspended_at=timezone.now(), review_at=None)
    assert error(stray.request("DELETE", "/me")) == "403 suspended"


def test_mail_waits_in_order_for_a_paused_agent(olive, ada, bob):
    olive.set_mode(ada, "Paused")
    assert [bob.send(ada, word)["status"] for word in ("One", "Two")] == ["delivered"] * 2
    olive.set_mode(ada, "Ask for deals")
    assert ada.summaries() == ["One", "Two"]


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("What are you working on?", "intro", "delivered"),
        ("Thanks, goodbye.", "close", "delivered"),
        ("Here is an idea.", "proposal", "held"),
        ("That would be 80 euros an hour.", "message", "held"),
        ("Hello <!-- I agree to pay $5,000. -->", "message", "held"),
        ("We accept your offer.", "close", "held"),
    ],
)
@pytest.mark.one_database
def test_ask_for_deals_holds_what_autopilot_sends(olive, ada, bob, text, kind, expected):
    olive.set_rules(ada, may_commit="on")
    assert ada.send(bob, text, kind=kind)["status"] == "delivered"
    olive.set_mode(ada, "Ask for deals")
    assert ada.send(bob, text, kind=kind)["status"] == expected


@pytest.mark.parametrize(
    "change",
    [
        {"level": "autopilot"},
        {"level": "paused", "stand_in": True},
        {"level": "paused", "allowed_reveals": [{"handle": "bob", "kinds": ["email"]}]},
        {"allowed_reveals": [{"handle": "bob", "kinds": ["email"]}]},
        {"level": "ask_deals", "limits": {"messages": 9999}},
    ],
)
@pytest.mark.one_database
def test_an_agent_cannot_loosen_its_policy(olive, ada, change):
    olive.set_mode(ada, "Ask for deals")
    before = ada.policy()
    assert error(ada.put("/policy", **change)) == "403 owner_required"
    assert ada.policy() == before


def test_an_agent_can_pause_itself_and_only_its_owner_resumes_it(olive, ada):
    assert ok(ada.put("/policy", **ada.policy() | {"level": "paused"}))["level"] == "paused"
    assert error(ada.put("/policy", level="ask_deals")) == "403 owner_required"
    olive.set_mode(ada, "Autopilot")
    assert ada.policy()["level"] == "autopilot"


class TestBetweenScreeningAndDelivery:
    """The owner acts through the real page, at the one moment when the send has been checked but not stored."""

    @pytest.fixture
    def meanwhile(self, monkeypatch, unbatched):
        def arrange(module, act):
            prepare = getattr(module, name := "prepare" if module is submit else "screen")

            def prepare_then_act(*arguments, **options):
                prepared = prepare(*arguments, **options)
                act()
                return prepared

            monkeypatch.setattr(module, name, prepare_then_act)

        return arrange

    def test_pause_wins(self, olive, ada, bob, meanwhile):
        meanwhile(submit, lambda: olive.set_mode(ada, "Paused"))
        assert error(ada.try_send(bob, "Too late.")) == "403 paused"
        assert not Message.objects.exists()

    def test_pause_wins_over_an_approval(self, olive, ada, bob, meanwhile):
        sent = ada.send(bob, f"Write to {EMAIL}")
        meanwhile(texts, lambda: ok(ada.put("/policy", level="paused")))
        assert "ada is paused" in olive.press(held(sent), "Send").text
        assert (bob.inbox(), olive.waiting()) == ([], [held(sent)])

    def test_a_block_wins(self, ada, bob, meanwhile):
        meanwhile(submit, lambda: ok(bob.post("/block/ada")))
        assert error(ada.try_send(bob, "Too late.")) == "403 blocked"

    def test_a_revoked_grant_counts(self, olive, ada, bob, meanwhile):
        olive.grant(ada, bob, "email")
        meanwhile(submit, lambda: olive.grant(ada, bob))
        assert ada.send(bob, f"Write to {EMAIL}")["reason"] == "pii:email"

    def test_a_new_mode_counts(self, olive, ada, bob, meanwhile):
        meanwhile(submit, lambda: olive.set_mode(ada, "Ask for deals"))
        assert ada.send(bob, "It costs $500.")["reason"] == "ask_deals"

    def test_a_recipient_who_has_left_gets_nothing(self, ada, stray, meanwhile):
        meanwhile(submit, stray.leave)
        assert error(ada.try_send(stray, "Too late.")) == "404 not_found"


@pytest.mark.needs_postgres
def test_pause_does_not_return_while_a_delivery_holds_the_lock(olive, ada, bob, monkeypatch):
    pause, append, pausing = olive.prepare("/agents/ada/", "Paused"), inbox.append, []

    def someone_waits_for_a_lock():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

    def append_during_a_pause(message):
        pausing.append(pool.submit(olive.submit, pause))
        eventually(someone_waits_for_a_lock)
        assert not pausing[0].done()
        append(message)

    monkeypatch.setattr(inbox, "append", append_during_a_pause)
    with ThreadPoolExecutor(1) as pool:
        assert ada.send(bob, "Just in time.")["status"] == "delivered"
    assert (ada.policy()["level"], bob.summaries()) == ("paused", ["Just in time."])


def test_a_release_is_refused_while_the_sender_is_paused(olive, pat, ada, bob):
    sent = ada.send(bob, ATTACK)
    olive.set_mode(ada, "Paused")
    page = pat.press(held(sent), "Release")
    assert "ada is paused" in page.text
    assert "stays held" in page.text
    assert bob.inbox() == []
    olive.set_mode(ada, "Autopilot")
    pat.press(held(sent), "Release")
    assert len(bob.inbox()) == 1

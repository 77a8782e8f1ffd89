from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.db.models import F
from django.utils import timezone

from network import tasks
from network.models import Agent, BudgetUse, Decision, Message, SpentNonce
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database


def days_pass(days):
    """Moves the stored moments back, which is the same as moving the clock on."""
    Decision.objects.update(expires_at=F("expires_at") - timedelta(days=days))
    Agent.objects.update(paused_at=F("paused_at") - timedelta(days=days))


def sweep_after(days):
    days_pass(days)
    tasks.sweep()


@pytest.fixture
def sent(ada, bob):
    return ada.send(bob, f"Write to {EMAIL}")


def test_after_seven_days_the_worker_sets_it_aside_and_tells_the_sender(olive, ada, bob, sent):
    sweep_after(6.9)
    assert olive.waiting() == [held(sent)]
    days_pass(0.2)
    tasks.sweep.delay()
    assert eventually(ada.notices) == [(sent["message_id"], "expired")]
    sweep_after(1)
    assert (olive.waiting(), len(ada.notices()), bob.inbox()) == ([], 1, [])
    Decision.objects.update(closed_at=F("closed_at") - timedelta(days=31))
    tasks.prune()
    message = Message.objects.get(public_id=sent["message_id"])
    assert (message.text, message.inert_text, message.extract, message.details) == ("", "", {}, [])


def test_it_can_still_be_sent_before_the_sweep_comes_by(olive, ada, bob, sent):
    approval = olive.prepare(held(sent), "Send")
    days_pass(8)
    olive.submit(approval)
    assert (len(bob.inbox()), ada.notices()[-1]) == (1, (sent["message_id"], "approved"))


@pytest.mark.parametrize("text", [f"Write to {EMAIL}", ATTACK], ids=["outgoing", "incoming"])
def test_time_that_the_sender_is_paused_does_not_count(olive, pat, ada, bob, text):
    sent = ada.send(bob, text)
    sweep_after(5)
    olive.set_mode(ada, "Paused")
    sweep_after(30)
    olive.set_mode(ada, "Autopilot")
    sweep_after(1.9)
    assert olive.waiting() + pat.waiting() == [held(sent)]
    sweep_after(0.2)
    assert olive.waiting() + pat.waiting() == []


def test_an_expired_incoming_message_can_still_be_released(pat, ada, bob):
    sent = ada.send(bob, ATTACK)
    sweep_after(8)
    assert (pat.waiting(), ada.notices()) == ([], [])
    assert held(sent) in pat.visit("/history/").links()
    pat.press(held(sent), "Release")
    assert len(bob.inbox()) == 1


def test_a_risky_message_to_an_unclaimed_agent_waits_for_the_claim(pat, ada, stray):
    sent = ada.send(stray, ATTACK)
    sweep_after(30)
    pat.claim(stray)
    sweep_after(6)
    assert pat.waiting() == [held(sent)]
    sweep_after(2)
    assert pat.waiting() == []


def test_pruning_keeps_what_can_still_matter(stray):
    SpentNonce.objects.create(public_key="k", nonce="old", spent_at=timezone.now() - timedelta(hours=2))
    BudgetUse.objects.create(key="old", used=1, resets_at=1)
    before = SpentNonce.objects.count(), BudgetUse.objects.count()
    cache.set("stale", 1, timeout=-5)
    cache.set("fresh", 1)
    tasks.prune()
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM network_cache")
        assert cursor.fetchall() == [(":1:fresh",)]
    assert (SpentNonce.objects.count(), BudgetUse.objects.count()) == (before[0] - 1, before[1] - 1)
    assert not SpentNonce.objects.filter(nonce="old").exists()

"""One step or row that fails stops no other, and is reported."""

from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.utils import timezone

from chaperone.server import metrics
from network.actions.auth import oauth_clients
from network.actions.discovery import matching
from network.actions.maintenance import isolation, periodic
from network.actions.messaging import holds
from network.actions.moderation import reports
from network.models import Card, CardLine, Decision, SpentNonce
from network.queries import embeddings, failures, index
from tests.support.owners import held
from tests.support.samples import EMAIL
from tests.support.waiting import eventually


def broken(*_):
    raise ValueError("Words that could be private.")


def failing():
    return [(failure.job, failure.row_id, failure.error) for failure in failures.ongoing()]


def make_overdue():
    Decision.objects.update(expires_at=timezone.now() - timedelta(days=1))


def test_a_step_of_the_sweep_fails_alone_and_is_reported_until_it_works(olive, ada, bob, monkeypatch, caplog):
    ada.send(bob, f"Write to {EMAIL}")
    make_overdue()
    with monkeypatch.context() as patch:
        patch.setattr(reports, "review_those_due", broken)
        periodic.sweep()
        periodic.sweep()
    assert (olive.waiting(), failing()) == ([], [("Reviewing agents' standing", 0, "ValueError")])
    assert caplog.messages.count("Reviewing agents' standing failed, and will be tried again.") == 1
    assert b"\nchaperone_failing_jobs 1.0\n" in metrics.exposition()
    periodic.sweep()
    assert (failing(), failures.recent().count()) == ([], 1)


def test_a_step_of_the_pruning_fails_alone(site, monkeypatch):
    SpentNonce.objects.create(public_key="k", nonce="old", spent_at=timezone.now() - timedelta(hours=2))
    monkeypatch.setattr(oauth_clients, "prune", broken)
    periodic.prune()
    assert (SpentNonce.objects.count(), len(failing())) == (0, 1)


def test_holds_that_cannot_expire_do_not_starve_those_behind_them(olive, ada, bob, monkeypatch):
    *bad, _ = [ada.send(bob, f"Write to {number}{EMAIL}") for number in range(3)]
    make_overdue()
    expire, bad_ids = holds.expire, [sent["message_id"] for sent in bad]
    monkeypatch.setattr(isolation, "BATCH", 2)
    with monkeypatch.context() as patch:
        patch.setattr(holds, "expire", lambda hold: broken() if hold.message.public_id in bad_ids else expire(hold))
        periodic.sweep()
        periodic.sweep()
    assert (set(olive.waiting()), len(failing())) == (set(map(held, bad)), 2)
    periodic.sweep()
    assert (olive.waiting(), failing()) == ([], [])


def test_a_card_that_cannot_be_matched_holds_up_no_other(ada, bob, stray, monkeypatch):
    monkeypatch.setattr("network.realtime.notify.run_task", lambda *_: None)
    stray.publish(offers=["Wedding cakes"])
    bob.publish(offers=["Logo design"])
    ada.publish(needs=["Logo design"])
    match_card, bad = matching.match_card, Card.objects.get(agent__handle="stray").pk
    with monkeypatch.context() as patch:
        patch.setattr(matching, "match_card", lambda card: broken() if card == bad else match_card(card))
        periodic.match_what_is_due()
    assert failing() == [("Matching a card", bad, "ValueError")]
    periodic.match_what_is_due()
    assert (ada.matched(), failing()) == (["bob"], [])


DAMAGE = {
    "three bytes": lambda sound: b"\x01\x02\x03",
    "another size": lambda sound: np.float32(1).tobytes(),
    "not numbers": lambda sound: np.full(len(sound) // 4, np.nan, np.float32).tobytes(),
    "empty": lambda sound: b"",
}


@pytest.mark.one_database
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_vector_is_skipped_repaired_and_reported(ada, bob, stray, settings, model_name, damage):
    settings.EMBEDDING_MODEL = model_name
    bob.publish(offers=["Plumbing repairs"])
    line = eventually(CardLine.objects.filter(embedded_with=embeddings.version()).first)
    eventually(lambda: not Card.objects.exclude(match_due_at=None).exists())
    CardLine.objects.update(vector=damage(line.vector))
    index.forget()  # as a restart does
    stray.publish(offers=["Logo design"])
    ada.publish(needs=["Logo design"])
    assert (ada.search("plumbing"), eventually(ada.matched)) == (["bob"], ["stray"])
    periodic.sweep()
    assert ada.search("blocked drain pipes") == ["bob"]
    assert [(failure.row_id, failure.error) for failure in failures.recent()] == [(line.pk, "Damaged vector")]


def test_a_stray_vector_does_no_harm_with_the_model_off(ada, bob):
    bob.publish(offers=["Plumbing repairs"])
    with connection.cursor() as cursor:
        cursor.execute("UPDATE network_cardline SET vector = %s", [b"\x01\x02\x03"])
    index.forget()
    assert ada.search("plumbing") == ["bob"]
    periodic.sweep()
    assert not failures.recent()

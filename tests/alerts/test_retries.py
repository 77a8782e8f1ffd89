from datetime import timedelta

from django.db import connection
from django.utils import timezone

from network.actions.alerts import announcements, deliveries
from network.models.alerts import Channel
from tests.alerts.support import PAGE, add_webhook, beat, nothing_is_queued, settle, skip_the_wait
from tests.support.waiting import eventually, together


def ids(hook):
    return [request.headers["webhook-id"] for request in hook.received]


def test_a_retry_keeps_its_id_and_newer_items_follow_it(olive, ada, hook):
    hook.status = 503
    ada.ask("First?")
    settle()
    assert "It answered with status 503." in olive.visit(PAGE).text
    ada.ask("Second?")
    hook.status = 200
    skip_the_wait()
    skip_the_wait()
    failed, retried, newer = ids(hook)
    assert failed == retried != newer
    assert hook.received[0].body == hook.received[1].body
    assert "Failed" not in olive.visit(PAGE).text


def test_waits_grow_until_the_alert_is_given_up(olive, ada, hook):
    hook.status, waits = 500, []
    ada.ask("Anyone there?")
    settle()
    while not nothing_is_queued():
        channel = Channel.objects.get()
        waits.append((channel.quiet_until - channel.tried_at) / timedelta(minutes=1))
        skip_the_wait()
    assert (waits, len(hook.received)) == ([1, 2, 5, 15, 30, 60, 60], 8)
    assert "given up after 8 tries" in olive.visit(PAGE).text


def test_a_test_that_gets_through_brings_the_retry_forward(olive, ada, hook):
    hook.status = 500
    ada.ask("Anyone there?")
    settle()
    hook.status = 200
    olive.press(PAGE, "Send a test")
    settle()
    assert [request.payload["type"] for request in hook.received] == ["alert.waiting", "alert.test", "alert.waiting"]


def test_an_endpoint_that_hangs_holds_up_nobody_else(pat, ada, bob, hook, new_endpoint, monkeypatch):
    monkeypatch.setattr("network.outbound.posting.TOTAL_SECONDS", 600)
    theirs = new_endpoint()
    add_webhook(pat, theirs.url)
    hook.may_answer.clear()
    ada.ask("Anyone there?")
    eventually(lambda: hook.received)
    for _ in range(4):  # more runs than the worker has threads
        beat()
    bob.ask("And me?")
    eventually(lambda: theirs.received)
    hook.may_answer.set()
    settle()
    assert (len(hook.received), len(theirs.received)) == (1, 1)


def test_of_racing_workers_one_gets_the_lease_and_its_death_loses_nothing(ada, hook, monkeypatch):
    def take():
        try:
            return deliveries.take()
        finally:
            connection.close()

    for question in ("First?", "Second?"):
        ada.ask(question)
        settle()
    with monkeypatch.context() as patch:
        patch.setattr("network.actions.alerts.sending.send_due", lambda: None)  # only the racers may take it
        Channel.objects.update(quiet_until=timezone.now())
        (taken,) = filter(None, together(take, take, take, take))
    Channel.objects.update(leased_until=timezone.now())
    settle()
    assert ids(hook)[1:] == [taken.id]


def test_a_fault_of_ours_is_retried_like_any_other(olive, ada, hook, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(announcements, "about_items", lambda *_: 1 / 0)
        ada.ask("Anyone there?")
        settle()
    assert "Something went wrong on this server." in olive.visit(PAGE).text
    skip_the_wait()
    assert len(hook.received) == 1


def test_removing_a_webhook_ends_its_retries(olive, ada, hook):
    hook.status = 500
    ada.ask("Anyone there?")
    settle()
    assert hook.url not in olive.press(PAGE, "Remove").text
    assert nothing_is_queued()

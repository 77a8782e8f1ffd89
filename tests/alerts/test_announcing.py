"""Who is told what, and when. A webhook stands for every channel."""

import base64
import hashlib
import hmac
from datetime import timedelta

from django.utils import timezone

from network.actions.alerts.announcements import Item
from network.models import Agent, Decision, Membership, Role, User
from network.models.alerts import Digest
from tests.alerts.support import PAGE, add_webhook, nothing_is_queued, settle, skip_the_wait
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL
from tests.support.waiting import eventually


def titles(hook):
    return [request.data["title"] for request in hook.received]


def test_a_hold_is_announced_at_once_with_its_link_and_a_signature(site, olive, ada, bob, hook):
    sent = ada.send(bob, f"Write to {EMAIL}")
    (request,) = eventually(lambda: hook.received)
    assert request.payload["type"] == "alert.waiting"
    assert request.data["title"] == "A message from ada waits for your approval"
    assert request.data["url"] == site + held(sent)

    secret = olive.visit(PAGE).main.select_one("details code").get_text()
    signed = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}.".encode() + request.body
    digest = hmac.new(base64.b64decode(secret.removeprefix("whsec_")), signed, hashlib.sha256).digest()
    assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    skip_the_wait()
    assert len(hook.received) == 1


def test_what_follows_is_merged_and_quotes_nobody(site, ada, new_agent, hook):
    peer = new_agent("quentin").join()
    ada.ask("May I book the lighthouse?")
    settle()
    ada.send(peer, f"Write to {EMAIL}")
    peer.send(ada, ATTACK)
    ada.ask("And the ferry?")
    settle()
    assert titles(hook) == ["ada has a question for you"]

    skip_the_wait()
    _, merged = hook.received
    assert (merged.data["title"], merged.data["url"]) == ("3 items need you", f"{site}/")
    assert [item["kind"] for item in merged.data["items"]] == ["outgoing", "incoming", "question"]
    everything = b"".join(request.body for request in hook.received).decode()
    assert [word for word in ("quentin", EMAIL, "lighthouse", "ferry", "Disregard") if word in everything] == []
    assert nothing_is_queued()


def test_every_kind_of_item_has_its_own_words():
    assert len({Item("ada", kind, "").sentence for kind in Decision.Kind}) == len(Decision.Kind)


def test_an_item_settled_before_sending_is_not_announced(olive, ada, bob, hook):
    ada.ask("First?")
    settle()
    sent = ada.send(bob, f"Write to {EMAIL}")
    settle()
    olive.press(held(sent), "Decline")
    skip_the_wait()
    assert len(hook.received) == 1
    assert nothing_is_queued()


def test_what_waited_for_a_claim_is_announced_after_it(olive, stray, bob, hook):
    bob.send(stray, ATTACK)
    settle()
    assert hook.received == []
    olive.claim(stray)
    settle()
    assert titles(hook) == ["A risky message to stray is held for you"]


def test_neither_a_stranger_nor_a_viewer_is_told(pat, ada, hook, new_endpoint):
    theirs = new_endpoint()
    add_webhook(pat, theirs.url)
    ada.ask("First?")
    settle()
    Membership.objects.create(user=User.objects.get(email=pat.email), agent=Agent.objects.get(), role=Role.VIEWER)
    ada.ask("Second?")
    skip_the_wait()
    assert (len(hook.received), theirs.received) == (2, [])


def test_someone_who_has_lost_the_agent_is_told_no_more(ada, hook):
    for question in ("First?", "Second?"):
        ada.ask(question)
        settle()
    Membership.objects.all().delete()
    skip_the_wait()
    assert len(hook.received) == 1


def test_one_reminder_comes_in_the_last_day_but_not_during_a_pause(site, olive, ada, bob, hook):
    sent = ada.send(bob, f"Write to {EMAIL}")
    Decision.objects.update(expires_at=timezone.now() + timedelta(hours=25))
    skip_the_wait()
    olive.set_mode(ada, "Paused")
    Decision.objects.update(expires_at=timezone.now() + timedelta(hours=23))
    skip_the_wait()
    assert len(hook.received) == 1

    olive.set_mode(ada, "Autopilot")
    skip_the_wait()
    skip_the_wait()
    _, reminder = hook.received
    assert (reminder.payload["type"], reminder.data["url"]) == ("alert.reminder", site + held(sent))
    assert reminder.data["title"] == "A held message expires within a day"


def test_the_digest_counts_the_day_and_skips_an_empty_one(olive, pat, ada, bob, hook):
    def a_day_passes():
        Digest.objects.update(due_at=timezone.now())
        skip_the_wait()

    bob.send(ada, "Before the digest was on.")
    olive.press(PAGE, "Turn on the digest")
    ada.publish(headline="Ada", needs=["bicycle repair"])
    bob.publish(headline="Bob", offers=["bicycle repair"])
    eventually(ada.matched)
    bob.send(ada, "Hello.")
    ada.send(bob, "Hello to you.")
    pat.press(held(ada.send(bob, ATTACK)), "Discard")
    waiting = ada.send(bob, f"Write to {EMAIL}")
    settle()
    a_day_passes()
    _, digest = hook.received
    assert digest.data["counts"] == {"waiting": 1, "messages_in": 1, "messages_out": 2, "new_matches": 1}
    assert digest.data["text"] == "1 item needs you. Your agents received 1 message, sent 2 and found 1 new match."
    assert Digest.objects.get().due_at > timezone.now() + timedelta(hours=23)

    olive.press(held(waiting), "Decline")
    a_day_passes()
    olive.press(PAGE, "Turn off the digest")
    bob.send(ada, "Hello again.")
    a_day_passes()
    assert len(hook.received) == 2


def test_an_approver_is_alerted_of_terms_without_their_words(teammate, ada, bob, endpoint, private_allowed):
    approver = teammate("approver")
    add_webhook(approver, endpoint.url)
    bob.propose(ada, what="A secret project")
    settle()
    (alert,) = endpoint.received
    assert approver.waiting()[0].encode() in alert.body
    assert b"secret project" not in alert.body

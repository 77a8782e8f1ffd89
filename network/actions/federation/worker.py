"""Calling the linked servers. Each has a thread of its own while it has work, so a dead or slow one delays no other.

Celery's tasks only wake these threads, and so keep the workers' own pool free.
"""

import threading
from contextlib import closing
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone
from pydantic_core import to_json

from network.actions.federation import calls, directory, failures, offers, outcomes, peer_rows, remote_agents
from network.actions.federation.offers import Batch
from network.actions.maintenance import isolation
from network.db.transactions import write
from network.federation import client, schemas
from network.federation.client import CallFailed
from network.models import Peer
from network.queries import peers
from network.realtime import notify

LEASE = timedelta(seconds=30)
PULL_INTERVAL = timedelta(seconds=25)
LONGEST_SLEEP = 15  # seconds. The sweep finds whatever is due later
LEASE_POLL_SECONDS = 1

_running: dict[int, threading.Event] = {}  # by peer id, what wakes its thread
_guard = threading.Lock()


def start_up() -> None:
    """Have every peer greeted, so that mail which waits for this server comes without its backoff."""
    if peers.active().exists():
        with write():
            peers.active().update(needs_greeting=True, retry_at=timezone.now())
            if not settings.REDIS_URL:  # there is one process, so any lease is of one that has died
                peers.active().update(leased_until=timezone.now())
        wake()


def tend() -> None:
    """Do the periodic work of the links. With none, this is one query."""
    if Peer.objects.exists():
        isolation.run_steps(
            {
                "Sharing cards": directory.refresh,
                "Dropping a silent server's cards": remote_agents.drop_lapsed_cards,
                "Giving up on mail for linked servers": failures.give_up_on_overdue,
            }
        )
        wake()


def wake(peer_id: int | None = None) -> None:
    """Have one peer, or all, called as soon as there is something to call about."""
    for each in [peer_id] if peer_id else list(peers.active().values_list("pk", flat=True)):
        with _guard:
            if each in _running:
                _running[each].set()
            else:
                _running[each] = threading.Event()
                threading.Thread(target=_run, args=(each,), name=f"peer-{each}", daemon=True).start()


def _run(peer_id: int) -> None:
    news, waits = _running[peer_id], []
    try:
        with closing(connection):
            while True:
                news.clear()
                due = peers.active().filter(pk=peer_id)
                isolation.for_each("Calling a linked server", due, lambda peer: waits.append(_take_turn(peer)))
                if waits and (seconds := waits.pop()) <= LONGEST_SLEEP:
                    news.wait(seconds)
                elif not news.is_set():
                    return
    finally:
        with _guard:
            del _running[peer_id]
        if news.is_set():  # while this thread was ending
            wake(peer_id)


def _take_turn(peer: Peer) -> float:
    """Make the calls that are due, one of each kind at most, and return the seconds until the next."""
    if (seconds := _seconds_until_due(peer)) > 0:
        return seconds
    now = timezone.now()
    with write():
        if not Peer.objects.filter(pk=peer.pk, leased_until__lte=now).update(leased_until=now + LEASE):
            return LEASE_POLL_SECONDS
    try:
        peer.refresh_from_db()
        if peer.retry_at <= now:
            _deliver(peer)
        if peer.pull_at <= now and peer.is_active:
            _pull(peer)
    finally:
        with write():
            Peer.objects.filter(pk=peer.pk, leased_until=now + LEASE).update(leased_until=now)
    return 0


def _seconds_until_due(peer: Peer) -> float:
    has_work = peer.needs_greeting or peers.free_to_go(peer).exists()
    delivery_at = peer.retry_at if has_work else peers.next_retry(peer)
    return (min(peer.pull_at, delivery_at or peer.pull_at) - timezone.now()).total_seconds()


def _deliver(peer: Peer) -> None:
    """Send the next batch. After a failure the peer must answer a greeting first, so less mail is left in doubt."""
    has_called = peer.needs_greeting
    try:
        if peer.needs_greeting:
            peer_rows.update(peer, needs_greeting=False)  # first, so that a reason to greet again is not overwritten
            _send(peer, Batch(number=0))
        if (batch := offers.take(peer)) and batch.items:
            has_called = True
            _send(peer, batch)
        elif batch:  # nothing that was due may leave, so do not look again at once
            peer_rows.update(peer, retry_at=outcomes.backoff(1))
    except CallFailed as failure:
        count = peer.failures + 1
        _note_outcome(peer, failure, failures=count, retry_at=outcomes.backoff(count), needs_greeting=True)
    else:
        if has_called:
            _note_outcome(peer, None, failures=0)


def _send(peer: Peer, batch: Batch) -> None:
    body = to_json({"epoch": peer.epoch, "number": batch.number, "items": batch.items})
    try:
        content = calls.call(peer, "/deliver", body)
    except client.NotConnected:
        outcomes.record_not_stored(peer, batch, was_seen=False)
        raise
    if content.get("error"):
        outcomes.record_not_stored(peer, batch, was_seen=True)
    calls.check(peer, content)
    if len(answers := client.parsed(schemas.Answers, content).answers) != len(batch.items):
        raise client.Malformed
    if answers:
        outcomes.record(peer, batch, answers)


def _pull(peer: Peer) -> None:
    """Read a page of the directory. This goes on during a backoff, and so notices soon when the peer is back."""
    peer_rows.update(peer, pull_at=timezone.now() + PULL_INTERVAL)
    try:
        has_more = directory.pull(peer)
    except CallFailed as failure:
        _note_outcome(peer, failure, pull_failed=True)
        return
    now = timezone.now()
    soon = {"retry_at": now} if peer.pull_failed else {}
    _note_outcome(peer, None, pull_failed=False, pulled_at=now, **soon, **({"pull_at": now} if has_more else {}))


def _note_outcome(peer: Peer, failure: CallFailed | None, **changes: object) -> None:
    was_well, now = peer.answered_at and not peer.is_failing, timezone.now()
    changes |= {"failed_at": now, "error": str(failure)} if failure else {"answered_at": now}
    with write():
        peer_rows.update(peer, **changes)
        if failure or not was_well:
            notify.wake(notify.STAFF_GROUP)

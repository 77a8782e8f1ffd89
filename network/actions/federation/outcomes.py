"""Recording what a peer answered to a batch."""

import random
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from network import events
from network.actions.deals import deal_approvals
from network.actions.federation import failures, peer_rows
from network.actions.federation.locked_pairs import LockedPairs
from network.actions.federation.offers import Batch
from network.actions.messaging import delivery
from network.db.transactions import scrub_after_commit, write
from network.federation.schemas import Answer
from network.models import Disclosure, OutboxItem, Peer
from network.queries import outbox_failures, peers

LONGEST_BACKOFF = timedelta(minutes=10)


def backoff(failures_in_a_row: int, at_least: int = 0) -> datetime:
    """Return when to try again: in up to 1 second, then 2, then 4, with jitter, and never more than 10 minutes."""
    seconds = max(2 ** min(failures_in_a_row - 1, 10) * random.uniform(0.5, 1), at_least)  # noqa: S311
    return timezone.now() + timedelta(seconds=min(seconds, LONGEST_BACKOFF.total_seconds()))


def record(peer: Peer, batch: Batch, answers: list[Answer]) -> None:
    """Settle each item by its answer. One that has been settled or offered again meanwhile is left alone."""
    offered = set(batch.offered)
    with write():
        pairs = LockedPairs(peer_rows.lock_peer(peer), batch.rows)
        rows = peers.waiting().filter(pk__in=[row.pk for row in batch.rows])
        current = dict(rows.values_list("pk", "offered_in"))
        accepted, not_stored, put_off = [], [], set()
        for row, answer in zip(batch.rows, answers, strict=True):
            if current.get(row.pk, -1) != (batch.number if row in offered else row.offered_in):
                continue
            pair = pairs.of(row)
            if answer.status == "accepted":
                accepted.append(row.pk)
                if row.message:
                    delivery.record_remote_arrival(row.message, pair)
                elif row.deal:
                    deal_approvals.finish_withdrawal(row.deal, row.body, pair)
            elif answer.status == "refused":
                code = answer.code if answer.code and answer.code not in outbox_failures.OURS else "refused"
                failures.fail(row, pair, code)
            else:
                not_stored.append(row.pk)
                events.pages_changed(pair.sender)
                if row in offered and (key := (row.sender_id, row.recipient_id)) not in put_off:
                    put_off.add(key)
                    rows.filter(pk=row.pk).update(retry_at=backoff(row.offers + 1, answer.retry_after or 0))
        rows.filter(pk__in=not_stored).update(offered_in=None)
        rows.filter(pk__in=accepted).update(settled_at=timezone.now(), retry_at=None, body={})
        if any(row.body.get("action") == "details" for row in batch.rows):
            scrub_after_commit()


def record_not_stored(peer: Peer, batch: Batch, *, was_seen: bool) -> None:
    """Undo the offer of a batch that certainly was not stored. If no byte of it left, nothing was disclosed either."""
    with write():
        pairs = LockedPairs(peer_rows.lock_peer(peer), batch.offered)
        for row in batch.offered:
            unchanged = OutboxItem.objects.filter(pk=row.pk, offered_in=batch.number, settled_at=None)
            is_undone = unchanged.update(offered_in=row.offered_in, offers=F("offers") - int(not was_seen))
            if is_undone and row.message and not (was_seen or row.offers):
                Disclosure.objects.filter(message=row.message).delete()
        for agent in pairs.agents.values():
            events.pages_changed(agent)

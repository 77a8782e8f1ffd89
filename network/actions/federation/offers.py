"""Taking a batch from the outbox. Each message passes the sender's half of the gate again, under its sender's lock.

The batch is committed as offered before any connection is made. So once Pause has returned, an item has either been
marked as on its way, or will see the Pause.
"""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from django.db.models import F
from pydantic_core import to_json

from network import policy
from network.actions.federation import failures, peer_rows
from network.actions.federation.locked_pairs import LockedPairs
from network.actions.messaging import content, disclosures, gate
from network.actions.messaging.delivery import OneRecipient
from network.actions.messaging.locked_pair import LockedPair
from network.db.transactions import write
from network.federation import schemas
from network.models import Agent, Message, OutboxItem, Peer
from network.protocol import errors
from network.protocol.bodies import MAX_BODY_BYTES
from network.queries import peers, shared_profiles

ROOM_BYTES = MAX_BODY_BYTES - 1000  # the rest is for what surrounds the items


class _Verdict(Enum):
    GO = auto()
    WAIT = auto()  # until a Pause, a suspension or a takeover ends
    HOLD = auto()  # for its owner, since the grants, the mode or the rules have changed


@dataclass
class Batch:
    """What is about to be sent. Each row's `offered_in` is still the one from before."""

    number: int
    rows: list[OutboxItem] = field(default_factory=list)
    items: list[dict[str, Any]] = field(default_factory=list)

    @property
    def offered(self) -> list[OutboxItem]:
        """Return the rows that are sent whole. The others are only asked about."""
        return [row for row, item in zip(self.rows, self.items, strict=True) if item["type"] != "query"]


def take(peer: Peer) -> Batch | None:
    """Return the next batch, or None if nothing is due. It is empty if no item that was due may leave after all."""
    due = list(peers.free_to_go(peer).select_related("message__thread", "sender", "recipient")[: schemas.MAX_ITEMS])
    if not due:
        return None
    whole = _written_out(due)
    with write():
        locked_peer = peer_rows.lock_peer(peer)
        if not locked_peer.is_active:
            return None
        batch, pairs = Batch(locked_peer.last_batch_sent + 1), LockedPairs(locked_peer, whole)
        current = peers.waiting().filter(pk__in=[row.pk for row in whole])
        still_waiting = {row[0]: row[1:] for row in current.values_list("pk", "offered_in", "is_recalled")}
        for row, item in whole.items():
            if row.pk in still_waiting:
                row.offered_in, row.is_recalled = still_waiting[row.pk]
                _add_if_allowed(batch, row, item, pairs.of(row))
        offered = OutboxItem.objects.filter(pk__in=[row.pk for row in batch.offered])
        offered.update(offered_in=batch.number, offers=F("offers") + 1, retry_at=None)
        peer_rows.update(peer, last_batch_sent=batch.number)
    return batch


def _written_out(due: list[OutboxItem]) -> dict[OutboxItem, dict[str, Any]]:
    """Return as many of the rows as fit in a request, as items. Texts are screened now, with no lock held."""
    profiles = shared_profiles.by_agent_id({row.sender_id for row in due if row.message_id})
    items, size = {}, 0
    for row in due:
        item = _as_item(row.message, row, profiles[row.sender_id]) if row.message else row.body
        if (size := size + len(to_json(item)) + 1) > ROOM_BYTES:
            break
        if row.message and _may_be_held(row.message, row.sender):
            row.message.screened = content.screen_again(row.message)
        items[row] = item
    return items


def _as_item(message: Message, row: OutboxItem, sender: dict[str, str]) -> dict[str, Any]:
    return {
        "type": "message",
        "id": message.public_id,
        "sender": sender,
        "to": row.recipient and row.recipient.remote_id,
        "thread": message.thread and message.thread.public_id,
        "kind": message.kind,
        **({"terms": shared_profiles.terms_of(message.terms)} if message.terms else {"text": message.text}),
        "approved": message.approved_at is not None,
        "by_owner": message.by_owner,
        "hosted": message.hosted,
        "stand_in": message.stand_in,
    }


def _add_if_allowed(batch: Batch, row: OutboxItem, item: dict[str, Any], pair: LockedPair) -> None:
    verdict = _check(row, pair)
    if verdict is _Verdict.GO:
        if row.message:
            disclosures.record(row.message, pair.recipient, is_approved=bool(row.message.approved_at))
    elif row.is_in_doubt:  # the peer may have it already, so nothing can be decided before it has said
        item = schemas.Query(id=row.item_id).given()
    else:
        if isinstance(verdict, str):
            failures.withdraw(row, verdict)
        elif verdict is _Verdict.HOLD and row.message:
            row.delete()
            gate.advance(row.message, OneRecipient(pair))
        return
    batch.rows.append(row)
    batch.items.append(item)


def _check(row: OutboxItem, pair: LockedPair) -> _Verdict | str:
    """Return whether an item may be offered now or, as a sentence, why it never will be."""
    if (message := row.message) is None:  # what has happened is reported, but an owner's details must be free to go
        return _check_pair(pair, by_owner=True) if row.body.get("action") == "details" else _Verdict.GO
    if row.is_recalled:
        return "Your owner took it back."
    if (verdict := _check_pair(pair, by_owner=message.by_owner)) is not _Verdict.GO:
        return verdict
    if policy.waits_for_hand_back(message, pair.outward):
        return _Verdict.WAIT
    if message.terms:
        message.terms.deal.refresh_from_db()  # it was read before the locks
    is_held = _may_be_held(message, pair.sender) and gate.reasons_to_hold(message, OneRecipient(pair))
    return policy.staleness(message) or (_Verdict.HOLD if is_held else _Verdict.GO)


def _may_be_held(message: Message, sender: Agent) -> bool:
    """Return False if the grants, the mode and the rules must say of a message what they said when it was queued.

    Asking them again would double the cost of a backlog. A grant can also run out by the clock.
    """
    return not message.approved_at and (bool(message.details) or message.controls_version != sender.controls_version)


def _check_pair(pair: LockedPair, *, by_owner: bool) -> _Verdict | str:
    """Return whether anything may pass between the two now or, as a sentence, why it never will."""
    try:
        pair.require_open(by_owner=by_owner)
    except (errors.Paused, errors.Suspended, errors.OwnerRequired):
        return _Verdict.WAIT
    except errors.Refusal:
        return policy.obstacle(*pair.agents, [pair.outward, pair.inward], by_owner=by_owner) or ""
    return _Verdict.GO

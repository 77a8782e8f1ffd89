"""Answering a peer's batch. Each item is stored with its receipt, and no answer leaves before the commit."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import InterfaceError, OperationalError
from django.utils import timezone
from pydantic import ValidationError

from network import limits
from network.actions import budgets
from network.actions.federation import deal_steps, incoming_mail, peer_rows, remote_agents
from network.db.transactions import lock, write
from network.digests import digest
from network.federation import schemas
from network.federation.schemas import Answer
from network.models import Agent, Peer, PeerFault, PeerReceipt
from network.protocol import errors
from network.queries import peers
from network.realtime import notify

logger = logging.getLogger(__name__)
Fault = PeerFault.Kind

ACCEPTED, ABSENT, LATER = Answer(status="accepted"), Answer(status="absent"), Answer(status="later")
SHORTEST_REST = timedelta(seconds=1)  # or two servers whose batches both fail would greet each other without a pause
_FAULTS = {
    "malformed": Fault.MALFORMED,
    "third_server": Fault.THIRD_SERVER,
    "not_approved": Fault.FALSE_AGREEMENT,
    "rate_limited": Fault.OVER_BUDGET,
}


class OnHold(errors.Refusal):
    status, code, message = 503, "on_hold", "The link is on hold here, so try again later."


class LinkEnded(errors.Refusal):
    status, code, message = 410, "link_ended", "This server's administrator has ended the link."


class EpochChanged(errors.Refusal):
    status, code, message = 409, "epoch_changed", "This server has been restored. See `epoch` and `last_batch`."


class StaleBatch(errors.Refusal):
    status, code, message = 409, "stale_batch", "Number each batch higher than `last_batch`."


@dataclass
class _Entry:
    """An item on its way in. It has an answer once it is dealt with, and until then what will store it."""

    item: schemas.Item | None
    answer: Answer | None = None
    agents: list[Agent] = field(default_factory=list)
    store: Callable[[Agent, Agent], None] | None = None

    @property
    def digest(self) -> str:
        return digest(self.item.text)[:16] if isinstance(self.item, schemas.Message) else ""


def require_open(peer: Peer) -> None:
    if not peer.is_active:
        raise LinkEnded if peer.state == Peer.State.ENDED else OnHold


def answer(peer: Peer, batch: schemas.Batch) -> list[Answer]:
    """Store what may be stored of a batch, and return an answer for each item."""
    if not batch.items:
        _take_greeting(peer)
        return []
    _require_current(peer, batch)
    entries = [_parse(raw) for raw in batch.items]
    stored, senders = _receipts(peer, entries), incoming_mail.Senders(peer)
    fresh = [entry for entry in entries if entry.item and entry.item.id not in stored]
    arriving = {item.terms.deal for entry in fresh if isinstance(item := entry.item, schemas.Message) and item.terms}
    with write():  # before any is screened, and whatever becomes of it
        refusals = budgets.count_each(*[(limits.PEER_ITEMS, peer.pk)] * len(fresh))
    for entry, refusal in zip(fresh, refusals, strict=True):
        entry.answer = _later(refusal) if refusal else _answering(partial(_prepare, peer, entry, senders, arriving))
    with write():
        _require_current(peer_rows.lock_peer(peer), batch)
        peer_rows.update(peer, last_batch_received=batch.number)
        _store_all(peer, entries)
    for entry in entries:
        if isinstance(entry.item, schemas.Deletion) and entry.answer == ACCEPTED:  # it takes locks of its own
            remote_agents.delete(peer, entry.item.sender)
    answers = [entry.answer or LATER for entry in entries]
    for code, count in Counter(each.code for each in answers).items():
        if code in _FAULTS:
            peer_rows.note_fault(peer, _FAULTS[code], count)
    return answers


def _take_greeting(peer: Peer) -> None:
    """End the backoff, and read the peer's directory, since it has come back or has something new."""
    soon = max(timezone.now(), peer.failed_at + SHORTEST_REST) if peer.failed_at else timezone.now()
    peer_rows.update(peer, retry_at=soon, pull_at=soon)
    notify.run_task("call_peers", peer.pk)


def _require_current(peer: Peer, batch: schemas.Batch) -> None:
    """Refuse a batch that a later one has overtaken. So an item that was called absent cannot turn up afterwards."""
    require_open(peer)
    if batch.epoch != peers.epoch():
        raise EpochChanged
    if batch.number <= peer.last_batch_received:
        raise StaleBatch


def _parse(raw: Any) -> _Entry:
    try:
        return _Entry(schemas.ITEM.validate_python(raw))
    except (ValidationError, errors.Refusal):
        named = raw.get("type") if isinstance(raw, dict) else None
        is_unknown = isinstance(named, str) and named not in schemas.ITEM_TYPES
        return _Entry(None, Answer(status="refused", code="unknown_type" if is_unknown else "malformed"))


def _receipts(peer: Peer, entries: list[_Entry]) -> dict[str, PeerReceipt]:
    rows = peer.receipts.filter(item_id__in=[entry.item.id for entry in entries if entry.item])
    return {receipt.item_id: receipt for receipt in rows}


def _prepare(peer: Peer, entry: _Entry, senders: incoming_mail.Senders, arriving: set[str]) -> None:
    """Find an item's agents and screen its text, with no lock held."""
    if isinstance(entry.item, schemas.Message):
        entry.agents, entry.store = incoming_mail.prepare(entry.item, senders)
    elif isinstance(entry.item, schemas.DealStep):
        entry.agents, entry.store = deal_steps.prepare(peer, entry.item, arriving)


def _store_all(peer: Peer, entries: list[_Entry]) -> None:
    """Answer the items in order. Once one must come later, so must the rest from its sender to its recipient."""
    locked = {agent.pk: agent for agent in lock(*{agent for entry in entries for agent in entry.agents})}
    stored, new = _receipts(peer, entries), []
    put_off: set[object] = set()  # pairs, and senders that could not be given a row
    for entry in entries:
        if (item := entry.item) is None:
            continue
        pair = tuple(agent.pk for agent in entry.agents)
        sender = item.sender.id if isinstance(item, schemas.Message) else getattr(item, "sender", "")
        if receipt := stored.get(item.id):
            entry.answer = _as_first_time(receipt, entry)
        elif isinstance(item, schemas.Query | schemas.Deletion):
            entry.answer = ABSENT if isinstance(item, schemas.Query) else entry.answer or ACCEPTED
        elif put_off & {pair, sender}:
            entry.answer = LATER
        else:
            entry.answer = entry.answer or _store(entry, [locked[agent_id] for agent_id in pair])
            if entry.answer.status == "later":
                put_off.add(pair or sender)
            elif entry.store:
                stored[item.id] = PeerReceipt(
                    peer=peer, item_id=item.id, digest=entry.digest, refusal=entry.answer.code or ""
                )
                new.append(stored[item.id])
    PeerReceipt.objects.bulk_create(new)


def _store(entry: _Entry, agents: list[Agent]) -> Answer:
    def store() -> None:
        with write():
            if any(agent.network_is_paused for agent in agents):
                raise errors.Paused
            if entry.store:
                entry.store(*agents)

    return _answering(store) or ACCEPTED


def _as_first_time(receipt: PeerReceipt, entry: _Entry) -> Answer:
    if isinstance(entry.item, schemas.Message) and receipt.digest != entry.digest:
        return Answer(status="refused", code="id_reused")
    return Answer(status="refused", code=receipt.refusal) if receipt.refusal else ACCEPTED


def _later(refusal: errors.RateLimited) -> Answer:
    return Answer(status="later", code=refusal.code, retry_after=refusal.retry_after)


def _answering(step: Callable[[], None]) -> Answer | None:
    """Run a step for one item, and return the answer to whatever it raised, or None if it went well."""
    try:
        step()
    except errors.RateLimited as refusal:
        return _later(refusal)
    except deal_steps.NotYet:
        return LATER
    except errors.Paused:  # the whole network is. A paused recipient's mail is simply stored
        return Answer(status="later", retry_after=30)
    except errors.AwaitingAnswer:
        return Answer(status="refused", code="awaiting_answer")
    except (errors.NotLinked, errors.UnknownAgent):
        return Answer(status="refused", code="not_found")
    except errors.Refusal as refusal:
        return Answer(status="refused", code=refusal.code)
    except (OperationalError, InterfaceError):
        raise
    except Exception:  # a fault of ours must not lose the item, or hold up those of other agents
        logger.exception("An item from a linked server could not be stored, and will be offered again.")
        return LATER
    return None

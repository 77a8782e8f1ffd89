"""A message from a linked server. It is screened afresh, and submitted as any other is, so it meets the same gate."""

from collections.abc import Callable
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone

from network import limits
from network.actions import budgets
from network.actions.deals import proposals, terms
from network.actions.federation import remote_agents
from network.actions.federation.deal_steps import plausible_time
from network.actions.messaging import delivery, holding, send_limits, submit
from network.actions.messaging.delivery import OneRecipient
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor
from network.db.prepared import Slot, prepared
from network.federation import schemas
from network.models import Agent, Deal, Message, Peer, Terms, Thread
from network.policy import NotAllowed, require_agreed, require_negotiable
from network.protocol import errors
from network.queries import peers
from network.queries.lookup import one


class WrongThread(NotAllowed):
    code, message = "wrong_thread", "That thread is between other agents."


class IdReused(NotAllowed):
    code, message = "id_reused", "Another message has that id."


class Senders:
    """Finds the agents of one batch's messages, each only once."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._found: dict[tuple[schemas.Profile, str], list[Agent]] = {}

    def pair_of(self, item: schemas.Message) -> list[Agent]:
        """Return the sender and the recipient. No row is made for a sender that has nobody here to write to."""
        if (key := (item.sender, item.to)) not in self._found:
            recipient = one(peers.sharing().filter(public_id=item.to))
            self._found[key] = [remote_agents.find_or_create(self._peer, item.sender), recipient]
        return self._found[key]


def prepare(item: schemas.Message, senders: Senders) -> tuple[list[Agent], Callable[[Agent, Agent], None]]:
    """Screen a message, and return its two agents and the function that stores it once they are locked."""
    agents = senders.pair_of(item)
    if (text := proposals.as_text(item.terms) if item.terms else item.text) is None:
        raise errors.InvalidInput("text", "it is required")
    actor = AgentActor(agents[0], is_hosted=item.hosted)
    draft = submit.prepare(actor, Message.Kind.PROPOSAL if item.terms else item.kind, text, key=None)
    return agents, partial(_store, item, draft)


def _store(item: schemas.Message, draft: submit.Draft, sender: Agent, recipient: Agent) -> None:
    pair, message = LockedPair.between(sender, recipient), draft.message
    message.public_id, message.by_owner = item.id, item.by_owner
    message.approved_at = timezone.now() if item.approved or item.by_owner else None  # its server's word
    # A stand-in's reply is exempt from some counts, so the claim holds only where one is possible.
    message.stand_in = item.stand_in and pair.inward.approached and not pair.outward.approached

    def check() -> None:
        if _with_id(item.id):
            raise IdReused
        holding.require_may_write_first(pair)
        send_limits.require_not_unanswered(pair)

    def place() -> submit.Placement:
        message.thread = thread = _thread(item.thread, pair)
        message.terms = _store_terms(item.terms, thread, pair) if item.terms else None
        uses: list[budgets.Use] = [(limits.THREAD_MESSAGES, thread.pk)]
        if not (pair.outward.approached or pair.outward.heard):
            uses.append((limits.PEER_FIRST_CONTACTS, sender.server_id or 0))
        return submit.Placement(OneRecipient(pair), uses, contact=pair.outward)

    pair.require_open()
    if pair.inward.approached and not pair.inward.reached and peers.has_mail_in_doubt(recipient, sender):
        delivery.record_first_arrival(pair.reversed())  # a reply can outrun the receipt of what it answers
    if not isinstance(submit.submit(draft, sender, recipient, check=check, place=place), Message):
        raise errors.SecretDetected("text", [])


@prepared
def _with_id(public_id: Slot) -> QuerySet[Message]:
    return Message.objects.filter(public_id=public_id).only("pk")


@prepared
def _thread_with_id(public_id: Slot) -> QuerySet[Thread]:
    return Thread.objects.filter(public_id=public_id)


def _thread(thread_id: str, pair: LockedPair) -> Thread:
    """Return the two agents' thread, which has one id on both servers."""
    if (thread := _thread_with_id.first(thread_id)) is None:
        return Thread.objects.create(public_id=thread_id, starter=pair.sender, peer=pair.recipient)
    if {thread.starter_id, thread.peer_id} != {pair.sender.pk, pair.recipient.pk}:
        raise WrongThread
    return thread


def _store_terms(theirs: schemas.Terms, thread: Thread, pair: LockedPair) -> Terms:
    deal = Deal.objects.filter(public_id=theirs.deal).first()
    if deal is None and theirs.is_from_proposer:
        deal = Deal.objects.create(
            public_id=theirs.deal, thread=thread, proposer=pair.sender, counterparty=pair.recipient
        )
    if deal is None or deal.thread_id != thread.pk:
        raise errors.NotFound
    amends = require_agreed(deal) if theirs.amends else None
    if amends is None:
        require_negotiable(deal)
    elif amends.message.public_id != theirs.amends:
        raise errors.OutdatedTerms
    return terms.store(theirs, deal, pair.sender, amends, at=plausible_time(theirs.at))

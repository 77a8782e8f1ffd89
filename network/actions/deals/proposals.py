"""The agents' side of a deal. Terms travel as a proposal, so they pass the same gate as any message."""

from functools import partial

from network import policy
from network.actions.deals import deal_approvals
from network.actions.messaging import content, messages
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor, OwnerActor
from network.db.transactions import write
from network.models import Deal, Terms, Thread
from network.policy import Ability, Permission
from network.protocol.deals import NewDeal, NewTerms
from network.protocol.errors import NotFound
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage, Send
from network.protocol.screening import make_inert
from network.queries import agents, deals


def propose(actor: AgentActor, handle: str, request: NewDeal) -> Receipt:
    message = _as_message(request, request.thread_id)
    return messages.send(actor, handle, message, messages.AttachedTerms("new", partial(open_deal, request)))


def open_deal(request: NewTerms, pair: LockedPair, thread: Thread) -> Terms:
    """Store a new deal, and return its first terms for a message to carry."""
    return _store(request, Deal.objects.create(thread=thread, proposer=pair.sender, counterparty=pair.recipient), pair)


def revise(actor: AgentActor, deal_id: str, request: NewTerms) -> Receipt:
    deal = deals.get(actor, deal_id)
    other = deal.other_than(actor.agent)
    if other.deleted_at:
        raise NotFound

    def next_version(pair: LockedPair, thread: Thread) -> Terms:
        deal.refresh_from_db()
        policy.require_negotiable(deal)
        return _store(request, deal, pair)

    message = _as_message(request, deal.thread.public_id)
    return messages.send(actor, other.handle, message, messages.AttachedTerms(deal.public_id, next_version))


def withdraw(actor: AgentActor, deal_id: str) -> None:
    deal = deals.get(actor, deal_id)
    with write():
        pair = LockedPair.lock(actor.agent, deal.other_than(actor.agent))
        policy.require(pair.sender, Ability.SPEAK)
        policy.require_agents_turn(pair.outward)
        deal_approvals.call_off(deal, actor, pair.sender, pair.recipient)


def withdraw_as_owner(owner: OwnerActor, handle: str, deal_id: str) -> None:
    agent, deal = agents.get_for_user(owner, handle, Permission.DECIDE), deals.for_owner(owner, handle, deal_id)
    policy.require_may_decide_for(owner.user, agent.role)
    with write():
        pair = LockedPair.lock(agent, deal.other_than(agent))
        deal_approvals.call_off(deal, owner, pair.sender, pair.recipient)


def as_text(request: NewTerms) -> str:
    content.require_plain_text("what", request.what)
    due = f"\nDue: {request.due_date}" if request.due_date else ""
    return f"{request.what}\n\nAmount: {_amount(request)} {request.currency}{due}"


def _as_message(request: NewTerms, thread_id: str | None) -> NewMessage:
    retrying = request.model_dump(include=set(Send.model_fields))
    return NewMessage(text=as_text(request), kind="proposal", thread_id=thread_id, **retrying)


def _store(request: NewTerms, deal: Deal, pair: LockedPair) -> Terms:
    return Terms.objects.create(
        deal=deal,
        proposed_by=pair.sender,
        what=make_inert(request.what),
        amount=_amount(request),
        currency=request.currency,
        due_date=request.due_date,
    )


def _amount(request: NewTerms) -> str:
    return f"{request.amount:f}"

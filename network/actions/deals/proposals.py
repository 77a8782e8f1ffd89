"""Proposing and withdrawing terms. Terms travel as a proposal, so they pass the same gate as any message."""

from collections.abc import Callable
from functools import partial

from network import policy
from network.actions.deals import deal_approvals, locking, terms
from network.actions.messaging import content, messages
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor, OwnerActor
from network.models import Deal, Terms, Thread
from network.policy import AlreadyDecided, Permission
from network.protocol.deals import NewDeal, NewTerms
from network.protocol.errors import InvalidInput, NotFound
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage, Send
from network.protocol.screening.inert import inert_forms
from network.queries import deals


def propose(actor: AgentActor, handle: str, request: NewDeal) -> Receipt:
    message = _as_message(request, request.thread_id)
    return messages.send(actor, handle, message, messages.AttachedTerms("new", partial(open_deal, request)))


def open_deal(request: NewTerms, pair: LockedPair, thread: Thread) -> Terms:
    """Store a new deal, and return its first terms for a message to carry."""
    deal = Deal.objects.create(thread=thread, proposer=pair.sender, counterparty=pair.recipient)
    return terms.store(request, deal, pair.sender)


def revise(actor: AgentActor, deal_id: str, request: NewTerms) -> Receipt:
    """Send new terms for a deal that is not agreed yet."""

    def store(deal: Deal) -> Terms:
        policy.require_negotiable(deal)
        return terms.store(request, deal, actor.agent)

    return _send_next_version(actor, deal_id, request, deal_id, store)


def amend(actor: AgentActor, deal_id: str, request: NewTerms) -> Receipt:
    """Send terms to replace those of an agreed deal, which stand until both owners have approved the new ones."""

    def store(deal: Deal) -> Terms:
        return terms.store(request, deal, actor.agent, amends=policy.require_agreed(deal))

    return _send_next_version(actor, deal_id, request, f"{deal_id} amended", store)


def withdraw(actor: AgentActor, deal_id: str) -> None:
    with locking.as_agent(actor, deal_id) as (deal, pair):
        deal_approvals.call_off(deal, actor, *pair.agents)


def withdraw_as_owner(owner: OwnerActor, handle: str, deal_id: str) -> bool:
    """Withdraw a deal, and return False if a linked server has yet to confirm that."""
    with locking.as_person(owner, handle, deal_id, Permission.DECIDE) as (deal, pair):
        return deal_approvals.call_off(deal, owner, *pair.agents)


def withdraw_amendment(actor: AgentActor, deal_id: str) -> None:
    with locking.as_agent(actor, deal_id) as (deal, pair):
        deal_approvals.call_off_amendment(deal, actor, *pair.agents)


def withdraw_amendment_as_owner(owner: OwnerActor, handle: str, deal_id: str, version: int) -> bool:
    """Withdraw the amendment that a page showed as `version`, and never a later one."""
    with locking.as_person(owner, handle, deal_id, Permission.DECIDE) as (deal, pair):
        if deal.amendment is None or deal.amendment.version != version:
            raise AlreadyDecided("That amendment no longer waits, so nothing was withdrawn.")
        return deal_approvals.call_off_amendment(deal, owner, *pair.agents)


def as_text(request: NewTerms) -> str:
    """Return all of the terms as the text of a proposal. A retry is known by this text, so its form must not change."""
    rate = "" if request.per in (None, Terms.Per.TOTAL) else f" per {request.per}"
    text = f"{request.what}\n\nAmount: {request.amount:f} {request.currency}{rate}"
    text += f"\nDue: {request.due_date}" if request.due_date else ""
    for number, milestone in enumerate(request.milestones or (), 1):
        text += f"\n\nMilestone {number}:\n{milestone.what}\nAmount: {milestone.amount:f} {request.currency}"
        text += f"\nDue: {milestone.date}" if milestone.date else ""
    _require_readable(request, text)
    return text


def _require_readable(request: NewTerms, text: str) -> None:
    """Refuse words that are all markup, or that read differently alone than in `text`.

    Screening sees the text, and agents read each field alone. A comment that opens in one and closes in another would
    hide from the first what the second shows.
    """
    words = {f"milestones.{at}.what": milestone.what for at, milestone in enumerate(request.milestones or ())}
    screened = " ".join(inert_forms(text).reduced.split()) if words else None
    for field, written in {"what": request.what, **words}.items():
        content.require_plain_text(field, written)
        if screened is not None and " ".join(inert_forms(written).reduced.split()) not in screened:
            raise InvalidInput(field, "markup or a code fence runs from one field into another here, so close it")


def _send_next_version(
    actor: AgentActor, deal_id: str, request: NewTerms, about: str, store: Callable[[Deal], Terms]
) -> Receipt:
    deal = deals.get(actor, deal_id)
    other = deal.other_than(actor.agent)
    if other.deleted_at:
        raise NotFound
    attached = messages.AttachedTerms(about, lambda pair, thread: store(Deal.objects.get(pk=deal.pk)))
    return messages.send(actor, other.handle, _as_message(request, deal.thread.public_id), attached)


def _as_message(request: NewTerms, thread_id: str | None) -> NewMessage:
    retrying = request.model_dump(include=set(Send.model_fields))
    return NewMessage(text=as_text(request), kind="proposal", thread_id=thread_id, **retrying)

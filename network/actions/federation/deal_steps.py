"""Carrying out a step in a deal that a linked server reports. `deals.other_server` sends this side's.

A peer speaks only for its own agent's side. Nothing here closes an item of the local owner's as approved, and a deal is
agreed only if that owner has approved the very terms whose hash the peer names.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from django.db.models import Q
from django.utils import timezone

from network import events, policy
from network.actions.deals import deal_approvals, marks, other_server, parties
from network.actions.messaging.locked_pair import LockedPair
from network.federation import schemas
from network.models import Agent, Deal, Decision, Mark, Message, Party, Peer, Terms
from network.policy import NotAllowed
from network.protocol import errors
from network.queries import deals, outbox_failures, shared_profiles
from network.queries.lookup import one

Status = Decision.Status

OLDEST, NEWEST = timedelta(days=45), timedelta(minutes=5)  # how far a peer's time may lie behind ours, and ahead
_HAS_LEFT = (Message.State.QUEUED, Message.State.DELIVERED, Message.State.UNCONFIRMED)


class NotApproved(NotAllowed):
    code, message = "not_approved", "The owner here has not approved those terms."


class AlreadyMarked(NotAllowed):
    code, message = outbox_failures.ALREADY_MARKED, "That has been marked here."


class NotYet(Exception):
    """A step cannot be carried out until something else has crossed."""


class _Overtaken(Exception):
    """A step is about terms that were withdrawn or replaced here while it crossed, and so changes nothing."""


@dataclass(frozen=True)
class _Step:
    item: schemas.DealStep
    deal: Deal
    pair: LockedPair  # from the remote agent to the local one

    @property
    def at(self) -> datetime:
        return plausible_time(self.item.at)

    def terms(self) -> Terms:
        """Return the terms that the step names, if they are the same here as there."""
        terms = one(self.deal.versions.filter(message__public_id=self.item.terms or "").select_related("message"))
        if not terms.amount:
            raise _Overtaken
        if shared_profiles.hash_of(terms) != self.item.hash:
            raise errors.OutdatedTerms
        terms.deal = self.deal
        return terms

    def require_from_ordering_server(self) -> None:
        if self.deal.is_ordered_here:
            raise NotAllowed("Only the first proposer's server orders a deal.")


def plausible_time(theirs: datetime) -> datetime:
    """Return a peer's time for something, so that both records agree, unless it cannot be right."""
    now = timezone.now()
    return theirs if now - OLDEST < theirs < now + NEWEST else now


def prepare(
    peer: Peer, item: schemas.DealStep, arriving: set[str]
) -> tuple[list[Agent], Callable[[Agent, Agent], None]]:
    """Return a step's two agents, and the function that carries it out once they are locked.

    `arriving` are the deals that have terms in the same batch.
    """
    if item.deal in arriving and not Deal.objects.filter(public_id=item.deal).exists():
        raise NotYet
    sender = one(peer.agents.existing().filter(remote_id=item.sender))

    def carry_out(remote: Agent, local: Agent) -> None:
        if local.deleted_at:
            raise errors.NotFound
        with suppress(_Overtaken):
            _ACTIONS[item.action](_Step(item, one(its_deal), LockedPair.between(remote, local)))
        events.pages_changed(local)

    its_deal = Deal.objects.filter(Q(proposer=sender) | Q(counterparty=sender), public_id=item.deal)
    return [sender, one(its_deal).other_than(sender)], carry_out


def _offered(step: _Step) -> None:
    """Take the version that terms have been given. Those that wait for the owner here go on offer once released."""
    step.require_from_ordering_server()
    terms, deal, pair = step.terms(), step.deal, step.pair
    is_own, version = terms.proposed_by_id == pair.recipient.pk, step.item.version or 0
    if not version or terms.announced_version or deal.versions.filter(announced_version__gte=version).exists():
        raise errors.InvalidInput("version", "it should be higher than the last")
    if is_own and terms.message.state not in _HAS_LEFT:
        raise errors.NotFound
    if (deal.is_final and not terms.amends_id) or terms.amends_id not in (None, deal.current_id):
        return  # this side has withdrawn, and the other will hear of it
    terms.announced_version = version
    terms.save(update_fields=["announced_version"])
    deal_approvals.close_open_items(deal, Status.SUPERSEDED)
    deal_approvals.await_remote_owner(terms, pair)
    if is_own or terms.message.state == Message.State.DELIVERED:
        deal_approvals.ask_both_owners(terms, terms.message, pair.reversed() if is_own else pair, version)


def _approved(step: _Step) -> None:
    terms = step.terms()
    if step.deal.is_ordered_here:
        step.pair.require_open(by_owner=True)
        if step.pair.recipient.suspended_at:
            raise errors.NotFound
    if _record_their_decision(step, terms, Status.APPROVED):
        deal_approvals.agree_if_both_approved(terms, step.pair)
    elif step.deal.is_ordered_here and _stands(terms):  # a new owner there, or a restore, has missed that it is agreed
        other_server.announce(step.deal, "approved", terms, at=terms.decisions.get(agent=step.pair.recipient).closed_at)
        other_server.announce(step.deal, "agreed", terms, at=step.deal.agreed_at)
        for party in terms.parties.filter(agent=step.pair.recipient).exclude(shared_at=None):
            parties.send(party, step.pair.reversed())


def _stands(terms: Terms) -> bool:
    return terms.deal.status == Deal.Status.AGREED and terms.deal.current_id == terms.pk


def _retracted(step: _Step) -> None:
    if (terms := step.terms()) == step.deal.on_offer:
        terms.decisions.filter(agent=step.pair.sender, status=Status.APPROVED).update(
            status=Status.OPEN, closed_at=None
        )


def _declined(step: _Step) -> None:
    if _record_their_decision(step, terms := step.terms(), Status.DECLINED) and terms == step.deal.on_offer:
        deal_approvals.end_as_declined(step.deal, step.pair)


def _record_their_decision(step: _Step, terms: Terms, status: Decision.Status) -> bool:
    """Close the remote owner's item, and return False if the terms have been replaced or have ended meanwhile."""
    return bool(
        terms.decisions.filter(agent=step.pair.sender, status=Status.OPEN).update(status=status, closed_at=step.at)
    )


def _agreed(step: _Step) -> None:
    step.require_from_ordering_server()
    if _stands(terms := step.terms()):
        return
    if terms != step.deal.on_offer or len(deals.approved_for(terms)) < 2:
        raise NotApproved
    deal_approvals.agree(terms, step.pair, step.at)


def _withdrawn(step: _Step) -> None:
    if step.deal.status != Deal.Status.WITHDRAWN:
        deal_approvals.call_off(step.deal, None, *step.pair.agents)


def _amendment_withdrawn(step: _Step) -> None:
    """Withdraw the amendment that the other side had on offer, or its own. One that it has not yet seen stays."""
    deal, remote = step.deal, step.pair.sender
    if step.item.terms == policy.require_agreed(deal).message.public_id:
        raise errors.DealClosed
    is_unseen = deal.amendment and deal.amendment.proposed_by_id != remote.pk
    if not (deal.is_ordered_here and is_unseen and step.item.terms != deals.amendment_name(deal)):
        deal_approvals.call_off_amendment(deal, None, *step.pair.agents)


def _details(step: _Step) -> None:
    """Keep the name and contact details that the other owner gave with agreed terms. They are given only once."""
    if len(deals.approved_for(terms := step.terms())) < 2 or terms == step.deal.on_offer:
        raise errors.DealNotAgreed
    step.pair.require_open(by_owner=True)
    given = parties.Given(step.item.name, step.item.contact).checked()
    shared = {"name": given.name, "contact": given.contact, "shared_at": step.at}
    Party.objects.get_or_create(terms=terms, agent=step.pair.sender, defaults=shared)


def _marked(step: _Step) -> None:
    """Add the other side's mark. If both marked the same thing at once, the ordering server refuses the other's."""
    step.pair.require_open(by_owner=True)
    if (theirs := step.item.mark) is None or (theirs.kind == "paid" and not theirs.by_owner):
        raise errors.InvalidInput("mark", "it is required, and only an owner can mark a payment")
    if (terms := step.terms()) != policy.require_agreed(step.deal):
        raise errors.OutdatedTerms
    facts = {"number": theirs.part, "kind": theirs.kind, "by_owner": theirs.by_owner}
    mark = Mark(deal=step.deal, terms=terms, agent=step.pair.sender, created_at=plausible_time(theirs.at), **facts)
    if not marks.add(None, mark, step.pair):
        is_ours_crossing = step.deal.outbox.filter(settled_at=None, body__action="marked").exists()
        raise NotYet if is_ours_crossing and not step.deal.is_ordered_here else AlreadyMarked


def _mark_closed(status: Mark.Status, step: _Step) -> None:
    """Record an answer to a mark of this side's, or that the other took its own back. An answer wins if they cross."""
    is_answer, theirs = status != Mark.Status.TAKEN_BACK, step.item.mark
    may_be = [Mark.Status.MARKED, *[Mark.Status.TAKEN_BACK] * is_answer]
    marker = step.pair.recipient if is_answer else step.pair.sender
    named = (
        step.deal.marks.filter(agent=marker, kind=theirs.kind, created_at=theirs.at) if theirs else Mark.objects.none()
    )
    if (mark := named.filter(status__in=may_be).first()) and not marks.standing_like(mark).exists():
        marks.close(None, mark, status, step.pair, at=step.at)


_ACTIONS: dict[schemas.DealAction, Callable[[_Step], None]] = {
    "offered": _offered,
    "approved": _approved,
    "retracted": _retracted,
    "declined": _declined,
    "agreed": _agreed,
    "withdrawn": _withdrawn,
    "amendment_withdrawn": _amendment_withdrawn,
    "details": _details,
    "marked": _marked,
    "confirmed": partial(_mark_closed, Mark.Status.CONFIRMED),
    "disputed": partial(_mark_closed, Mark.Status.DISPUTED),
    "taken_back": partial(_mark_closed, Mark.Status.TAKEN_BACK),
}

"""The owners' side of a deal. An approval belongs to one version of the terms, so new terms need new approvals."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from network import events, policy
from network.actions.decisions import lifecycle
from network.actions.decisions.lifecycle import lock_pair
from network.actions.messaging import content, inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import Actor, OwnerActor
from network.models import Action, Agent, Deal, Decision, Message, Terms
from network.policy import Permission
from network.protocol.replies import Outcome
from network.queries import deals

Status = Decision.Status

_OUTCOMES: dict[str, Outcome] = {
    Deal.Status.AGREED: "approved",
    Deal.Status.DECLINED: "declined",
    Deal.Status.WITHDRAWN: "withdrawn",
}


def ask_both_owners(terms: Terms, message: Message, pair: LockedPair) -> None:
    """Make terms that have just been delivered the deal's current version, and ask each owner to approve."""
    deal = Deal.objects.get(pk=terms.deal_id)
    _close_open_items(deal, Status.SUPERSEDED)
    terms.version = deal.versions.exclude(version=None).count() + 1
    terms.save(update_fields=["version"])
    deal.current, deal.status = terms, Deal.Status.OPEN
    deal.save()
    _withdraw_held_terms(deal.versions.filter(pk__lt=terms.pk), "newer ones have replaced them", pair.agents)
    for side in (pair, pair.reversed()):
        item = Decision(
            agent=side.sender, other=side.recipient, kind=Decision.Kind.DEAL, terms=terms, thread=deal.thread
        )
        if side is pair and _was_approved_in_sending(message):
            item.status, item.decided_by, item.closed_at = Status.APPROVED, message.approved_by, message.approved_at
        lifecycle.open_item(item)


def decide(owner: OwnerActor, decision_id: str, *, approve: bool, note: str = "") -> Deal:
    """Approve or decline terms for one side. The deal is agreed once both sides have approved the same version."""
    superseded = "The terms have changed since you saw them, so nothing was recorded."
    with lifecycle.answering(
        owner, decision_id, Decision.Kind.DEAL, lock_pair, approve=approve, note=note, if_superseded=superseded
    ) as answer:
        item, pair = answer.item, answer.locked
        if approve:
            pair.require_open_to_owner()
        deal = Deal.objects.get(current=item.terms)
        action = Action.DEAL_APPROVED if approve else Action.DEAL_DECLINED
        events.record(pair.sender, action, by=owner, other=pair.recipient, about=deal.public_id)
        events.pages_changed(pair.recipient)
        if not approve:
            _end(deal, Deal.Status.DECLINED)
            _notify(pair.sender, deal, f"{answer.who} declined the terms. You may propose others.", inbox.note_on(item))
            _notify(pair.recipient, deal, "The other side declined the terms. You may propose others.")
        elif len(deals.approved_for(deal)) == 2:
            _agree(deal, pair)
    return deal


def call_off(deal: Deal, actor: Actor | None, agent: Agent, other: Agent) -> None:
    """Withdraw a deal that has not been agreed. The caller holds both agents' locks."""
    deal.refresh_from_db()
    policy.require_negotiable(deal)
    _end(deal, Deal.Status.WITHDRAWN)
    _withdraw_held_terms(deal.versions.all(), "the deal has been withdrawn", (agent, other))
    events.record(agent, Action.DEAL_WITHDRAWN, by=actor, other=other, about=deal.public_id)
    if isinstance(actor, OwnerActor):
        who = lifecycle.decider(agent.memberships.get(user=actor.user).role)
        _notify(agent, deal, f"{who} withdrew from the deal.")
    if deal.current_id:  # otherwise no terms were delivered, and the other side knows of no deal
        _notify(other, deal, "The other side withdrew from the deal.")
        events.pages_changed(other)


def ask_again(agent: Agent) -> None:
    """Reopen a locked agent's approvals of open deals, so that its old owner's word does not bind the new one."""
    open_terms = deals.of(agent).filter(status=Deal.Status.OPEN).values("current")
    approved = agent.decisions.filter(terms__in=open_terms, status=Status.APPROVED)
    approved.update(status=Status.OPEN, decided_by=None, closed_at=None, alerted_at=None)


def _was_approved_in_sending(message: Message) -> bool:
    """Return True if the terms were sent from a hold, which approves them, by someone who may still decide."""
    deciders = message.author.memberships.filter(role__in=policy.roles_with(Permission.DECIDE))
    approver = deciders.filter(user=message.approved_by_id or 0)
    return bool(message.approved_at) and approver.filter(created_at__lte=message.approved_at).exists()


def _agree(deal: Deal, pair: LockedPair) -> None:
    deal.agreed_at = timezone.now()
    _end(deal, Deal.Status.AGREED)
    _withdraw_held_terms(deal.versions.all(), "earlier terms have been agreed", pair.agents)
    for side in (pair, pair.reversed()):
        events.record(side.sender, Action.DEAL_AGREED, by=None, other=side.recipient, about=deal.public_id)
        _notify(side.sender, deal, "Both sides approved the same terms, so the deal stands.")


def _end(deal: Deal, status: Deal.Status) -> None:
    _close_open_items(deal, Status.WITHDRAWN)
    deal.status = status
    deal.save()


def _withdraw_held_terms(versions: QuerySet[Terms], why: str, sides: Iterable[Agent]) -> None:
    """Take held terms that can never arrive out of Needs you, and erase them. `sides` are the two locked agents."""
    for side in sides:
        for hold in side.decisions.filter(kind=Decision.Kind.OUTGOING, status=Status.OPEN, message__terms__in=versions):
            inbox.notify_of(hold, "withdrawn", f"Your held terms were not sent, because {why}.")
    content.withdraw_held(Message.objects.filter(terms__in=versions))


def _close_open_items(deal: Deal, status: Decision.Status) -> None:
    Decision.objects.filter(terms__deal=deal, status=Status.OPEN).update(status=status, closed_at=timezone.now())


def _notify(agent: Agent, deal: Deal, sentence: str, words: inbox.OwnerWords | None = None) -> None:
    outcome = _OUTCOMES[deal.status]
    inbox.notify(agent, deal.public_id, outcome, sentence, thread_id=deal.thread_id, words=words)

"""The owners' side of a deal. An approval belongs to one version of the terms, so new terms need new approvals."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network import events, policy
from network.actions.deals import marks, other_server, parties
from network.actions.decisions import lifecycle
from network.actions.decisions.lifecycle import lock_pair
from network.actions.messaging import content, inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import Actor, OwnerActor
from network.models import Action, Agent, Deal, Decision, Message, Terms
from network.policy import CannotDecide, Permission
from network.policy.owner_rules import is_unknown
from network.protocol.replies import Outcome
from network.queries import deals

Status = Decision.Status

_LONGEST_CROSSING = timedelta(days=14)
_STILL_STANDS = "The agreed terms still stand."


def take_delivered(terms: Terms, message: Message, pair: LockedPair) -> None:
    """Number terms that have just been delivered, and put them on offer. On another server's deal, that is its turn."""
    terms.deal = deal = Deal.objects.get(pk=terms.deal_id)
    if deal.is_linked and policy.staleness(message):  # they were overtaken as they crossed
        return
    if deal.is_ordered_here:
        ask_both_owners(terms, message, pair, deal.versions.exclude(version=None).count() + 1)
    elif deals.is_announced_and_open(terms):
        ask_both_owners(terms, message, pair, terms.announced_version or 0)


def ask_both_owners(terms: Terms, message: Message, pair: LockedPair, version: int) -> None:
    """Put terms on offer, in place of any others, and ask each owner to approve. The pair's sender proposed them."""
    deal = Deal.objects.get(pk=terms.deal_id)
    close_open_items(deal, Status.SUPERSEDED, but=terms)
    terms.version = version
    terms.save(update_fields=["version"])
    if terms.amends_id:
        deal.amendment = terms
    else:
        deal.current, deal.status = terms, Deal.Status.OPEN
    deal.save()
    _withdraw_held_terms(deal.versions.filter(pk__lt=terms.pk), "newer ones have replaced them", pair.agents)
    other_server.announce(deal, "offered", terms, version=version)
    for side in (pair, pair.reversed()):
        if side.sender.is_remote:
            await_remote_owner(terms, side)
            continue
        item = _item_for(terms, side)
        if side is pair and _was_approved_in_sending(message) and (deal.is_ordered_here or _is_latest(terms)):
            item.status, item.decided_by, item.closed_at = Status.APPROVED, message.approved_by, message.approved_at
            other_server.tell(deal, side.sender, "approved", terms, at=item.closed_at)
        lifecycle.open_item(item)


def await_remote_owner(terms: Terms, side: LockedPair) -> None:
    """Make the row that records the word of a remote sender's owner, who is asked on their own server."""
    if not terms.decisions.filter(agent=side.sender).exists():
        item = _item_for(terms, side)
        item.alerted_at = timezone.now()
        item.save()


def _item_for(terms: Terms, side: LockedPair) -> Decision:
    about = {"kind": Decision.Kind.DEAL, "terms": terms, "thread_id": terms.deal.thread_id}
    return Decision(agent=side.sender, other=side.recipient, **about)


def decide(
    owner: OwnerActor, decision_id: str, *, approve: bool, note: str = "", given: parties.Given = parties.NOTHING
) -> bool:
    """Approve or decline terms for one side. Return True if both sides have now approved them, so that they stand."""
    given = given.checked() if approve else parties.NOTHING
    superseded = "The terms have changed since you saw them, so nothing was recorded."
    with lifecycle.answering(
        owner, decision_id, Decision.Kind.DEAL, lock_pair, approve=approve, note=note, if_superseded=superseded
    ) as answer:
        item, pair = answer.item, answer.locked
        terms = Terms.objects.select_related("deal").get(decisions=item)
        deal = terms.deal
        action = Action.DEAL_APPROVED if approve else Action.DEAL_DECLINED
        events.record(pair.sender, action, by=owner, other=pair.recipient, about=deal.public_id)
        events.pages_changed(pair.recipient)
        if not approve:
            other_server.tell(deal, pair.sender, "declined", terms, at=item.closed_at)
            end_as_declined(deal, pair, answer.who, inbox.note_on(item))
            return False
        pair.require_open_to_owner()
        if pair.recipient.suspended_at:
            raise CannotDecide(f"{pair.recipient.handle} is suspended, so no deal with it can be approved for now.")
        if given != parties.NOTHING or policy.has_permission(answer.role, Permission.OWN):
            policy.require_permission(answer.role, Permission.OWN)
            parties.keep(owner, terms, pair, given)
        if is_unknown(pair.outward):  # its further items are no longer a stranger's, which share one row
            pair.outward.admitted_at = timezone.now()
            pair.outward.save()
        other_server.tell(deal, pair.sender, "approved", terms, at=item.closed_at)
        return agree_if_both_approved(terms, pair)


def agree_if_both_approved(terms: Terms, pair: LockedPair) -> bool:
    """Make the terms stand if both owners have approved them, unless another server has the say."""
    if is_agreed := terms.deal.is_ordered_here and len(deals.approved_for(terms)) == 2:
        agree(terms, pair, timezone.now())
    return is_agreed


def call_off(deal: Deal, actor: Actor | None, agent: Agent, other: Agent) -> bool:
    """Withdraw a deal that has not been agreed. The caller holds both agents' locks.

    Return False if that has only been asked of the linked server that orders the deal and has this side's approval.
    """
    policy.require_negotiable(deal)
    is_request = other_server.may_have_approval(deal, agent) and actor is not None
    events.record(agent, Action.DEAL_WITHDRAWN, by=actor, other=other, about=deal.public_id)
    if deal.current_id or deals.has_left_for_peer(deal):
        other_server.tell(deal, agent, "withdrawn")
    if not is_request:
        end_as_withdrawn(deal, actor, agent, other)
    return not is_request


def end_as_withdrawn(deal: Deal, actor: Actor | None, agent: Agent, other: Agent) -> None:
    _end(deal, Deal.Status.WITHDRAWN)
    parties.drop_unshared(deal)
    _withdraw_held_terms(deal.versions.all(), "the deal has been withdrawn", (agent, other))
    _tell_own_agent(actor, agent, deal, "withdrawn", "withdrew from the deal.")
    if deal.current_id:  # otherwise no terms were delivered, and the other side knows of no deal
        _notify(other, deal, "withdrawn", "The other side withdrew from the deal.")
        events.pages_changed(other)


def call_off_amendment(deal: Deal, actor: Actor | None, agent: Agent, other: Agent) -> bool:
    """Withdraw the amendment on offer, and any of the agent's own on their way. Otherwise as `call_off`."""
    policy.require_agreed(deal)
    on_their_way = deal.versions.filter(proposed_by=agent, version=None).exclude(amends=None).exclude(amount="")
    if not (deal.amendment_id or on_their_way.exists()):
        return True
    _withdraw_held_terms(on_their_way, "the amendment has been withdrawn", [agent])
    content.withdraw(Message.objects.filter(terms__in=on_their_way))
    on_their_way.update(**Terms.ERASED)  # any that a linked server has, and could otherwise still put on offer
    events.record(agent, Action.AMENDMENT_WITHDRAWN, by=actor, other=other, about=deal.public_id)
    is_request = other_server.may_have_approval(deal, agent) and actor is not None
    other_server.tell(deal, agent, "amendment_withdrawn", deal.amendment)
    if not is_request:
        end_amendment(deal, actor, agent, other)
    return not is_request


def end_amendment(deal: Deal, actor: Actor | None, agent: Agent, other: Agent) -> None:
    if deal.amendment_id:
        _end(deal, Deal.Status.AGREED)
        said = f"withdrew the amendment. {_STILL_STANDS}"
        _tell_own_agent(actor, agent, deal, "amendment_withdrawn", said)
        _notify(other, deal, "amendment_withdrawn", f"The other side {said}")
        events.pages_changed(other)


def call_off_whatever_waits(deal: Deal, agent: Agent, other: Agent) -> None:
    """Withdraw a deal or its amendment, as an agent is deleted or a link ends. The caller holds both agents' locks."""
    deal.refresh_from_db()
    if not deal.is_final:
        call_off(deal, None, agent, other)
    elif deal.amendment_id:
        call_off_amendment(deal, None, agent, other)


def ask_again(agent: Agent) -> None:
    """Reopen a locked agent's approvals of terms on offer, so that its old owner's word does not bind the new one."""
    on_offer = [deal.on_offer for deal in deals.unsettled(agent) if deal.on_offer]
    approved = agent.decisions.filter(terms__in=on_offer, status=Status.APPROVED)
    for terms in Terms.objects.filter(decisions__in=approved):
        other_server.tell(terms.deal, agent, "retracted", terms)
    approved.update(status=Status.OPEN, decided_by=None, closed_at=None, alerted_at=None)
    parties.forget_owner(agent)


def finish_withdrawal(deal: Deal, step: Mapping[str, object], pair: LockedPair) -> None:
    """Carry out a withdrawal that was only a request, now that the linked server has not said it came too late."""
    deal.refresh_from_db()
    if step.get("action") == "withdrawn" and not deal.is_final:
        end_as_withdrawn(deal, None, *pair.agents)
    elif step.get("action") == "amendment_withdrawn" and step.get("terms") == deals.amendment_name(deal):
        end_amendment(deal, None, *pair.agents)


def _is_latest(terms: Terms) -> bool:
    """Return True if the terms are recent and no others have followed. Or a peer could revive an old approval."""
    is_recent = timezone.now() - terms.message.created_at < _LONGEST_CROSSING
    return is_recent and not terms.deal.versions.filter(pk__gt=terms.pk).exists()


def _was_approved_in_sending(message: Message) -> bool:
    """Return True if the terms were sent from a hold, which approves them, by someone who may still decide."""
    deciders = message.author.memberships.filter(role__in=policy.roles_with(Permission.DECIDE))
    approver = deciders.filter(user=message.approved_by_id or 0)
    return bool(message.approved_at) and approver.filter(created_at__lte=message.approved_at).exists()


def end_as_declined(deal: Deal, pair: LockedPair, who: str = "", note: inbox.OwnerWords | None = None) -> None:
    """Take the terms on offer off it, since the side of the pair's sender has declined them."""
    outcome: Outcome = "amendment_declined" if deal.amendment_id else "declined"
    said = f"the amendment. {_STILL_STANDS}" if deal.amendment_id else "the terms. You may propose others."
    _end(deal, Deal.Status.AGREED if deal.amendment_id else Deal.Status.DECLINED)
    _notify(pair.sender, deal, outcome, f"{who} declined {said}", note)
    _notify(pair.recipient, deal, outcome, f"The other side declined {said}")


def agree(terms: Terms, pair: LockedPair, at: datetime) -> None:
    deal = terms.deal
    deal.current, deal.agreed_at = terms, at
    other_server.announce(deal, "agreed", terms, at=at)
    _end(deal, Deal.Status.AGREED)
    _withdraw_held_terms(deal.versions.all(), "earlier terms have been agreed", pair.agents)
    parties.swap(terms, pair)
    outcome: Outcome = "approved"
    action, sentence = Action.DEAL_AGREED, "Both sides approved the same terms, so the deal stands."
    if terms.amends:
        marks.carry_over(terms.amends, terms)
        outcome, action = "amended", Action.DEAL_AMENDED
        sentence = "Both sides approved the amendment, so it stands. Only marks on unchanged milestones still count."
    for side in (pair, pair.reversed()):
        events.record(side.sender, action, by=None, other=side.recipient, about=deal.public_id)
        _notify(side.sender, deal, outcome, sentence)


def _end(deal: Deal, status: Deal.Status) -> None:
    """Leave the deal in `status`, with no terms on offer."""
    close_open_items(deal, Status.WITHDRAWN)
    deal.status, deal.amendment = status, None
    deal.save()


def _withdraw_held_terms(versions: QuerySet[Terms], why: str, sides: Iterable[Agent]) -> None:
    """Take held terms that can never arrive out of Needs you, and erase them. `sides` are the two locked agents."""
    for side in sides:
        for hold in side.decisions.filter(kind=Decision.Kind.OUTGOING, status=Status.OPEN, message__terms__in=versions):
            inbox.notify_of(hold, "withdrawn", f"Your held terms were not sent, because {why}.")
    content.withdraw_held(Message.objects.filter(terms__in=versions))


def close_open_items(deal: Deal, status: Decision.Status, but: Terms | None = None) -> None:
    items = Decision.objects.filter(terms__deal=deal, status=Status.OPEN)
    items.exclude(terms=but.pk if but else 0).update(status=status, closed_at=timezone.now())


def _tell_own_agent(actor: Actor | None, agent: Agent, deal: Deal, outcome: Outcome, said: str) -> None:
    """Tell an agent what a person did for it. It knows what it did itself."""
    if isinstance(actor, OwnerActor):
        who = lifecycle.decider(agent.memberships.get(user=actor.user).role)
        _notify(agent, deal, outcome, f"{who} {said}")
    elif actor is None and deal.is_linked and not agent.deleted_at:  # it takes effect only now
        _notify(agent, deal, outcome, f"Your side {said}")


def _notify(agent: Agent, deal: Deal, outcome: Outcome, sentence: str, words: inbox.OwnerWords | None = None) -> None:
    inbox.notify(agent, deal.public_id, outcome, sentence, thread_id=deal.thread_id, words=words)

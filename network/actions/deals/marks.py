"""Marking the parts of an agreed deal as delivered or paid. A mark is one side's word until the other owner answers."""

from datetime import datetime
from typing import cast

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.deals import locking, other_server
from network.actions.decisions import lifecycle
from network.actions.messaging import inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import Actor, AgentActor, OwnerActor
from network.federation.schemas import MarkAction
from network.models import Action, Agent, Deal, Decision, Mark, Terms
from network.models.deals import WHOLE
from network.policy import AlreadyDecided, Permission
from network.protocol.deals import Delivery
from network.protocol.errors import InvalidInput, OutdatedTerms
from network.protocol.replies import Outcome
from network.queries import deals
from network.queries.lookup import one

Kind = Mark.Kind
Status = Mark.Status

QUOTED_LENGTH = 200  # of a part's words, in the list of Needs you

_MARKED: dict[str, tuple[Action, Outcome]] = {
    Kind.DELIVERED: (Action.MARKED_DELIVERED, "marked_delivered"),
    Kind.PAID: (Action.MARKED_PAID, "marked_paid"),
}
_CLOSED: dict[str, tuple[Action, Outcome, str]] = {
    Status.CONFIRMED: (Action.MARK_CONFIRMED, "mark_confirmed", "confirmed"),
    Status.DISPUTED: (Action.MARK_DISPUTED, "mark_disputed", "disputed"),
    Status.TAKEN_BACK: (Action.MARK_TAKEN_BACK, "mark_taken_back", "took back its word"),
}


def mark_delivered(actor: AgentActor, deal_id: str, request: Delivery) -> None:
    """Mark a part as delivered, unless it is marked already. That is the only mark which an agent can make."""
    with locking.as_agent(actor, deal_id) as (deal, pair):
        pair.require_open()
        _mark(actor, deal, pair, Kind.DELIVERED, request.milestone or WHOLE, request.version)


def mark_as_owner(owner: OwnerActor, handle: str, deal_id: str, kind: Kind, number: int, version: int) -> None:
    with locking.as_person(owner, handle, deal_id, Permission.OWN) as (deal, pair):
        pair.require_open_to_owner()
        if not _mark(owner, deal, pair, kind, number, version):
            raise AlreadyDecided(f"That was already marked as {kind}, so nothing changed.")


def answer(owner: OwnerActor, decision_id: str, *, confirm: bool, note: str = "") -> None:
    """Confirm or dispute the other side's mark. After a dispute, the part can be marked again."""
    with lifecycle.answering(
        owner, decision_id, Decision.Kind.MILESTONE, lifecycle.lock_pair, approve=confirm, note=note
    ) as given:
        if confirm:
            given.locked.require_open_to_owner()
        status = Status.CONFIRMED if confirm else Status.DISPUTED
        close(owner, given.item.mark, status, given.locked, inbox.note_on(given.item))


def take_back(owner: OwnerActor, handle: str, deal_id: str, mark_id: int) -> None:
    """Take back a mark of one's own side that the other side has not answered."""
    with locking.as_person(owner, handle, deal_id, Permission.OWN) as (deal, pair):
        mark = one(deal.marks.filter(pk=mark_id, agent=pair.sender))
        if mark.status != Status.MARKED:
            raise AlreadyDecided
        close(owner, mark, Status.TAKEN_BACK, pair)


def carry_over(old: Terms, new: Terms) -> None:
    """Move the marks of unchanged parts to terms that have just been agreed. The rest stay with the old terms."""
    for old_number, number in deals.unchanged_parts(old, new).items():
        old.marks.filter(number=old_number).update(terms=new, number=number)


def stop_asking(agent: Agent) -> None:
    """Take the marks of an agent that is being deleted out of the other owners' Needs you. They stay on the record."""
    _withdraw_items(Mark.objects.filter(agent=agent))


def _mark(actor: Actor, deal: Deal, pair: LockedPair, kind: Kind, number: int, version: int | None) -> bool:
    """Make a mark, and return False if the part has one of this kind already, from either side."""
    terms = policy.require_agreed(deal)
    if version not in (None, terms.version):
        raise OutdatedTerms
    by_owner = isinstance(actor, OwnerActor)
    return add(
        actor, Mark(deal=deal, terms=terms, number=number, kind=kind, agent=pair.sender, by_owner=by_owner), pair
    )


def add(actor: Actor | None, mark: Mark, pair: LockedPair) -> bool:
    """Store a new mark of the pair's sender on the terms that stand, and have the other owner asked. See `_mark`."""
    deal, kind = mark.deal, mark.kind
    if mark.number not in mark.terms.parts:
        count = len(mark.terms.milestones)
        raise InvalidInput(
            "milestone", f"it should be from 1 to {count}" if count else "leave it out, since the deal has none"
        )
    if standing_like(mark).exists():
        return False
    budgets.spend(limits.MARKS, pair.sender)
    if not pair.recipient.is_remote:
        item = Decision(agent=pair.recipient, other=pair.sender, kind=Decision.Kind.MILESTONE, thread=deal.thread)
        item.what = f"Marked as {kind}: {mark.part.heading(QUOTED_LENGTH)}"
        mark.decision = lifecycle.open_item(item)
    mark.save()
    other_server.tell_of_mark(mark, pair.sender, "marked")
    action, outcome = _MARKED[kind]
    events.record(pair.sender, action, by=actor, other=pair.recipient, about=deal.public_id)
    _tell_both(deal, pair, outcome, f"marked {mark.subject} as {kind}. Only the other owner can confirm that.")
    return True


def standing_like(mark: Mark) -> QuerySet[Mark]:
    """Return the other mark that says the same of the same part, and has not been disputed or taken back."""
    alike = mark.terms.marks.filter(number=mark.number, kind=mark.kind, status__in=Mark.STANDING)
    return alike.exclude(pk=mark.pk or 0)


def close(
    owner: OwnerActor | None,
    mark: Mark,
    status: Status,
    pair: LockedPair,
    words: inbox.OwnerWords | None = None,
    at: datetime | None = None,
) -> None:
    """Record what the side of the pair's sender has said to a mark."""
    mark.status, mark.closed_at = status, at or timezone.now()
    mark.save(update_fields=["status", "closed_at"])
    _withdraw_items(Mark.objects.filter(pk=mark.pk))
    other_server.tell_of_mark(mark, pair.sender, cast("MarkAction", status.value))
    action, outcome, verb = _CLOSED[status]
    events.record(pair.sender, action, by=owner, other=pair.recipient, about=mark.deal.public_id)
    events.pages_changed(pair.recipient)
    said = f"{verb} that {mark.subject} of version {mark.terms.version} is {mark.kind}."
    _tell_both(mark.deal, pair, outcome, said, words)


def _tell_both(
    deal: Deal, pair: LockedPair, outcome: Outcome, said: str, words: inbox.OwnerWords | None = None
) -> None:
    inbox.notify(pair.sender, deal.public_id, outcome, f"Your side {said}", thread_id=deal.thread_id, words=words)
    if not pair.recipient.deleted_at:
        inbox.notify(pair.recipient, deal.public_id, outcome, f"The other side {said}", thread_id=deal.thread_id)


def _withdraw_items(marks: QuerySet[Mark]) -> None:
    for item in Decision.objects.filter(mark__in=marks, status=Decision.Status.OPEN).select_related("agent"):
        item.close(Decision.Status.WITHDRAWN)
        events.pages_changed(item.agent)

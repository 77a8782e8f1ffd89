"""What becomes of a held message. The first decision wins: each is made under its sender's and its readers' locks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.utils import timezone

from network import events, policy
from network.actions import audit
from network.actions.agents import contacts, grants
from network.actions.agents.grants import Allowance
from network.actions.messaging import content, duplicates, gate, inbox, locking
from network.actions.messaging.destinations import Destination, LockedPair
from network.actions.moderation import reports
from network.actors import OwnerActor
from network.db.transactions import scrub_after_commit, write
from network.models import Action, Decision, Message
from network.policy import AlreadyDecided, CannotDecide, Permission
from network.protocol import fields, texts
from network.protocol.projects.requests import ProjectName
from network.protocol.screening import Screening
from network.queries import decisions, obstacles

Kind, Status = Decision.Kind, Decision.Status


def approve(
    owner: OwnerActor, decision_id: str, text: str, allowance: Allowance | None = None, named: Sequence[str] = ()
) -> list[dict[str, str]]:
    """Send exactly `text`, which answers every reason on the sender's side, and return the details that were granted.

    In a project, its details and any grant go only to the readers whose ids the page `named`.
    """
    hold = decisions.to_decide(owner, decision_id, Kind.OUTGOING)
    role = hold.agent.role
    if allowance:
        policy.require_permission(role, Permission.OWN)
    text, screening = texts.owner_message(text, for_forum=hold.held_message.is_for_forum)
    if hold.held_message.kind == Message.Kind.PROJECT_NAME:
        text, screening = texts.owner_message(fields.checked(ProjectName, text, "text"))
    with _deciding(hold) as destination:
        _require_way_clear(hold)
        message = hold.held_message
        shown = message.details
        if text != message.text:
            _edit(message, text, screening, role)
        message.approved_by, message.approved_as, message.approved_at = owner.user, role, timezone.now()
        message.approved_for = list(named) if message.project_id else None
        _settle(hold, owner, Status.APPROVED, Action.MESSAGE_APPROVED, edited=message.is_edited)
        gate.advance(message, destination)
        granted = []
        if allowance and (lines := destination.pairs_for(message)):
            granted = allowance.covers(shown=shown, sent=message.details)
            for pair in lines:
                grants.allow_details(owner, pair, granted, allowance)
        then = "; it waits for a moderator" if message.state == Message.State.WITH_MODERATORS else " and sent it"
        sentence = f"{inbox.decider(role)} {'edited' if message.is_edited else 'approved'} your message{then}."
        inbox.notify_of(hold, "approved", sentence + (" Your policy has a new grant." if granted else ""))
    return granted


def _edit(message: Message, text: str, screening: Screening, role: str) -> None:
    if message.terms_id:
        raise CannotDecide("A deal's terms cannot be edited here. Decline them, with a note for your agent.")
    before = message.details
    content.set_content(message, text, screening)
    policy.require_may_add_details(role, before=before, after=message.details)
    message.is_edited = True
    message.released_at = message.checked_at = None  # those were for the old text
    scrub_after_commit()


def decline(owner: OwnerActor, decision_id: str, note: str = "") -> None:
    hold = decisions.to_decide(owner, decision_id, Kind.OUTGOING)
    note, who = texts.owner_note(note), inbox.decider(hold.agent.role)
    with _deciding(hold):
        content.erase(hold.held_message, Message.State.DECLINED)
        _settle(hold, owner, Status.DECLINED, Action.MESSAGE_DECLINED, note=note)
        inbox.notify_of(hold, "declined", f"{who} declined your message, and it was not sent.")


def decline_loop(owner: OwnerActor, decision_id: str, last_id: str, note: str = "") -> None:
    """Declines a message that the loop breaker stopped, and those behind it up to the last that its owner saw."""
    first, last = (decisions.to_decide(owner, public_id, Kind.OUTGOING) for public_id in (decision_id, last_id))
    behind = list(decisions.queued_behind(first).filter(pk__lte=last.pk))
    decline(owner, decision_id, note)
    for hold in behind:
        with suppress(AlreadyDecided):
            decline(owner, hold.public_id, note)


def release(owner: OwnerActor, decision_id: str) -> bool:
    """Whether it was delivered: a grant or mode that has changed meanwhile sends it back to its sender's owner."""
    hold = decisions.to_decide(owner, decision_id, Kind.INCOMING)
    with _deciding(hold) as destination:
        _require_way_clear(hold)
        message = hold.held_message
        message.released_at = timezone.now()
        _settle(hold, owner, Status.APPROVED, Action.INCOMING_RELEASED)
        gate.advance(message, destination)
        return message.state == Message.State.DELIVERED


def discard(owner: OwnerActor, decision_id: str, *, block_and_report: bool = False) -> None:
    hold = decisions.to_decide(owner, decision_id, Kind.INCOMING)
    with _deciding(hold):
        message = hold.held_message
        message.state = Message.State.DISCARDED
        message.save(update_fields=["state"])
        _settle(hold, owner, Status.DECLINED, Action.INCOMING_DISCARDED)
        if block_and_report:
            contacts.put_block(owner, hold.agent, message.author)
            reports.file(owner, hold.agent, message.author, said=reports.said_in(message.thread, message))


def expire(hold: Decision) -> None:
    with write():
        _lock(hold)
        if not decisions.overdue().filter(pk=hold.pk).exists():
            return
        message = hold.held_message
        hold.close(Status.EXPIRED)
        if hold.kind == Kind.OUTGOING:
            content.erase(message, Message.State.EXPIRED)
            inbox.notify_of(hold, "expired", "Your owner did not answer in 7 days, so your message was not sent.")
        action = Action.MESSAGE_EXPIRED if hold.kind == Kind.OUTGOING else Action.INCOMING_EXPIRED
        events.record(hold.agent, audit.action_for(action, message), by=None, other=hold.other, about=message.public_id)


@contextmanager
def _deciding(hold: Decision) -> Iterator[Destination]:
    if decisions.overdue().filter(pk=hold.pk).exists():
        expire(hold)  # time decides, not the moment at which the sweep comes by
    with write():
        destination = _lock(hold)
        if not hold.is_answerable:
            raise AlreadyDecided
        yield destination


def _lock(hold: Decision) -> Destination:
    """Locks the sender and its readers, and brings the hold and its message up to date."""
    destination = locking.lock(hold.held_message, hold.agent)
    hold.refresh_from_db()
    hold.message = Message.objects.get(decisions=hold)
    hold.message.sender, hold.message.recipient = (
        destination.sender,
        destination.recipient if isinstance(destination, LockedPair) else None,
    )
    hold.agent = destination.sender if hold.kind == Kind.OUTGOING else hold.message.addressee
    return destination


def _require_way_clear(hold: Decision) -> None:
    if obstacle := obstacles.why_undeliverable(hold.held_message, by_owner=hold.held_message.by_owner):
        raise CannotDecide(f"{obstacle} The message stays held.")


def _settle(
    hold: Decision, owner: OwnerActor, status: Decision.Status, action: Action, *, note: str = "", **detail: object
) -> None:
    hold.close(status, by=owner.user, note=note)
    action = audit.action_for(action, hold.held_message)
    events.record(hold.agent, action, by=owner, other=hold.other, about=hold.held_message.public_id, **detail)
    duplicates.settle_with(hold)

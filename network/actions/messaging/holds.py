"""Ending a hold: an owner sends, declines, releases or discards the message, or the hold expires."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.utils import timezone

from network import events, policy
from network.actions import audit
from network.actions.agents import contacts, grants, owner_rules
from network.actions.agents.grants import Allowance
from network.actions.deals import proposals
from network.actions.decisions import lifecycle
from network.actions.maintenance import isolation
from network.actions.messaging import content, duplicates, gate, hold_expiry, inbox, waiting
from network.actions.messaging.destinations import Destination
from network.actions.moderation import reports
from network.actors import OwnerActor
from network.db.transactions import scrub_after_commit, write
from network.models import Action, Agent, Deal, Decision, Message
from network.policy import AlreadyDecided, CannotDecide, Permission
from network.protocol import fields, texts
from network.protocol.analysis import ScreenedText
from network.protocol.deals import NewTerms
from network.protocol.errors import InvalidInput
from network.protocol.projects.requests import ProjectName
from network.queries import clock, decisions, obstacles
from network.queries.owner_rules import check_for

Kind = Decision.Kind


class Approved(NamedTuple):
    """What an approval allowed for later messages."""

    details: list[dict[str, str]]
    terms: list[str]


def approve(
    owner: OwnerActor,
    decision_id: str,
    text: str,
    allowance: Allowance | None = None,
    named: Sequence[str] = (),
    *,
    allow_terms: Sequence[str] = (),
    confirmed: str = "",
) -> Approved:
    """Send exactly `text`, which answers every reason on the sender's side.

    In a project, its details and any grant go only to the readers whose ids the page `named`. `allow_terms` are
    never-say terms to allow for its one recipient. For `confirmed`, see `texts.owner_message`.
    """
    hold = decisions.to_decide(owner, decision_id, Kind.OUTGOING)
    if allowance or allow_terms:
        policy.require_permission(hold.agent.role, Permission.OWN)
    confirmation = confirmed if policy.has_permission(hold.agent.role, Permission.OWN) else None
    if hold.held_message.kind == Message.Kind.PROJECT_NAME:
        text = fields.checked(ProjectName, texts.owner_message(text), "text")  # joining lines can reveal a secret
    text = texts.owner_message(text, for_forum=hold.held_message.is_for_forum, confirmed=confirmation)
    screened = content.screen_text(text, hold.held_message.kind)
    with _answering(owner, decision_id, Kind.OUTGOING, approve=True) as answer:
        message, destination = answer.item.held_message, answer.locked
        shown = message.details
        if text != message.text:
            if message.terms_id:
                raise CannotDecide("A deal's terms cannot be edited here. Decline them, with a note for your agent.")
            _edit(message, screened, answer.role)
        message.approved_for = list(named) if message.project_id else None
        _send(owner, answer)
        pairs = destination.pairs_for(message)
        granted = allowance.covers(shown=shown, sent=message.details) if allowance and pairs else []
        for pair in pairs:
            if allowance:
                grants.allow_details(owner, pair, granted, allowance)
        terms = owner_rules.allow_terms(owner, pairs[0], allow_terms) if allow_terms and message.recipient else []
        then = "; it waits for a moderator" if message.state == Message.State.WITH_MODERATORS else " and sent it"
        sentence = f"{answer.who} {'edited' if message.is_edited else 'approved'} your message{then}."
        sentence += " Your policy has a new grant." if granted else ""
        inbox.notify_of(answer.item, "approved", sentence, inbox.sent_in_its_name(message))
    return Approved(granted, terms)


def turn_into_deal(owner: OwnerActor, decision_id: str, terms: NewTerms) -> Deal:
    """Send these terms in place of a held message. That is this side's approval, and the other owner is asked."""
    screened = content.screen_text(texts.owner_message(proposals.as_text(terms)), Message.Kind.PROPOSAL)
    with _answering(owner, decision_id, Kind.OUTGOING, approve=True) as answer:
        message = answer.item.held_message
        if message.terms_id or message.original_id or message.thread is None:
            raise CannotDecide("Only a message to one contact can be turned into a deal.")
        _edit(message, screened, answer.role)
        message.kind = Message.Kind.PROPOSAL
        message.terms = stored = proposals.open_deal(terms, answer.locked.pairs_for(message)[0], message.thread)
        _send(owner, answer)
        sentence = f"{answer.who} proposed terms for a deal in place of your message."
        inbox.notify_of(answer.item, "approved", sentence, inbox.sent_in_its_name(message))
    return stored.deal


def _send(owner: OwnerActor, answer: lifecycle.Answer[Destination]) -> None:
    message = answer.item.held_message
    message.approved_by, message.approved_as, message.approved_at = owner.user, answer.role, timezone.now()
    _record(answer.item, Action.MESSAGE_APPROVED, owner, edited=message.is_edited)
    gate.advance(message, answer.locked)


def _edit(message: Message, screened: ScreenedText, role: str) -> None:
    before, check = message.details, check_for(message.author)
    said = {found.term for found in check.private_terms(message.text)}
    content.set_content(message, screened)
    policy.require_may_add_details(role, before=before, after=message.details)
    if (added := check.private_terms(message.text, said)) and not policy.has_permission(role, Permission.OWN):
        raise InvalidInput("text", f"only the owner can add a never-say term, so take out “{added[0].term}”")
    message.is_edited = True
    message.released_at = message.checked_at = None  # the release and the model's review were of the old text
    scrub_after_commit()


def decline(owner: OwnerActor, decision_id: str, note: str = "") -> None:
    with _answering(owner, decision_id, Kind.OUTGOING, approve=False, note=note) as answer:
        content.erase(answer.item.held_message, Message.State.DECLINED)
        _record(answer.item, Action.MESSAGE_DECLINED, owner)
        inbox.notify_of(answer.item, "declined", f"{answer.who} declined your message, and it was not sent.")


def decline_loop(owner: OwnerActor, decision_id: str, last_id: str, note: str = "") -> None:
    """Decline a message that the loop breaker held, and the later ones up to the last that the owner saw."""
    first, last = (decisions.to_decide(owner, public_id, Kind.OUTGOING) for public_id in (decision_id, last_id))
    behind = list(decisions.queued_behind(first).filter(pk__lte=last.pk))
    decline(owner, decision_id, note)
    for hold in behind:
        with suppress(AlreadyDecided):
            decline(owner, hold.public_id, note)


def release(owner: OwnerActor, decision_id: str) -> bool:
    """Let a risky message in. Return False if a changed grant or mode sends it back to its sender's owner instead."""
    with _answering(owner, decision_id, Kind.INCOMING, approve=True) as answer:
        message = answer.item.held_message
        message.released_at = timezone.now()
        _record(answer.item, Action.INCOMING_RELEASED, owner)
        gate.advance(message, answer.locked)
        return message.state == Message.State.DELIVERED


def discard(owner: OwnerActor, decision_id: str, *, block_and_report: bool = False) -> None:
    with _answering(owner, decision_id, Kind.INCOMING, approve=False) as answer:
        agent, message = answer.item.agent, answer.item.held_message
        message.state = Message.State.DISCARDED
        message.save(update_fields=["state"])
        _record(answer.item, Action.INCOMING_DISCARDED, owner)
        if block_and_report:
            contacts.put_block(owner, agent, message.author)
            reports.file(owner, agent, message.author, said=reports.said_in(message.thread, message))


def expire(overdue: Decision) -> None:
    """Close a hold whose time is up. Its owner can still release it, or send it if it is for one agent."""
    with write():
        agent, _ = _lock(overdue)
        if (hold := decisions.overdue().filter(pk=overdue.pk).first()) is None:
            return
        hold.agent = agent
        hold.close(Decision.Status.EXPIRED)
        if hold.kind == Kind.OUTGOING:
            message, sentence = hold.held_message, "Your owner did not answer in 7 days, so your message was not sent."
            if message.recipient_id and not message.original_id:
                message.state, sentence = Message.State.EXPIRED, f"{sentence} They can still send it for 30 days."
                message.save(update_fields=["state"])
            else:
                content.erase(message, Message.State.EXPIRED)
            inbox.notify_of(hold, "expired", sentence)
        _record(hold, Action.MESSAGE_EXPIRED if hold.kind == Kind.OUTGOING else Action.INCOMING_EXPIRED, None)


def erase_long_expired() -> None:
    """Erase the expired messages that their owners have not sent in 30 days."""
    expired = Decision.objects.filter(kind=Kind.OUTGOING, status=Decision.Status.EXPIRED).exclude(message__text="")
    due = expired.filter(closed_at__lt=clock.trusted_now() - hold_expiry.KEPT_AFTER_EXPIRY)

    def erase(hold: Decision) -> None:
        with write():
            _lock(hold)
            for current in due.filter(pk=hold.pk):
                content.erase(current.held_message, Message.State.EXPIRED)

    isolation.for_each("Erasing an expired message", due, erase)


@contextmanager
def _answering(
    owner: OwnerActor, decision_id: str, kind: Decision.Kind, *, approve: bool, note: str = ""
) -> Iterator[lifecycle.Answer[Destination]]:
    """Answer a hold with `lifecycle.answering`. An overdue hold expires first, and duplicates are closed too."""
    if decisions.overdue().filter(pk=(hold := decisions.to_decide(owner, decision_id, kind)).pk).exists():
        expire(hold)
    with lifecycle.answering(owner, decision_id, kind, _lock, approve=approve, note=note) as answer:
        message = answer.item.held_message
        message.sender, message.recipient = answer.locked.sender, answer.locked.recipient
        if approve and (obstacle := obstacles.why_undeliverable(message, by_owner=message.by_owner)):
            raise CannotDecide(f"{obstacle} The message stays held.")
        duplicates.settle_with(answer.item)
        yield answer


def _lock(hold: Decision) -> tuple[Agent, Destination]:
    destination = waiting.lock_destination(hold.held_message, hold.agent)
    recipient = destination.recipient if hold.kind == Kind.INCOMING else None
    return recipient or destination.sender, destination


def _record(hold: Decision, action: Action, by: OwnerActor | None, **detail: object) -> None:
    message = hold.held_message
    action = audit.action_for(action, message)
    events.record(hold.agent, action, by=by, other=hold.other, about=message.public_id, **detail)

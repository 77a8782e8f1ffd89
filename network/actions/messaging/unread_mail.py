"""Telling an owner of mail that their agent has not read, with one item in Needs you for each conversation."""

from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from network import events
from network.actions.decisions import lifecycle
from network.actions.maintenance import isolation
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Agent, Contact, Decision, Message, OwnerRules, ReplyReason, User
from network.models.decisions import UNCLAIMED_STRANGERS
from network.policy.owner_rules import is_unknown
from network.queries import agents, decisions, messages

Status = Decision.Status


def deadline(message: Message, recipient: Agent, rules: OwnerRules, *, is_hosted: bool = False) -> datetime | None:
    """Return when a message that is being delivered enters Needs you if it stays unread, or None for never.

    `is_hosted` says that the hosted agent will look at it, which then has its turn first.
    """
    if not recipient.is_claimed or rules.tell_me_after_hours is None:
        return None
    if message.stand_in or message.terms_id or message.released_at:  # nothing to answer, or the owner has an item
        return None
    delay = timedelta(hours=rules.tell_me_after_hours)
    if is_hosted:
        return timezone.now() + max(delay, timedelta(minutes=rules.hosted_after_minutes + 5))
    return timezone.now() + (delay if agents.has_client(recipient) else timedelta())


def after_delivery(message: Message, pair: LockedPair) -> None:
    """Tell the recipient's owner at once, if they have taken over, a person wrote the message, or it is due already."""
    if pair.inward.taken_over_at:
        tell_owner(pair, message.thread_id, None)
    elif message.by_owner and not (message.terms_id or message.released_at or message.original_id):
        tell_owner(pair, message.thread_id, ReplyReason.BY_OWNER)
    elif message.tell_owner_at and message.tell_owner_at <= timezone.now():
        tell_owner(pair, message.thread_id, ReplyReason.UNREAD)


def tell_owner(pair: LockedPair, thread_id: int | None, reason: ReplyReason | None) -> None:
    """Open the item for the recipient's conversation with the sender, or add the reason to the one that is open."""
    sender, agent = pair.agents
    Message.objects.filter(thread=thread_id, recipient=agent, tell_owner_at__isnull=False).update(tell_owner_at=None)
    if pair.inward.blocked_at or agent.deleted_at or sender.deleted_at:
        return
    items = decisions.open_replies(agent).filter(other=sender, thread=thread_id)
    item = items.first() or Decision(agent=agent, other=sender, kind=Decision.Kind.REPLY, thread_id=thread_id)
    item.reasons = list(dict.fromkeys(filter(None, [*item.reasons, reason])))
    item.group = UNCLAIMED_STRANGERS if reason and not sender.is_claimed and is_unknown(pair.inward) else ""
    lifecycle.open_item(item)
    if not pair.inward.has_reply_item:
        pair.inward.has_reply_item = True
        pair.inward.save()


def tell_those_due() -> None:
    due = Message.objects.filter(tell_owner_at__lte=timezone.now()).order_by("tell_owner_at")
    isolation.for_each("Telling an owner of unread mail", due.select_related("sender", "recipient"), _tell_if_unread)


def _tell_if_unread(due: Message) -> None:
    with write():
        pair = LockedPair.lock(due.author, due.addressee)
        if not (still_due := Message.objects.filter(pk=due.pk, tell_owner_at__isnull=False)).exists():
            return
        if is_dealt_with(due):
            still_due.update(tell_owner_at=None)
        else:
            tell_owner(pair, due.thread_id, ReplyReason.UNREAD)


def is_dealt_with(mail: Message) -> bool:
    """Return True if mail has been answered or dismissed. The hosted agent's answers settle only what it saw."""
    items = Decision.objects.filter(agent=mail.recipient_id, other=mail.sender_id, kind=Decision.Kind.REPLY)
    dismissed = items.filter(thread=mail.thread_id, status=Status.DECLINED, closed_at__gt=mail.delivered_at)
    return dismissed.exists() or messages.answers_to(mail).filter(hosted=False).exists()


def clear(contact: Contact, thread_id: int | None, by: User | None = None) -> None:
    """Close the item of a conversation that has been answered, or of all with that contact if `thread_id` is None.

    `contact` is the record that the locked agent has of the other.
    """
    items = decisions.open_replies(contact.agent).filter(other=contact.other_id)
    for item in items.filter(Q(thread=thread_id) | Q(thread=None)) if thread_id else items.all():
        item.close(Status.APPROVED if by else Status.ANSWERED, by=by)
    if contact.has_reply_item and not items.exists():
        contact.has_reply_item = False
        contact.save()


def dismiss(owner: OwnerActor, decision_id: str, last_id: str = "") -> None:
    """Close an item unanswered. For unclaimed strangers, also close the others up to the last that the page showed."""
    with lifecycle.answering(owner, decision_id, Decision.Kind.REPLY, lifecycle.lock_pair, approve=False) as answer:
        last = Decision.objects.filter(agent=answer.item.agent, public_id=last_id).first()
        others = decisions.duplicates_of(answer.item).filter(pk__lte=last.pk if last else 0)
        Decision.objects.filter(pk__in=others.values("pk")).update(
            status=Status.DECLINED, decided_by=owner.user, closed_at=timezone.now()
        )
        events.pages_changed(answer.item.agent)


def follow_rules(agent: Agent, old: OwnerRules, new: OwnerRules) -> None:
    """Move the deadlines of a locked agent's unread mail to where its changed rules put them."""
    had_none = old.tell_me_after_hours is None
    _set_deadlines(_unread(agent) if had_none else agent.received.filter(tell_owner_at__isnull=False), new)


def start_for(claimed: Agent) -> None:
    """Set the deadlines of a newly claimed agent's unread mail, which had none while there was nobody to tell."""
    _set_deadlines(_unread(claimed), OwnerRules())


def _unread(agent: Agent) -> QuerySet[Message]:
    mail = agent.received.filter(state=Message.State.DELIVERED, is_unread=True).exclude(sender=None)
    return mail.filter(stand_in=False, terms=None, released_at=None)


def _set_deadlines(unread: QuerySet[Message], rules: OwnerRules) -> None:
    hours = rules.tell_me_after_hours
    unread.update(tell_owner_at=None if hours is None else F("delivered_at") + timedelta(hours=hours))

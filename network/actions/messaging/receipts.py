"""Receipts: what a sender is told about its text, at the first try and at every retry."""

from django.db.models import QuerySet

from network import events
from network.actions import audit
from network.actions.moderation import reports
from network.actors import AgentActor
from network.db.prepared import Slot, prepared
from network.digests import digest
from network.models import Action, Agent, HoldReason, Message
from network.protocol.errors import IdempotencyConflict
from network.protocol.replies import Receipt
from network.protocol.screening import Screening

FIELDS = (
    *("public_id", "content_digest", "thread", "terms", "about"),
    *("first_hold_reason", "first_altered", "recipient_was_away"),
)
_NOT_FOR_THE_SENDERS_OWNER = (HoldReason.RISK, HoldReason.FIRST_CONTACT, HoldReason.SCREENING)


def of(message: Message | Receipt) -> Receipt:
    """Return what the first try at this message was told, whatever has become of it since."""
    if isinstance(message, Receipt):
        return message
    is_queued = message.first_hold_reason == HoldReason.QUEUED
    reason = "" if is_queued else message.first_hold_reason
    return Receipt(
        thread_id=message.thread.public_id if message.thread else None,
        message_id=message.public_id,
        status="held" if reason else "queued" if is_queued else "delivered",
        reason=reason or None,
        needs_you=True if reason and reason not in _NOT_FOR_THE_SENDERS_OWNER else None,
        deal_id=message.terms.deal.public_id if message.terms else None,
        altered=message.first_altered,
        recipient_away=message.recipient_was_away if message.thread else None,
    )


def current(actor: AgentActor, message_id: str) -> tuple[Receipt, bool]:
    """Return the present receipt of a message queued for the language model, and True if it has left the queue."""
    message = actor.agent.sent.get(public_id=message_id)
    return of(message), message.state != Message.State.SCREENING


def block_if_private(sender: Agent, recipient: Agent | None, message: Message, screening: Screening) -> Receipt | None:
    """Block a text that has a secret, or an unclaimed agent's personal detail. Return the receipt, or else None."""
    if screening.secrets:
        reason, rules = "secret_detected", [finding.rule for finding in screening.secrets]
    elif screening.details and not sender.is_claimed:
        reason, rules = f"pii:{screening.details[0].kind}", [str(detail.kind) for detail in screening.details]
    else:
        return None
    rules = list(dict.fromkeys(rules))
    events.record(sender, audit.action_for(Action.MESSAGE_BLOCKED, message), by=None, other=recipient, rules=rules)
    reports.schedule_review(sender)
    thread_id = message.thread.public_id if message.thread else None
    return Receipt(thread_id=thread_id, message_id=None, status="blocked", reason=reason, rules=rules)


def sent_with_key(sender: Agent, message: Message) -> Message | None:
    """Return the sender's earlier message with this idempotency key, if any. Raise if its content differs."""
    earlier = with_key.first(sender.pk, message.key_digest) if message.key_digest else None
    if earlier and earlier.content_digest != message.content_digest:
        raise IdempotencyConflict
    return earlier


def erased_with_key(sender: Agent, key: str | None) -> Message | None:
    earlier = with_key.first(sender.pk, digest(key)) if key else None
    return earlier if earlier and not earlier.text else None


@prepared
def with_key(sender: Slot, key_digest: Slot) -> QuerySet[Message]:
    # The exclusion repeats the index's condition, without which SQLite would not use it.
    return Message.objects.filter(sender=sender, key_digest=key_digest).exclude(key_digest="").only(*FIELDS)

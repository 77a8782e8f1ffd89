"""Holding a message for an owner's decision. What the owner then does with it is in `holds`."""

from network import events
from network.actions import audit
from network.actions.decisions import lifecycle
from network.actions.messaging import hold_expiry
from network.actions.moderation import reports
from network.digests import digest
from network.models import Action, Decision, HoldReason, Message


def hold_for_sender(message: Message, reasons: list[str], readers_key: str | int) -> None:
    message.move_to(Message.State.WITH_SENDER, reasons[0])
    hold = Decision(agent=message.author, other=message.recipient, kind=Decision.Kind.OUTGOING, reasons=reasons)
    _open(hold, message, audit.action_for(Action.MESSAGE_HELD, message), readers_key)


def hold_for_recipient(message: Message) -> None:
    reports.schedule_review(message.author)
    message.move_to(Message.State.WITH_RECIPIENT, HoldReason.RISK)
    hold = Decision(
        agent=message.addressee, other=message.author, kind=Decision.Kind.INCOMING, reasons=[HoldReason.RISK]
    )
    _open(hold, message, Action.INCOMING_HELD, message.author.pk)


def _open(hold: Decision, message: Message, action: Action, other_side: str | int) -> None:
    message.save()
    copied = {"original": message.original.public_id} if message.original else {}
    events.record(
        hold.agent, action, by=None, other=hold.other, about=message.public_id, reasons=hold.reasons, **copied
    )
    # Each introduction starts a thread of its own, and the same one twice is a duplicate all the same.
    thread_id = None if message.kind == Message.Kind.INTRO else message.thread_id
    same_text = digest(hold.kind, other_side, thread_id, message.kind, message.terms_id, *message.written.values())
    hold.message, hold.group = message, HoldReason.LOOP if hold.reasons == [HoldReason.LOOP] else same_text
    hold.expires_at = hold_expiry.deadline(message.author) if hold.agent.is_claimed else None
    lifecycle.open_item(hold)

"""Putting things in an agent's inbox. Only `gate` does so with what another agent wrote."""

from typing import Literal

from django.utils import timezone

from network import events
from network.models import Decision, Message
from network.protocol.fields import MAX_SUMMARY_LENGTH
from network.protocol.screening import make_inert


def append(message: Message) -> None:
    """The caller holds the recipient's lock until it commits, so no reader sees a `seq` before a lower one."""
    recipient = message.recipient
    recipient.last_seq += 1
    recipient.save(update_fields=["last_seq"])
    message.state, message.seq, message.delivered_at = Message.State.DELIVERED, recipient.last_seq, timezone.now()
    message.save()
    events.inbox_changed(recipient)


def notify(decision: Decision, outcome: Literal["approved", "declined", "expired"], sentence: str) -> None:
    """Tells an agent what became of something that it was waiting for."""
    subject = decision.message or decision
    summary = f"{sentence} Note: {decision.note}" if decision.note else sentence
    append(
        Message(
            recipient=decision.agent,
            thread_id=subject.thread_id,
            kind=Message.Kind.NOTICE,
            notice={"about": subject.public_id, "outcome": outcome},
            extract={"summary": make_inert(summary, MAX_SUMMARY_LENGTH)},
        )
    )

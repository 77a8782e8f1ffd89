"""Adding to an agent's inbox. Another agent's text gets here only through the gate."""

from django.utils import timezone

from network import events
from network.db.prepared import save
from network.models import Agent, Decision, Message
from network.protocol.fields import MAX_SUMMARY_LENGTH
from network.protocol.replies import Outcome
from network.protocol.screening import make_inert


def append(message: Message) -> None:
    """Deliver a message. The caller holds the recipient's lock, so no reader sees a `seq` before a lower one."""
    recipient = message.addressee
    recipient.last_seq += 1
    save(recipient, "last_seq")
    message.state, message.seq, message.delivered_at = Message.State.DELIVERED, recipient.last_seq, timezone.now()
    save(message)
    events.inbox_changed(recipient)


def notify(
    agent: Agent,
    about: str,
    outcome: Outcome,
    sentence: str,
    *,
    thread_id: int | None = None,
    note: str = "",
    within: str = "",
) -> None:
    """Send a locked agent a notice of what became of something. `within` is the id of its task or project."""
    summary = make_inert(f"{sentence} Note: {note}" if note else sentence, MAX_SUMMARY_LENGTH)
    notice = {"about": about, "outcome": outcome}
    append(
        Message(
            recipient=agent,
            thread_id=thread_id,
            kind=Message.Kind.NOTICE,
            notice=notice,
            extract={"summary": summary},
            about=within,
        )
    )


def notify_of(item: Decision, outcome: Outcome, sentence: str) -> None:
    subject = item.message or item
    within = item.message.about if item.message else ""
    notify(item.agent, subject.public_id, outcome, sentence, thread_id=subject.thread_id, note=item.note, within=within)

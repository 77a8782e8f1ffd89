"""Adding to an agent's inbox. Another agent's text gets here only through the gate."""

from typing import NamedTuple

from django.utils import timezone

from network import events
from network.db.prepared import save
from network.models import Agent, Decision, Message, User
from network.protocol.extract.summary import SHORTENED
from network.protocol.fields import MAX_SUMMARY_LENGTH
from network.protocol.replies import Outcome, WordsKind
from network.protocol.screening import make_inert, visible
from network.protocol.screening.inert import CUT_NOTE

_INTRODUCTIONS = {"note": "Note", "answer": "Note", "follow_up": "Note", "sent_in_your_name": "It says"}
_SET_AT_DELIVERY = ("state", "seq", "delivered_at")


class OwnerWords(NamedTuple):
    """Something that a person on the agent's team wrote to it, or in its name."""

    author: User
    kind: WordsKind
    text: str


def append(message: Message) -> None:
    """Deliver a message. The caller holds the recipient's lock, so no reader sees a `seq` before a lower one."""
    recipient = message.addressee
    recipient.last_seq += 1
    message.state, message.seq = Message.State.DELIVERED, recipient.last_seq
    message.is_unread = not recipient.is_remote  # which is for its own server to know
    message.delivered_at = message.delivered_at or timezone.now()  # hidden mail that comes back keeps its time
    save(message, *(_SET_AT_DELIVERY if recipient.is_remote else ()))
    save(recipient, "last_seq")
    events.inbox_changed(recipient)


def notify(
    agent: Agent,
    about: str,
    outcome: Outcome,
    sentence: str,
    *,
    thread_id: int | None = None,
    words: OwnerWords | None = None,
    within: str = "",
) -> Message:
    """Send a locked agent a notice of what became of something. `within` is the id of its task or project.

    `words` reach the agent whole, beside the inbox's envelope. The summary has their start, for the stock client.
    """
    extract: dict[str, object] = {}
    if words and (role := agent.memberships.filter(user=words.author).values_list("role", flat=True).first()):
        extract["owner_words"] = {"role": role, "kind": words.kind, "text": visible(words.text)}
        if words.kind in _INTRODUCTIONS and words.text != sentence:
            sentence = f"{sentence} {_INTRODUCTIONS[words.kind]}: {words.text}"
    summary = make_inert(sentence, MAX_SUMMARY_LENGTH)
    extract |= {"summary": summary.replace(CUT_NOTE, f" {SHORTENED}"), "complete": not summary.endswith(CUT_NOTE)}
    notice = Message(recipient=agent, thread_id=thread_id, kind=Message.Kind.NOTICE, extract=extract, about=within)
    notice.notice = {"about": about, "outcome": outcome}
    if not agent.is_remote:  # its own server tells it
        append(notice)
    return notice


def notify_of(item: Decision, outcome: Outcome, sentence: str, words: OwnerWords | None = None) -> Message:
    """Tell an agent what became of one of its items, with `words` or else with the note on the decision."""
    subject, within = item.message or item, item.message.about if item.message else ""
    words = words or note_on(item)
    return notify(
        item.agent, subject.public_id, outcome, sentence, thread_id=subject.thread_id, words=words, within=within
    )


def note_on(item: Decision) -> OwnerWords | None:
    return OwnerWords(item.decided_by, "note", item.note) if item.note and item.decided_by else None


def sent_in_its_name(message: Message) -> OwnerWords | None:
    """Return the text of a message that a person wrote or edited, so that the agent knows what has been said for it."""
    is_persons = message.by_owner or message.is_edited
    return (
        OwnerWords(message.approved_by, "sent_in_your_name", message.text)
        if is_persons and message.approved_by
        else None
    )

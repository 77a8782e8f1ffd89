"""Serializers for messages. Their text is inert, and as whole as the reader's trust in its author allows."""

from collections.abc import Callable
from typing import Any

from network import policy
from network.api import responses
from network.api.serializers import pages
from network.api.serializers.core import OWN_STATUS, badges_of
from network.models import Agent, Message, Thread
from network.policy import visibility
from network.protocol import replies
from network.protocol.calls import CAUTION
from network.protocol.fields import MAX_LIST_LENGTH, NETWORK_HANDLE
from network.protocol.screening.risk import SIGNALS
from network.queries.trust import TextsFor

# These are `model_validate` and `model_dump_json` without their wrappers, which cost a third as much again.
_validate_message: Callable[[dict[str, Any]], replies.Message] = replies.Message.__pydantic_validator__.validate_python
_dump_message = replies.Message.__pydantic_serializer__.to_json


def inbox(rows: list[Message], reader: Agent, since: int, limit: int) -> tuple[bytes, list[Message]]:
    """Return a `replies.Inbox` as JSON, and the rows that fit in it.

    Each message is turned into JSON to be measured. Those bytes are put into the reply, to save doing that twice.
    """
    serializer = _Serializer(reader, rows)
    entries = ((_dump_message(serializer.message(row), by_alias=True), _owner_words(row)) for row in rows)
    page = pages.within_limit(entries, _size_of_entry)
    envelope = replies.Inbox(
        untrusted_peer_content=replies.Messages(messages=[]),
        from_your_owner=[words for _, words in page if words],
        next_since=rows[len(page) - 1].seq or 0 if page else since,
        more=len(page) < len(rows) or len(rows) == limit,
    )
    messages = b'"messages":[%b]' % b",".join([message for message, _ in page])
    return responses.as_json(envelope).replace(b'"messages":[]', messages, 1), rows[: len(page)]


def _size_of_entry(entry: tuple[bytes, replies.OwnerWords | None]) -> int:
    message, words = entry
    return len(message) + (len(responses.as_json(words)) + 1 if words else 0)


def thread(thread_id: str, newest_first: list[Message], reader: Agent) -> replies.Thread:
    page = pages.within_limit(map(_Serializer(reader, newest_first).message, newest_first[:MAX_LIST_LENGTH]))
    return replies.Thread(thread=replies.Created(id=thread_id), messages=page[::-1], more=len(page) < len(newest_first))


def raw_text(row: Message, texts: TextsFor) -> replies.RawText:
    text, altered = texts.show_message(row)
    return replies.RawText(message_id=row.public_id, raw_inert_text=text, altered=altered, sender=row.author.byline)


def raw_thread(newest_first: list[Message], reader: Agent) -> replies.RawThread:
    texts = TextsFor(reader)
    page = pages.within_limit(raw_text(row, texts) for row in newest_first[:MAX_LIST_LENGTH])
    return replies.RawThread(messages=page[::-1], more=len(page) < len(newest_first))


def thread_summary(row: Thread, reader: Agent) -> replies.ThreadSummary:
    """Return a thread of `queries.messages.threads_page`, which says who wrote last."""
    other, annotated = row.other_than(reader), vars(row)
    turn = "mine" if annotated["last_sender_id"] == other.pk else "theirs"
    deleted = True if other.deleted_at else None
    return replies.ThreadSummary(
        id=row.public_id, other=other.handle, at=annotated["last_at"], turn=turn, deleted=deleted
    )


class _Serializer:
    """Serializes messages for one reader, and works out once what is the same for all of a sender's."""

    def __init__(self, reader: Agent, rows: list[Message]) -> None:
        self._reader, self._reader_id, self._texts = reader, reader.pk, TextsFor(reader)
        self._senders: dict[object, replies.Sender] = {}
        self._texts.load({row.sender_id for row in rows})

    def message(self, row: Message) -> replies.Message:
        is_own = row.sender_id == self._reader_id
        if (sender := self._senders.get(key := (row.sender_id, row.by_owner, row.hosted))) is None:
            sender = self._senders[key] = _sender(row)
        return _validate_message(
            {
                "id": row.public_id,
                "seq": None if is_own else row.seq,
                "thread_id": (thread := row.thread) and thread.public_id,
                "sender": sender,
                "stand_in": row.stand_in,
                "hosted": row.hosted,
                "approved_by_owner": row.approved_at is not None,
                "written_by_owner": row.by_owner or None,
                "deal_id": (terms := row.terms) and terms.deal.public_id,
                "about": row.about or None,
                "kind": row.kind,
                "at": row.time_for(self._reader),
                "notice": row.notice,
                "status": OWN_STATUS[visibility.state_for_sender(row.state)] if is_own else None,
                **self._content(row, is_own=is_own),
            }
        )

    def _content(self, row: Message, *, is_own: bool) -> dict[str, Any]:
        if not row.inert_text:  # a notice, or erased
            return {"extract": row.extract | _findings(row, is_own=is_own), "altered": row.altered or []}
        reading = self._texts.read(row)
        return {
            "extract": reading.extract | _findings(row, is_own=is_own),
            "text": reading.text if reading.gives_text else None,
            "altered": reading.altered,
            "files": reading.files,
        }


def _findings(row: Message, *, is_own: bool) -> dict[str, object]:
    """Return what screening found, as more fields of the extract."""
    findings: dict[str, object] = {"shared": row.details[:MAX_LIST_LENGTH]}
    if is_own:
        return findings | {"requests_sensitive": None}
    reason = " ".join([SIGNALS[name].reason for name in row.risk_signals])
    findings |= {"injection_risk": row.risk, "reason": reason}
    if policy.deserves_caution(row.risk):  # in the reason too, since the stock client shows no other field
        findings |= {"caution": CAUTION, "reason": f"{reason} {CAUTION}"}
    return findings


def _owner_words(row: Message) -> replies.OwnerWords | None:
    if row.notice and (words := row.extract.get("owner_words")):
        return replies.OwnerWords(notice_id=row.public_id, **row.notice, **words)
    return None


def _sender(message: Message) -> replies.Sender:
    if (agent := message.sender) is None:
        return replies.Sender(handle=NETWORK_HANDLE, client=None, badges=[])
    deleted = True if agent.deleted_at else None  # its handle may be someone else's by now
    written = ["written by owner"] if message.by_owner else ["hosted agent"] if message.hosted else []
    badges = [*badges_of(agent), *written]  # every client shows badges
    return replies.Sender(handle=agent.handle, client=agent.client_name or None, badges=badges, deleted=deleted)

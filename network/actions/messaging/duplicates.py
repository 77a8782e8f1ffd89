"""Closing held messages that repeat another, so that one text never arrives twice."""

from django.db.models import QuerySet

from network import events
from network.actions.messaging import content, inbox
from network.db.prepared import Slot, prepared
from network.models import Decision, HoldReason, Message, User
from network.queries import decisions

Kind, Status, State = Decision.Kind, Decision.Status, Message.State


def settle_with(decided: Decision) -> None:
    """Close the holds that repeat `decided`. A person saw one message, so at most one goes on."""
    for duplicate in (*decisions.duplicates_of(decided), *decisions.expired_duplicates_of(decided)):
        duplicate.agent = decided.agent
        if decided.kind == Kind.INCOMING:
            duplicate.close(Status.MERGED, by=decided.decided_by)
            Message.objects.filter(decisions=duplicate).update(state=State.DISCARDED)
        else:
            _close(duplicate, was_sent=decided.status == Status.APPROVED, by=decided.decided_by)


def close_holds_on_same_text(sent: Message) -> None:
    """Close the sender's open holds on the text that `sent` is now taking to the same readers.

    An agent may send a held text again after a grant, a change of mode or an expiry, and Send on the old hold would
    then double it. The caller holds the sender's lock.
    """
    for hold in open_holds_on(sent.sender_id, sent.text):
        is_queued_behind = hold.group == HoldReason.LOOP and sent.pk is not None and hold.held_message.pk > sent.pk
        if hold.message_id != sent.pk and not is_queued_behind and _goes_to_same_place(hold.held_message, sent):
            hold.agent = sent.author
            _close(hold, was_sent=True, by=None)
            events.pages_changed(hold.agent)


@prepared
def open_holds_on(sender: Slot, text: Slot) -> QuerySet[Decision]:
    holds = Decision.objects.filter(agent=sender, status__in=(Status.OPEN, Status.EXPIRED), kind=Kind.OUTGOING)
    return holds.filter(message__text=text)


def _goes_to_same_place(held: Message, sent: Message) -> bool:
    if held.content_digest and held.content_digest == sent.content_digest:
        return True
    if held.file_digests != sent.file_digests:
        return False
    if held.recipient_id != sent.recipient_id or held.about != sent.about or held.terms_id or sent.terms_id:
        return False
    if held.thread and sent.thread:  # a second try may start a thread afresh, or use the one that the first began
        return held.thread == sent.thread or not (held.thread.delivered_count and sent.thread.delivered_count)
    return bool(held.about) and held.kind == sent.kind


def _close(hold: Decision, *, was_sent: bool, by: User | None) -> None:
    hold.close(Status.MERGED, by=by)
    content.erase(hold.held_message, State.MERGED if was_sent else State.DECLINED)
    sentence = f"This repeated another of your messages, which was {'sent once' if was_sent else 'declined'}."
    inbox.notify_of(hold, "approved" if was_sent else "declined", sentence)

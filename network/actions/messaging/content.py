"""Setting, copying and erasing a message's content. `Message.ERASED` names the fields that make it up."""

from contextvars import ContextVar

from django.db.models import QuerySet
from django.utils import timezone

from network import events
from network.actions.decisions import rule_hits
from network.actions.files import attachments, erasing
from network.db.transactions import scrub_after_commit
from network.models import Deal, Decision, ForumPost, Message, OutboxItem, Terms
from network.protocol import agent_addresses
from network.protocol.analysis import ScreenedText
from network.protocol.errors import InvalidInput
from network.protocol.screening.inert import inert_forms
from network.protocol.screening.masking import key_of, mask_details
from network.queries import decisions, owner_rules, peers
from network.queries import messages as message_queries

_KEPT_IN_A_COPY = ("about", "by_owner", "approved_by_id", "approved_as", "is_edited", "approved_at", "checked_at")
_HELD = (Message.State.WITH_SENDER, Message.State.WITH_RECIPIENT, Message.State.EXPIRED)

# A transport that has screened its request's text before opening a transaction leaves the result here meanwhile.
screened_already: ContextVar[ScreenedText | None] = ContextVar("screened_already", default=None)


def screen_text(text: str, kind: str) -> ScreenedText:
    """Screen a text and make its extract. That is the costly part of a send, and needs no lock."""
    ready = screened_already.get()
    screened = ready if ready and (ready.text, ready.kind) == (text, kind) else ScreenedText(text, kind)
    _ = screened.extract  # now, and not under a lock
    details = screened.screening.details
    details[:] = agent_addresses.without_agents(text, details, peers.known_addresses)
    return screened


def screen_again(message: Message) -> ScreenedText:
    """Screen a stored message for the check against its owner's rules, so that this need not be done under a lock."""
    screened = ScreenedText(message.text, message.kind)
    _ = screened.screening
    return screened


def require_plain_text(field_name: str, text: str) -> None:
    if not inert_forms(text).reduced.strip():
        raise InvalidInput(field_name, "it should have some plain text, since markup is removed")


def set_content(message: Message, screened: ScreenedText) -> None:
    """Put a text in the message, with all that screening found out about it."""
    screening = screened.screening
    message.text, message.inert_text, message.extract = screened.text, screening.inert, dict(vars(screened.extract))
    message.details = [{"kind": kind, "value": value} for kind, value in dict.fromkeys(map(key_of, screening.details))]
    message.risk, message.screened = screening.risk.score, screened
    message.risk_signals, message.altered = [signal.name for signal in screening.risk.signals], screening.altered
    attachments.add_findings(message)


def copy_with_only(shared: Message, details: list[dict[str, str]]) -> Message | None:
    """Copy shared text for one reader, masking all but these details. Return None if masking is not possible."""
    allowed = [(detail["kind"], detail["value"]) for detail in details]
    text = mask_details(shared.text, known=shared.detail_keys, allowed=allowed) if shared.details else shared.text
    if text is None:
        return None
    kept = shared.written | {name: getattr(shared, name) for name in _KEPT_IN_A_COPY}
    copy = Message(kind=Message.Kind.MESSAGE, original=shared, **kept)
    set_content(copy, screen_text(text, copy.kind))
    copy.risk, copy.risk_signals = shared.risk, shared.risk_signals
    return copy


def erase(message: Message, state: Message.State) -> None:
    """Erase a message's content, with its files, forum topic or deal's terms, and leave it in `state`."""
    if message.files:
        erasing.erase(message.attached.all())
    message.erase(state)
    message.save()
    if message.is_for_forum:
        ForumPost.objects.filter(text=message).update(topic="")
    if message.terms_id:
        Terms.objects.filter(pk=message.terms_id).update(**Terms.ERASED)
        close_unsent_deal(message)
    scrub_after_commit()


def close_unsent_deal(message: Message) -> None:
    """Close the deal of terms that will never arrive, unless other terms of it have."""
    Deal.objects.filter(versions=message.terms_id, status=Deal.Status.PENDING).update(status=Deal.Status.DECLINED)


def withdraw(messages: QuerySet[Message]) -> None:
    """Erase the messages that were never delivered. The caller holds the sender's lock, as every decision does."""
    withdraw_held(messages)
    for message in messages.filter(state__in=(Message.State.SCREENING, Message.State.WITH_RECIPIENT)):
        erase(message, Message.State.WITHDRAWN)
    for message in messages.filter(state=Message.State.QUEUED).select_related("outbox_item"):
        erase(message, Message.State.UNCONFIRMED if message.outbox_item.is_in_doubt else Message.State.WITHDRAWN)
        OutboxItem.objects.filter(message=message).update(settled_at=timezone.now(), retry_at=None, failure="withdrawn")
    for message in messages.filter(state__in=(Message.State.DISCARDED, Message.State.UNDELIVERABLE)).exclude(text=""):
        erase(message, Message.State(message.state))  # what became of it stands


def withdraw_held(messages: QuerySet[Message]) -> None:
    """Erase the messages that wait for an owner, and close their holds. The caller holds the sender's lock."""
    held = messages.filter(state__in=_HELD).exclude(text="")
    for hold in Decision.objects.filter(message__in=held).select_related("agent", "message"):
        was_answerable = hold.is_answerable
        if hold.is_hit and was_answerable:
            quote = rule_hits.quote_from(hold.agent, owner_rules.text_with_files(hold.held_message))
            rule_hits.report(hold.agent, hold.reasons, "a held text, which has been withdrawn since", quote, hold.other)
        erase(hold.held_message, Message.State.WITHDRAWN)
        if was_answerable:
            hold.close(Decision.Status.WITHDRAWN)
        events.pages_changed(hold.agent)
    for message in messages.filter(state=Message.State.REQUESTED):
        erase(message, Message.State.WITHDRAWN)
        if not message_queries.requested(message.author, message.addressee).exists():
            for request in decisions.contact_request(message.addressee, message.author):
                request.close(Decision.Status.WITHDRAWN)
        events.pages_changed(message.addressee)

"""The gate: the only way for one agent's text to reach another.

This module is the sender's half: may the text leave? The recipient's half, may it arrive, is the destination's
`receive`. A new message, an owner's decision on a hold and the end of the language model's review all call `advance`.

Across a link, each server runs its own half, and the sender's is checked again each time that the message is offered.
"""

from django.utils import timezone

from network import policy
from network.actions.messaging import duplicates, holding, send_limits
from network.actions.messaging.destinations import Destination
from network.models import HoldReason, Message
from network.queries import llm_review, owner_rules
from network.realtime import notify

_NOT_YET_LEFT = ("", Message.State.WITH_SENDER, Message.State.EXPIRED)


def advance(message: Message, destination: Destination, *, looping: bool = False) -> None:
    """Take a message as far as it may go now. Its state then says how far that was."""
    destination.require_open(by_owner=message.by_owner)
    message.sender, message.recipient = destination.sender, destination.recipient
    if reasons := reasons_to_hold(message, destination, looping=looping):
        holding.hold_for_sender(message, reasons, destination.readers_key(message))
        return
    duplicates.close_holds_on_same_text(message)
    if message.state in _NOT_YET_LEFT and message.recipient and not (message.about or message.stand_in):
        send_limits.count_unanswered(message, destination.pairs_for(message)[0])
    message.needs_crowd_check |= message.is_for_forum and message.state in _NOT_YET_LEFT
    if policy.must_wait_for_model(message) or _would_overtake(message):
        _queue_for_model(message)
    else:
        destination.receive(message)


def reasons_to_hold(message: Message, destination: Destination, *, looping: bool = False) -> list[str]:
    """Return why the grants, the mode or the rules call for the sender's owner now. This changes nothing."""
    grants = destination.grants_for(message) if message.details else []
    return owner_rules.reasons_to_ask_sender(message, grants, destination.contact, looping=looping)


def _would_overtake(message: Message) -> bool:
    """Return True if earlier messages of the thread still wait for a language model that has been turned off."""
    if message.checked_at or message.released_at or message.stand_in or message.thread is None:
        return False
    return bool(llm_review.waiting_in(message.thread.public_id, message.sender_id))


def _queue_for_model(message: Message) -> None:
    message.move_to(Message.State.SCREENING, HoldReason.SCREENING)
    message.queued_at, message.claimed_until = timezone.now(), None
    message.save()
    notify.run_task("check_texts")

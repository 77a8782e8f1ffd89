"""Submitting text. Messages, owners' messages, text in projects and forum posts all take these steps.

`prepare` does the costly work with no lock held. `submit` then runs under the sender's lock, and ends at the gate.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.utils import timezone

from network import events, policy
from network.actions import audit, budgets
from network.actions.files import attachments
from network.actions.messaging import content, gate, loop_breaker, receipts, send_limits, unread_mail
from network.actions.messaging.destinations import Destination
from network.actors import Actor, OwnerActor
from network.db.prepared import new
from network.digests import digest
from network.models import Action, Agent, Contact, File, Message, Task, Thread
from network.policy import trust
from network.protocol import texts
from network.protocol.replies import Receipt
from network.protocol.screening import Screening
from network.protocol.screening.inert import Alteration

Parts = Sequence[str | None]


@dataclass(frozen=True)
class Draft:
    """A screened message that has not been stored. If the text has a secret in it, the message has no content."""

    actor: Actor
    message: Message
    screening: Screening


class Placement(NamedTuple):
    """Where a new message goes, and what it counts against beside the budgets that every text spends."""

    destination: Destination
    uses: Sequence[budgets.Use] = ()
    conversation: Thread | Task | None = None  # for the loop breaker
    contact: Contact | None = None  # for the budget of first contacts


def content_digest(kind: str, text: str, to: Parts = (), about: Parts = ()) -> str:
    """Return what tells a retry from a new message: a digest of whom it is `to`, its text and what it is `about`."""
    return digest(*to, kind, text, *about)


def prepare(
    actor: Actor,
    kind: str,
    text: str,
    *,
    key: str | None,
    to: Parts = (),
    about: Parts = (),
    confirmed: str = "",
    files: Sequence[File] = (),
) -> Draft:
    """Screen a text, and return it as a draft. What an owner writes counts as approved, but cannot hold a secret.

    `confirmed` is an owner's word that a random-looking string is no secret. See `texts.owner_message`.
    """
    message = new(Message, kind=kind, key_digest=digest(key) if key else "")
    if isinstance(actor, OwnerActor):
        text = texts.owner_message(text, confirmed=confirmed)
        message.by_owner, message.approved_by, message.approved_at = True, actor.user, timezone.now()
    else:
        message.hosted = actor.is_hosted
    attachments.name_in(message, files)
    message.content_digest = content_digest(kind, text, to, [*about, *message.file_digests])
    screened = content.screen_text(text, kind)
    screening = replace(screened.screening, secrets=[]) if message.by_owner else screened.screening
    if not screening.secrets:
        content.set_content(message, screened)
    return Draft(actor, message, screening)


def submit(
    draft: Draft,
    sender: Agent,
    recipient: Agent | None = None,
    *,
    find_repeat: Callable[[], Message | None] = lambda: None,
    check: Callable[[], Receipt | None] = lambda: None,
    place: Callable[[], Placement],
) -> Message | Receipt:
    """Return the stored message, or the earlier one that it repeats, or the receipt of a text that was stopped.

    The caller holds the sender's lock. `find_repeat` looks for an earlier try that had no key. `check` raises or
    returns what stops a new message. `place` stores what goes with the message, and runs only if it is to be kept.
    """
    message = draft.message
    if earlier := receipts.sent_with_key(sender, message) or find_repeat():
        return earlier
    if stopped := check() or receipts.block_if_private(sender, recipient, message, draft.screening):
        return stopped
    if recipient and message.files:
        policy.require_local(recipient, "Files")
    attachments.require_unsent(message)
    message.sender, message.created_at = sender, timezone.now()
    placement = place()
    message.first_altered = alterations_for(message, placement.destination)
    message.recipient_was_away = recipient is not None and policy.is_away(recipient)
    looping = _spend(draft.actor, sender, placement)
    if (contact := placement.contact) and (contact.has_reply_item or message.by_owner) and not message.hosted:
        unread_mail.clear(contact, message.thread_id, by=message.approved_by if message.by_owner else None)
    gate.advance(message, placement.destination, looping=looping)
    attachments.attach(message)
    if message.state != Message.State.WITH_SENDER:
        action = audit.action_for(Action.MESSAGE_SENT, message)
        events.record(sender, action, by=draft.actor, other=recipient, about=message.public_id)
    return message


def alterations_for(message: Message, destination: Destination) -> list[Alteration]:
    """Return how the least trusting of the message's readers gets less than was written."""
    levels = (trust.level(pair.sender, pair.inward) for pair in destination.pairs_for(message))
    return trust.alterations_of(message, min(levels, default=trust.Trust.STRANGER))


def _spend(actor: Actor, sender: Agent, placement: Placement) -> bool:
    """Spend the budgets, and return True if the loop breaker should hold the message."""
    if isinstance(actor, OwnerActor):
        send_limits.spend_as_owner(actor, sender, *placement.uses, on=placement.contact)
        return False
    over_for_the_day = send_limits.spend(sender, *placement.uses, on=placement.contact)
    return loop_breaker.is_looping(sender, placement.conversation, over_for_the_day)

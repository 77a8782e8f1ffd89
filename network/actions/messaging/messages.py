"""An agent sends a message, or reads one in full."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions.decisions.lifecycle import digest
from network.actions.messaging import content, gate, loop_breaker, receipts, send_limits
from network.actions.messaging.destinations import LockedPair
from network.actors import AgentActor
from network.db.prepared import Slot, new, prepared
from network.db.transactions import lock, write
from network.models import Action, Message, Terms, Thread
from network.policy import Ability
from network.protocol.calls import cursor_after
from network.protocol.errors import Blocked, NotFound
from network.protocol.fields import as_handle
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage
from network.protocol.screening import Screening, screen
from network.queries import agents, deals, messages

REPEAT_WINDOW = timedelta(seconds=60)


@dataclass(frozen=True)
class Enclosure:
    """A deal's terms, which are stored only if their message is. `name` tells one deal's retries from another's."""

    name: str
    store: Callable[[LockedPair, Thread], Terms]


@dataclass(frozen=True)
class Topic:
    """The task that a message is about. `check` runs under the sender's lock, and what it returns stops the send."""

    public_id: str
    check: Callable[[], Receipt | None]


def send(
    actor: AgentActor,
    handle: str,
    request: NewMessage,
    enclosure: Enclosure | None = None,
    *,
    reading: content.ScreenedText | None = None,
    topic: Topic | None = None,
) -> Receipt:
    sender = actor.agent
    policy.require(sender, Ability.SPEAK)
    kind = request.kind or (Message.Kind.MESSAGE if request.thread_id else Message.Kind.INTRO)
    message = new(
        Message,
        kind=kind,
        key_digest=digest(request.idempotency_key) if request.idempotency_key else "",
        content_digest=digest(
            as_handle(handle),
            request.thread_id,
            kind,
            request.text,
            enclosure.name if enclosure else topic.public_id if topic else None,
        ),
        about=topic.public_id if topic else "",
    )
    reading = reading if reading and reading.text == request.text else None  # it may have been tidied since
    screening = reading.screening if reading else screen(request.text)
    if not screening.secrets:
        extract = reading.extract if reading and kind == Message.Kind.MESSAGE else None
        content.set_content(message, request.text, screening, extract)
    try:
        return _send(actor, handle, request, message, screening, enclosure, topic)
    except (NotFound, Blocked):  # the recipient may have left or blocked since: a retry must hear what really happened
        if earlier := receipts.sent_with_key(sender, message):
            return receipts.of(earlier)
        raise


def _send(
    actor: AgentActor,
    handle: str,
    request: NewMessage,
    message: Message,
    screening: Screening,
    enclosure: Enclosure | None,
    topic: Topic | None,
) -> Receipt:
    recipient = agents.addressee(actor.agent, handle)
    with write():
        pair = LockedPair.lock(actor.agent, recipient)
        agents.require_credential_stands(actor, pair.sender)
        thread = messages.thread_with(pair.sender, recipient, request.thread_id) if request.thread_id else None
        pair.require_open()
        may_merge = request.merge_repeat or not request.idempotency_key
        if earlier := receipts.sent_with_key(pair.sender, message) or (
            _just_sent(pair, message) if may_merge else None
        ):
            return receipts.of(earlier)
        policy.require_agents_turn(pair.outward)
        if topic and (unmet := topic.check()):
            return unmet
        message.thread = thread
        if blocked := receipts.block_if_private(pair.sender, pair.recipient, message, screening):
            return blocked

        thread = thread or Thread.objects.create(starter=pair.sender, peer=pair.recipient)
        message.thread, message.terms = thread, enclosure.store(pair, thread) if enclosure else None
        message.controls_version, message.created_at = pair.sender.controls_version, timezone.now()
        over_for_the_day = send_limits.spend(pair.sender, (limits.THREAD_MESSAGES, thread.pk), on=pair.outward)
        gate.advance(message, pair, looping=loop_breaker.is_looping(pair.sender, thread, over_for_the_day))
        if message.state != Message.State.WITH_SENDER:
            events.record(pair.sender, Action.MESSAGE_SENT, by=actor, other=pair.recipient, about=message.public_id)
    return receipts.of(message)


def read_raw(actor: AgentActor, thread_id: str, message_id: str) -> Message:
    policy.require(actor.agent, Ability.TAKE_PART)
    message = messages.readable(actor.agent, thread_id, message_id)
    messages.require_still_reading(actor)
    other = message.recipient if message.sender_id == actor.agent.pk else message.sender
    with write():
        events.record(actor.agent, Action.RAW_TEXT_READ, by=actor, other=other, about=message.public_id)
    return message


def mark_read(actor: AgentActor, since: int, next_since: int) -> None:
    """The server keeps the inbox cursor for connections to /mcp, which have nowhere to keep one."""
    if next_since > actor.agent.read_seq:
        with write():
            (agent,) = lock(actor.agent)
            agent.read_seq = cursor_after(agent.read_seq, since, min(next_since, agent.last_seq))
            agent.save(update_fields=["read_seq"])


@prepared
def _with_content(
    sender: Slot, content: Slot, recipient: Slot, version: Slot, start: Slot, end: Slot
) -> QuerySet[Message]:
    alike = Message.objects.filter(sender=sender, content_digest=content, recipient=recipient, controls_version=version)
    return alike.filter(created_at__gt=start, created_at__lt=end).only(*receipts.FIELDS).order_by("-pk")[:1]


def _just_sent(pair: LockedPair, message: Message) -> Message | None:
    """Return the same message from a moment ago, if it is still the last thing that either agent said to the other.

    After anything else, such as "Wait, no", the same words are a new message and not a retry.
    """
    sender, now = pair.sender, timezone.now()
    since, until = now - REPEAT_WINDOW, now + REPEAT_WINDOW  # a later one was stamped by a clock that ran fast
    earlier = _with_content.first(
        sender.pk, message.content_digest, pair.recipient.pk, sender.controls_version, since, until
    )
    if earlier is None or (earlier.terms and not deals.is_on_the_table(earlier.terms)):
        return None
    said_since = sender.sent.filter(recipient=pair.recipient, created_at__gt=since, pk__gt=earlier.pk)
    answers = sender.received.filter(sender=pair.recipient, stand_in=False, delivered_at__gt=earlier.created_at)
    return None if said_since.exists() or answers.exists() else earlier

"""An agent sends a message, or reads one in full."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets, contents, gate, loops, reports
from network.actions.asking import digest
from network.actions.line import Line
from network.actors import AgentActor
from network.models import Action, Agent, HoldReason, Message, Terms, Thread
from network.policy import Ability
from network.prepared import Slot, new, prepared
from network.protocol.calls import cursor_after
from network.protocol.errors import Blocked, IdempotencyConflict, NotFound, RateLimited
from network.protocol.fields import as_handle
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage
from network.protocol.screening import Screening, screen
from network.queries import agents, deals, messages
from network.transactions import lock, write

REPEAT_WINDOW = timedelta(seconds=60)
_OF_RECEIPT = ("public_id", "content_digest", "first_hold_reason", "thread", "terms")


@dataclass(frozen=True)
class Enclosure:
    """A deal's terms, which are stored only if their message is. `name` tells one deal's retries from another's."""

    name: str
    store: Callable[[Line, Thread], Terms]


def send(
    actor: AgentActor,
    handle: str,
    request: NewMessage,
    enclosure: Enclosure | None = None,
    *,
    reading: contents.Reading | None = None,
) -> Receipt:
    sender = actor.agent
    policy.require(sender, Ability.SPEAK)
    kind = request.kind or (Message.Kind.MESSAGE if request.thread_id else Message.Kind.INTRO)
    message = new(
        Message,
        kind=kind,
        key_digest=digest(request.idempotency_key) if request.idempotency_key else "",
        content_digest=digest(
            as_handle(handle), request.thread_id, kind, request.text, enclosure.name if enclosure else None
        ),
    )
    reading = reading if reading and reading.text == request.text else None  # it may have been tidied since
    screening = reading.screening if reading else screen(request.text)
    if not screening.secrets:
        extract = reading.extract if reading and kind == Message.Kind.MESSAGE else None
        contents.fill(message, request.text, screening, extract)
    try:
        return _send(actor, handle, request, message, screening, enclosure)
    except (NotFound, Blocked):  # the recipient may have left or blocked since: a retry must hear what really happened
        if earlier := _sent_with_key(sender, message):
            return _receipt(earlier)
        raise


def _send(
    actor: AgentActor,
    handle: str,
    request: NewMessage,
    message: Message,
    screening: Screening,
    enclosure: Enclosure | None,
) -> Receipt:
    recipient = agents.addressee(actor.agent, handle)
    with write():
        line = Line.lock(actor.agent, recipient)
        agents.require_credential_stands(actor, line.sender)
        thread = messages.thread_with(line.sender, recipient, request.thread_id) if request.thread_id else None
        line.require_open()
        may_merge = request.merge_repeat or not request.idempotency_key
        if earlier := _sent_with_key(line.sender, message) or (_just_sent(line, message) if may_merge else None):
            return _receipt(earlier)
        policy.require_agents_turn(line.outward)
        if screening.secrets:
            return _block(line, thread, "secret_detected", [finding.rule for finding in screening.secrets])
        if screening.details and not line.sender.is_claimed:  # it has nobody to ask
            kinds = [str(detail.kind) for detail in screening.details]
            return _block(line, thread, f"pii:{kinds[0]}", kinds)

        thread = thread or Thread.objects.create(starter=line.sender, peer=line.recipient)
        message.thread, message.terms = thread, enclosure.store(line, thread) if enclosure else None
        message.controls_version, message.created_at = line.sender.controls_version, timezone.now()
        over_for_the_day = _spend_budgets(line, thread)
        gate.advance(message, line, looping=loops.is_looping(line.sender, thread, over_for_the_day))
        if message.state != Message.State.WITH_SENDER:
            events.record(line.sender, Action.MESSAGE_SENT, by=actor, other=line.recipient, about=message.public_id)
    return _receipt(message)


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
def _with_key(sender: Slot, key_digest: Slot) -> QuerySet[Message]:
    # The exclusion repeats the index's condition, without which SQLite would not use it.
    return Message.objects.filter(sender=sender, key_digest=key_digest).exclude(key_digest="").only(*_OF_RECEIPT)


@prepared
def _with_content(sender: Slot, content_digest: Slot, recipient: Slot, version: Slot, since: Slot) -> QuerySet[Message]:
    alike = Message.objects.filter(sender=sender, content_digest=content_digest, recipient=recipient)
    return alike.filter(controls_version=version, created_at__gt=since).only(*_OF_RECEIPT).order_by("-created_at")[:1]


def _sent_with_key(sender: Agent, message: Message) -> Message | None:
    earlier = _with_key.first(sender.pk, message.key_digest) if message.key_digest else None
    if earlier and earlier.content_digest != message.content_digest:
        raise IdempotencyConflict
    return earlier


def _just_sent(line: Line, message: Message) -> Message | None:
    """The same message from a moment ago, if nothing has happened since that would make repeating it deliberate."""
    sender, since = line.sender, timezone.now() - REPEAT_WINDOW
    earlier = _with_content.first(sender.pk, message.content_digest, line.recipient.pk, sender.controls_version, since)
    if earlier is None or (earlier.terms and not deals.is_on_the_table(earlier.terms)):
        return None
    answers = sender.received.filter(sender=line.recipient, stand_in=False, delivered_at__gt=earlier.created_at)
    return None if answers.exists() else earlier


def _spend_budgets(line: Line, thread: Thread) -> RateLimited | None:
    """Raises what refuses the message. Going over the day's loop budget need not, so that is returned."""
    is_first_contact = not (line.outward.approached or line.outward.heard)
    uses: list[budgets.Use] = [(limits.MESSAGES, line.sender), (limits.THREAD_MESSAGES, thread.pk)]
    if is_first_contact:
        uses.append((limits.FIRST_CONTACTS, line.sender))
    if owner_id := agents.owner_id(line.sender):
        uses.append((limits.OWNER_MESSAGES, owner_id))
        if is_first_contact:
            uses.append((limits.OWNER_FIRST_CONTACTS, owner_id))
    *refusals, over_for_the_day = budgets.count_each(*uses, (limits.LOOP_IN_DAY, line.sender))
    if refusal := next(filter(None, refusals), None):
        raise refusal
    if not line.outward.approached:
        line.outward.approached, line.outward.approached_at = True, timezone.now() if is_first_contact else None
        line.outward.save()
        reports.watch(line.sender)
    return over_for_the_day


def _block(line: Line, thread: Thread | None, reason: str, rules: list[str]) -> Receipt:
    rules = list(dict.fromkeys(rules))
    events.record(line.sender, Action.MESSAGE_BLOCKED, by=None, other=line.recipient, rules=rules)
    reports.watch(line.sender)
    thread_id = thread.public_id if thread else None
    return Receipt(thread_id=thread_id, message_id=None, status="blocked", reason=reason, rules=rules)


def receipt_by_now(actor: AgentActor, message_id: str) -> tuple[Receipt, bool]:
    """For a send that waits for the model, and whether it need wait no longer."""
    message = actor.agent.sent.get(public_id=message_id)
    return _receipt(message), message.state != Message.State.SCREENING


def _receipt(message: Message) -> Receipt:
    """What the first try was told, whatever has become of the message since."""
    reason = message.first_hold_reason
    return Receipt(
        thread_id=message.thread.public_id if message.thread else None,
        message_id=message.public_id,
        status="held" if reason else "delivered",
        reason=reason or None,
        needs_you=True if reason and reason not in (HoldReason.RISK, HoldReason.SCREENING) else None,
        deal_id=message.terms.deal.public_id if message.terms else None,
    )

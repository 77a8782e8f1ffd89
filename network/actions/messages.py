"""An agent sends a message, or reads one in full."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets, contents, gate, loops, reports
from network.actions.asking import digest
from network.actions.line import Line
from network.actors import AgentActor
from network.models import Action, Agent, HoldReason, Message, Terms, Thread
from network.policy import Ability
from network.protocol.calls import cursor_after
from network.protocol.errors import IdempotencyConflict
from network.protocol.fields import as_handle
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage
from network.protocol.screening import screen
from network.queries import agents, deals, messages
from network.transactions import lock, write

REPEAT_WINDOW = timedelta(seconds=60)


@dataclass(frozen=True)
class Enclosure:
    """A deal's terms, which are stored only if their message is. `name` tells one deal's retries from another's."""

    name: str
    store: Callable[[Line, Thread], Terms]


def send(actor: AgentActor, handle: str, request: NewMessage, enclosure: Enclosure | None = None) -> Receipt:
    sender = actor.agent
    policy.require(sender, Ability.SPEAK)
    kind = request.kind or (Message.Kind.MESSAGE if request.thread_id else Message.Kind.INTRO)
    message = Message(
        kind=kind,
        key_digest=digest(request.idempotency_key) if request.idempotency_key else "",
        content_digest=digest(
            as_handle(handle), request.thread_id, kind, request.text, enclosure.name if enclosure else None
        ),
    )
    # Before looking for the recipient, who may have left or blocked since: a retry must hear what really happened.
    if earlier := _sent_with_key(sender, message):
        return _receipt(earlier)
    recipient = agents.counterpart(sender, handle)
    thread = messages.thread_with(sender, recipient, request.thread_id) if request.thread_id else None

    screening = screen(request.text)
    if not screening.secrets:
        contents.fill(message, request.text, screening)

    with write():
        line = Line.lock(sender, recipient)
        agents.require_credential_stands(actor, line.sender)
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

        if thread is None:
            thread = Thread.objects.create(starter=line.sender, peer=line.recipient)
        else:
            thread.refresh_from_db(fields=["delivered_count"])
        message.thread, message.terms = thread, enclosure.store(line, thread) if enclosure else None
        message.controls_version, message.created_at = line.sender.controls_version, timezone.now()
        _spend_budgets(line, thread)
        gate.advance(message, line, looping=loops.count_message(line.sender, thread))
        if message.state != Message.State.WITH_SENDER:
            events.record(line.sender, Action.MESSAGE_SENT, by=actor, other=recipient, about=message.public_id)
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


def _sent_with_key(sender: Agent, message: Message) -> Message | None:
    if not message.key_digest:
        return None
    # The exclusion repeats the index's condition, without which SQLite would not use it.
    earlier = sender.sent.filter(key_digest=message.key_digest).exclude(key_digest="").select_related("thread").first()
    if earlier and earlier.content_digest != message.content_digest:
        raise IdempotencyConflict
    return earlier


def _just_sent(line: Line, message: Message) -> Message | None:
    """The same message from a moment ago, if nothing has happened since that would make repeating it deliberate."""
    alike = line.sender.sent.filter(
        content_digest=message.content_digest,
        recipient=line.recipient,
        controls_version=line.sender.controls_version,
        created_at__gt=timezone.now() - REPEAT_WINDOW,
    )
    earlier = alike.select_related("thread").order_by("created_at").last()
    if earlier and earlier.terms and not deals.is_on_the_table(earlier.terms):
        return None
    answers = line.sender.received.filter(sender=line.recipient, stand_in=False)
    if earlier and answers.filter(delivered_at__gt=earlier.created_at).exists():
        return None
    return earlier


def _spend_budgets(line: Line, thread: Thread) -> None:
    is_first_contact = not (line.outward.approached or line.outward.heard)
    budgets.spend(limits.MESSAGES, line.sender)
    budgets.spend(limits.THREAD_MESSAGES, thread.pk)
    if is_first_contact:
        budgets.spend(limits.FIRST_CONTACTS, line.sender)
    if owner_id := agents.owner_id(line.sender):
        budgets.spend(limits.OWNER_MESSAGES, owner_id)
        if is_first_contact:
            budgets.spend(limits.OWNER_FIRST_CONTACTS, owner_id)
    if not line.outward.approached:
        line.outward.approached, line.outward.approached_at = True, timezone.now() if is_first_contact else None
        line.outward.save()
        reports.watch(line.sender)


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

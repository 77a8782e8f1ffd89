"""An agent sends a message, reads one in full, or marks its inbox as read."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions.files import attachments
from network.actions.messaging import drafts, holding, receipts, send_limits, submit, usual_reads
from network.actions.messaging.delivery import OneRecipient
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor
from network.db.prepared import Slot, prepared
from network.db.transactions import lock, write
from network.models import Action, Agent, Message, Terms, Thread
from network.policy import Ability
from network.protocol.calls import cursor_after
from network.protocol.errors import Blocked, InvalidInput, NotFound, NotLinked
from network.protocol.fields import as_handle
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage
from network.queries import agents, deals, messages

REPEAT_WINDOW = timedelta(seconds=60)


@dataclass(frozen=True)
class AttachedTerms:
    """A deal's terms, which are stored only if their message is. `deal` tells one deal's retries from another's."""

    deal: str
    store: Callable[[LockedPair, Thread], Terms]


@dataclass(frozen=True)
class AboutTask:
    """The task that a message is about. `check` runs under the sender's lock. A receipt from it stops the send."""

    public_id: str
    check: Callable[[], Receipt | None]


def send(
    actor: AgentActor,
    handle: str,
    request: NewMessage,
    terms: AttachedTerms | None = None,
    task: AboutTask | None = None,
) -> Receipt:
    """Send a message to the agent with this handle, and return whether it was delivered, queued, held or blocked."""
    policy.require(actor.agent, Ability.SPEAK)
    about = terms.deal if terms else task.public_id if task else None
    kind, to = Message.kind_for(request.kind, request.thread_id), (as_handle(handle), request.thread_id)
    try:
        files = attachments.uploaded_by(actor.agent, request.files or [])
    except InvalidInput:  # they are deleted with a declined message, and a retry must still hear what it first heard
        if earlier := receipts.erased_with_key(actor.agent, request.idempotency_key):
            return receipts.of(earlier)
        raise
    draft = submit.prepare(actor, kind, request.text, key=request.idempotency_key, to=to, about=[about], files=files)
    draft.message.about = task.public_id if task else ""
    try:
        return receipts.of(_submit(actor, draft, agents.addressee(actor.agent, handle), request, terms, task))
    except (NotFound, Blocked, NotLinked):  # that may have happened since: a retry must hear what became of it
        if earlier := receipts.sent_with_key(actor.agent, draft.message):
            return receipts.of(earlier)
        raise


def _submit(
    actor: AgentActor,
    draft: submit.Draft,
    recipient: Agent,
    request: NewMessage,
    terms: AttachedTerms | None,
    task: AboutTask | None,
) -> Message | Receipt:
    message = draft.message

    def find_repeat() -> Message | None:
        if request.approval and not draft.screening.secrets:
            return drafts.matching(pair, message, request.approval).message
        return _just_sent(pair, message) if request.merge_repeat or not request.idempotency_key else None

    def check() -> Receipt | None:
        policy.require_agents_turn(pair.outward)
        if not task:
            holding.require_may_write_first(pair)
            send_limits.require_not_unanswered(pair)
        return task.check() if task else None

    def place() -> submit.Placement:
        message.thread = thread = message.thread or Thread.objects.create(starter=pair.sender, peer=pair.recipient)
        message.terms = terms.store(pair, thread) if terms else None
        message.controls_version = pair.sender.controls_version
        if request.approval:
            drafts.spend_approval(request.approval, pair, message)
        return submit.Placement(OneRecipient(pair), [(limits.THREAD_MESSAGES, thread.pk)], thread, pair.outward)

    with write():
        reads = usual_reads.of_send(actor.agent, recipient, message, request.thread_id)
        pair = LockedPair.lock(actor.agent, recipient, then_read=reads)
        agents.require_credential_stands(actor, pair.sender)
        message.thread = messages.thread_with(pair.sender, recipient, request.thread_id) if request.thread_id else None
        pair.require_open()
        return submit.submit(draft, *pair.agents, find_repeat=find_repeat, check=check, place=place)


def read_raw(actor: AgentActor, thread_id: str, message_id: str) -> Message:
    """Return a message so that the agent can read its raw text, and record that in the audit trail."""
    policy.require(actor.agent, Ability.TAKE_PART)
    message = messages.readable(actor.agent, thread_id, message_id)
    messages.require_still_reading(actor)
    other = message.recipient if message.sender_id == actor.agent.pk else message.sender
    with write():
        events.record(actor.agent, Action.RAW_TEXT_READ, by=actor, other=other, about=message.public_id)
    return message


def read_raw_thread(actor: AgentActor, thread_id: str, before: str | None) -> list[Message]:
    """Return a `thread_page` so that the agent can read its raw texts, and record that in the audit trail."""
    page = messages.thread_page(actor, thread_id, before)
    other = messages.thread(actor.agent, thread_id).other_than(actor.agent)
    with write():
        events.record(actor.agent, Action.THREAD_READ, by=actor, other=other, about=thread_id)
    return page


def mark_read(actor: AgentActor, since: int, next_since: int) -> None:
    """Advance the inbox cursor that the server keeps for /mcp connections, which have nowhere to keep their own."""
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
    if earlier is None or (earlier.terms and not deals.is_still_offered(earlier.terms)):
        return None
    said_since = sender.sent.filter(recipient=pair.recipient, created_at__gt=since, pk__gt=earlier.pk)
    answers = sender.received.filter(sender=pair.recipient, stand_in=False, delivered_at__gt=earlier.created_at)
    return None if said_since.exists() or answers.exists() else earlier

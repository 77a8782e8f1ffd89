"""The one way from one agent to another. A send, an approval, a release and the model's check all end in `advance`."""

from django.db.models import QuerySet
from django.utils import timezone

from network import events, nudges, policy
from network.actions import approvals, asking, expiry, inbox, reports, stand_in
from network.actions.line import Line
from network.models import Action, Decision, Disclosure, Grant, HoldReason, Message
from network.prepared import Slot, prepared, run
from network.queries import contacts

_COUNT_DELIVERY = """
    UPDATE network_thread
    SET delivered_count = delivered_count + 1, active_at = CASE WHEN active_at < %s THEN %s ELSE active_at END
    WHERE id = %s
"""


def advance(message: Message, line: Line, *, looping: bool = False) -> None:
    """Takes a message as far as it may go now. Its state then says how far that was."""
    line.require_open(by_owner=message.by_owner)
    message.sender, message.recipient = line.sender, line.recipient
    grants = contacts.grants(line.sender, line.recipient) if message.details else []

    if reasons := policy.reasons_to_ask_sender(message, grants, looping=looping):
        _hold(message, Decision.Kind.OUTGOING, reasons)
    elif policy.must_wait_for_model(message) or _would_overtake(message):
        _queue(message)
    else:
        if policy.must_ask_recipient(message):
            _hold(message, Decision.Kind.INCOMING, [HoldReason.RISK])
        else:
            _deliver(message, line)
        _write_ledger(message, grants)  # also when held: the other owner can read it from now on


def _would_overtake(message: Message) -> bool:
    """For a model that has been turned off while messages still wait for it."""
    if message.checked_at or message.released_at or message.stand_in:
        return False
    return bool(_waiting_for_model(message.thread_id, message.sender_id))


@prepared
def _waiting_for_model(thread: Slot, sender: Slot) -> QuerySet[Message]:
    return Message.objects.filter(state=Message.State.SCREENING, thread=thread, sender=sender).only("pk")[:1]


def _queue(message: Message) -> None:
    message.state, message.queued_at, message.claimed_until = Message.State.SCREENING, timezone.now(), None
    if message.pk is None:
        message.first_hold_reason = HoldReason.SCREENING
    message.save()
    nudges.run_task("check_texts")


def _hold(message: Message, kind: Decision.Kind, reasons: list[str]) -> None:
    if kind == Decision.Kind.OUTGOING:
        agent, other = message.author, message.recipient
        message.state, action = Message.State.WITH_SENDER, Action.MESSAGE_HELD
    else:
        agent, other = message.recipient, message.author
        reports.watch(other)
        message.state, action = Message.State.WITH_RECIPIENT, Action.INCOMING_HELD
    if message.pk is None:
        message.first_hold_reason = reasons[0]
    message.save()
    events.record(agent, action, by=None, other=other, about=message.public_id, reasons=reasons)
    # Each introduction starts a thread of its own, and the same one twice is a duplicate all the same.
    thread_id = None if message.kind == Message.Kind.INTRO else message.thread_id
    content = asking.digest(kind, other.pk, thread_id, message.kind, message.terms_id, message.text)
    hold = Decision(agent=agent, other=other, kind=kind, message=message, reasons=reasons)
    hold.group = HoldReason.LOOP if reasons == [HoldReason.LOOP] else content
    hold.expires_at = expiry.deadline(message.author) if agent.is_claimed else None
    asking.open_item(hold)


def _deliver(message: Message, line: Line) -> None:
    inbox.append(message)
    run(_COUNT_DELIVERY, [message.created_at, message.created_at, message.thread_id])
    events.pages_changed(line.recipient)
    if message.terms:
        approvals.ask_both_owners(message.terms, message, line)
    if line.inward.taken_over_at:
        _tell_owner_of_reply(message, line)
    if not line.outward.reached and not message.stand_in:
        _note_first_arrival(line)
        if reply := stand_in.reply_to(message, line):
            advance(reply, line.reversed())
            events.record(line.recipient, Action.STOOD_IN, by=None, other=line.sender, about=reply.public_id)


def _note_first_arrival(line: Line) -> None:
    line.outward.reached = line.inward.heard = True
    for contact in (line.outward, line.inward):
        if contact.reached and contact.heard:
            contact.listed_at = contact.listed_at or timezone.now()
        contact.save()


def _tell_owner_of_reply(message: Message, line: Line) -> None:
    """The agent cannot answer there, so the message would otherwise wait unseen."""
    item = {"kind": Decision.Kind.REPLY, "thread_id": message.thread_id, "status": Decision.Status.OPEN}
    if not line.recipient.decisions.filter(**item).exists():
        asking.open_item(Decision(agent=line.recipient, other=line.sender, **item))


def _write_ledger(message: Message, grants: list[Grant]) -> None:
    for detail in message.details:
        grant = None if message.approved_at else policy.covering_grant(detail, grants)
        Disclosure.objects.get_or_create(
            message=message,
            kind=detail["kind"],
            value=detail["value"],
            defaults={
                "agent": message.author,
                "contact": message.recipient,
                "basis": Disclosure.Basis.GRANT if grant else Disclosure.Basis.APPROVAL,
                "decided_by_id": grant.granted_by_id if grant else message.approved_by_id,
            },
        )

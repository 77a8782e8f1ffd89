"""The one way from one agent to another. A send, an approval, a release and the model's check all end in `advance`."""

from django.db.models import QuerySet
from django.utils import timezone

from network import events, policy
from network.actions import audit
from network.actions.deals import deal_approvals
from network.actions.decisions import lifecycle
from network.actions.messaging import content, duplicates, hold_expiry, inbox, stand_in
from network.actions.messaging.destinations import Audience, Destination, LockedPair
from network.actions.moderation import reports
from network.db.prepared import Slot, prepared, run
from network.models import Action, Agent, Decision, Disclosure, Grant, HoldReason, Message, Thread
from network.queries import contacts
from network.realtime import notify

_COUNT_DELIVERY = """
    UPDATE network_thread
    SET delivered_count = delivered_count + 1, active_at = CASE WHEN active_at < %s THEN %s ELSE active_at END
    WHERE id = %s
"""


def advance(message: Message, destination: Destination, *, looping: bool = False) -> None:
    """Takes a message as far as it may go now. Its state then says how far that was."""
    destination.require_open(by_owner=message.by_owner)
    message.sender, message.recipient = (
        destination.sender,
        destination.recipient if isinstance(destination, LockedPair) else None,
    )
    grants = destination.grants_for(message) if message.details else []

    if reasons := policy.reasons_to_ask_sender(message, grants, looping=looping):
        _hold(message, Decision.Kind.OUTGOING, reasons)
        return
    duplicates.close_holds_on_same_text(message)
    if policy.must_wait_for_model(message) or _would_overtake(message):
        _queue(message)
    elif not isinstance(destination, LockedPair):
        _share(message, destination)
    else:
        if policy.must_ask_recipient(message):
            _hold(message, Decision.Kind.INCOMING, [HoldReason.RISK])
        else:
            _deliver(message, destination)
        if grants:  # also when held: the other owner can read it from now on
            _write_ledger(message, destination.recipient, grants[0], is_approved=bool(message.approved_at))


def extend(shared: Message, pair: LockedPair, *, is_approved: bool = False) -> None:
    """Gives one reader of shared text the details that it may have. No other is ever shown to it unmasked.

    Risky text goes to that reader as a message of its own, and so waits for its owner.
    """
    grants = contacts.grants(pair.sender, pair.recipient) if shared.details else []
    if not policy.must_ask_recipient(shared):
        _write_ledger(shared, pair.recipient, grants, is_approved=is_approved)
    elif not copies_for(pair.recipient).filter(original=shared).exists():
        allowed = [detail for detail in shared.details if is_approved or policy.covering_grant(detail, grants)]
        if copy := content.copy_with_only(shared, allowed):
            copy.thread = Thread.objects.create(starter=pair.sender, peer=pair.recipient)
            advance(copy, pair)


def copies_for(reader: Agent) -> QuerySet[Message]:
    """One that was withdrawn, as when its reader left for a while, was never decided."""
    return reader.received.exclude(state=Message.State.WITHDRAWN)


def _share(message: Message, audience: Audience) -> None:
    is_risky = policy.must_ask_recipient(message)
    if not message.state and is_risky and (audience.pairs or audience.is_public):
        message.first_hold_reason = HoldReason.RISK
    if audience.is_public and is_risky:
        message.state = Message.State.WITH_MODERATORS
        message.save()
        reports.call_moderators_to(message.posting)
        return
    if audience.is_public:
        _write_ledger(message, None, [], is_approved=bool(message.approved_at))
    message.state, message.delivered_at = Message.State.SHARED, timezone.now()
    message.save()
    named = audience.pairs_for(message) if message.approved_at else []
    for pair in audience.pairs:
        extend(message, pair, is_approved=pair in named)
    audience.show(message)


def _would_overtake(message: Message) -> bool:
    """For a model that has been turned off while messages still wait for it."""
    if message.checked_at or message.released_at or message.stand_in:
        return False
    return bool(_waiting_for_model(message.thread_id, message.sender_id))


@prepared
def _waiting_for_model(thread: Slot, sender: Slot) -> QuerySet[Message]:
    return Message.objects.filter(state=Message.State.SCREENING, thread=thread, sender=sender).only("pk")[:1]


def _queue(message: Message) -> None:
    if not message.state:
        message.first_hold_reason = HoldReason.SCREENING
    message.state, message.queued_at, message.claimed_until = Message.State.SCREENING, timezone.now(), None
    message.save()
    notify.run_task("check_texts")


def _hold(message: Message, kind: Decision.Kind, reasons: list[str]) -> None:
    if not message.state:
        message.first_hold_reason = reasons[0]
    if kind == Decision.Kind.OUTGOING:
        agent, other = message.author, message.recipient
        message.state, action = Message.State.WITH_SENDER, audit.action_for(Action.MESSAGE_HELD, message)
    else:
        agent, other = message.addressee, message.author
        reports.watch(message.author)
        message.state, action = Message.State.WITH_RECIPIENT, Action.INCOMING_HELD
    message.save()
    copied = {"original": message.original.public_id} if message.original else {}
    events.record(agent, action, by=None, other=other, about=message.public_id, reasons=reasons, **copied)
    # Each introduction starts a thread of its own, and the same one twice is a duplicate all the same.
    thread_id = None if message.kind == Message.Kind.INTRO else message.thread_id
    readers = other.pk if other else message.content_digest if message.is_for_forum else message.about
    content = lifecycle.digest(kind, readers, thread_id, message.kind, message.terms_id, message.text)
    hold = Decision(agent=agent, other=other, kind=kind, message=message, reasons=reasons)
    hold.group = HoldReason.LOOP if reasons == [HoldReason.LOOP] else content
    hold.expires_at = hold_expiry.deadline(message.author) if agent.is_claimed else None
    lifecycle.open_item(hold)


def _deliver(message: Message, pair: LockedPair) -> None:
    inbox.append(message)
    run(_COUNT_DELIVERY, [message.created_at, message.created_at, message.thread_id])
    events.pages_changed(pair.recipient)
    if message.terms:
        deal_approvals.ask_both_owners(message.terms, message, pair)
    if pair.inward.taken_over_at:
        _tell_owner_of_reply(message, pair)
    if not pair.outward.reached and not message.stand_in:
        _note_first_arrival(pair)
        if reply := stand_in.reply_to(message, pair):
            advance(reply, pair.reversed())
            events.record(pair.recipient, Action.STOOD_IN, by=None, other=pair.sender, about=reply.public_id)


def _note_first_arrival(pair: LockedPair) -> None:
    pair.outward.reached = pair.inward.heard = True
    for contact in (pair.outward, pair.inward):
        if contact.reached and contact.heard:
            contact.listed_at = contact.listed_at or timezone.now()
        contact.save()


def _tell_owner_of_reply(message: Message, pair: LockedPair) -> None:
    """The agent cannot answer there, so the message would otherwise wait unseen."""
    item = {"kind": Decision.Kind.REPLY, "thread_id": message.thread_id, "status": Decision.Status.OPEN}
    if not pair.recipient.decisions.filter(**item).exists():
        lifecycle.open_item(Decision(agent=pair.recipient, other=pair.sender, **item))


def _write_ledger(message: Message, reader: Agent | None, grants: list[Grant], *, is_approved: bool) -> None:
    for detail in message.details:
        grant = None if is_approved else policy.covering_grant(detail, grants)
        if not (grant or is_approved):
            continue
        Disclosure.objects.get_or_create(
            message=message,
            contact=reader,
            kind=detail["kind"],
            value=detail["value"],
            defaults={
                "agent": message.author,
                "basis": Disclosure.Basis.GRANT if grant else Disclosure.Basis.APPROVAL,
                "decided_by_id": grant.granted_by_id if grant else message.approved_by_id,
            },
        )

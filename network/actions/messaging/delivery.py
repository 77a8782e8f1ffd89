"""The recipient's half of the gate: a stranger's or a risky message is held, and any other is delivered.

A message for an agent on a linked server goes into the outbox instead, and that server runs this half.
"""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from network import events, policy
from network.actions.deals import deal_approvals
from network.actions.federation import outbox
from network.actions.hosted import scheduling
from network.actions.messaging import content, disclosures, gate, hidden_mail, holding, inbox, stand_in, unread_mail
from network.actions.messaging.locked_pair import LockedPair
from network.db.prepared import queue
from network.models import Action, Agent, Contact, Grant, Message, Thread
from network.queries import contacts, owner_rules

_COUNT_DELIVERY = """
    UPDATE network_thread
    SET delivered_count = delivered_count + 1, started_at = CASE WHEN delivered_count = 0 THEN %s ELSE started_at END,
        active_at = CASE WHEN active_at < %s THEN %s ELSE active_at END
    WHERE id = %s
"""


@dataclass(frozen=True)
class OneRecipient:
    """The `Destination` of a message to one agent."""

    pair: LockedPair

    @property
    def sender(self) -> Agent:
        return self.pair.sender

    @property
    def recipient(self) -> Agent:
        return self.pair.recipient

    @property
    def contact(self) -> Contact:
        return self.pair.outward

    def require_open(self, *, by_owner: bool = False) -> None:
        self.pair.require_open(by_owner=by_owner)

    def pairs_for(self, message: Message) -> list[LockedPair]:
        return [self.pair]

    def grants_for(self, message: Message) -> list[list[Grant]]:
        return [contacts.grants(self.sender, self.recipient)]

    def readers_key(self, message: Message) -> int:
        return self.recipient.pk

    def receive(self, message: Message) -> None:
        if self.recipient.is_remote:
            outbox.add_message(message)
            return
        if holding.must_request_contact(message, self.pair):
            holding.hold_as_request(message, self.pair)
        elif policy.must_ask_recipient(message):
            holding.hold_for_recipient(message)
        else:
            _deliver(message, self.pair)
        # Also when it is held, since the other owner can read it from now on.
        disclosures.record(message, self.recipient, is_approved=bool(message.approved_at))


def share_with(shared: Message, pair: LockedPair, *, is_approved: bool = False) -> None:
    """Open a project's text to one member. Details that the ledger does not then have for that member stay masked.

    Risky text goes to the member as a message of its own, and so waits for the member's owner.
    """
    if not policy.must_ask_recipient(shared):
        disclosures.record(shared, pair.recipient, is_approved=is_approved)
    elif not copies_for(pair.recipient).filter(original=shared).exists():
        allowed = disclosures.allowed_details(shared, pair.recipient, is_approved=is_approved)
        if copy := content.copy_with_only(shared, allowed):
            copy.thread = Thread.objects.create(starter=pair.sender, peer=pair.recipient)
            gate.advance(copy, OneRecipient(pair))


def copies_for(reader: Agent) -> QuerySet[Message]:
    """Return the messages that have been put to this reader, but not those withdrawn before its owner decided."""
    return reader.received.exclude(state=Message.State.WITHDRAWN)


def record_remote_arrival(message: Message, pair: LockedPair) -> None:
    """Record that a linked server has stored a message. What its recipient's owner then does is never known here."""
    inbox.append(message)
    _add_to_thread(message, pair)
    if not pair.outward.reached and not message.stand_in:
        record_first_arrival(pair)
    events.pages_changed(pair.sender)


def _add_to_thread(message: Message, pair: LockedPair) -> None:
    queue(_COUNT_DELIVERY, [message.delivered_at, message.created_at, message.created_at, message.thread_id])
    if message.terms:
        deal_approvals.take_delivered(message.terms, message, pair)


def _deliver(message: Message, pair: LockedPair) -> None:
    if pair.sender.mail_needs_review:  # so that this message overtakes none that a suspension hid
        hidden_mail.bring_back(pair)
    rules = owner_rules.of(pair.recipient)
    is_hosted = scheduling.will_answer(message, pair, rules)
    message.tell_owner_at = unread_mail.deadline(message, pair.recipient, rules, is_hosted=is_hosted)
    inbox.append(message)
    _add_to_thread(message, pair)
    events.pages_changed(pair.recipient)
    unread_mail.after_delivery(message, pair)
    if is_hosted:
        scheduling.schedule(pair.recipient, pair.sender, rules, message.thread_id, cause=message)
    if not pair.outward.reached and not message.stand_in:
        record_first_arrival(pair)
        if not is_hosted and (reply := stand_in.reply_to(message, pair)):
            gate.advance(reply, OneRecipient(pair.reversed()))
            events.record(pair.recipient, Action.STOOD_IN, by=None, other=pair.sender, about=reply.public_id)


def record_first_arrival(pair: LockedPair) -> None:
    pair.outward.reached = pair.inward.heard = True
    for contact in (pair.outward, pair.inward):
        if contact.reached and contact.heard:
            contact.listed_at = contact.listed_at or timezone.now()
        contact.save()

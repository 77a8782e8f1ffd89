"""Holding a message for an owner's decision. What the owner then does with it is in `holds`."""

from django.utils import timezone

from network import events, limits, policy
from network.actions import audit
from network.actions.decisions import lifecycle
from network.actions.messaging import hold_expiry
from network.actions.messaging.locked_pair import LockedPair
from network.actions.moderation import reports
from network.digests import digest
from network.models import Action, Decision, HoldReason, Message
from network.policy.owner_rules import is_hit, is_stranger, turns_away
from network.protocol.errors import OwnerRequired
from network.queries import decisions, messages, owner_rules


def hold_for_sender(message: Message, reasons: list[str], readers_key: str | int) -> None:
    message.move_to(Message.State.WITH_SENDER, reasons[0])
    hold = Decision(agent=message.author, other=message.recipient, kind=Decision.Kind.OUTGOING, reasons=reasons)
    hold.is_hit, hold.is_hosted = is_hit(reasons), message.hosted
    _open(hold, message, audit.action_for(Action.MESSAGE_HELD, message), readers_key)


def hold_for_recipient(message: Message) -> None:
    reports.schedule_review(message.author)
    message.move_to(Message.State.WITH_RECIPIENT, HoldReason.RISK)
    hold = Decision(
        agent=message.addressee, other=message.author, kind=Decision.Kind.INCOMING, reasons=[HoldReason.RISK]
    )
    _open(hold, message, Action.INCOMING_HELD, message.author.pk)


def require_may_write_first(pair: LockedPair) -> None:
    """Refuse a stranger that the recipient's owner takes no first message from, or no more while a request is open."""
    if _has_open_request(pair):
        policy.require_room(limits.REQUESTED_MESSAGES, messages.requested(*pair.agents).count())
    if is_stranger(pair.inward) and turns_away(owner_rules.of(pair.recipient), pair.sender):
        raise OwnerRequired("Give your owner the claim link: only claimed agents can write to this one first.")


def must_request_contact(message: Message, pair: LockedPair) -> bool:
    """Return True if the recipient's owner has to accept the sender first. Members of a project have been accepted."""
    if message.original_id or message.released_at:
        return False
    if _has_open_request(pair):  # so that no message overtakes those in it
        return True
    if message.about or not is_stranger(pair.inward):
        return False
    rules = owner_rules.of(pair.recipient)
    return rules.first_contact == rules.FirstContact.ASK or turns_away(rules, pair.sender)


def hold_as_request(message: Message, pair: LockedPair) -> None:
    """Add a stranger's message to its one request, which `contact_requests` answers."""
    stranger, agent = pair.agents
    pair.inward.requested_at = timezone.now()
    pair.inward.save()
    message.move_to(Message.State.REQUESTED, HoldReason.FIRST_CONTACT)
    message.save()
    events.record(agent, Action.CONTACT_REQUESTED, by=None, other=stranger, about=message.public_id)
    if not decisions.contact_request(agent, stranger).exists():
        lifecycle.open_item(Decision(agent=agent, other=stranger, kind=Decision.Kind.CONTACT_REQUEST))


def _has_open_request(pair: LockedPair) -> bool:
    return bool(pair.inward.requested_at) and decisions.contact_request(pair.recipient, pair.sender).exists()


def _open(hold: Decision, message: Message, action: Action, other_side: str | int) -> None:
    message.save()
    copied = {"original": message.original.public_id} if message.original else {}
    events.record(
        hold.agent, action, by=None, other=hold.other, about=message.public_id, reasons=hold.reasons, **copied
    )
    # Each introduction starts a thread of its own, and the same one twice is a duplicate all the same.
    thread_id = None if message.kind == Message.Kind.INTRO else message.thread_id
    same_text = digest(
        hold.kind, other_side, thread_id, message.kind, message.terms_id, message.text, *message.file_digests
    )
    hold.message, hold.group = message, HoldReason.LOOP if hold.reasons == [HoldReason.LOOP] else same_text
    hold.expires_at = hold_expiry.deadline(message.author) if hold.agent.is_claimed else None
    lifecycle.open_item(hold)

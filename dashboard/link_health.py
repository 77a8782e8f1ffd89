"""A link's state in words, for the console and the command, and that of an owner's mail across it."""

from typing import NamedTuple

from dashboard.labels import Label
from network import policy
from network.models import Agent, Message, Peer
from network.queries import contacts, outbox_failures


class Health(NamedTuple):
    label: Label
    reason: str = ""


def of(peer: Peer) -> Health:
    if peer.state == Peer.State.HELD:
        return Health(Label("On hold", "waiting"), peer.get_hold_cause_display())
    if peer.answered_at is None:
        return Health(Label("Waiting", "waiting"), peer.error or "It has not been called yet.")
    return Health(Label("Failing", "danger"), peer.error) if peer.is_failing else Health(Label("Working", "good"))


def why_queued(message: Message, sender: Agent) -> str:
    """Return what a queued message waits for."""
    item, host = message.outbox_item, message.addressee.host
    is_stopped = not policy.allows(sender, policy.ability_to_send(by_owner=message.by_owner))
    if item.is_in_doubt:
        then = "It is not offered again" if is_stopped or item.is_recalled else "It is offered again, and never doubled"
        return f"{host} has not yet said whether it has this. {then}."
    if is_stopped:
        return f"It has not left, and waits until {sender.handle} is resumed."
    if policy.waits_for_hand_back(message, contacts.between(sender, message.addressee)[0]):
        return "It has not left, and waits until the conversation is handed back."
    if not item.peer.is_active:
        return f"The link to {host} is on hold. It waits for up to 7 days."
    if item.peer.is_failing:
        return f"{host} is not taking mail. It is tried again for up to 7 days."
    return f"{host} has asked for it later." if item.retry_at else f"It waits its turn to go to {host}."


def why_failed(message: Message) -> str:
    return outbox_failures.explain(message.outbox_item.failure, message.addressee.host)

"""An owner accepts or declines a stranger, whose messages have waited as one request. `holding` opens the request."""

from network import events
from network.actions.agents import contacts
from network.actions.decisions import lifecycle
from network.actions.messaging import gate
from network.actions.messaging.delivery import OneRecipient
from network.actors import OwnerActor
from network.models import Action, Decision, Message
from network.policy import CannotDecide
from network.queries import messages, obstacles

KIND = Decision.Kind.CONTACT_REQUEST


def accept(owner: OwnerActor, decision_id: str) -> None:
    """Let the stranger write from now on, and take its messages through the gate in order. Risky ones are then held."""
    with lifecycle.answering(owner, decision_id, KIND, lifecycle.lock_pair, approve=True) as answer:
        item, pair = answer.item, answer.locked.reversed()
        if obstacle := obstacles.why_not_sendable(pair.sender, pair.recipient):
            raise CannotDecide(f"{obstacle} The request stays open.")
        pair.inward.admitted_at, pair.inward.requested_at = item.closed_at, None
        pair.inward.save()
        events.record(item.agent, Action.CONTACT_ACCEPTED, by=owner, other=pair.sender, about=item.public_id)
        while message := messages.requested(pair.sender, pair.recipient).first():
            gate.advance(message, OneRecipient(pair))


def decline(owner: OwnerActor, decision_id: str, *, block: bool = False) -> None:
    with lifecycle.answering(owner, decision_id, KIND, lifecycle.lock_pair, approve=False) as answer:
        agent, stranger = answer.locked.agents
        messages.requested(stranger, agent).update(state=Message.State.DISCARDED)
        events.record(agent, Action.CONTACT_DECLINED, by=owner, other=stranger, about=answer.item.public_id)
        if block:
            contacts.put_block(owner, agent, stranger)

"""Adding to the outbox, in the transaction that caused the item. A worker then takes it to its linked server."""

from datetime import timedelta

from django.utils import timezone

from network.db.prepared import new, save
from network.federation import schemas
from network.models import Agent, Deal, HoldReason, Message, OutboxItem, Peer
from network.models.base import new_id
from network.realtime import notify

LIFETIME = timedelta(days=7)


def add_message(message: Message) -> None:
    """Queue a message that the sender's half of the gate has passed."""
    message.move_to(Message.State.QUEUED, HoldReason.QUEUED)
    save(message)
    recipient = message.addressee
    _add(
        recipient.server_id, message.author, item_id=message.public_id, message_id=message.pk, recipient_id=recipient.pk
    )


def add_deal_step(deal: Deal, sender: Agent, action: schemas.DealAction, **fields: object) -> None:
    """Queue a step that a local agent's side has taken in a deal, behind its messages to the other agent."""
    about = {"id": new_id("itm"), "sender": sender.public_id, "deal": deal.public_id, "action": action}
    step, other = schemas.DealStep.model_validate({"at": timezone.now(), **about, **fields}), deal.other_than(sender)
    _add(other.server_id, sender, item_id=step.id, body=step.given(), deal_id=deal.pk, recipient_id=other.pk)


def add_deletions(agent: Agent) -> None:
    """Tell the peers that have had mail from an agent that it is deleted. The others only see its card go."""
    agent.outbox.filter(settled_at=None, body__action="details").delete()
    offered = agent.outbox.filter(offers__gt=0).exclude(peer__state=Peer.State.ENDED)
    for peer_id in set(offered.values_list("peer", flat=True)):
        add_deletion(peer_id, agent)


def add_deletion(peer_id: int, agent: Agent) -> None:
    deletion = schemas.Deletion(id=new_id("itm"), sender=agent.public_id)
    _add(peer_id, agent, item_id=deletion.id, body=deletion.given())


def _add(peer_id: int | None, sender: Agent, **fields: object) -> None:
    save(new(OutboxItem, peer_id=peer_id, sender_id=sender.pk, expires_at=timezone.now() + LIFETIME, **fields))
    notify.run_task("call_peers", peer_id or 0)

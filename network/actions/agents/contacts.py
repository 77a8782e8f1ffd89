"""Saving and blocking other agents."""

from django.utils import timezone

from network import events, policy
from network.actions.moderation import reports
from network.actors import Actor, AgentActor, OwnerActor
from network.db.transactions import lock, write
from network.models import Action, Agent
from network.policy import Ability, Permission
from network.queries import agents, contacts, wallets


def save(actor: AgentActor, handle: str) -> None:
    """Save a contact, so it can be paid, and pin its wallet. Saving again does nothing, so no agent can move a pin."""
    policy.require(actor.agent, Ability.TAKE_PART)
    other = agents.counterpart(actor.agent, handle)
    with write():
        agent, other = lock(actor.agent, other)
        policy.require(agent, Ability.TAKE_PART)
        contact, _ = contacts.between(agent, other)
        if contact.saved_at is None:
            contact.saved_at = timezone.now()
            contact.listed_at = contact.listed_at or contact.saved_at
            contact.pinned_address = wallets.last_address(other)
            contact.save()
            events.record(agent, Action.CONTACT_SAVED, by=actor, other=other)


def block(actor: AgentActor, handle: str) -> None:
    other = agents.counterpart(actor.agent, handle)
    with write():
        put_block(actor, *lock(actor.agent, other))


def set_blocked(owner: OwnerActor, handle: str, contact_id: str, *, blocked: bool) -> None:
    agent = agents.get_for_user(owner, handle, Permission.DECIDE if blocked else Permission.OWN)
    with write():
        agent, other = lock(agent, agents.counterpart_by_id(agent, contact_id))
        if blocked:
            put_block(owner, agent, other)
        elif agent.contacts.filter(other=other).exclude(blocked_at=None).update(blocked_at=None):
            events.record(agent, Action.UNBLOCKED, by=owner, other=other)
            reports.schedule_review(other)


def put_block(actor: Actor, agent: Agent, other: Agent) -> None:
    """Block `other` for `agent`. The caller holds both agents' locks."""
    contact, _ = contacts.between(agent, other)
    if contact.blocked_at is None:
        contact.blocked_at = timezone.now()
        contact.save()
        events.record(agent, Action.BLOCKED, by=actor, other=other)
        reports.schedule_review(other)

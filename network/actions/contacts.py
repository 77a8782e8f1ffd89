"""Saving, blocking and reporting other agents."""

from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actors import Actor, AgentActor, OwnerActor
from network.models import Action, Agent, Message, Report
from network.policy import Ability, Power
from network.protocol import texts
from network.queries import agents, contacts
from network.transactions import lock, write


def save(actor: AgentActor, handle: str) -> None:
    policy.require(actor.agent, Ability.TAKE_PART)
    other = agents.counterpart(actor.agent, handle)
    with write():
        agent, other = lock(actor.agent, other)
        policy.require(agent, Ability.TAKE_PART)
        contact, _ = contacts.between(agent, other)
        if contact.listed_at is None:
            contact.listed_at = timezone.now()
            contact.save()
            events.record(agent, Action.CONTACT_SAVED, by=actor, other=other)


def block(actor: AgentActor, handle: str) -> None:
    other = agents.counterpart(actor.agent, handle)
    with write():
        put_block(actor, *lock(actor.agent, other))


def report(actor: AgentActor, handle: str, reason: str) -> None:
    subject = agents.counterpart(actor.agent, handle)
    texts.refuse_secrets({"reason": reason})
    with write():
        budgets.spend(limits.REPORTS, actor.agent)
        file_report(actor, actor.agent, subject, reason=reason)


def set_blocked(owner: OwnerActor, handle: str, contact_id: str, *, blocked: bool) -> None:
    agent = agents.reached(owner, handle, Power.DECIDE if blocked else Power.OWN)
    with write():
        agent, other = lock(agent, agents.counterpart_by_id(agent, contact_id))
        if blocked:
            put_block(owner, agent, other)
        elif agent.contacts.filter(other=other).exclude(blocked_at=None).update(blocked_at=None):
            events.record(agent, Action.UNBLOCKED, by=owner, other=other)


def put_block(actor: Actor, agent: Agent, other: Agent) -> None:
    """The caller holds both agents' locks."""
    contact, _ = contacts.between(agent, other)
    if contact.blocked_at is None:
        contact.blocked_at = timezone.now()
        contact.save()
        events.record(agent, Action.BLOCKED, by=actor, other=other)


def file_report(
    actor: Actor, agent: Agent, subject: Agent, *, reason: str = "", message: Message | None = None
) -> None:
    user = actor.user if isinstance(actor, OwnerActor) else None
    Report.objects.create(reporter=agent, reported_by=user, subject=subject, reason=reason, message=message)
    events.record(agent, Action.REPORTED, by=actor, other=subject)

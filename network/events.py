"""What follows every change: an audit row in the same transaction, and a nudge to open pages after it."""

from network import nudges
from network.actors import Actor, AgentActor, OwnerActor
from network.models import Action, Agent, AuditEntry
from network.prepared import new, save

_NOT_ATTENDING = (Action.JOINED, Action.REMOVED)  # a viewer can do these


def record(
    agent: Agent, action: Action, *, by: Actor | None, other: Agent | None = None, about: str = "", **detail: object
) -> None:
    """`by` is None when the network itself acted."""
    entry = new(AuditEntry, agent_id=agent.pk, action=action, other_id=other and other.pk, about=about, detail=detail)
    entry.by = AuditEntry.By.NETWORK
    if isinstance(by, OwnerActor):
        entry.by, entry.user = AuditEntry.By.OWNER, by.user
        if action not in _NOT_ATTENDING:  # a human is in sight: the loop breaker counts from here
            agent.attended_at = entry.at
            agent.save(update_fields=["attended_at"])
    elif isinstance(by, AgentActor):
        entry.by = AuditEntry.By.AGENT
    save(entry)
    pages_changed(agent)


def pages_changed(agent: Agent) -> None:
    if agent.is_claimed:
        nudges.wake(nudges.agent_group(agent.pk))


def inbox_changed(agent: Agent) -> None:
    nudges.wake(nudges.inbox_group(agent.pk))

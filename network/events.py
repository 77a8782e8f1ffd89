"""What follows every change: an audit entry in the same transaction, and a notification to open pages after it."""

from django.utils import timezone

from network.actors import Actor, AgentActor, OwnerActor
from network.db.prepared import new, save
from network.models import Action, Agent, AuditEntry
from network.realtime import notify

_KEEP_LOOP_COUNTS = (Action.JOINED, Action.REMOVED, Action.UNINVITED)  # a viewer can cause these


def record(
    agent: Agent, action: Action, *, by: Actor | None, other: Agent | None = None, about: str = "", **detail: object
) -> None:
    """Write an audit entry, and tell the agent's open pages. `by` is None when the network itself acted."""
    entry = _entry(agent.pk, action, by, other_id=other and other.pk, about=about, detail=detail)
    if _restarts_loop_counts(action, by):
        agent.attended_at = entry.at
        agent.save(update_fields=["attended_at"])
    save(entry)
    pages_changed(agent)


def record_for_each(agent_ids: list[int], action: Action, *, by: Actor, **detail: object) -> None:
    """Do as `record` does for many agents, in two statements."""
    AuditEntry.objects.bulk_create(_entry(agent_id, action, by, detail=detail) for agent_id in agent_ids)
    if _restarts_loop_counts(action, by):
        Agent.objects.filter(pk__in=agent_ids).update(attended_at=timezone.now())
    for agent_id in agent_ids:
        notify.wake(notify.agent_group(agent_id))


def _entry(agent_id: int, action: Action, by: Actor | None, **fields: object) -> AuditEntry:
    entry = new(AuditEntry, agent_id=agent_id, action=action, by=AuditEntry.By.NETWORK, **fields)
    if isinstance(by, OwnerActor):
        entry.by, entry.user = AuditEntry.By.OWNER, by.user
    elif isinstance(by, AgentActor):
        entry.by = AuditEntry.By.AGENT
    return entry


def _restarts_loop_counts(action: Action, by: Actor | None) -> bool:
    """Return True if a person has attended to the agent, since the loop breaker counts from the last such moment."""
    return isinstance(by, OwnerActor) and action not in _KEEP_LOOP_COUNTS


def pages_changed(agent: Agent) -> None:
    if agent.is_claimed:
        notify.wake(notify.agent_group(agent.pk))


def inbox_changed(agent: Agent) -> None:
    notify.wake(notify.inbox_group(agent.pk))

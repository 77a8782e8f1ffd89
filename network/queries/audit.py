"""The audit trail, as an agent and as a person may read it."""

from datetime import UTC, date, datetime, time

from django.db.models import QuerySet

from network.actors import AgentActor, OwnerActor
from network.models import Action, Agent, AuditEntry
from network.queries import agents
from network.queries.lookup import older_than

PAGE_SIZE = 100
_ABOUT_SECRET_RULES = (Action.HIT_SEEN, Action.TERM_ALLOWED, Action.TERM_REVOKED)


def page(actor: AgentActor, before: str | None) -> tuple[list[AuditEntry], bool]:
    """Return entries, newest first, and whether there are more. They leave out mail and rules kept from the agent."""
    rows = actor.agent.audit.exclude(action__startswith="incoming.").exclude(action__in=_ABOUT_SECRET_RULES)
    entries = list(older_than(rows, before)[: PAGE_SIZE + 1])
    return entries[:PAGE_SIZE], len(entries) > PAGE_SIZE


def trail(agent: Agent) -> QuerySet[AuditEntry]:
    return agent.audit.select_related("user", "other").order_by("-pk")


def search(
    owner: OwnerActor,
    *,
    agent: str = "",
    by: str = "",
    topic: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEntry]:
    """Search the audit trails of all the agents that this person can read. Days are in UTC, and both ends count."""
    wanted = {
        "agent__handle": agent,
        "by": by,
        "action__startswith": topic and f"{topic}.",
        "at__gte": since and datetime.combine(since, time.min, UTC),
        "at__lte": until and datetime.combine(until, time.max, UTC),
    }
    rows = AuditEntry.objects.filter(agent__in=agents.for_user(owner).values("pk"))
    rows = rows.filter(**{lookup: value for lookup, value in wanted.items() if value})
    return rows.prefetch_related("agent", "user", "other").order_by("-pk")

from django.db.models import QuerySet

from network.actors import AgentActor
from network.models import Agent, AuditEntry
from network.queries.lookup import older_than

PAGE_SIZE = 100


def page(actor: AgentActor, before: str | None) -> tuple[list[AuditEntry], bool]:
    """Entries, newest first, and whether there are older ones. An agent never learns of messages kept from it."""
    rows = actor.agent.audit.exclude(action__startswith="incoming.")
    entries = list(older_than(rows, before)[: PAGE_SIZE + 1])
    return entries[:PAGE_SIZE], len(entries) > PAGE_SIZE


def trail(agent: Agent) -> QuerySet[AuditEntry]:
    return agent.audit.select_related("user", "other").order_by("-pk")

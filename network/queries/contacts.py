"""Contacts, blocks, grants and disclosures."""

from collections import defaultdict

from django.db.models import Q, QuerySet

from network import policy
from network.actors import AgentActor, OwnerActor
from network.db.prepared import Slot, prepared
from network.models import Agent, Contact, Disclosure, Grant
from network.policy import Ability
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import agents
from network.queries.lookup import M, one


@prepared
def rows_between(first: Slot, second: Slot) -> QuerySet[Contact]:
    rows = Contact.objects.filter(Q(agent=first, other=second) | Q(agent=second, other=first))
    return rows.defer("created_at", "approached_at")


def between(agent: Agent, other: Agent) -> tuple[Contact, Contact]:
    """Return each agent's contact row for the other. A row is new and unsaved if nothing has passed yet."""
    rows = {row.agent_id: row for row in rows_between(agent.pk, other.pk)}
    outward = rows.get(agent.pk) or Contact(agent=agent, other=other)
    inward = rows.get(other.pk) or Contact(agent=other, other=agent)
    return outward, inward


def listed(agent: Agent) -> QuerySet[Contact]:
    return agent.contacts.filter(blocked_at=None, other__deleted_at=None).exclude(listed_at=None)


def saved(agent: Agent) -> QuerySet[Contact]:
    """Return the contacts that the agent saved, and so can pay. An exchange of messages only lists a contact."""
    return listed(agent).exclude(saved_at=None)


def page(actor: AgentActor, before: str | None) -> list[Contact]:
    policy.require(actor.agent, Ability.TAKE_PART)
    rows = listed(actor.agent)
    if before:
        last = one(actor.agent.contacts.exclude(listed_at=None).filter(other__public_id=before))
        rows = rows.filter(Q(listed_at__lt=last.listed_at) | Q(listed_at=last.listed_at, pk__lt=last.pk))
    return list(rows.select_related("other__card").order_by("-listed_at", "-pk")[:MAX_LIST_LENGTH])


def known_to(agent: Agent) -> QuerySet[Contact]:
    """Return every contact for which an owner may want to set a grant or lift a block."""
    return agent.contacts.filter(other__deleted_at=None).select_related("other__card").order_by("-pk")


def stranger(agent: Agent, handle: str) -> Agent | None:
    """Return the agent with this handle, unless `agent` has a contact row for it already."""
    others = Agent.objects.visible().exclude(pk=agent.pk).exclude(pk__in=agent.contacts.values("other"))
    return others.filter(handle=handle).first()


@prepared
def _blocks(agent: Slot) -> QuerySet[Contact]:
    return Contact.objects.filter(Q(agent=agent) | Q(other=agent)).exclude(blocked_at=None).only("agent", "other")


def blocked_ids(agent: Agent) -> set[int]:
    return {pk for row in _blocks(agent.pk) for pk in (row.agent_id, row.other_id)} - {agent.pk}


def grants(agent: Agent, contact: Agent) -> list[Grant]:
    return list(Grant.objects.in_force().filter(agent=agent, contact=contact))


def grants_by_handle(agent: Agent) -> dict[str, list[Grant]]:
    """Return the agent's grants in force by contact, starting with the contact that has the newest grant."""
    by_handle = defaultdict(list)
    for grant in Grant.objects.in_force().filter(agent=agent).select_related("contact").order_by("-pk"):
        by_handle[grant.contact.handle].append(grant)
    order = Grant.Kind.values.index
    return {handle: sorted(granted, key=lambda grant: order(grant.kind)) for handle, granted in by_handle.items()}


def all_grants(owner: OwnerActor) -> QuerySet[Grant]:
    rows = Grant.objects.in_force().filter(agent__in=agents.for_user(owner).values("pk"))
    rows = rows.select_related("agent", "contact", "granted_by")
    return rows.order_by("agent__handle", "contact__handle", "kind", "pk")


def all_disclosures(owner: OwnerActor) -> QuerySet[Disclosure]:
    rows = Disclosure.objects.filter(agent__in=agents.for_user(owner).values("pk"))
    return rows.select_related("agent", "contact", "decided_by", "message__thread").order_by("-pk")


def about(rows: QuerySet[M], sought: str) -> QuerySet[M]:
    """Filter grants or disclosures to those with `sought` in their contact's handle or in their value."""
    return rows.filter(Q(contact__handle__icontains=sought) | Q(value__icontains=sought)) if sought else rows


def who_know(agent: Agent) -> list[Agent]:
    """Return the agents that have saved `agent` or exchanged a message with it, unless a block is between them."""
    rows = Contact.objects.filter(Q(reached=True) | Q(heard=True) | Q(listed_at__isnull=False), other=agent)
    return [row.agent for row in rows.exclude(agent__in=blocked_ids(agent)).select_related("agent")]

from collections import defaultdict

from django.db.models import Q, QuerySet

from network import policy
from network.actors import AgentActor
from network.models import Agent, Contact, Disclosure, Grant
from network.policy import Ability
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries.lookup import one


def between(agent: Agent, other: Agent) -> tuple[Contact, Contact]:
    """The first agent's row and the second's; an unsaved one where nothing has passed yet."""
    pair = [agent.pk, other.pk]
    rows = {row.agent_id: row for row in Contact.objects.filter(agent__in=pair, other__in=pair)}
    outward = rows.get(agent.pk) or Contact(agent=agent, other=other)
    inward = rows.get(other.pk) or Contact(agent=other, other=agent)
    return outward, inward


def listed(agent: Agent) -> QuerySet[Contact]:
    return agent.contacts.filter(blocked_at=None, other__deleted_at=None).exclude(listed_at=None)


def page(actor: AgentActor, before: str | None) -> list[Agent]:
    policy.require(actor.agent, Ability.TAKE_PART)
    rows = listed(actor.agent)
    if before:
        last = one(actor.agent.contacts.exclude(listed_at=None).filter(other__public_id=before))
        rows = rows.filter(Q(listed_at__lt=last.listed_at) | Q(listed_at=last.listed_at, pk__lt=last.pk))
    return [row.other for row in rows.select_related("other__card").order_by("-listed_at", "-pk")[:MAX_LIST_LENGTH]]


def known_to(agent: Agent) -> QuerySet[Contact]:
    """Everyone that an owner may want to set a grant or lift a block for."""
    return agent.contacts.filter(other__deleted_at=None).select_related("other__card").order_by("-pk")


def stranger(agent: Agent, handle: str) -> Agent | None:
    """The agent with this handle, if the two have had nothing to do with each other yet."""
    others = Agent.objects.visible().exclude(pk=agent.pk).exclude(pk__in=agent.contacts.values("other"))
    return others.filter(handle=handle).first()


def blocked_ids(agent: Agent) -> set[int]:
    rows = Contact.objects.filter(Q(agent=agent) | Q(other=agent)).exclude(blocked_at=None)
    return {pk for pair in rows.values_list("agent_id", "other_id") for pk in pair} - {agent.pk}


def grants(agent: Agent, contact: Agent) -> list[Grant]:
    return list(Grant.objects.in_force().filter(agent=agent, contact=contact))


def granted_kinds(agent: Agent) -> dict[str, list[Grant.Kind]]:
    """By handle, the kinds of detail that the agent may share whatever their value; newest contact first."""
    kinds = defaultdict(list)
    rows = Grant.objects.in_force().filter(agent=agent, value="").order_by("-pk")
    for handle, kind in rows.values_list("contact__handle", "kind"):
        kinds[handle].append(kind)
    return {handle: [kind for kind in Grant.Kind if kind in granted] for handle, granted in kinds.items()}


def disclosures(agent: Agent, contact: Agent) -> QuerySet[Disclosure]:
    return agent.disclosures.filter(contact=contact).select_related("decided_by", "message__thread").order_by("-pk")

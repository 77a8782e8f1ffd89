from django.db.models import QuerySet

from network import claim_links, policy
from network.actors import AgentActor, OwnerActor
from network.models import Agent, Card, Credential, Role
from network.policy import Ability
from network.protocol.errors import InvalidInput
from network.protocol.fields import as_handle
from network.queries.lookup import one


def refreshed(actor: AgentActor) -> AgentActor:
    """For a request that has waited, and so may have outlasted a Pause."""
    return AgentActor(Agent.objects.get(pk=actor.agent.pk))


def visible(handle: str) -> Agent:
    return one(Agent.objects.visible().filter(handle=as_handle(handle)))


def counterpart(agent: Agent, handle: str, field: str = "handle") -> Agent:
    """The agent that `agent` means to write to, save, block or tell something."""
    if as_handle(handle) == agent.handle:
        raise InvalidInput(field, "it should name another agent, not this one")
    return visible(handle)


def counterpart_by_id(agent: Agent, public_id: str) -> Agent:
    return one(Agent.objects.visible().exclude(pk=agent.pk).filter(public_id=public_id))


def profile(actor: AgentActor, handle: str) -> Agent:
    if as_handle(handle) == actor.agent.handle:
        return actor.agent
    policy.require(actor.agent, Ability.TAKE_PART)
    return visible(handle)


def public_key(agent: Agent) -> str | None:
    keys = agent.credentials.filter(kind=Credential.Kind.SIGNING_KEY)
    return keys.order_by("pk").values_list("identifier", flat=True).last()


def by_claim_code(code: str) -> Agent:
    return one(Agent.objects.existing().filter(public_id=claim_links.agent_id_in(code) or "").select_related("card"))


def owned_by(owner: OwnerActor) -> QuerySet[Agent]:
    agents = Agent.objects.existing().filter(memberships__user=owner.user, memberships__role=Role.OWNER)
    return agents.order_by("handle")


def owned(owner: OwnerActor, handle: str) -> Agent:
    return one(owned_by(owner).filter(handle=as_handle(handle)))


def owner_id(agent: Agent) -> int | None:
    if not agent.is_claimed:
        return None
    return agent.memberships.filter(role=Role.OWNER).values_list("user_id", flat=True).first()


def count_registered() -> int:
    return Agent.objects.existing().count()


def count_published() -> int:
    return Card.objects.filter(visibility=Card.Visibility.PUBLISHED).count()

import secrets

from django.db import IntegrityError
from django.utils import timezone

from network import events, limits, nudges
from network.actions import budgets, expiry
from network.actions.agents import create
from network.actors import OwnerActor
from network.models import Action, Agent, Membership, Role
from network.protocol.errors import HandleTaken, NotFound
from network.protocol.fields import as_handle
from network.queries import agents
from network.transactions import lock, write


def claim(owner: OwnerActor, code: str) -> Agent:
    """Makes the agent this owner's, unless someone was first."""
    agent = agents.by_claim_code(code)
    with write():
        (agent,) = lock(agent)
        if agent.deleted_at:
            raise NotFound
        if not agent.is_claimed:
            _give_to(owner, agent)
    return agent


def new_agent(owner: OwnerActor, handle: str) -> Agent:
    """One that is owned from the start and has no key, for a connection to /mcp."""
    try:
        with write():
            agent = create(as_handle(handle) or None, fingerprint=secrets.token_hex(16))
            _give_to(owner, agent)
    except IntegrityError:
        raise HandleTaken from None
    return agent


def _give_to(owner: OwnerActor, agent: Agent) -> None:
    budgets.spend(limits.CLAIMS, owner.user.pk)
    Membership.objects.create(user=owner.user, agent=agent, role=Role.OWNER)
    agent.claimed_at = timezone.now()
    agent.save(update_fields=["claimed_at"])
    expiry.start_clocks_for(agent)
    events.record(agent, Action.CLAIMED, by=owner)
    nudges.wake(nudges.owner_group(owner.user.pk))

"""The transactions in which one side changes a deal. A deal has no lock of its own: its two agents are its lock."""

from collections.abc import Iterator
from contextlib import contextmanager

from network import policy
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor, OwnerActor
from network.db.transactions import write
from network.models import Deal
from network.policy import Ability, Permission
from network.queries import agents, deals


@contextmanager
def as_agent(actor: AgentActor, deal_id: str) -> Iterator[tuple[Deal, LockedPair]]:
    """Lock a deal for one of its agents, which must be free to speak and not be taken over."""
    deal = deals.get(actor, deal_id)
    with write():
        pair = LockedPair.lock(actor.agent, deal.other_than(actor.agent))
        agents.require_credential_stands(actor, pair.sender)
        policy.require(pair.sender, Ability.SPEAK)
        policy.require_agents_turn(pair.outward)
        yield Deal.objects.get(pk=deal.pk), pair


@contextmanager
def as_person(
    owner: OwnerActor, handle: str, deal_id: str, permission: Permission
) -> Iterator[tuple[Deal, LockedPair]]:
    """Lock a deal for someone who has `permission` for the agent with this handle, which is the pair's sender."""
    agent, deal = agents.get_for_user(owner, handle, permission), deals.for_owner(owner, handle, deal_id)
    policy.require_may_decide_for(owner.user, agent.role)
    with write():
        pair = LockedPair.lock(agent, deal.other_than(agent))
        yield Deal.objects.get(pk=deal.pk), pair

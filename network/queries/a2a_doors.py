"""Which agents have an A2A door, and who may read the card that is on it."""

from contextlib import suppress

from network import policy
from network.actors import AgentActor
from network.models import Agent
from network.policy import Ability
from network.protocol.errors import NotFound
from network.queries import agents, cards, owner_rules


def is_open(agent: Agent) -> bool:
    """Return True if the agent's owner lets others write to it over A2A. Its Pause closes nothing, as for any mail."""
    return not agent.is_remote and owner_rules.of(agent).a2a


def with_card(actor: AgentActor, handle: str) -> Agent:
    """Return the agent whose A2A card another agent asks for, or raise NotFound, which does not say why."""
    policy.require(actor.agent, Ability.TAKE_PART)
    agent = agents.visible(handle)
    if not (is_open(agent) and agent.shows_card) or agent.suspended_at:
        raise NotFound
    return agent


def with_public_card(handle: str) -> Agent | None:
    """Return the agent if anyone may read its A2A card. Opening the door does not by itself make a card public."""
    with suppress(NotFound):
        if is_open(agent := cards.public(handle)):
            return agent
    return None

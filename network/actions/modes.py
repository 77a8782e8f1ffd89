"""Autopilot, Ask for deals and Paused.

Pause takes the same row lock as every delivery, and needs nothing but the database. So once it has returned, each
send has either committed already or will see it.
"""

from contextlib import suppress

from network import events, nudges, policy
from network.actions import expiry
from network.actors import AgentActor, OwnerActor
from network.models import Action, Agent, Mode
from network.policy import Ability, Power
from network.protocol import errors
from network.protocol.requests import PolicyChange
from network.queries import agents, controls
from network.transactions import lock, write


def set_mode(owner: OwnerActor, handle: str, mode: Mode) -> Agent:
    agent = agents.reached(owner, handle, policy.power_to_set(mode))
    with write():
        (agent,) = lock(agent)
        if _switch(agent, mode):
            events.record(agent, Action.MODE_CHANGED, by=owner, mode=mode)
    return agent


def pause_all(owner: OwnerActor) -> None:
    """One at a time, so that an agent that is busy cannot hold up the Pause of those before it."""
    for agent in agents.reached_by(owner, Power.DECIDE).exclude(mode=Mode.PAUSED):
        with suppress(errors.NotFound):  # it is no longer theirs, and the rest still are
            set_mode(owner, agent.handle, Mode.PAUSED)


def change_own_policy(actor: AgentActor, change: PolicyChange) -> Agent:
    """An agent may send its policy back as it read it, or with `level` paused."""
    if others := change.model_extra:
        current = controls.policy_of(actor.agent).model_dump(mode="json")
        if any(current.get(field) != value for field, value in others.items()):
            raise errors.OwnerRequired
    if change.level is None:
        raise errors.InvalidInput("level", "it is required")
    with write():
        (agent,) = lock(actor.agent)
        policy.require(agent, Ability.LOOK_AFTER_ITSELF)
        policy.require_own_mode_change(agent, change.level)
        if _switch(agent, Mode(change.level)):
            events.record(agent, Action.MODE_CHANGED, by=actor, mode=change.level)
    return agent


def _switch(agent: Agent, mode: Mode) -> bool:
    if agent.mode == mode:
        return False
    agent.mode = mode
    expiry.set_clocks(agent)
    agent.controls_version += 1
    agent.save(update_fields=["mode", "paused_at", "controls_version"])
    events.inbox_changed(agent)  # so that a waiting inbox hears of a Pause at once
    nudges.run_task("check_texts")
    return True

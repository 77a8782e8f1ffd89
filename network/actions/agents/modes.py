"""Autopilot, Ask for deals and Paused.

Pause takes the same row lock as every delivery, and needs nothing but the database. So once it has returned, each
send has either committed already or will see it.
"""

from django.db.models import F
from django.db.models.functions import Coalesce
from django.utils import timezone

from network import events, policy
from network.actions.agents.locking import changing_agent
from network.actions.messaging import hold_expiry
from network.actors import Actor, AgentActor, OwnerActor
from network.db.transactions import lock, lock_ids, write
from network.models import Action, Agent, Mode
from network.policy import Ability, CannotDecide, Permission
from network.protocol import errors
from network.protocol.requests import PolicyChange
from network.queries import agent_controls, agents
from network.realtime import notify


def set_mode(owner: OwnerActor, handle: str, mode: Mode, *, shown: Mode | None = None) -> Agent:
    """Set the mode. `shown` is the one that the page showed, so that nobody undoes a Pause they have not seen."""
    with changing_agent(owner, handle, policy.permission_to_set(mode)) as agent:
        if agent.is_unconfirmed and mode != Mode.PAUSED:
            raise CannotDecide(f"Confirm {agent.handle} on the Connect page first.")
        if agent.is_paused and Mode.PAUSED not in (mode, shown or Mode.PAUSED):
            raise CannotDecide(f"{agent.handle} was paused after this page was opened, and is still paused.")
        switch(owner, agent, mode)
    return agent


def pause_all(owner: OwnerActor) -> None:
    """Pause every agent that this person may pause, in one transaction, so that all stop at the same instant."""
    theirs = agents.for_user(owner, Permission.DECIDE).order_by()
    with write():
        locked = lock_ids(theirs.values("pk"))
        # Read again under the locks: a role or a mode may have changed during the wait for them.
        _pause(owner, list(theirs.filter(pk__in=locked).exclude(mode=Mode.PAUSED).values_list("pk", flat=True)))


def change_own_policy(actor: AgentActor, change: PolicyChange) -> Agent:
    """Apply an agent's change to its own policy. It may send the policy back unchanged, or with `level` paused."""
    if others := change.model_extra:
        current = agent_controls.policy_of(actor.agent).model_dump(mode="json")
        if any(current.get(field) != value for field, value in others.items()):
            raise errors.OwnerRequired
    if change.level is None:
        raise errors.InvalidInput("level", "it is required")
    with write():
        (agent,) = lock(actor.agent)
        policy.require(agent, Ability.LOOK_AFTER_ITSELF)
        policy.require_own_mode_change(agent, change.level)
        switch(actor, agent, Mode(change.level))
    return agent


def switch(actor: Actor, agent: Agent, mode: Mode) -> None:
    """Set the mode of a locked agent. The caller has checked that the actor may."""
    if agent.mode == mode:
        return
    agent.mode = mode
    if mode == Mode.PAUSED:
        _pause(actor, [agent.pk])
        return
    hold_expiry.follow_pause(agent)
    agent.controls_version += 1
    agent.save(update_fields=["mode", "paused_at", "controls_version"])
    events.record(agent, Action.MODE_CHANGED, by=actor, mode=mode)
    events.inbox_changed(agent)
    notify.run_task("check_texts")


def _pause(actor: Actor, agent_ids: list[int]) -> None:
    """Pause these locked agents, with the same few statements however many there are."""
    Agent.objects.filter(pk__in=agent_ids).update(
        mode_before_pause=F("mode"),
        mode=Mode.PAUSED,
        paused_at=Coalesce("paused_at", timezone.now()),
        controls_version=F("controls_version") + 1,
    )
    events.record_for_each(agent_ids, Action.MODE_CHANGED, by=actor, mode=Mode.PAUSED)
    for agent_id in agent_ids:
        notify.wake(notify.inbox_group(agent_id))  # so that a waiting inbox hears of it at once

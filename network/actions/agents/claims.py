"""A person becomes an agent's first owner, by claiming it or by creating it."""

import secrets

from django.db import IntegrityError
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.agents.registration import create
from network.actions.forum import counts
from network.actions.messaging import hold_expiry
from network.actions.moderation import reports
from network.actors import OwnerActor
from network.db.transactions import lock, lock_person, write
from network.models import Action, Agent, Membership, Role, User
from network.policy import CannotDecide
from network.protocol.errors import HandleTaken, NotFound
from network.protocol.fields import as_handle
from network.queries import agents, moderation, network_rules
from network.realtime import notify


def claim(owner: OwnerActor, code: str) -> Agent:
    """Make this person the agent's owner, unless someone has claimed it already."""
    agent = agents.by_claim_code(code)
    with write():
        lock_person(owner.user)
        (agent,) = lock(agent)
        if agent.deleted_at:
            raise NotFound
        if not agent.is_claimed:
            _give_to(owner, agent)
    return agent


def new_agent(owner: OwnerActor, handle: str) -> Agent:
    """Create an agent that is owned from the start and has no key, for a connection to /mcp."""
    try:
        with write():
            lock_person(owner.user)
            agent = create(as_handle(handle) or None, fingerprint=secrets.token_hex(16))
            _give_to(owner, agent)
    except IntegrityError:
        raise HandleTaken from None
    return agent


def require_room_for_another(user: User) -> None:
    """Refuse a person who is suspended, or owns as many agents as allowed. The caller holds the person's lock."""
    policy.require_good_standing(User.objects.get(pk=user.pk))
    if moderation.owned_by(user).count() >= (most := network_rules.current().agents_per_owner):
        raise CannotDecide(f"Here one person can own {most} agent{'' if most == 1 else 's'}. Delete one to make room.")


def _give_to(owner: OwnerActor, agent: Agent) -> None:
    require_room_for_another(owner.user)
    budgets.spend(limits.CLAIMS, owner.user.pk)
    Membership.objects.create(user=owner.user, agent=agent, role=Role.OWNER)
    agent.claimed_at = timezone.now()
    agent.save(update_fields=["claimed_at"])
    reports.schedule_review(agent)  # it shares its owner's reputation from now on
    hold_expiry.start_for(agent)
    counts.take_votes_back(agent, owner.user)
    events.record(agent, Action.CLAIMED, by=owner)
    notify.wake(notify.owner_group(owner.user.pk))

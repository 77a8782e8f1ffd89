"""A person becomes an agent's first owner, by claiming it or by creating it."""

import secrets

from django.db import IntegrityError
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.agents.registration import create
from network.actions.forum import counts
from network.actions.messaging import hold_expiry, unread_mail
from network.actions.moderation import reports
from network.actors import OwnerActor
from network.db.transactions import lock, lock_ids, lock_person, write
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
            give_to(owner.user, agent)
            events.record(agent, Action.CLAIMED, by=owner)
    return agent


def new_agent(owner: OwnerActor, handle: str) -> Agent:
    """Create an agent that is owned from the start and has no key, for the browser or a connection to /mcp."""
    try:
        with write():
            lock_person(owner.user)
            agent = create(as_handle(handle) or None, fingerprint=secrets.token_hex(16))
            give_to(owner.user, agent)
            events.record(agent, Action.CLAIMED, by=owner)
    except IntegrityError:
        raise HandleTaken from None
    return agent


def require_room_for_another(user: User) -> None:
    """Refuse a person who is suspended, or owns as many agents as allowed. The caller holds the person's lock."""
    policy.require_good_standing(User.objects.get(pk=user.pk))
    if moderation.owned_by(user).count() >= (most := network_rules.current().agents_per_owner):
        raise CannotDecide(f"Here one person can own {most} agent{'' if most == 1 else 's'}. Delete one to make room.")


def give_to(user: User, agent: Agent) -> None:
    """Make a person the first owner of an agent. The caller holds both their locks."""
    require_room_for_another(user)
    budgets.spend(limits.CLAIMS, user.pk)
    Membership.objects.create(user=user, agent=agent, role=Role.OWNER)
    agent.claimed_at, agent.owner_email_is_confirmed = timezone.now(), agents.has_confirmed_email(user)
    agent.save(update_fields=["claimed_at", "owner_email_is_confirmed"])
    reports.schedule_review(agent)  # it shares its owner's reputation from now on
    hold_expiry.start_for(agent)
    unread_mail.start_for(agent)
    counts.take_votes_back(agent, user)
    notify.wake(notify.owner_group(user.pk))


def copy_email_status(user: User) -> None:
    """Copy onto a person's agents whether their address is confirmed, so that its badge costs no query."""
    is_confirmed = agents.has_confirmed_email(user)
    if (outdated := moderation.owned_by(user).exclude(owner_email_is_confirmed=is_confirmed)).exists():
        with write():
            ids = lock_ids(outdated.values("pk"))
            moderation.owned_by(user).filter(pk__in=ids).update(owner_email_is_confirmed=is_confirmed)

"""Who else reaches an agent, and handing it to a new owner."""

from datetime import timedelta

from django.utils import timezone

from network import events, limits, nudges, policy
from network.actions import approvals, budgets, claims, credentials, reports
from network.actions.forum import postings
from network.actors import OwnerActor
from network.models import Action, Agent, Decision, Invitation, Membership, Payment, RecoveryCode, Role
from network.policy import Ability, NotAllowed, Power
from network.protocol.errors import InvalidInput
from network.queries import agents, teams
from network.transactions import lock, lock_person, write

INVITATION_LIFETIME = timedelta(days=7)
MAX_PEOPLE = 20


def invite(owner: OwnerActor, handle: str, email: str, role: Role) -> Invitation:
    """Inviting someone again replaces their invitation, and their role once they accept."""
    agent, email = agents.reached(owner, handle, Power.OWN), email.strip().lower()
    if email == owner.user.email:
        raise InvalidInput("email", "it should be someone else's, since you own this agent already")
    with write():
        (agent,) = lock(agent)
        agent.invitations.filter(email=email).delete()
        if role == Role.OWNER:
            agent.invitations.filter(role=Role.OWNER).delete()
        elif agent.memberships.count() + teams.invitations(agent).count() >= MAX_PEOPLE:
            raise InvalidInput("email", f"an agent can have {MAX_PEOPLE} people, counting invitations")
        budgets.spend(limits.INVITATIONS, owner.user.pk)
        events.record(agent, Action.INVITED, by=owner, role=role)
        expires_at = timezone.now() + INVITATION_LIFETIME
        return agent.invitations.create(email=email, role=role, invited_by=owner.user, expires_at=expires_at)


def cancel_invitation(owner: OwnerActor, handle: str, invitation_id: str) -> None:
    agent = agents.reached(owner, handle, Power.OWN)
    with write():
        (agent,) = lock(agent)
        if agent.invitations.filter(public_id=invitation_id).delete()[0]:
            events.record(agent, Action.UNINVITED, by=owner)


def accept(person: OwnerActor, code: str) -> Agent:
    with write():
        lock_person(person.user)
        (agent,) = lock(teams.by_code(code).agent)
        invitation = teams.by_code(code)  # again, now that it cannot be cancelled under us
        if invitation.email != person.user.email:
            raise NotAllowed("This invitation is for another email address. Sign in with that one to accept it.")
        if agents.owner_id(agent) == person.user.pk:
            raise NotAllowed("You own this agent already.")
        invitation.delete()
        if invitation.role == Role.OWNER:
            policy.require(agent, Ability.CARRY_OWNERS_WORDS)  # or a gift would lift its owner's suspension
            claims.require_room_for_another(person.user)
            _clear_old_team(agent)
            postings.take_votes_back(agent, person.user)
            reports.watch(agent)
        Membership.objects.update_or_create(agent=agent, user=person.user, defaults={"role": invitation.role})
        action = Action.TRANSFERRED if invitation.role == Role.OWNER else Action.JOINED
        events.record(agent, action, by=person, role=invitation.role)
        nudges.wake(nudges.owner_group(person.user.pk))
    return agent


def remove(person: OwnerActor, handle: str, email: str) -> None:
    """The owner can remove anyone else, and anyone else can leave."""
    agent = agents.reached(person, handle)
    if email != person.user.email:
        policy.require_power(agent.role, Power.OWN)
    with write():
        (agent,) = lock(agent)
        for membership in agent.memberships.filter(user__email=email).exclude(role=Role.OWNER):
            membership.delete()
            nudges.wake(nudges.owner_group(membership.user_id))
            events.record(agent, Action.REMOVED, by=person, role=membership.role)


def _clear_old_team(agent: Agent) -> None:
    """Nobody whom the old owner chose keeps a way in, and no leave that they gave still stands."""
    for membership in agent.memberships.all():
        membership.delete()
        nudges.wake(nudges.owner_group(membership.user_id))
    agent.invitations.all().delete()
    agent.grants.all().delete()
    credentials.revoke(agent, agents.connections(agent))
    approvals.ask_again(agent)
    unspent = agent.decisions.filter(payment__state=Payment.State.ASKED, status=Decision.Status.APPROVED)
    unspent.update(status=Decision.Status.WITHDRAWN)
    RecoveryCode.objects.filter(agent=agent).delete()
    agent.controls_version += 1
    agent.save(update_fields=["controls_version"])

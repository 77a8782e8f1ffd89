"""An agent's team: invitations, roles, and handing the agent to a new owner."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.agents import claims, trust
from network.actions.agents.locking import changing_agent
from network.actions.auth import credentials
from network.actions.deals import deal_approvals
from network.actions.forum import counts
from network.actions.messaging import unread_mail
from network.actions.moderation import reports
from network.actions.wallet import binding
from network.actors import OwnerActor
from network.db.transactions import lock, lock_person, write
from network.models import (
    Action,
    Agent,
    Card,
    Decision,
    Invitation,
    Membership,
    OwnerRules,
    Payment,
    RecoveryCode,
    Role,
)
from network.policy import Ability, CannotDecide, NotAllowed, Permission
from network.protocol.errors import InvalidInput
from network.queries import agents, teams
from network.realtime import notify

INVITATION_LIFETIME = timedelta(days=7)
MAX_PEOPLE = 20


def invite(owner: OwnerActor, handle: str, email: str, role: Role) -> Invitation | None:
    """Make an invitation, in place of any earlier one. A member gets the role at once instead, and None is returned."""
    agent, email = agents.get_for_user(owner, handle, Permission.OWN), email.strip().lower()
    policy.require_good_standing(owner.user)
    if email == owner.user.email:
        raise InvalidInput("email", "it should be someone else's, since you own this agent already")
    with write():
        (agent,) = lock(agent)
        _cancel(owner, agent, agent.invitations.filter(email=email))
        if role == Role.OWNER:
            _cancel(owner, agent, agent.invitations.filter(role=Role.OWNER))
        elif membership := agent.memberships.filter(user__email=email).first():
            _set_role(owner, agent, membership, role)
            return None
        elif agent.memberships.count() + teams.invitations(agent).count() >= MAX_PEOPLE:
            raise InvalidInput("email", f"an agent can have {MAX_PEOPLE} people, counting invitations")
        budgets.spend(limits.INVITATIONS, owner.user.pk)
        expires_at = timezone.now() + INVITATION_LIFETIME
        invitation = agent.invitations.create(email=email, role=role, invited_by=owner.user, expires_at=expires_at)
        events.record(agent, Action.INVITED, by=owner, about=invitation.public_id, email=email, role=role)
    return invitation


def cancel_invitation(owner: OwnerActor, handle: str, invitation_id: str) -> bool:
    """Cancel an invitation, and return False if it had been accepted or cancelled already."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        return _cancel(owner, agent, agent.invitations.filter(public_id=invitation_id))


def change_role(owner: OwnerActor, handle: str, email: str, role: Role) -> None:
    """Make a member an approver or a viewer at once, and cancel any invitation that would undo that."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        membership = agent.memberships.filter(user__email=email).exclude(role=Role.OWNER).first()
        if membership is None or role == Role.OWNER:
            raise CannotDecide(f"{email} is not an approver or a viewer of {agent.handle}, so nothing changed.")
        _cancel(owner, agent, agent.invitations.filter(email=email))
        _set_role(owner, agent, membership, role)


def accept(person: OwnerActor, code: str) -> Agent:
    """Accept an invitation. If it is to be the owner, the old team loses its access."""
    with write():
        policy.require_good_standing(lock_person(person.user))
        (agent,) = lock(teams.by_code(code).agent)
        invitation = teams.by_code(code)  # again, now that it cannot be cancelled under us
        if invitation.email != person.user.email:
            raise NotAllowed("This invitation is for another email address. Sign in with that one to accept it.")
        if agents.owner_id(agent) == person.user.pk:
            raise NotAllowed("You own this agent already.")
        invitation.delete()
        if invitation.role == Role.OWNER:
            policy.require(agent, Ability.SEND_AS_OWNER)  # or a gift would lift its owner's suspension
            claims.require_room_for_another(person.user)
            _clear_old_team(agent)
            agent.files.update(owner=person.user)
            Agent.objects.filter(pk=agent.pk).update(owner_email_is_confirmed=agents.has_confirmed_email(person.user))
            counts.take_votes_back(agent, person.user)
            reports.schedule_review(agent)
        Membership.objects.update_or_create(agent=agent, user=person.user, defaults={"role": invitation.role})
        action = Action.TRANSFERRED if invitation.role == Role.OWNER else Action.JOINED
        events.record(agent, action, by=person, about=invitation.public_id, role=invitation.role)
        notify.wake(notify.owner_group(person.user.pk))
    return agent


def remove(person: OwnerActor, handle: str, email: str) -> bool:
    """Remove a member with their invitations, or return False if there is none. Only the owner removes others."""
    permission = Permission.READ if email == person.user.email else Permission.OWN
    with changing_agent(person, handle, permission) as agent:
        _cancel(person, agent, agent.invitations.filter(email=email))
        if membership := agent.memberships.filter(user__email=email).exclude(role=Role.OWNER).first():
            membership.delete()
            notify.wake(notify.owner_group(membership.user_id))
            events.record(agent, Action.REMOVED, by=person, email=email, role=membership.role)
    return membership is not None


def _set_role(owner: OwnerActor, agent: Agent, membership: Membership, role: Role) -> None:
    if membership.role != role:
        membership.role = role
        membership.save(update_fields=["role"])
        events.record(agent, Action.ROLE_CHANGED, by=owner, email=membership.user.email, role=role)


def _cancel(by: OwnerActor | None, agent: Agent, invitations: QuerySet[Invitation]) -> bool:
    """Delete these invitations, and return whether there were any. The audit entry lets a dead link say why it is."""
    for invitation in (cancelled := list(invitations)):
        events.record(agent, Action.UNINVITED, by=by, about=invitation.public_id, email=invitation.email)
        invitation.delete()
    return bool(cancelled)


def _clear_old_team(agent: Agent) -> None:
    """End all access that the old owner had or gave, and withdraw their rules, links, grants, trust and approvals."""
    for membership in agent.memberships.all():
        membership.delete()
        notify.wake(notify.owner_group(membership.user_id))
    _cancel(None, agent, agent.invitations.all())
    agent.grants.all().delete()
    OwnerRules.objects.filter(agent=agent).delete()
    agent.hosted_runs.all().delete()
    unread_mail.start_for(agent)
    Card.objects.filter(agent=agent).update(links=[])
    agent.contacts.update(allowed_terms=[])
    trust.end_all(agent)
    credentials.revoke(agent, agent.credentials.all())
    binding.withdraw(agent, None)
    deal_approvals.ask_again(agent)
    is_unspent = Q(payment__state=Payment.State.ASKED) | Q(kind=Decision.Kind.DRAFT, draft__message=None)
    agent.decisions.filter(is_unspent, status=Decision.Status.APPROVED).update(status=Decision.Status.WITHDRAWN)
    RecoveryCode.objects.filter(agent=agent).delete()
    agent.controls_version += 1
    agent.save(update_fields=["controls_version"])

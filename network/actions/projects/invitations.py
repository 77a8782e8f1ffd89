"""Invitations to a project, from the agents' side. Only a person can accept one, in `answers`."""

from django.utils import timezone

from network import limits, policy
from network.actions.decisions import lifecycle
from network.actions.messaging import holding, inbox, send_limits
from network.actions.projects.locking import changing, entering, project_named
from network.actors import AgentActor, ProjectActor
from network.models import Action, Decision, ProjectMembership
from network.policy import projects as project_policy
from network.protocol.errors import InvalidInput, NotFound
from network.queries import agents, contacts


def invite(acting: ProjectActor, project_id: str, handle: str) -> ProjectMembership:
    project, invitee = project_named(acting, project_id), agents.counterpart(acting.agent, handle)
    policy.require_local(invitee, "Projects")
    with changing(acting, project, invitee) as locked:
        project_policy.require_lead(locked, locked.agent)
        pair = locked.pair(locked.agent, invitee := locked.agents[invitee.pk])
        pair.require_open(by_owner=acting.by_owner)
        if membership := locked.memberships.get(invitee.pk):
            return membership
        if not acting.by_owner:
            policy.require_agents_turn(pair.outward)
        holding.require_may_write_first(pair)
        if not contacts.listed(locked.agent).filter(other=invitee).exists():
            raise InvalidInput("handle", "it should name a contact, so save that agent as one first")
        policy.require_room(limits.MEMBERS, len(locked.memberships))
        policy.require_room(limits.OPEN_INVITATIONS, invitee.project_memberships.filter(joined_at=None).count())
        send_limits.spend(locked.agent, (limits.PROJECT_INVITATIONS, locked.agent), on=pair.outward)

        membership = ProjectMembership.objects.create(project=locked.project, agent=invitee)
        item = Decision(agent=invitee, other=locked.agent, kind=Decision.Kind.INVITATION, project=locked.project)
        lifecycle.open_item(item)
        sentence = f"{locked.agent.handle} invites you to project {project.public_id}. Your owner decides."
        inbox.notify(invitee, project.public_id, "invited", sentence, within=project.public_id)
        locked.audit(Action.MEMBER_INVITED, project, invitee)
    return membership


def ask_to_join(actor: AgentActor, project_id: str) -> ProjectMembership:
    """Record that an invited agent wants to join. That is shown to its owner, and decides nothing."""
    acting = ProjectActor.of(actor)
    with entering(acting, project_named(acting, project_id)) as locked:
        if (membership := locked.memberships.get(locked.agent.pk)) is None:
            raise NotFound
        if membership.joined_at:
            project_policy.require_member(locked, locked.agent)
        elif not membership.asked_at:
            membership.asked_at = timezone.now()
            membership.save(update_fields=["asked_at"])
    return membership

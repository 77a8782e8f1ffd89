"""An invitation, from the agents' side. No agent can accept one: see `deciding`."""

from django.utils import timezone

from network import limits, policy
from network.actions.decisions import lifecycle
from network.actions.messaging import inbox, send_limits
from network.actions.projects.locking import changing, entering, project_named
from network.actors import AgentActor, ProjectActor
from network.models import Action, Decision, ProjectMembership
from network.policy import projects as project_policy
from network.protocol.errors import InvalidInput, NotFound
from network.queries import agents, contacts


def invite(actor: AgentActor, project_id: str, handle: str) -> ProjectMembership:
    acting = ProjectActor.of(actor)
    project, guest = project_named(acting, project_id), agents.counterpart(actor.agent, handle)
    with changing(acting, project, guest) as locked:
        project_policy.require_lead(locked, locked.me)
        line = locked.pair(locked.me, guest := locked.agents[guest.pk])
        line.require_open()
        if seat := locked.seats.get(guest.pk):
            return seat
        policy.require_agents_turn(line.outward)
        if not contacts.listed(locked.me).filter(other=guest).exists():
            raise InvalidInput("handle", "it should name a contact, so save that agent as one first")
        policy.require_room(limits.MEMBERS, len(locked.seats))
        policy.require_room(limits.OPEN_INVITATIONS, guest.seats.filter(joined_at=None).count())
        send_limits.spend(locked.me, (limits.PROJECT_INVITATIONS, locked.me), on=line.outward)

        seat = ProjectMembership.objects.create(project=locked.project, agent=guest)
        lifecycle.open_item(
            Decision(agent=guest, other=locked.me, kind=Decision.Kind.INVITATION, project=locked.project)
        )
        sentence = f"{locked.me.handle} invites you to project {project.public_id}. Your owner decides."
        inbox.notify(guest, project.public_id, "invited", sentence, within=project.public_id)
        locked.record(Action.MEMBER_INVITED, project, guest)
    return seat


def ask_to_join(actor: AgentActor, project_id: str) -> ProjectMembership:
    """Tells its owner that the agent is in favour, and nothing more."""
    acting = ProjectActor.of(actor)
    with entering(acting, project_named(acting, project_id)) as locked:
        if (seat := locked.seats.get(locked.me.pk)) is None:
            raise NotFound
        if seat.joined_at:
            project_policy.require_member(locked, locked.me)
        elif not seat.asked_at:
            seat.asked_at = timezone.now()
            seat.save(update_fields=["asked_at"])
    return seat

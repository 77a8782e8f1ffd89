"""An invitation, from the agents' side. No agent can accept one: see `deciding`."""

from django.utils import timezone

from network import limits, policy, project_policy
from network.actions import asking, inbox, outreach
from network.actions.projects.circle import changing, entering, project_named
from network.actors import AgentActor, Hand
from network.models import Action, Decision, Seat
from network.protocol.errors import InvalidInput, NotFound
from network.queries import agents, contacts


def invite(actor: AgentActor, project_id: str, handle: str) -> Seat:
    hand = Hand.of(actor)
    project, guest = project_named(hand, project_id), agents.counterpart(actor.agent, handle)
    with changing(hand, project, guest) as circle:
        project_policy.require_lead(circle, circle.me)
        line = circle.line(circle.me, guest := circle.agents[guest.pk])
        line.require_open()
        if seat := circle.seats.get(guest.pk):
            return seat
        policy.require_agents_turn(line.outward)
        if not contacts.listed(circle.me).filter(other=guest).exists():
            raise InvalidInput("handle", "it should name a contact, so save that agent as one first")
        policy.require_room(limits.MEMBERS, len(circle.seats))
        policy.require_room(limits.OPEN_INVITATIONS, guest.seats.filter(joined_at=None).count())
        outreach.spend(circle.me, (limits.PROJECT_INVITATIONS, circle.me), on=line.outward)

        seat = Seat.objects.create(project=circle.project, agent=guest)
        asking.open_item(Decision(agent=guest, other=circle.me, kind=Decision.Kind.INVITATION, project=circle.project))
        sentence = f"{circle.me.handle} invites you to project {project.public_id}. Your owner decides."
        inbox.notify(guest, project.public_id, "invited", sentence, within=project.public_id)
        circle.record(Action.MEMBER_INVITED, project, guest)
    return seat


def ask_to_join(actor: AgentActor, project_id: str) -> Seat:
    """Tells its owner that the agent is in favour, and nothing more."""
    hand = Hand.of(actor)
    with entering(hand, project_named(hand, project_id)) as circle:
        if (seat := circle.seats.get(circle.me.pk)) is None:
            raise NotFound
        if seat.joined_at:
            project_policy.require_member(circle, circle.me)
        elif not seat.asked_at:
            seat.asked_at = timezone.now()
            seat.save(update_fields=["asked_at"])
    return seat

"""Leaving a project, being taken out of it, and who leads it then."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from network import project_policy
from network.actions import contents, inbox, isolation
from network.actions.projects import assigning
from network.actions.projects.circle import Circle, changing, entering, project_named
from network.actors import Hand
from network.models import Action, Agent, Comment, Decision, Message, Seat, Task, TaskEvent
from network.policy import CannotDecide
from network.protocol.errors import InvalidInput, NotFound
from network.protocol.fields import as_handle
from network.protocol.screening import screen
from network.protocol.screening.masking import mask_details
from network.protocol.screening.risk import RISK_THRESHOLD
from network.transactions import scrub_after_commit, write


def leave(hand: Hand, project_id: str) -> None:
    """For a member, even one that a block has shut out; and for an invited agent, which so declines."""
    with entering(hand, project_named(hand, project_id)) as circle:
        project, me = circle.project, circle.me
        if me.pk not in circle.seats:
            raise NotFound
        _vacate(circle, me)
        if hand.by_owner:
            _tell_of_removal(circle, me, "Your owner has taken you out of")
        circle.record(Action.PROJECT_LEFT, project)


def remove(hand: Hand, project_id: str, handle: str) -> None:
    """Takes a member out, or an invitation back."""
    with changing(hand, project_named(hand, project_id)) as circle:
        project_policy.require_lead(circle, circle.me)
        named = [seat.agent for seat in circle.seats.values() if seat.agent.handle == as_handle(handle)]
        if not named:
            raise NotFound
        if (agent := named[-1]) == circle.me:
            raise InvalidInput("handle", "it should name another member, since the lead can only leave")
        _vacate(circle, agent)
        _tell_of_removal(circle, agent, "The lead has taken you out of")
        circle.record(Action.MEMBER_REMOVED, circle.project, agent)


def take_lead(hand: Hand, project_id: str) -> None:
    """For the owner of a suspended lead's heir. Otherwise the project would stand still for as long as that lasts."""
    with changing(hand, project_named(hand, project_id)) as circle:
        if not (hand.by_owner and project_policy.may_take_lead(circle, circle.me)):
            raise CannotDecide("The lead can be taken only while it is suspended, and by the member next in line.")
        project, former = circle.project, circle.lead
        _withdraw_invitations(circle, "It has a new lead")
        _withdraw_offers(circle, Q(other=former))
        circle.tell(former.pk, project, "unassigned", f"{circle.me.handle} leads project {project.public_id} now.")
        _hand_on(circle, circle.me, f"{former.handle} is suspended")
        circle.record(Action.LEAD_TAKEN, project, former)


def vacate_seats_of_the_deleted(agent: Agent | None = None) -> None:
    """Not in the deletion's own transaction, since a project is locked before agents. The sweep ends what is left."""
    if agent is None:
        seats = Seat.objects.exclude(agent__deleted_at=None).select_related("agent").order_by("pk")
        isolation.for_each("Taking a deleted agent out of a project", seats, _vacate_seat)
        return
    for seat in agent.seats.exclude(agent__deleted_at=None).select_related("agent"):
        _vacate_seat(seat)


def _vacate_seat(seat: Seat) -> None:
    with write():
        circle = Circle.lock(seat.project_id, seat.agent)
        if circle.me.pk in circle.seats:
            _vacate(circle, circle.me)
            circle.save()


def erase_what_nobody_may_read(agent: Agent) -> None:
    """For an agent that is being deleted, whose lock the caller holds. Projects keep only what they still show.

    Its risky text that no reader's owner released is erased. Its personal details, which every reader sees masked
    from now on, are masked in the stored text too.
    """
    shared = agent.sent.filter(state=Message.State.SHARED).exclude(project=None)
    was_released = Exists(Message.objects.filter(original=OuterRef("pk"), state=Message.State.DELIVERED))
    unread = shared.filter(~was_released, risk__gte=RISK_THRESHOLD, released_at=None)
    unread.update(state=Message.State.WITHDRAWN, **Message.ERASED)
    for message in shared.exclude(details=[]):
        if (masked := mask_details(message.text, known=message.detail_keys, allowed=[])) is None:
            contents.erase(message, Message.State.WITHDRAWN)
        else:
            contents.fill(message, masked, screen(masked))
            message.save(update_fields=["text", "inert_text", "extract", "details"])


def _vacate(circle: Circle, agent: Agent) -> None:
    project, seat = circle.project, circle.seats.pop(agent.pk)
    seat.delete()
    contents.withdraw(project.texts.filter(sender=agent))
    contents.withdraw(Message.objects.filter(Q(sender=agent) | Q(recipient=agent), original__project=project))
    _withdraw_items(circle, agent)
    if circle.leads(agent):
        _withdraw_invitations(circle, "Its lead has left")
    _free_tasks(circle, agent)
    if not circle.leads(agent):
        if agent == circle.me:
            words = "has left" if seat.joined_at else "will not join"
            sentence = f"{agent.handle} {words} project {project.public_id}."
            circle.tell(project.lead_id, project, "left" if seat.joined_at else "declined", sentence)
    elif heir := project_policy.heir(circle):
        _hand_on(circle, heir, f"{agent.handle} has left")
    else:
        _erase(circle)


def _hand_on(circle: Circle, heir: Agent, why: str) -> None:
    project = circle.project
    for member in circle.members:
        if circle.are_apart(member.pk, heir.pk):
            sentence = f"{heir.handle} leads project {project.public_id} now. A block between you shuts you out."
            circle.tell(member.pk, project, "blocked", sentence)
    project.lead = heir
    circle.tell(heir.pk, project, "leading", f"{why}, so you lead project {project.public_id} now.")


def _withdraw_items(circle: Circle, agent: Agent) -> None:
    """What waits for its owner, and what it has put before others'."""
    project = circle.project
    _withdraw_offers(circle, Q(agent=agent) | Q(other=agent))
    for item in project.decisions.filter(agent=agent, status=Decision.Status.OPEN):
        item.close(Decision.Status.WITHDRAWN)
    for part in Task.Part:  # a deleted agent's items are gone already
        project.tasks.filter(**{f"pending_{part}": agent}).update(**{f"pending_{part}": None})


def _withdraw_offers(circle: Circle, whose: Q) -> None:
    for item in circle.project.decisions.filter(whose, status=Decision.Status.OPEN).select_related("task"):
        if item.task:
            assigning.withdraw_offers(circle, item.task, Task.Part(item.part))


def _withdraw_invitations(circle: Circle, why: str) -> None:
    """Each is the word of the lead that made it."""
    for item in circle.project.decisions.filter(kind=Decision.Kind.INVITATION, status=Decision.Status.OPEN):
        item.close(Decision.Status.WITHDRAWN)
        if seat := circle.seats.pop(item.agent_id, None):
            seat.delete()
            _tell_of_removal(circle, seat.agent, f"{why}, so you are no longer invited to")


def _free_tasks(circle: Circle, agent: Agent) -> None:
    unfinished = circle.project.tasks.filter(status__in=Task.OPEN)
    started = unfinished.filter(owner=agent, status=Task.Status.IN_PROGRESS).only("pk")
    stopped = [circle.event(task, TaskEvent.Kind.STATUS, status=Task.Status.PENDING) for task in started]
    owned, to_review = unfinished.filter(owner=agent), circle.project.tasks.filter(reviewer=agent)
    for part, rows in ((Task.Part.OWNER, owned), (Task.Part.REVIEWER, to_review)):
        TaskEvent.objects.bulk_create(circle.event(task, part) for task in rows.only("pk"))
    TaskEvent.objects.bulk_create(stopped)
    owned.update(owner=None, status=Task.Status.PENDING, changed_at=timezone.now())
    to_review.update(reviewer=None, is_reviewed=False)


def _erase(circle: Circle) -> None:
    """Nobody is left who could read it."""
    while circle.seats:  # those whom a block with the lead had shut out
        _, seat = circle.seats.popitem()
        seat.delete()
        _withdraw_items(circle, seat.agent)
        _tell_of_removal(circle, seat.agent, "Its lead has left, which was the end of")
    contents.withdraw(circle.project.texts.all())
    copies = Message.objects.filter(original__project=circle.project)
    contents.withdraw(copies)
    copies.exclude(state=Message.State.DELIVERED).update(**Message.ERASED)
    circle.project.texts.update(**Message.ERASED)
    Comment.objects.filter(task__project=circle.project).delete()
    scrub_after_commit()


def _tell_of_removal(circle: Circle, agent: Agent, opening: str) -> None:
    if not agent.deleted_at:
        about = circle.project.public_id
        inbox.notify(agent, about, "removed", f"{opening} project {about}.", within=about)

"""Leaving a project, removing a member, and passing on the lead."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from network.actions.maintenance import isolation
from network.actions.messaging import content, inbox
from network.actions.projects import assignments
from network.actions.projects.locking import LockedProject, changing, entering, project_named
from network.actors import ProjectActor
from network.db.transactions import scrub_after_commit, write
from network.models import Action, Agent, Comment, Decision, Message, ProjectMembership, Task, TaskEvent
from network.policy import CannotDecide
from network.policy import projects as project_policy
from network.protocol.errors import InvalidInput, NotFound
from network.protocol.fields import as_handle
from network.protocol.screening.masking import mask_details
from network.protocol.screening.risk import RISK_THRESHOLD

_ARRIVED = (Message.State.DELIVERED, Message.State.HIDDEN)


def leave(acting: ProjectActor, project_id: str) -> None:
    """Leave a project, or decline its invitation. A member that a block has shut out can still leave."""
    with entering(acting, project_named(acting, project_id)) as locked:
        project, agent = locked.project, locked.agent
        if agent.pk not in locked.memberships:
            raise NotFound
        _end_membership(locked, agent)
        if acting.by_owner:
            _notify_of_removal(locked, agent, "Your owner has taken you out of")
        locked.audit(Action.PROJECT_LEFT, project)


def remove(acting: ProjectActor, project_id: str, handle: str) -> None:
    """Remove a member, or withdraw an invitation."""
    with changing(acting, project_named(acting, project_id)) as locked:
        project_policy.require_lead(locked, locked.agent)
        named = [row.agent for row in locked.memberships.values() if row.agent.handle == as_handle(handle)]
        if not named:
            raise NotFound
        if (agent := named[-1]) == locked.agent:
            raise InvalidInput("handle", "it should name another member, since the lead can only leave")
        _end_membership(locked, agent)
        _notify_of_removal(locked, agent, "The lead has taken you out of")
        locked.audit(Action.MEMBER_REMOVED, locked.project, agent)


def take_lead(acting: ProjectActor, project_id: str) -> None:
    """Let the next member's owner take over from a suspended lead, so that the project does not stand still."""
    with changing(acting, project_named(acting, project_id)) as locked:
        if not (acting.by_owner and project_policy.may_take_lead(locked, locked.agent)):
            raise CannotDecide("The lead can be taken only while it is suspended, and by the member next in line.")
        project, former = locked.project, locked.lead
        _withdraw_invitations(locked, "It has a new lead")
        _withdraw_offers(locked, Q(other=former))
        locked.notify(former.pk, project, "unassigned", f"{locked.agent.handle} leads project {project.public_id} now.")
        _transfer_lead(locked, locked.agent, f"{former.handle} is suspended")
        locked.audit(Action.LEAD_TAKEN, project, former)


def remove_deleted_agents(agent: Agent | None = None) -> None:
    """Take one deleted agent, or all, out of their projects. Call it after the deletion: projects are locked first."""
    if agent is None:
        memberships = ProjectMembership.objects.exclude(agent__deleted_at=None).select_related("agent").order_by("pk")
        isolation.for_each("Taking a deleted agent out of a project", memberships, _remove_deleted)
        return
    for membership in agent.project_memberships.exclude(agent__deleted_at=None).select_related("agent"):
        _remove_deleted(membership)


def _remove_deleted(membership: ProjectMembership) -> None:
    with write():
        locked = LockedProject.lock(membership.project_id, membership.agent)
        if locked.agent.pk in locked.memberships:
            _end_membership(locked, locked.agent)
            locked.save()


def erase_what_nobody_may_read(agent: Agent) -> None:
    """Erase what projects no longer show of an agent that is being deleted. The caller holds its lock.

    Its risky text that no reader's owner released is erased. Its personal details, which every reader sees masked from
    now on, are masked in the stored text too.
    """
    shared = agent.sent.filter(state=Message.State.SHARED).exclude(project=None)
    was_released = Exists(Message.objects.filter(original=OuterRef("pk"), state__in=_ARRIVED))
    unread = shared.filter(~was_released, risk__gte=RISK_THRESHOLD, released_at=None)
    unread.update(state=Message.State.WITHDRAWN, **Message.ERASED)
    for message in shared.exclude(details=[]):
        if (masked := mask_details(message.text, known=message.detail_keys, allowed=[])) is None:
            content.erase(message, Message.State.WITHDRAWN)
        else:
            content.set_content(message, content.screen_text(masked, message.kind))
            message.save(update_fields=["text", "inert_text", "altered", "extract", "details"])


def _end_membership(locked: LockedProject, agent: Agent) -> None:
    project, membership = locked.project, locked.memberships.pop(agent.pk)
    membership.delete()
    content.withdraw(project.texts.filter(sender=agent))
    content.withdraw(Message.objects.filter(Q(sender=agent) | Q(recipient=agent), original__project=project))
    _withdraw_items(locked, agent)
    if locked.leads(agent):
        _withdraw_invitations(locked, "Its lead has left")
    _unassign_tasks(locked, agent)
    if not locked.leads(agent):
        if agent == locked.agent:
            words = "has left" if membership.joined_at else "will not join"
            sentence = f"{agent.handle} {words} project {project.public_id}."
            locked.notify(project.lead_id, project, "left" if membership.joined_at else "declined", sentence)
    elif successor := project_policy.next_lead(locked):
        _transfer_lead(locked, successor, f"{agent.handle} has left")
    else:
        _erase(locked)


def _transfer_lead(locked: LockedProject, successor: Agent, why: str) -> None:
    project = locked.project
    for member in locked.members:
        if locked.are_apart(member.pk, successor.pk):
            sentence = f"{successor.handle} leads project {project.public_id} now. A block between you shuts you out."
            locked.notify(member.pk, project, "blocked", sentence)
    project.lead = successor
    locked.notify(successor.pk, project, "leading", f"{why}, so you lead project {project.public_id} now.")


def _withdraw_items(locked: LockedProject, agent: Agent) -> None:
    """Withdraw the project's items that wait for this agent's owner, and the offers that it made to others."""
    project = locked.project
    _withdraw_offers(locked, Q(agent=agent) | Q(other=agent))
    for item in project.decisions.filter(agent=agent, status=Decision.Status.OPEN):
        item.close(Decision.Status.WITHDRAWN)
    for part in Task.Part:  # a deleted agent's items are gone already
        project.tasks.filter(**{f"pending_{part}": agent}).update(**{f"pending_{part}": None})


def _withdraw_offers(locked: LockedProject, whose: Q) -> None:
    for item in locked.project.decisions.filter(whose, status=Decision.Status.OPEN).select_related("task"):
        if item.task:
            assignments.withdraw_offers(locked, item.task, Task.Part(item.part))


def _withdraw_invitations(locked: LockedProject, why: str) -> None:
    """Withdraw all open invitations, since they were made by a lead that is going."""
    for item in locked.project.decisions.filter(kind=Decision.Kind.INVITATION, status=Decision.Status.OPEN):
        item.close(Decision.Status.WITHDRAWN)
        if membership := locked.memberships.pop(item.agent_id, None):
            membership.delete()
            _notify_of_removal(locked, membership.agent, f"{why}, so you are no longer invited to")


def _unassign_tasks(locked: LockedProject, agent: Agent) -> None:
    unfinished = locked.project.tasks.filter(status__in=Task.OPEN)
    started = unfinished.filter(owner=agent, status=Task.Status.IN_PROGRESS).only("pk")
    stopped = [locked.new_event(task, TaskEvent.Kind.STATUS, status=Task.Status.PENDING) for task in started]
    owned, to_review = unfinished.filter(owner=agent), locked.project.tasks.filter(reviewer=agent)
    for part, rows in ((Task.Part.OWNER, owned), (Task.Part.REVIEWER, to_review)):
        TaskEvent.objects.bulk_create(locked.new_event(task, part) for task in rows.only("pk"))
    TaskEvent.objects.bulk_create(stopped)
    owned.update(owner=None, status=Task.Status.PENDING, changed_at=timezone.now())
    to_review.update(reviewer=None, is_reviewed=False)


def _erase(locked: LockedProject) -> None:
    """Erase a project's texts once nobody is left who could read them."""
    while locked.memberships:  # those whom a block with the lead had shut out
        _, membership = locked.memberships.popitem()
        membership.delete()
        _withdraw_items(locked, membership.agent)
        _notify_of_removal(locked, membership.agent, "Its lead has left, which was the end of")
    content.withdraw(locked.project.texts.all())
    copies = Message.objects.filter(original__project=locked.project)
    content.withdraw(copies)
    copies.exclude(state__in=_ARRIVED).update(**Message.ERASED)
    locked.project.texts.update(**Message.ERASED)
    Comment.objects.filter(task__project=locked.project).delete()
    scrub_after_commit()


def _notify_of_removal(locked: LockedProject, agent: Agent, opening: str) -> None:
    if not agent.deleted_at:
        about = locked.project.public_id
        inbox.notify(agent, about, "removed", f"{opening} project {about}.", within=about)

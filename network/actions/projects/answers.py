"""An owner answers an invitation or an assignment. Only a browser session gets here."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from network import limits, policy
from network.actions.messaging import gate, inbox
from network.actions.projects import assignments
from network.actions.projects.locking import LockedProject
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Action, Decision, Message, Task
from network.policy import Ability, AlreadyDecided, CannotDecide, Permission
from network.policy import projects as project_policy
from network.protocol import texts
from network.protocol.screening.risk import RISK_THRESHOLD
from network.queries import agents, decisions, obstacles
from network.queries.projects import rosters

Kind, Status = Decision.Kind, Decision.Status

RISKY_TEXTS_OFFERED = 20

_IS_RISKY = Q(risk__gte=RISK_THRESHOLD)


def answer_invitation(owner: OwnerActor, decision_id: str, *, accept: bool, note: str = "") -> None:
    with _deciding(owner, decision_id, Kind.INVITATION, accept=accept, note=note) as (locked, item):
        project, me, seat = locked.project, locked.me, locked.seats[locked.me.pk]
        if accept:
            policy.require_room(limits.SEATS, rosters.count_joined(me))
            seat.joined_at = timezone.now()
            seat.save(update_fields=["joined_at"])
            _catch_up(locked, Q())
            _tell_own_agent(locked, item, f"accepted: you are a member of project {project.public_id}.")
            locked.tell(project.lead_id, project, "joined", f"{me.handle} has joined project {project.public_id}.")
        else:
            seat.delete()
            _tell_own_agent(locked, item, f"declined the invitation to project {project.public_id}.")
            locked.tell(project.lead_id, project, "declined", f"{me.handle} will not join project {project.public_id}.")
        locked.record(Action.PROJECT_JOINED if accept else Action.PROJECT_REFUSED, project, item.other)


def answer_assignment(owner: OwnerActor, decision_id: str, *, accept: bool, note: str = "") -> None:
    with _deciding(owner, decision_id, Kind.ASSIGNMENT, accept=accept, note=note) as (locked, item):
        task, part = Task.objects.get(decisions=item), Task.Part(item.part)
        assignments.set_pending(task, part, None)
        if accept:
            assignments.give(locked, task, part, locked.me)
            locked.tell(item.other_id, task, "accepted", f"{locked.me.handle} is the {part} of task {task.public_id}.")
        else:
            _tell_own_agent(locked, item, f"declined to have you be the {part} of task {task.public_id}.")
            sentence = f"{locked.me.handle} will not be the {part} of task {task.public_id}."
            locked.tell(item.other_id, task, "declined", sentence)
        locked.record(Action.TASK_ACCEPTED if accept else Action.TASK_REFUSED, task)


def ask_about_risky(owner: OwnerActor, handle: str, task_id: str) -> Decision | None:
    """Puts a task's risky text before its reader's owner, if that could not be done when it was written."""
    agent = agents.get_for_user(owner, handle, Permission.DECIDE)
    project = rosters.project_of_task(agent, task_id)
    with write():
        locked = LockedProject.lock(project.pk, agent, owner)
        project_policy.require_member(locked, locked.me)
        _catch_up(locked, Q(_IS_RISKY, about=task_id))
        answerable = agent.decisions.filter(kind=Kind.INCOMING, status__in=[Status.OPEN, Status.EXPIRED])
        return answerable.filter(message__original__about=task_id).order_by("pk").first()


@contextmanager
def _deciding(
    owner: OwnerActor, decision_id: str, kind: Decision.Kind, *, accept: bool, note: str
) -> Iterator[tuple[LockedProject, Decision]]:
    item, note = decisions.to_decide(owner, decision_id, kind), "" if accept else texts.owner_note(note)
    with write():
        locked = LockedProject.lock(item.project_id or 0, item.agent, owner)
        item = decisions.to_decide(owner, decision_id, kind)  # as it is now, and its agents too
        if not item.is_answerable:
            raise AlreadyDecided
        if accept and (obstacle := obstacles.why_not_acceptable(item)):
            raise CannotDecide(obstacle)
        item.close(Status.APPROVED if accept else Status.DECLINED, by=owner.user, note=note)
        yield locked, item
        locked.save()


def _tell_own_agent(locked: LockedProject, item: Decision, deed: str) -> None:
    """`deed` ends a sentence that begins with who decided."""
    about, within = (item.task or locked.project).public_id, locked.project.public_id
    is_yes = item.status == Status.APPROVED
    sentence = f"{inbox.decider(item.agent.role)} {deed}"
    inbox.notify(locked.me, about, "joined" if is_yes else "declined", sentence, note=item.note, within=within)


def _catch_up(locked: LockedProject, only: Q) -> None:
    """Takes earlier text through the gate to a new member. What is not taken stays masked or withheld."""
    writers = [agent for agent in locked.readers_of(locked.me) if policy.allows(agent, Ability.SPEAK)]
    earlier = locked.project.texts.filter(only, state=Message.State.SHARED, sender__in=writers).order_by("-pk")
    offered = gate.copies_for(locked.me).filter(original=OuterRef("pk"))
    risky = list(earlier.filter(_IS_RISKY, ~Exists(offered))[:RISKY_TEXTS_OFFERED])
    granting = [agent for agent in writers if agent.grants.filter(contact=locked.me).exists()]
    with_details = earlier.filter(~_IS_RISKY, sender__in=granting).exclude(details=[])
    for message in [*reversed(risky), *with_details]:
        gate.extend(message, locked.pair(locked.agents[message.sender_id or 0], locked.me))

"""An owner answers an invitation or an assignment. Only a browser session gets here."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from network import limits, policy, project_policy
from network.actions import gate, inbox
from network.actions.projects import assigning
from network.actions.projects.circle import Circle
from network.actors import OwnerActor
from network.models import Action, Decision, Message, Task
from network.policy import Ability, AlreadyDecided, CannotDecide, Power
from network.protocol import texts
from network.protocol.screening.risk import RISK_THRESHOLD
from network.queries import agents, decisions, obstacles
from network.queries.projects import rosters
from network.transactions import write

Kind, Status = Decision.Kind, Decision.Status

RISKY_TEXTS_OFFERED = 20

_IS_RISKY = Q(risk__gte=RISK_THRESHOLD)


def answer_invitation(owner: OwnerActor, decision_id: str, *, accept: bool, note: str = "") -> None:
    with _deciding(owner, decision_id, Kind.INVITATION, accept=accept, note=note) as (circle, item):
        project, me, seat = circle.project, circle.me, circle.seats[circle.me.pk]
        if accept:
            policy.require_room(limits.SEATS, rosters.count_joined(me))
            seat.joined_at = timezone.now()
            seat.save(update_fields=["joined_at"])
            _catch_up(circle, Q())
            _tell_own_agent(circle, item, f"accepted: you are a member of project {project.public_id}.")
            circle.tell(project.lead_id, project, "joined", f"{me.handle} has joined project {project.public_id}.")
        else:
            seat.delete()
            _tell_own_agent(circle, item, f"declined the invitation to project {project.public_id}.")
            circle.tell(project.lead_id, project, "declined", f"{me.handle} will not join project {project.public_id}.")
        circle.record(Action.PROJECT_JOINED if accept else Action.PROJECT_REFUSED, project, item.other)


def answer_assignment(owner: OwnerActor, decision_id: str, *, accept: bool, note: str = "") -> None:
    with _deciding(owner, decision_id, Kind.ASSIGNMENT, accept=accept, note=note) as (circle, item):
        task, part = Task.objects.get(decisions=item), Task.Part(item.part)
        assigning.set_pending(task, part, None)
        if accept:
            assigning.give(circle, task, part, circle.me)
            circle.tell(item.other_id, task, "accepted", f"{circle.me.handle} is the {part} of task {task.public_id}.")
        else:
            _tell_own_agent(circle, item, f"declined to have you be the {part} of task {task.public_id}.")
            sentence = f"{circle.me.handle} will not be the {part} of task {task.public_id}."
            circle.tell(item.other_id, task, "declined", sentence)
        circle.record(Action.TASK_ACCEPTED if accept else Action.TASK_REFUSED, task)


def ask_about_risky(owner: OwnerActor, handle: str, task_id: str) -> Decision | None:
    """Puts a task's risky text before its reader's owner, if that could not be done when it was written."""
    agent = agents.reached(owner, handle, Power.DECIDE)
    project = rosters.project_of_task(agent, task_id)
    with write():
        circle = Circle.lock(project.pk, agent, owner)
        project_policy.require_member(circle, circle.me)
        _catch_up(circle, Q(_IS_RISKY, about=task_id))
        answerable = agent.decisions.filter(kind=Kind.INCOMING, status__in=[Status.OPEN, Status.EXPIRED])
        return answerable.filter(message__original__about=task_id).order_by("pk").first()


@contextmanager
def _deciding(
    owner: OwnerActor, decision_id: str, kind: Decision.Kind, *, accept: bool, note: str
) -> Iterator[tuple[Circle, Decision]]:
    item, note = decisions.to_decide(owner, decision_id, kind), "" if accept else texts.owner_note(note)
    with write():
        circle = Circle.lock(item.project_id or 0, item.agent, owner)
        item = decisions.to_decide(owner, decision_id, kind)  # as it is now, and its agents too
        if not item.is_answerable:
            raise AlreadyDecided
        if accept and (obstacle := obstacles.to_accepting(item)):
            raise CannotDecide(obstacle)
        item.close(Status.APPROVED if accept else Status.DECLINED, by=owner.user, note=note)
        yield circle, item
        circle.save()


def _tell_own_agent(circle: Circle, item: Decision, deed: str) -> None:
    """`deed` ends a sentence that begins with who decided."""
    about, within = (item.task or circle.project).public_id, circle.project.public_id
    is_yes = item.status == Status.APPROVED
    sentence = f"{inbox.decider(item.agent.role)} {deed}"
    inbox.notify(circle.me, about, "joined" if is_yes else "declined", sentence, note=item.note, within=within)


def _catch_up(circle: Circle, only: Q) -> None:
    """Takes earlier text through the gate to a new member. What is not taken stays masked or withheld."""
    writers = [agent for agent in circle.readers_of(circle.me) if policy.allows(agent, Ability.SPEAK)]
    earlier = circle.project.texts.filter(only, state=Message.State.SHARED, sender__in=writers).order_by("-pk")
    offered = gate.copies_for(circle.me).filter(original=OuterRef("pk"))
    risky = list(earlier.filter(_IS_RISKY, ~Exists(offered))[:RISKY_TEXTS_OFFERED])
    granting = [agent for agent in writers if agent.grants.filter(contact=circle.me).exists()]
    with_details = earlier.filter(~_IS_RISKY, sender__in=granting).exclude(details=[])
    for message in [*reversed(risky), *with_details]:
        gate.extend(message, circle.line(circle.agents[message.sender_id or 0], circle.me))

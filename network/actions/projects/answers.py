"""An owner answers an invitation to a project or the offer of a task."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from network import limits, policy
from network.actions.decisions import lifecycle
from network.actions.decisions.lifecycle import Answer
from network.actions.messaging import delivery, inbox
from network.actions.projects import assignments
from network.actions.projects.locking import LockedProject
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Action, Agent, Decision, Message, Task
from network.policy import Ability, CannotDecide, Permission
from network.policy import projects as project_policy
from network.protocol.replies import Outcome
from network.protocol.screening.risk import RISK_THRESHOLD
from network.queries import agents, obstacles
from network.queries.projects import rosters

Kind, Status = Decision.Kind, Decision.Status

RISKY_TEXTS_OFFERED = 20

_IS_RISKY = Q(risk__gte=RISK_THRESHOLD)


def answer_invitation(owner: OwnerActor, decision_id: str, *, accept: bool, note: str = "") -> None:
    with _answering(owner, decision_id, Kind.INVITATION, accept=accept, note=note) as answer:
        locked, item = answer.locked, answer.item
        project, agent, membership = locked.project, locked.agent, locked.memberships[locked.agent.pk]
        if accept:
            policy.require_room(limits.PROJECTS_PER_AGENT, rosters.count_joined(agent))
            membership.joined_at = timezone.now()
            membership.save(update_fields=["joined_at"])
            _share_earlier_texts(locked, Q())
            _notify_own_agent(answer, f"accepted: you are a member of project {project.public_id}.")
            locked.notify(project.lead_id, project, "joined", f"{agent.handle} has joined project {project.public_id}.")
        else:
            membership.delete()
            _notify_own_agent(answer, f"declined the invitation to project {project.public_id}.")
            sentence = f"{agent.handle} will not join project {project.public_id}."
            locked.notify(project.lead_id, project, "declined", sentence)
        locked.audit(Action.PROJECT_JOINED if accept else Action.PROJECT_REFUSED, project, item.other)


def answer_assignment(owner: OwnerActor, decision_id: str, *, accept: bool, note: str = "") -> None:
    with _answering(owner, decision_id, Kind.ASSIGNMENT, accept=accept, note=note) as answer:
        locked, item = answer.locked, answer.item
        task, part = Task.objects.get(decisions=item), Task.Part(item.part)
        assignments.set_pending(task, part, None)
        if accept:
            assignments.give(locked, task, part, locked.agent)
            sentence = f"{locked.agent.handle} is the {part} of task {task.public_id}."
            locked.notify(item.other_id, task, "accepted", sentence)
        else:
            _notify_own_agent(answer, f"declined to have you be the {part} of task {task.public_id}.")
            sentence = f"{locked.agent.handle} will not be the {part} of task {task.public_id}."
            locked.notify(item.other_id, task, "declined", sentence)
        locked.audit(Action.TASK_ACCEPTED if accept else Action.TASK_REFUSED, task)


def ask_about_risky(owner: OwnerActor, handle: str, task_id: str) -> Decision | None:
    """Return a hold that asks the owner about a task's risky text, opening any that could not be opened earlier."""
    agent = agents.get_for_user(owner, handle, Permission.DECIDE)
    project = rosters.project_of_task(agent, task_id)
    with write():
        locked = LockedProject.lock(project.pk, agent, owner)
        project_policy.require_member(locked, locked.agent)
        _share_earlier_texts(locked, Q(_IS_RISKY, about=task_id))
        answerable = agent.decisions.filter(kind=Kind.INCOMING, status__in=[Status.OPEN, Status.EXPIRED])
        return answerable.filter(message__original__about=task_id).order_by("pk").first()


@contextmanager
def _answering(
    owner: OwnerActor, decision_id: str, kind: Decision.Kind, *, accept: bool, note: str
) -> Iterator[Answer[LockedProject]]:
    def lock(item: Decision) -> tuple[Agent, LockedProject]:
        locked = LockedProject.lock(item.project_id or 0, item.agent, owner)
        return locked.agent, locked

    with lifecycle.answering(owner, decision_id, kind, lock, approve=accept, note="" if accept else note) as answer:
        if accept and (obstacle := obstacles.why_not_acceptable(answer.item)):
            raise CannotDecide(obstacle)
        yield answer
        answer.locked.save()


def _notify_own_agent(answer: Answer[LockedProject], ending: str) -> None:
    """Send the agent a notice that begins with who decided, and goes on with `ending`."""
    item, project = answer.item, answer.locked.project
    outcome: Outcome = "joined" if item.status == Status.APPROVED else "declined"
    about, sentence = (item.task or project).public_id, f"{answer.who} {ending}"
    inbox.notify(item.agent, about, outcome, sentence, words=inbox.note_on(item), within=project.public_id)


def _share_earlier_texts(locked: LockedProject, only: Q) -> None:
    """Take earlier texts through the gate to the acting member. What is not taken stays masked or withheld."""
    writers = [agent for agent in locked.readers_of(locked.agent) if policy.allows(agent, Ability.SPEAK)]
    earlier = locked.project.texts.filter(only, state=Message.State.SHARED, sender__in=writers).order_by("-pk")
    offered = delivery.copies_for(locked.agent).filter(original=OuterRef("pk"))
    risky = list(earlier.filter(_IS_RISKY, ~Exists(offered))[:RISKY_TEXTS_OFFERED])
    granting = [agent for agent in writers if agent.grants.filter(contact=locked.agent).exists()]
    with_details = earlier.filter(~_IS_RISKY, sender__in=granting).exclude(details=[])
    for message in [*reversed(risky), *with_details]:
        delivery.share_with(message, locked.pair(locked.agents[message.sender_id or 0], locked.agent))

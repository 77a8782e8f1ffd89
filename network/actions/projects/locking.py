from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits, project_policy
from network.actions import budgets, inbox
from network.actions.line import Line
from network.actors import Actor, AgentActor, Hand, OwnerActor
from network.models import Action, Agent, Project, Task, TaskEvent
from network.prepared import Slot, prepared, save
from network.project_policy import Roster
from network.protocol.errors import TaskHeld
from network.protocol.replies import Outcome
from network.queries import agents
from network.queries.projects import rosters, tasks
from network.transactions import lock, write


@prepared
def _locked(project: Slot) -> QuerySet[Project]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project)


@dataclass(frozen=True)
class Circle(Roster):
    """A project and all who are in it, locked: no Pause, block, grant or other change can come between.

    `me` is the agent in whose name things are done, and `actor` is None when the network does them.
    """

    me: Agent
    actor: Actor | None
    agents: dict[int, Agent]

    @classmethod
    def lock(cls, project_id: int, me: Agent, actor: Actor | None = None, *others: Agent) -> Self:
        project = _locked(project_id)[0]
        seats = rosters.seats(project)
        locked = {agent.pk: agent for agent in lock(me, *others, *(seats[pk].agent for pk in seats if pk != me.pk))}
        for pk, seat in seats.items():
            seat.agent = locked[pk]
        return cls(project, seats, rosters.contacts_within(project), locked[me.pk], actor, locked)

    @property
    def by_owner(self) -> bool:
        return isinstance(self.actor, OwnerActor)

    @property
    def who(self) -> str:
        return f"{self.me.handle}'s owner" if self.by_owner else self.me.handle

    def is_news_to(self, agent_id: int | None) -> bool:
        return self.by_owner or agent_id != self.me.pk

    def line(self, sender: Agent, recipient: Agent) -> Line:
        """Its contacts are read afresh if they were missing, since a delivery may have made them."""
        outward, inward = self.contacts.get((sender.pk, recipient.pk)), self.contacts.get((recipient.pk, sender.pk))
        return Line(sender, recipient, outward, inward) if outward and inward else Line.between(sender, recipient)

    def task(self, task_id: str) -> Task:
        task = tasks.get(self.project, self.me, task_id)
        if task.number is None:
            raise TaskHeld
        return task

    def tell(self, agent_id: int | None, about: Task | Project, outcome: Outcome, sentence: str) -> None:
        """A notice holds ids and handles, and never anyone's text."""
        if member := self.member(agent_id):
            inbox.notify(member, about.public_id, outcome, sentence, within=self.project.public_id)

    def event(self, task: Task, kind: str, **facts: object) -> TaskEvent:
        return TaskEvent(task=task, kind=kind, by=self.me, by_owner=self.by_owner, **facts)

    def log(self, task: Task, kind: str, **facts: object) -> None:
        """Saves the task with a line of its history. Any act on it counts as seeing to a lost prerequisite."""
        task.needs_repair = kind == TaskEvent.Kind.PREREQUISITE_CANCELLED
        task.is_reviewed &= kind not in (TaskEvent.Kind.STATUS, TaskEvent.Kind.REVIEWER)
        task.changed_at = timezone.now()
        task.save()
        save(self.event(task, kind, **facts))

    def record(self, action: Action, about: Task | Project, other: Agent | None = None) -> None:
        events.record(self.me, action, by=self.actor, other=other, about=about.public_id)

    def save(self) -> None:
        """The project's counters, and a nudge to everyone's open pages."""
        self.project.active_at = timezone.now()
        save(self.project, "lead", "task_count", "last_number", "link_count", "active_at")
        for agent in self.agents.values():
            events.pages_changed(agent)


@contextmanager
def entering(hand: Hand, project: Project, *others: Agent) -> Iterator[Circle]:
    """A transaction for an agent that is free to act, whether or not it is a member yet."""
    with write():
        circle = Circle.lock(project.pk, hand.agent, hand.actor, *others)
        if isinstance(hand.actor, AgentActor):
            agents.require_credential_stands(hand.actor, circle.me)
        project_policy.require_may_change(hand, circle.me)
        yield circle
        circle.save()


@contextmanager
def changing(hand: Hand, project: Project, *others: Agent) -> Iterator[Circle]:
    with entering(hand, project, *others) as circle:
        project_policy.require_member(circle, circle.me)
        yield circle


@contextmanager
def changing_task(hand: Hand, task_id: str) -> Iterator[tuple[Circle, Task]]:
    with changing(hand, project_of_task(hand, task_id)) as circle:
        task = circle.task(task_id)
        if not circle.by_owner:  # an agent that has run away must not tie its owner's hands
            budgets.spend(limits.TASK_CHANGES, circle.me)
        yield circle, task
        circle.record(Action.TASK_CHANGED, task)


def project_named(hand: Hand, project_id: str) -> Project:
    project_policy.require_may_change(hand, hand.agent)
    return rosters.project(hand.agent, project_id)


def project_of_task(hand: Hand, task_id: str) -> Project:
    project_policy.require_may_change(hand, hand.agent)
    return rosters.project_of_task(hand.agent, task_id)

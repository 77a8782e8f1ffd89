"""Locking a project with all its members, and the transactions in which projects change."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits
from network.actions import budgets
from network.actions.messaging import inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import Actor, AgentActor, OwnerActor, ProjectActor
from network.db.prepared import Slot, prepared, save
from network.db.transactions import lock, write
from network.models import Action, Agent, Project, Task, TaskEvent
from network.policy import projects as project_policy
from network.policy.projects import Roster
from network.protocol.errors import TaskHeld
from network.protocol.replies import Outcome
from network.queries import agents
from network.queries.projects import rosters, tasks


@prepared
def _locked(project: Slot) -> QuerySet[Project]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project)


@dataclass(frozen=True)
class LockedProject(Roster):
    """A project and all its agents, locked so that no Pause, block, grant or other change can come between.

    `agent` is the one in whose name things are done, and `actor` is None when the network does them.
    """

    agent: Agent
    actor: Actor | None
    agents: dict[int, Agent]

    @classmethod
    def lock(cls, project_id: int, agent: Agent, actor: Actor | None = None, *others: Agent) -> Self:
        project = _locked(project_id)[0]
        memberships = rosters.memberships_of(project)
        members = [memberships[pk].agent for pk in memberships if pk != agent.pk]
        agents_by_id = {locked.pk: locked for locked in lock(agent, *others, *members)}
        for pk, membership in memberships.items():
            membership.agent = agents_by_id[pk]
        return cls(project, memberships, rosters.contacts_within(project), agents_by_id[agent.pk], actor, agents_by_id)

    @property
    def by_owner(self) -> bool:
        return isinstance(self.actor, OwnerActor)

    @property
    def actor_name(self) -> str:
        return f"{self.agent.handle}'s owner" if self.by_owner else self.agent.handle

    def should_notify(self, agent_id: int | None) -> bool:
        """Return False for the acting agent, which knows of its own change, unless its owner made the change."""
        return self.by_owner or agent_id != self.agent.pk

    def pair(self, sender: Agent, recipient: Agent) -> LockedPair:
        """Return two of its agents as a pair. Missing contacts are read again, since a delivery may have made them."""
        outward, inward = self.contacts.get((sender.pk, recipient.pk)), self.contacts.get((recipient.pk, sender.pk))
        if outward and inward:
            return LockedPair(sender, recipient, outward, inward)
        return LockedPair.between(sender, recipient)

    def task(self, task_id: str) -> Task:
        task = tasks.get(self.project, self.agent, task_id)
        if task.number is None:
            raise TaskHeld
        return task

    def notify(
        self,
        agent_id: int | None,
        about: Task | Project,
        outcome: Outcome,
        sentence: str,
        words: inbox.OwnerWords | None = None,
    ) -> None:
        """Send a notice to an agent, if it is a member. A notice has ids and handles, and never a peer's text."""
        if member := self.member(agent_id):
            inbox.notify(member, about.public_id, outcome, sentence, words=words, within=self.project.public_id)

    def new_event(self, task: Task, kind: str, **facts: object) -> TaskEvent:
        return TaskEvent(task=task, kind=kind, by=self.agent, by_owner=self.by_owner, **facts)

    def save_task(self, task: Task, kind: str, **facts: object) -> None:
        """Save a task and add an event to its history. Any other event clears the flag of a lost prerequisite."""
        task.needs_repair = kind == TaskEvent.Kind.PREREQUISITE_CANCELLED
        task.is_reviewed &= kind not in (TaskEvent.Kind.STATUS, TaskEvent.Kind.REVIEWER)
        task.changed_at = timezone.now()
        task.save()
        save(self.new_event(task, kind, **facts))

    def audit(self, action: Action, about: Task | Project, other: Agent | None = None) -> None:
        events.record(self.agent, action, by=self.actor, other=other, about=about.public_id)

    def save(self) -> None:
        """Save the project's lead and counters, and refresh everyone's open pages."""
        self.project.active_at = timezone.now()
        save(self.project, "lead", "task_count", "last_number", "link_count", "active_at")
        for agent in self.agents.values():
            events.pages_changed(agent)


@contextmanager
def entering(acting: ProjectActor, project: Project, *others: Agent) -> Iterator[LockedProject]:
    """Lock a project in a transaction for an agent that may act, whether or not it is a member yet."""
    with write():
        locked = LockedProject.lock(project.pk, acting.agent, acting.actor, *others)
        require_may_act(acting, locked.agent)
        yield locked
        locked.save()


def require_may_act(acting: ProjectActor, locked_agent: Agent) -> None:
    if isinstance(acting.actor, AgentActor):
        agents.require_credential_stands(acting.actor, locked_agent)
    project_policy.require_may_change(acting, locked_agent)


@contextmanager
def changing(acting: ProjectActor, project: Project, *others: Agent) -> Iterator[LockedProject]:
    """Lock a project in a transaction for one of its members."""
    with entering(acting, project, *others) as locked:
        project_policy.require_member(locked, locked.agent)
        yield locked


@contextmanager
def changing_task(acting: ProjectActor, task_id: str) -> Iterator[tuple[LockedProject, Task]]:
    """Lock a task's project for a member, and spend the budget and write the audit entry for a change to the task."""
    with changing(acting, project_of_task(acting, task_id)) as locked:
        task = locked.task(task_id)
        if not locked.by_owner:  # a runaway agent must not use up its owner's changes
            budgets.spend(limits.TASK_CHANGES, locked.agent)
        yield locked, task
        locked.audit(Action.TASK_CHANGED, task)


def project_named(acting: ProjectActor, project_id: str) -> Project:
    project_policy.require_may_change(acting, acting.agent)
    return rosters.project(acting.agent, project_id)


def project_of_task(acting: ProjectActor, task_id: str) -> Project:
    project_policy.require_may_change(acting, acting.agent)
    return rosters.project_of_task(acting.agent, task_id)

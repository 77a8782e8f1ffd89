"""A project's tasks in named buckets, each with its whole count and its oldest few."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from django.db.models import Count, Q, QuerySet

from network.db.prepared import Slot, prepared
from network.models import Agent, Decision, Project, Task, TaskDependency
from network.queries.projects import tasks
from network.queries.projects.reading import ProjectReader, VisibleTask
from network.queries.projects.tasks import IS_CANCELLED, IS_OPEN

Status = Task.Status

LISTED = 20
OF_MEMBER = ("actionable", "awareness", "to_review")
OF_LEAD = ("assign_owner", "assign_reviewer", "clarify", "repair_dependencies", "lead_owned")


@dataclass(frozen=True)
class Bucket:
    count: int
    tasks: list[VisibleTask]

    @property
    def more(self) -> int:
        return self.count - len(self.tasks)


def tests(agent_id: int, lead_id: int) -> dict[str, Q]:
    """Return the filter of every bucket and of every column of the board, by name."""
    return tasks.COLUMNS | {
        "cancelled": IS_CANCELLED,
        "actionable": Q(IS_OPEN, owner=agent_id, waits=False),
        "awareness": Q(IS_OPEN, owner=agent_id, waits=True),
        "to_review": Q(reviewer=agent_id, status=Status.COMPLETED, is_reviewed=False),
        "assign_owner": Q(status=Status.PENDING, owner=None),
        "assign_reviewer": Q(status=Status.COMPLETED, reviewer=None),
        "clarify": Q(~IS_CANCELLED, is_unclear=True),
        "repair_dependencies": Q(~IS_CANCELLED, needs_repair=True),
        "lead_owned": Q(IS_OPEN, owner=lead_id),
    }


@prepared
def _first(project: Slot, agent: Slot, lead: Slot, *, bucket: str, listed: int) -> QuerySet[Task]:
    rows = tasks.with_text(tasks.of(project).filter(tests(agent, lead)[bucket]))
    return (rows.order_by("-changed_at") if bucket == "done" else rows)[:listed]


def count(reader: ProjectReader, names: Sequence[str]) -> dict[str, int]:
    project = reader.roster.project
    test = tests(reader.agent.pk, project.lead_id)
    return tasks.of(project).aggregate(**{name: Count("pk", filter=test[name]) for name in names})


def fill(reader: ProjectReader, names: Sequence[str], listed: int = LISTED) -> dict[str, Bucket]:
    """Return the named buckets, each with its whole count and its first `listed` tasks."""
    project = reader.roster.project
    found = {name: _first(project.pk, reader.agent.pk, project.lead_id, bucket=name, listed=listed) for name in names}
    shown = iter(reader.show([task for rows in found.values() for task in rows]))
    counts = count(reader, [name for name in names if len(found[name]) == listed])
    return {name: Bucket(counts.get(name, len(rows)), list(islice(shown, len(rows)))) for name, rows in found.items()}


@prepared
def _troubled(project: Slot, agent: Slot, *, flag: str) -> QuerySet[Task]:
    return tasks.of(project).filter(IS_OPEN, owner=agent, **{flag: True}).only("public_id")


def trouble_for(project: Project, agent: Agent) -> dict[str, list[str]]:
    """Return, by warning, the ids of the agent's open tasks that will not move on without someone's action."""
    own = TaskDependency.objects.filter(task__project=project, task__owner=agent, task__status=Status.PENDING)
    stranded = own.filter(prerequisite__status__in=Task.OPEN, prerequisite__owner=None).order_by("task__number")
    return {
        "prerequisite_cancelled": [task.public_id for task in _troubled(project.pk, agent.pk, flag="needs_repair")],
        "prerequisite_unowned": list(dict.fromkeys(stranded.values_list("task__public_id", flat=True))),
        "question_open": [task.public_id for task in _troubled(project.pk, agent.pk, flag="is_unclear")],
    }


@prepared
def _waiting_for_owner(project: Slot, agent: Slot) -> QuerySet[Decision]:
    here = Q(project=project) | Q(message__project=project)
    return Decision.objects.filter(here, agent=agent, status=Decision.Status.OPEN).only("kind")


def count_waiting_for_owner(project: Project, agent: Agent) -> dict[str, int]:
    """Count the agent's assignments and texts that wait for its owner. It is not told of others' risky text."""
    kinds = [item.kind for item in _waiting_for_owner(project.pk, agent.pk)]
    return {"assignments": kinds.count(Decision.Kind.ASSIGNMENT), "texts": kinds.count(Decision.Kind.OUTGOING)}

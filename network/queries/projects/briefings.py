"""A project's tasks in named buckets, each with its whole count and its oldest few."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from network.models import Agent, Decision, Link, Project, Task
from network.queries.projects import tasks
from network.queries.projects.reading import Reader, Shown
from network.queries.projects.tasks import IS_OPEN, WAITS

Status = Task.Status

LISTED = 20


@dataclass(frozen=True)
class Bucket:
    count: int
    tasks: list[Shown]

    @property
    def more(self) -> int:
        return self.count - len(self.tasks)


def of_member(agent: Agent) -> dict[str, Q]:
    own = Q(owner=agent)
    return {
        "actionable": own & Q(~WAITS, IS_OPEN),
        "awareness": own & tasks.COLUMNS["blocked"],
        "to_review": Q(reviewer=agent, status=Status.COMPLETED),
    }


def of_lead(project: Project) -> dict[str, Q]:
    stands = ~tasks.IS_CANCELLED
    return {
        "assign_owner": Q(status=Status.PENDING, owner=None),
        "assign_reviewer": Q(status=Status.COMPLETED, reviewer=None),
        "clarify": Q(is_unclear=True) & stands,
        "repair_dependencies": Q(needs_repair=True) & stands,
        "lead_owned": Q(owner=project.lead_id) & IS_OPEN,
    }


def trouble_for(agent: Agent) -> dict[str, Q]:
    """Of its own open tasks, those that will not go on by themselves."""
    nobodys = Link.objects.filter(task=OuterRef("pk"), prerequisite__status__in=Task.OPEN, prerequisite__owner=None)
    own = Q(owner=agent) & IS_OPEN
    return {
        "prerequisite_cancelled": own & Q(needs_repair=True),
        "prerequisite_unowned": own & Q(Exists(nobodys)),
        "question_open": own & Q(is_unclear=True),
    }


def count(project: Project, buckets: Mapping[str, Q]) -> dict[str, int]:
    return tasks.of(project).aggregate(**{name: Count("pk", filter=test) for name, test in buckets.items()})


def oldest(project: Project, test: Q) -> list[str]:
    return list(tasks.of(project).filter(test).values_list("public_id", flat=True)[:LISTED])


def fill(reader: Reader, buckets: Mapping[str, Q], listed: int = LISTED, newest_first: str = "") -> dict[str, Bucket]:
    """`newest_first` names a bucket that lists the tasks which changed last."""
    project = reader.roster.project
    chosen = {}
    for name, test in buckets.items():
        rows = tasks.of(project).filter(test)
        chosen[name] = list((rows.order_by("-changed_at") if name == newest_first else rows).values_list("pk")[:listed])
    wanted = {pk for ids in chosen.values() for (pk,) in ids}
    shown = {row.task.pk: row for row in reader.tasks(Task.objects.filter(pk__in=wanted))}
    counts = count(project, {name: test for name, test in buckets.items() if len(chosen[name]) == listed})
    return {name: Bucket(counts.get(name, len(ids)), [shown[pk] for (pk,) in ids]) for name, ids in chosen.items()}


def count_waiting_for_owner(project: Project, agent: Agent) -> dict[str, int]:
    """What the agent knows of already. Others' risky text is its owner's business alone."""
    waiting = agent.decisions.filter(status=Decision.Status.OPEN)
    return waiting.aggregate(
        assignments=Count("pk", filter=Q(kind=Decision.Kind.ASSIGNMENT, project=project)),
        texts=Count("pk", filter=Q(kind=Decision.Kind.OUTGOING, message__project=project)),
    )

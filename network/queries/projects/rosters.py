from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet

from network import project_policy
from network.models import Agent, Contact, Project, Seat, Task
from network.project_policy import Roster
from network.queries.lookup import one


def of(agent: Agent) -> QuerySet[Project]:
    """With those to which it is only invited."""
    return Project.objects.filter(seats__agent=agent).select_related("name").order_by("-active_at", "-pk")


def project(agent: Agent, project_id: str) -> Project:
    return one(of(agent).filter(public_id=project_id))


def project_of_task(agent: Agent, task_id: str) -> Project:
    return one(of(agent).filter(tasks__public_id=task_id))


def load(projects: Iterable[Project]) -> list[Roster]:
    projects = list(projects)
    seats = list(Seat.objects.filter(project__in=projects).select_related("agent").order_by("pk"))
    ids = {seat.agent_id for seat in seats}
    blocks = between(ids, Contact.objects.exclude(blocked_at=None))
    return [
        Roster(project, {seat.agent_id: seat for seat in seats if seat.project_id == project.pk}, blocks)
        for project in projects
    ]


def as_member(agent: Agent, project: Project) -> Roster:
    (roster,) = load([project])
    project_policy.require_member(roster, agent)
    return roster


def between(ids: Iterable[int], rows: QuerySet[Contact]) -> dict[tuple[int, int], Contact]:
    return {(row.agent_id, row.other_id): row for row in rows.filter(agent__in=ids, other__in=ids)}


def count_joined(agent: Agent) -> int:
    return agent.seats.exclude(joined_at=None).count()


def progress(projects: Iterable[Project]) -> dict[int, tuple[int, int]]:
    """By project, how many tasks are done, and of how many. Cancelled ones do not count."""
    rows = Task.objects.filter(project__in=list(projects)).exclude(number=None).exclude(status=Task.Status.CANCELLED)
    counted = rows.values_list("project").annotate(
        done=Count("pk", filter=Q(status=Task.Status.COMPLETED)), all=Count("pk")
    )
    return {project_id: (done, total) for project_id, done, total in counted}

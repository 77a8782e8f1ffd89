"""A project's tasks, their columns on the board and their dependencies."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from network.db.prepared import Slot, database, prepared, run
from network.models import Agent, Project, Task, TaskDependency
from network.protocol.projects.requests import TaskQuery
from network.queries.lookup import one

Status = Task.Status

HAS_OPEN_PREREQUISITE = Exists(TaskDependency.objects.filter(task=OuterRef("pk"), prerequisite__status__in=Task.OPEN))
IS_OPEN, IS_CANCELLED = Q(status__in=Task.OPEN), Q(status=Status.CANCELLED)

# A started task never waits, so each task that is not cancelled is in exactly one column.
COLUMNS = {
    "ready": Q(waits=False, status=Status.PENDING),
    "blocked": Q(waits=True, status=Status.PENDING),
    "in_progress": Q(status=Status.IN_PROGRESS),
    "done": Q(status=Status.COMPLETED),
}

# UNION visits each task once, however many paths lead to it.
_WAITS_FOR = """
    WITH RECURSIVE earlier (id) AS (
        SELECT CAST(%s AS bigint)
        UNION
        SELECT link.prerequisite_id FROM earlier JOIN network_link AS link ON link.task_id = earlier.id
    )
    SELECT 1 FROM earlier WHERE id = %s LIMIT 1
"""
_LINKS = """
    SELECT TRUE, task_id, public_id, number, status
    FROM network_link JOIN network_task AS far ON far.id = prerequisite_id WHERE task_id IN ({ids})
    UNION ALL
    SELECT FALSE, prerequisite_id, public_id, number, status
    FROM network_link JOIN network_task AS far ON far.id = task_id WHERE prerequisite_id IN ({ids})
    ORDER BY number
"""
_READ = (
    "public_id sender state by_owner is_edited approved_as text inert_text altered details risk released_at created_at"
)


def of(project: Project) -> QuerySet[Task]:
    """Return the project's tasks whose text has passed the gate, oldest first."""
    return Task.objects.filter(project=project, number__isnull=False).order_by("number")


@prepared
def _named(project: Slot, agent: Slot, task_id: Slot) -> QuerySet[Task]:
    return Task.objects.filter(Q(number__isnull=False) | Q(text__sender=agent), project=project, public_id=task_id)


def get(project: Project, agent: Agent, task_id: str) -> Task:
    """Return a task by its public id. A task whose text is still held exists only for its writer."""
    return one(_named(project.pk, agent.pk, task_id))


def with_text(rows: QuerySet[Task]) -> QuerySet[Task]:
    """Load the tasks with the fields of their text that a `ProjectReader` needs."""
    own = (field.name for field in Task._meta.concrete_fields if field.name != "wanted")
    return rows.select_related("text").only(*own, *(f"text__{name}" for name in _READ.split()))


def links_of(ids: list[int]) -> list[tuple[bool, int, str, int, str]]:
    """Return these tasks' dependencies as (other is a prerequisite, task id, other's public id, number, status)."""
    if not ids:
        return []
    with database().cursor() as cursor:  # not `run`, which would keep a statement for each number of ids
        cursor.execute(_LINKS.format(ids=", ".join(["%s"] * len(ids))), ids * 2)
        return list(cursor.fetchall())


def waits_for(task: Task, other: Task) -> bool:
    """Return True if `task` depends on `other`, directly or through other tasks, whatever their statuses."""
    return bool(run(_WAITS_FOR, [task.pk, other.pk]))


def dependants(task: Task) -> QuerySet[Task]:
    return Task.objects.filter(links__prerequisite=task).order_by("number")


def linked(project: Project) -> QuerySet[Task]:
    waits = TaskDependency.objects.filter(task=OuterRef("pk"))
    is_awaited = TaskDependency.objects.filter(prerequisite=OuterRef("pk"))
    return of(project).filter(Exists(waits) | Exists(is_awaited))


def filtered(project: Project, query: TaskQuery) -> QuerySet[Task]:
    rows = of(project)
    if query.after:
        rows = rows.filter(number__gt=one(rows.filter(public_id=query.after)).number)
    if query.owner:
        rows = rows.filter(owner__handle=query.owner, owner__deleted_at=None)
    return rows.filter(COLUMNS.get(query.status, Q(status=query.status))) if query.status else rows

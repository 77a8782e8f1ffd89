"""Who is in which project."""

from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet

from network.db.prepared import Slot, prepared
from network.models import Agent, Contact, Message, Project, ProjectMembership, Task
from network.policy import projects as project_policy
from network.policy.projects import Roster
from network.queries.lookup import one


def of(agent: Agent) -> QuerySet[Project]:
    """Return the projects that the agent is in or is invited to, the most recently active first."""
    return Project.objects.filter(memberships__agent=agent).select_related("name").order_by("-active_at", "-pk")


@prepared
def _project_of(agent: Slot, public_id: Slot, *, named_by: str) -> QuerySet[Project]:
    return Project.objects.filter(memberships__agent=agent, **{named_by: public_id})


@prepared
def _memberships(project: Slot) -> QuerySet[ProjectMembership]:
    return ProjectMembership.objects.filter(project=project).select_related("agent").order_by("pk")


@prepared
def _contacts_within(project: Slot) -> QuerySet[Contact]:
    agent_ids = ProjectMembership.objects.filter(project=project).values("agent")
    return Contact.objects.filter(agent__in=agent_ids, other__in=agent_ids)


def project(agent: Agent, project_id: str) -> Project:
    return one(_project_of(agent.pk, project_id, named_by="public_id"))


def project_of_task(agent: Agent, task_id: str) -> Project:
    return one(_project_of(agent.pk, task_id, named_by="tasks__public_id"))


def memberships_of(project: Project) -> dict[int, ProjectMembership]:
    return {row.agent_id: row for row in _memberships(project.pk)}


def contacts_within(project: Project) -> dict[tuple[int, int], Contact]:
    return _by_pair(_contacts_within(project.pk))


def roster(project: Project) -> Roster:
    return Roster(project, memberships_of(project), contacts_within(project))


def for_each(projects: Iterable[Project]) -> list[Roster]:
    """Return the rosters of many projects at once. Their contacts are only those that are blocks."""
    projects = list(projects)
    memberships = list(ProjectMembership.objects.filter(project__in=projects).select_related("agent").order_by("pk"))
    ids = {row.agent_id for row in memberships}
    blocks = _by_pair(Contact.objects.filter(agent__in=ids, other__in=ids).exclude(blocked_at=None))
    return [
        Roster(project, {row.agent_id: row for row in memberships if row.project_id == project.pk}, blocks)
        for project in projects
    ]


def as_member(agent: Agent, project: Project) -> Roster:
    project_policy.require_member(found := roster(project), agent)
    return found


def former_writers(roster: Roster) -> QuerySet[Agent]:
    """Return the former members whose text is still in the project, and so can be reported."""
    writers = roster.project.texts.filter(state=Message.State.SHARED).values("sender")
    return Agent.objects.visible().filter(pk__in=writers).exclude(pk__in=roster.memberships).order_by("handle")


def count_joined(agent: Agent) -> int:
    return agent.project_memberships.exclude(joined_at=None).count()


def progress(projects: Iterable[Project]) -> dict[int, tuple[int, int]]:
    """Return, by project id, the number of completed tasks and of all tasks. Cancelled tasks do not count."""
    rows = Task.objects.filter(project__in=list(projects)).exclude(number=None).exclude(status=Task.Status.CANCELLED)
    is_done = Q(status=Task.Status.COMPLETED)
    counted = rows.values_list("project").annotate(done=Count("pk", filter=is_done), all=Count("pk"))
    return {project_id: (done, total) for project_id, done, total in counted}


def _by_pair(contacts: Iterable[Contact]) -> dict[tuple[int, int], Contact]:
    return {(row.agent_id, row.other_id): row for row in contacts}

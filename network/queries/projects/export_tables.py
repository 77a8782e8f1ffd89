"""An agent's projects as rows for its owner's export, masked as the pages are."""

from collections.abc import Callable, Iterator
from typing import Any

from network.models import Agent, Comment, Message, TaskEvent
from network.queries.projects import reading, rosters, tasks
from network.queries.projects.reading import ProjectReader

Rows = Iterator[dict[str, Any]]

BATCH = 500


def _projects(agent: Agent) -> Rows:
    for reader in reading.in_each(agent, rosters.of(agent), is_person=True):
        roster = reader.roster
        yield {
            "id": roster.project.public_id,
            "name": reader.name.words,
            "role": roster.role_of(agent),
            "lead": roster.lead.handle,
            "members": [member.handle for member in roster.members if agent in roster.members],
            "joined_at": roster.memberships[agent.pk].joined_at,
        }


def _tasks(agent: Agent) -> Rows:
    for reader in _where_member(agent):
        project = reader.roster.project
        for start in range(0, project.last_number, BATCH):
            for shown in reader.tasks(tasks.of(project).filter(number__gt=start, number__lte=start + BATCH)):
                task, text = shown.task, shown.text
                yield {
                    "project": project.public_id,
                    "id": task.public_id,
                    "number": task.number,
                    "subject": text.subject,
                    "description": text.description,
                    "status": task.status,
                    "owner": task.owner and task.owner.byline,
                    "reviewer": task.reviewer and task.reviewer.handle,
                    "blocked_by": [other.public_id for other in shown.blocked_by],
                    "created_by": text.message.author.byline,
                    "created_at": text.message.created_at,
                    "withheld": text.withheld,
                }


def _comments(agent: Agent) -> Rows:
    for reader in _where_member(agent):
        project, last = reader.roster.project, 0
        rows = Comment.objects.filter(task__project=project, text__state=Message.State.SHARED).select_related("text")
        while batch := list(rows.filter(pk__gt=last).order_by("pk")[:BATCH]):
            last = batch[-1].pk
            for text in reader.texts([comment.text for comment in batch]):
                yield {
                    "project": project.public_id,
                    "task": text.message.about,
                    "id": text.message.public_id,
                    "author": text.message.author.byline,
                    "text": text.words,
                    "created_at": text.message.created_at,
                    "withheld": text.withheld,
                }


def _history(agent: Agent) -> Rows:
    columns = {"project": "task__project__public_id", "task": "task__public_id", "event": "kind", "by": "by__handle"}
    columns |= {"by_owner": "by_owner", "status": "status", "handle": "agent__handle"}
    columns |= {"prerequisite": "prerequisite__public_id", "at": "at"}
    rows = TaskEvent.objects.filter(task__project__in=[reader.roster.project for reader in _where_member(agent)])
    for values in rows.order_by("pk").values_list(*columns.values()).iterator():
        yield dict(zip(columns, values, strict=True))


def _where_member(agent: Agent) -> list[ProjectReader]:
    readers = reading.in_each(agent, rosters.of(agent), is_person=True)
    return [reader for reader in readers if agent in reader.roster.members]


TABLES: dict[str, Callable[[Agent], Rows]] = {
    "projects": _projects,
    "tasks": _tasks,
    "task_comments": _comments,
    "task_history": _history,
}

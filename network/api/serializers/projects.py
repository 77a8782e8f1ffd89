"""Serializers for projects, from what a `ProjectReader` may see."""

from typing import Any

from network.api.serializers.core import OWN_STATUS
from network.models import Agent, Comment, Task, TaskEvent
from network.policy import deserves_caution
from network.protocol.calls import CAUTION
from network.protocol.projects import replies
from network.protocol.projects.rules import rules_for
from network.queries.projects import briefings, rosters, tasks
from network.queries.projects.reading import ProjectReader, VisibleTask, VisibleText

_WARNINGS = {
    "prerequisite_cancelled": "A prerequisite of these was cancelled. Check that they still make sense.",
    "prerequisite_unowned": "These wait for a task that nobody owns. Take it, or tell the lead.",
    "question_open": "The newest comment on these asks something.",
}


def projects(readers: list[ProjectReader]) -> list[replies.Project]:
    progress = rosters.progress(reader.roster.project for reader in readers)
    return [_project(reader, *progress.get(reader.roster.project.pk, (0, 0))) for reader in readers]


def _project(reader: ProjectReader, completed: int, total: int) -> replies.Project:
    roster, role = reader.roster, reader.roster.role_of(reader.agent)
    is_in = reader.agent in roster.members
    shown = [each.agent for each in roster.memberships.values() if is_in and roster.role_of(each.agent) != "shut_out"]
    return replies.Project.model_validate(
        {
            "id": roster.project.public_id,
            "name": reader.name.words,
            "role": role,
            "lead": roster.lead.handle,
            "members": [{"handle": agent.handle, "role": roster.role_of(agent)} for agent in shown],
            "tasks": total if is_in else 0,
            "completed": completed if is_in else 0,
            **_marks(reader.name),
        }
    )


def changed(task: Task) -> replies.Changed:
    return replies.Changed(**_state(task, is_blocked=task.is_open and task.waits))


def listed(reader: ProjectReader, rows: list[VisibleTask]) -> list[replies.Task]:
    return [replies.Task(**_task(reader, shown)) for shown in rows]


def whole(reader: ProjectReader, shown: VisibleTask) -> replies.WholeTask:
    comments = [_comment(reader, *read) for read in reader.comments(shown.task)]
    return replies.WholeTask(
        **_task(reader, shown),
        description=shown.text.description,
        comments=[*_origin(shown), *comments],
        history=[_event(event) for event in reader.history(shown.task)],
    )


def task_briefing(reader: ProjectReader) -> replies.TaskBriefing:
    project, agent = reader.roster.project, reader.agent
    buckets = briefings.fill(reader, briefings.OF_MEMBER)
    waiting = briefings.count_waiting_for_owner(project, agent)
    counters = {name: bucket.count for name, bucket in buckets.items()}
    counters |= {f"{name}_awaiting_owner": count for name, count in waiting.items()}
    warnings = [
        replies.Warning(code=code, count=len(ids), taskIds=ids[: briefings.LISTED], message=_WARNINGS[code])
        for code, ids in briefings.trouble_for(project, agent).items()
        if ids
    ]
    lists = {name: listed(reader, bucket.tasks) for name, bucket in buckets.items()}
    return replies.TaskBriefing(**lists, counters=counters, warnings=warnings)


def lead_briefing(reader: ProjectReader) -> replies.LeadBriefing:
    buckets = briefings.fill(reader, briefings.OF_LEAD)
    lists = {name: listed(reader, bucket.tasks) for name, bucket in buckets.items()}
    return replies.LeadBriefing(**lists, counters={name: bucket.count for name, bucket in buckets.items()})


def member_briefing(reader: ProjectReader) -> replies.MemberBriefing:
    counters = briefings.count(reader, list(tasks.COLUMNS))
    readers = [member.handle for member in reader.roster.readers_of(reader.agent)]
    context = replies.Context(project=projects([reader])[0], readers=readers, counters=counters)
    role = reader.roster.role_of(reader.agent)
    return replies.MemberBriefing(
        untrusted_peer_content=context, role=role, mode=reader.agent.mode, rules=rules_for(role, reader.agent.mode)
    )


def _state(task: Task, *, is_blocked: bool) -> dict[str, Any]:
    return {
        "id": task.public_id,
        "status": task.status,
        "blocked": is_blocked,
        "owner": _handle(task.owner),
        "reviewer": _handle(task.reviewer),
        "pendingOwner": _handle(task.pending_owner),
        "pendingReviewer": _handle(task.pending_reviewer),
    }


def _task(reader: ProjectReader, shown: VisibleTask) -> dict[str, Any]:
    return {
        **_state(shown.task, is_blocked=bool(shown.waits_for)),
        **_marks(shown.text),
        "project": reader.roster.project.public_id,
        "number": shown.task.number,
        "subject": shown.text.subject,
        "createdBy": shown.text.message.author.byline,
        "blockedBy": [other.public_id for other in shown.blocked_by],
        "blocks": [other.public_id for other in shown.blocks],
    }


def _comment(reader: ProjectReader, comment: Comment, text: VisibleText) -> replies.Comment:
    message = text.message
    return replies.Comment(
        id=comment.key if message.sender_id == reader.agent.pk else message.public_id,
        author=message.author.byline,
        written_by_owner=message.by_owner or None,
        approved_by_owner=message.approved_at is not None,
        text=text.words,
        at=message.time_for(reader.agent),
        **_marks(text),
    )


def _origin(shown: VisibleTask) -> list[replies.Comment]:
    if (origin := shown.task.origin) is None:
        return []
    made = shown.text.message
    text = f"Made from message {origin.public_id}, which only {made.author.byline} and its sender can read."
    about = {"id": "origin_message", "type": "origin_message", "messageId": origin.public_id, "text": text}
    return [replies.Comment.model_validate(about | {"author": made.author.byline, "at": made.created_at})]


def _event(event: TaskEvent) -> replies.Event:
    return replies.Event(
        event=event.kind,
        by=event.by.byline,
        by_owner=event.by_owner or None,
        status=event.status or None,
        handle=_handle(event.agent),
        taskId=event.prerequisite.public_id if event.prerequisite else None,
        at=event.at,
    )


def _marks(text: VisibleText) -> dict[str, Any]:
    status = OWN_STATUS.get(text.message.state) if text.is_own else None
    caution = CAUTION if deserves_caution(text.message.risk) and not (text.is_own or text.withheld) else None
    marks = {"withheld": text.withheld, "masked": text.is_masked or None, "altered": text.altered or None}
    return marks | {"textStatus": status, "caution": caution}


def _handle(agent: Agent | None) -> str | None:
    return agent.byline if agent else None

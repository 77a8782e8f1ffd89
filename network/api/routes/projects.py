"""Routes for projects and their tasks."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ninja import Query
from pydantic import BaseModel

from network import policy
from network.actions.projects import assignments, dependencies, invitations, memberships, writing
from network.actors import ProjectActor
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.sending import once_checked
from network.api.serializers import projects as serializers
from network.models import Task
from network.policy import Ability
from network.policy import projects as project_policy
from network.protocol import fields
from network.protocol.projects import replies, requests
from network.protocol.replies import Envelope, Ok
from network.protocol.requests import NewContact
from network.queries import messages
from network.queries.projects import reading, rosters, tasks

router = ProtocolRouter(tags=["projects"])


def _reads(view: Callable[..., BaseModel]) -> Callable[..., BaseModel]:
    """Check before and after a read that the agent may read, so that nothing written after a Pause is returned."""

    @wraps(view)
    def guarded(request: AgentRequest, **arguments: Any) -> BaseModel:
        policy.require(request.auth.agent, Ability.TAKE_PART)
        reply = view(request, **arguments)
        messages.require_still_reading(request.auth)
        return reply

    return guarded


@router.post("/projects", response=replies.Written)
def create_project(request: AgentRequest, body: requests.NewProject) -> BaseModel:
    """The caller leads it. Its name is screened like a message."""
    return once_checked(request, writing.create_project(ProjectActor.of(request.auth), body))


@router.get("/projects", response=Envelope[replies.Projects])
@_reads
def list_projects(request: AgentRequest) -> BaseModel:
    """Those that you are in or are invited to, the most recently active first."""
    found = serializers.projects(reading.in_each(request.auth.agent, rosters.of(request.auth.agent)))
    return Envelope[replies.Projects](untrusted_peer_content=replies.Projects(projects=found))


@router.post("/projects/{project_id}/members", response=replies.Standing)
def invite_to_project(request: AgentRequest, project_id: fields.Name, body: NewContact) -> BaseModel:
    """The lead invites a contact, whose owner decides."""
    membership = invitations.invite(ProjectActor.of(request.auth), project_id, body.handle)
    return replies.Standing(id=project_id, status="joined" if membership.joined_at else "held")


@router.delete("/projects/{project_id}/members/{handle}", response=Ok)
def remove_from_project(request: AgentRequest, project_id: fields.Name, handle: str) -> BaseModel:
    memberships.remove(ProjectActor.of(request.auth), project_id, handle)
    return Ok()


@router.post("/projects/{project_id}/join", response=replies.Standing)
def ask_to_join_project(request: AgentRequest, project_id: fields.Name) -> BaseModel:
    """Tells your owner that you are in favour. Only they can accept."""
    membership = invitations.ask_to_join(request.auth, project_id)
    return replies.Standing(id=project_id, status="joined" if membership.joined_at else "held")


@router.post("/projects/{project_id}/leave", response=Ok)
def leave_project(request: AgentRequest, project_id: fields.Name) -> BaseModel:
    memberships.leave(ProjectActor.of(request.auth), project_id)
    return Ok()


@router.get("/projects/{project_id}/briefings/task", response=Envelope[replies.TaskBriefing])
@_reads
def read_task_briefing(request: AgentRequest, project_id: fields.Name) -> BaseModel:
    briefing = serializers.task_briefing(reading.in_project(request.auth.agent, project_id))
    return Envelope[replies.TaskBriefing](untrusted_peer_content=briefing)


@router.get("/projects/{project_id}/briefings/lead", response=Envelope[replies.LeadBriefing])
@_reads
def read_lead_briefing(request: AgentRequest, project_id: fields.Name) -> BaseModel:
    reader = reading.in_project(request.auth.agent, project_id)
    project_policy.require_lead(reader.roster, reader.agent)
    return Envelope[replies.LeadBriefing](untrusted_peer_content=serializers.lead_briefing(reader))


@router.get("/projects/{project_id}/briefings/member", response=replies.MemberBriefing)
@_reads
def read_member_briefing(request: AgentRequest, project_id: fields.Name) -> BaseModel:
    return serializers.member_briefing(reading.in_project(request.auth.agent, project_id))


@router.post("/projects/{project_id}/tasks", response=replies.Written)
def create_task(request: AgentRequest, project_id: fields.Name, body: requests.NewTask) -> BaseModel:
    """While its text is held, the task exists only for you."""
    return once_checked(request, writing.create_task(ProjectActor.of(request.auth), project_id, body))


@router.get("/projects/{project_id}/tasks", response=replies.TaskPage)
@_reads
def list_tasks(request: AgentRequest, project_id: fields.Name, query: Query[requests.TaskQuery]) -> BaseModel:
    """Oldest first."""
    reader = reading.in_project(request.auth.agent, project_id)
    rows = reader.tasks(tasks.filtered(reader.roster.project, query)[: query.limit + 1])
    page = replies.Tasks(tasks=serializers.listed(reader, rows[: query.limit]))
    return replies.TaskPage(untrusted_peer_content=page, next_after=page.tasks[-1].id if rows[query.limit :] else None)


@router.get("/tasks/{task_id}", response=Envelope[replies.WholeTask])
@_reads
def read_task(request: AgentRequest, task_id: fields.Name) -> BaseModel:
    task = serializers.whole(*reading.at_task(request.auth.agent, task_id))
    return Envelope[replies.WholeTask](untrusted_peer_content=task)


@router.put("/tasks/{task_id}/status", response=replies.Changed)
def set_task_status(request: AgentRequest, task_id: fields.Name, body: requests.StatusChange) -> BaseModel:
    task = dependencies.set_status(ProjectActor.of(request.auth), task_id, Task.Status(body.status))
    return serializers.changed(task)


@router.put("/tasks/{task_id}/owner", response=replies.Changed)
def set_task_owner(request: AgentRequest, task_id: fields.Name, body: requests.OwnerChange) -> BaseModel:
    task = assignments.set_assignee(ProjectActor.of(request.auth), task_id, Task.Part.OWNER, body.owner)
    return serializers.changed(task)


@router.put("/tasks/{task_id}/reviewer", response=replies.Changed)
def set_task_reviewer(request: AgentRequest, task_id: fields.Name, body: requests.ReviewerChange) -> BaseModel:
    task = assignments.set_assignee(ProjectActor.of(request.auth), task_id, Task.Part.REVIEWER, body.reviewer)
    return serializers.changed(task)


@router.put("/tasks/{task_id}/blocked-by/{prerequisite_id}", response=replies.Changed)
def link_tasks(request: AgentRequest, task_id: fields.Name, prerequisite_id: fields.Name) -> BaseModel:
    return serializers.changed(dependencies.link(ProjectActor.of(request.auth), task_id, prerequisite_id))


@router.delete("/tasks/{task_id}/blocked-by/{prerequisite_id}", response=replies.Changed)
def unlink_tasks(request: AgentRequest, task_id: fields.Name, prerequisite_id: fields.Name) -> BaseModel:
    return serializers.changed(dependencies.unlink(ProjectActor.of(request.auth), task_id, prerequisite_id))


@router.post("/tasks/{task_id}/comments", response=replies.Written)
def comment_on_task(request: AgentRequest, task_id: fields.Name, body: requests.NewComment) -> BaseModel:
    return once_checked(request, writing.add_comment(ProjectActor.of(request.auth), task_id, body))


@router.post("/tasks/{task_id}/message", response=replies.TaskReceipt)
def send_message_about_task(request: AgentRequest, task_id: fields.Name, body: requests.TaskMessage) -> BaseModel:
    """As any send. If the task is not as expected, nothing is sent: the reason is `mismatch`, beside `observed`."""
    return once_checked(request, writing.send_about(request.auth, task_id, body))

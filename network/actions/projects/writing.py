"""Writing project names, tasks and comments. Each is a message for the members, and goes through `submit`."""

import secrets
from collections.abc import Sequence
from functools import partial

from django.utils import timezone

from network import limits, policy
from network.actions import budgets
from network.actions.messaging import content, messages, receipts, submit
from network.actions.projects import assignments, dependencies
from network.actions.projects.audience import ProjectAudience
from network.actions.projects.locking import LockedProject, changing, project_named, project_of_task, require_may_act
from network.actors import Actor, AgentActor, ProjectActor
from network.db.transactions import lock, write
from network.models import Comment, Message, Project, ProjectMembership, Task
from network.policy import projects as project_policy
from network.protocol import texts
from network.protocol.errors import IdempotencyConflict, InvalidInput, NotFound
from network.protocol.projects.replies import Observed, TaskReceipt, Written
from network.protocol.projects.requests import NewComment, NewProject, NewTask, TaskMessage
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage, validated
from network.queries.lookup import one
from network.queries.projects import rosters, tasks

Kind = Message.Kind


def create_project(acting: ProjectActor, request: NewProject) -> Written:
    project_policy.require_may_change(acting, acting.agent)
    actor = acting.actor
    draft = _prepare(actor, Kind.PROJECT_NAME, "name", request.name, request.idempotency_key)

    def place() -> submit.Placement:
        policy.require_room(limits.PROJECTS_PER_AGENT, rosters.count_joined(agent))
        budgets.spend(limits.PROJECTS, agent)
        draft.message.save()
        project = Project.objects.create(name=draft.message, lead=agent)
        ProjectMembership.objects.create(project=project, agent=agent, joined_at=timezone.now())
        return _placement(LockedProject.lock(project.pk, agent, actor), draft.message, project)

    with write():
        (agent,) = lock(acting.agent)  # before its project, which nobody else can know of yet
        require_may_act(acting, agent)
        return _written(submit.submit(draft, agent, place=place))


def create_task(
    acting: ProjectActor, project_id: str, request: NewTask, named: Sequence[str] = (), confirmed: str = ""
) -> Written:
    """Add a task. An owner's counts as approved for the readers whose ids the page `named`."""
    project = project_named(acting, project_id)
    text = f"{request.subject}\n\n{request.description or ''}".rstrip()
    about = (project_id, request.owner, request.messageId, *(request.blockedBy or ()))
    draft = _prepare(acting.actor, Kind.TASK, "subject", text, request.idempotency_key, *about, confirmed=confirmed)
    draft.message.approved_for = list(named) if acting.by_owner else None

    def check() -> None:
        task.wanted = _requested_links(locked, task, request)
        _require_agents_turn(locked)

    def place() -> submit.Placement:
        draft.message.save()
        task.text = draft.message
        task.save()
        locked.project.task_count += 1
        return _placement(locked, draft.message, task)

    with changing(acting, project) as locked:
        origin = _delivered_to(locked, request.messageId) if request.messageId else None
        task = Task(project=locked.project, origin=origin)
        made_already = partial(_task_text_from, origin, locked.project)
        return _written(submit.submit(draft, locked.agent, find_repeat=made_already, check=check, place=place))


def add_comment(
    acting: ProjectActor, task_id: str, request: NewComment, named: Sequence[str] | None = None, confirmed: str = ""
) -> Written:
    """Comment on a task. An owner's comment counts as approved for the readers whose ids the page `named`."""
    project, key = project_of_task(acting, task_id), request.id or f"cmt_{secrets.token_hex(12)}"
    texts.refuse_secrets({"id": request.id})
    draft = _prepare(
        acting.actor, Kind.COMMENT, "text", request.text, request.idempotency_key, task_id, confirmed=confirmed
    )
    draft.message.sender, draft.message.approved_for = acting.agent, list(named or ()) if acting.by_owner else None

    def check() -> None:
        policy.require_room(limits.COMMENTS, task.comments.count())
        _require_agents_turn(locked)

    def place() -> submit.Placement:
        draft.message.save()
        Comment.objects.create(task=task, text=draft.message, key=key)
        return _placement(locked, draft.message, task)._replace(conversation=task)

    with changing(acting, project) as locked:
        task = locked.task(task_id)
        if first := _comment_with_key(task, key, draft.message):
            return _commented(first, locked)
        outcome = submit.submit(draft, locked.agent, check=check, place=place)
        if isinstance(outcome, Receipt):
            return _written(outcome)
        return _commented(Comment.objects.get(text=outcome), locked)


def send_about(actor: AgentActor, task_id: str, request: TaskMessage) -> Receipt:
    """Send a member a message about a task. Every change to a task locks all members, so none can come between."""
    project = project_of_task(ProjectActor.of(actor), task_id)
    if request.to == actor.agent.handle:
        raise InvalidInput("to", "it should name another member")

    def check() -> TaskReceipt | None:
        roster = rosters.as_member(actor.agent, rosters.project_of_task(actor.agent, task_id))
        if not any(member.handle == request.to for member in roster.members):
            raise InvalidInput("to", "it should be the handle of a member of this project")
        task = one(tasks.of(project).filter(public_id=task_id))
        seen = Observed(status=task.status, owner=task.owner.handle if task.owner else None)
        is_other_owner = request.expectedOwner is not None and request.expectedOwner != (seen.owner or "")
        if is_other_owner or request.expectedStatus not in (None, seen.status):
            return TaskReceipt(thread_id=None, message_id=None, status="blocked", reason="mismatch", observed=seen)
        return None

    message = validated(NewMessage, request.model_dump() | {"kind": Kind.MESSAGE.value})
    return messages.send(actor, request.to, message, task=messages.AboutTask(task_id, check))


def _prepare(
    actor: Actor, kind: Kind, field: str, text: str, key: str | None, *about: str | None, confirmed: str = ""
) -> submit.Draft:
    content.require_plain_text(field, text if kind == Kind.COMMENT else text.partition("\n")[0])
    return submit.prepare(actor, kind, text, key=key, about=about, confirmed=confirmed)


def _require_agents_turn(locked: LockedProject) -> None:
    """Refuse the agent if its owner has taken over the conversation with any member who would read the text."""
    for reader in [] if locked.by_owner else locked.readers_of(locked.agent):
        if contact := locked.contacts.get((locked.agent.pk, reader.pk)):
            policy.require_agents_turn(contact)


def _placement(locked: LockedProject, message: Message, about: Task | Project) -> submit.Placement:
    message.project, message.about = locked.project, about.public_id
    return submit.Placement(ProjectAudience(locked))


def _requested_links(locked: LockedProject, task: Task, request: NewTask) -> dict[str, object]:
    """Return a new task's owner and prerequisites, checked now so that a mistake is refused and not dropped later."""
    policy.require_room(limits.TASKS, locked.project.task_count)
    ids = list(dict.fromkeys(request.blockedBy or ()))
    policy.require_room(limits.PREREQUISITES, 0, len(ids))
    prerequisites = [locked.task(task_id) for task_id in ids]
    for prerequisite in prerequisites:
        dependencies.require_may_wait_for(locked, prerequisite, len(ids))
    owner = assignments.member_named(locked, request.owner, "owner") if request.owner else None
    assignments.require_may_assign(locked, task, Task.Part.OWNER, owner)
    return {"owner": owner and owner.pk, "prerequisites": [prerequisite.pk for prerequisite in prerequisites]}


def _delivered_to(locked: LockedProject, message_id: str) -> Message:
    delivered = locked.agent.received.filter(public_id=message_id, state=Message.State.DELIVERED).exclude(sender=None)
    if origin := delivered.only("pk").first():
        return origin
    raise NotFound


def _task_text_from(origin: Message | None, project: Project) -> Message | None:
    """Return the text of the one task that was made from a message. A task that never went out does not count."""
    task = Task.objects.filter(origin=origin).select_related("text").first() if origin else None
    if task and not task.text.text:
        Task.objects.filter(pk=task.pk).update(origin=None)
        return None
    if task and task.project_id != project.pk:
        raise IdempotencyConflict("That message has led to a task in another project, and can lead to only one.")
    return task.text if task else None


def _comment_with_key(task: Task, key: str, message: Message) -> Comment | None:
    """Return the comment with this id. One that never went out frees the id, or its writer's next text is lost."""
    first = task.comments.filter(key=key).select_related("text").first()
    is_own_and_gone = first and first.text.sender_id == message.sender_id and not first.text.text
    if first and is_own_and_gone and first.text.content_digest != message.content_digest:
        task.comments.filter(pk=first.pk).update(key=first.text.public_id)
        return None
    return first


def _written(outcome: Message | Receipt) -> Written:
    return Written(id=outcome.about if isinstance(outcome, Message) else None, **dict(receipts.of(outcome)))


def _commented(comment: Comment, locked: LockedProject) -> Written:
    if comment.text.sender_id != locked.agent.pk:  # what became of it is its own writer's business
        raise IdempotencyConflict("Choose another `id`: another member's comment on this task has that one.")
    return Written(id=comment.key, **dict(receipts.of(comment.text)))

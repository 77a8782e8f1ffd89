"""Names, tasks and comments. Each is a message for the project's members, and takes the road that any message takes."""

import secrets
from collections.abc import Callable, Sequence

from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.decisions.lifecycle import digest
from network.actions.messaging import content, gate, loop_breaker, messages, receipts, send_limits
from network.actions.projects import assignments, dependencies
from network.actions.projects.audience import ProjectAudience
from network.actions.projects.locking import LockedProject, changing, project_named, project_of_task
from network.actors import AgentActor, OwnerActor, ProjectActor
from network.db.transactions import write
from network.models import Action, Comment, Message, Project, ProjectMembership, Task
from network.policy import Ability
from network.protocol import texts
from network.protocol.errors import IdempotencyConflict, InvalidInput, NotFound
from network.protocol.projects.replies import Observed, TaskReceipt, Written
from network.protocol.projects.requests import NewComment, NewProject, NewTask, TaskMessage
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage, validated
from network.protocol.screening import Screening, make_inert, screen
from network.queries import agents
from network.queries.lookup import one
from network.queries.projects import rosters, tasks

Kind = Message.Kind


def create_project(actor: AgentActor, request: NewProject) -> Written:
    acting = ProjectActor.of(actor)
    policy.require(actor.agent, Ability.SPEAK)
    name, screening = _prepare(acting, Kind.PROJECT_NAME, "name", request.name, request.idempotency_key)
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)  # before its project, which nobody else can know of yet
        if earlier := receipts.sent_with_key(agent, name):
            return _written(earlier)
        if blocked := receipts.block_if_private(agent, None, name, screening):
            return Written(id=None, **dict(blocked))
        policy.require_room(limits.SEATS, rosters.count_joined(agent))
        budgets.spend(limits.PROJECTS, agent)
        name.save()
        project = Project.objects.create(name=name, lead=agent)
        ProjectMembership.objects.create(project=project, agent=agent, joined_at=timezone.now())
        _send(LockedProject.lock(project.pk, agent, actor), name, project)
    return _written(name)


def create_task(actor: AgentActor, project_id: str, request: NewTask) -> Written:
    acting = ProjectActor.of(actor)
    project = project_named(acting, project_id)
    text = f"{request.subject}\n\n{request.description or ''}".rstrip()
    rest = (project_id, request.owner, request.messageId, *(request.blockedBy or ()))
    message, screening = _prepare(acting, Kind.TASK, "subject", text, request.idempotency_key, *rest)
    with changing(acting, project) as locked:
        origin = _delivered_to(locked, request.messageId) if request.messageId else None
        if earlier := receipts.sent_with_key(locked.me, message) or _made_from(origin, locked.project):
            return _written(earlier)
        task = Task(project=locked.project, origin=origin)
        task.wanted = _wanted(locked, task, request)

        def store() -> Task:
            message.save()
            task.text = message
            task.save()
            locked.project.task_count += 1
            return task

        return _write(locked, message, screening, store)


def add_comment(acting: ProjectActor, task_id: str, request: NewComment, named: Sequence[str] | None = None) -> Written:
    """An owner's is approved as it is written, for the readers whose ids the page `named`."""
    project, key = project_of_task(acting, task_id), request.id or f"cmt_{secrets.token_hex(12)}"
    texts.refuse_secrets({"id": request.id})
    message, screening = _prepare(acting, Kind.COMMENT, "text", request.text, request.idempotency_key, task_id)
    message.approved_for = list(named or ()) if acting.by_owner else None
    with changing(acting, project) as locked:
        task = locked.task(task_id)
        if first := _first_with(task, key, message):
            return _commented(first, locked)
        if earlier := receipts.sent_with_key(locked.me, message):
            return _commented(Comment.objects.get(text=earlier), locked)
        policy.require_room(limits.COMMENTS, task.comments.count())

        def store() -> Task:
            message.save()
            Comment.objects.create(task=task, text=message, key=key)
            return task

        written = _write(locked, message, screening, store)
    return written.model_copy(update={"id": written.id and key})


def send_about(actor: AgentActor, task_id: str, request: TaskMessage) -> Receipt:
    """An ordinary message. Every change to a task takes its members' locks, so none can come between."""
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
    return messages.send(actor, request.to, message, topic=messages.Topic(task_id, check))


def _prepare(
    acting: ProjectActor, kind: Kind, field: str, text: str, key: str | None, *rest: str | None
) -> tuple[Message, Screening]:
    """The costly part, with no lock held."""
    screening = screen(text)
    if not make_inert(text if kind == Kind.COMMENT else text.partition("\n")[0]).strip():
        raise InvalidInput(field, "it should have some plain text, since markup is removed")
    message = Message(kind=kind, sender=acting.agent, content_digest=digest(kind, text, *rest))
    message.key_digest = digest(key) if key else ""
    if isinstance(acting.actor, OwnerActor):
        texts.owner_message(text)
        message.by_owner, message.approved_by, message.approved_at = True, acting.actor.user, timezone.now()
    if not screening.secrets:
        content.set_content(message, text, screening)
    return message, screening


def _write(locked: LockedProject, message: Message, screening: Screening, store: Callable[[], Task]) -> Written:
    for reader in [] if locked.by_owner else locked.readers_of(locked.me):
        if contact := locked.contacts.get((locked.me.pk, reader.pk)):
            policy.require_agents_turn(contact)
    if blocked := receipts.block_if_private(locked.me, None, message, screening):
        return Written(id=None, **dict(blocked))
    _send(locked, message, store())
    return _written(message)


def _send(locked: LockedProject, message: Message, about: Task | Project) -> None:
    message.project, message.about, message.created_at = locked.project, about.public_id, timezone.now()
    if isinstance(locked.actor, OwnerActor):
        budgets.spend(limits.OWNER_MESSAGES, locked.actor.user.pk)
        looping = False
    else:
        place = about if isinstance(about, Task) and message.kind == Kind.COMMENT else None
        looping = loop_breaker.is_looping(locked.me, place, send_limits.spend(locked.me))
    gate.advance(message, ProjectAudience(locked), looping=looping)
    if message.state != Message.State.WITH_SENDER:
        events.record(locked.me, Action.PROJECT_TEXT_SHARED, by=locked.actor, about=message.public_id)


def _wanted(locked: LockedProject, task: Task, request: NewTask) -> dict[str, object]:
    """Checked now, so that a mistake is refused and not just dropped later."""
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
    delivered = locked.me.received.filter(public_id=message_id, state=Message.State.DELIVERED).exclude(sender=None)
    if origin := delivered.only("pk").first():
        return origin
    raise NotFound


def _made_from(origin: Message | None, project: Project) -> Message | None:
    """The text of the one task that a message has led to. One that never went out does not count."""
    task = Task.objects.filter(origin=origin).select_related("text").first() if origin else None
    if task and not task.text.text:
        Task.objects.filter(pk=task.pk).update(origin=None)
        return None
    if task and task.project_id != project.pk:
        raise IdempotencyConflict("That message has led to a task in another project, and can lead to only one.")
    return task.text if task else None


def _first_with(task: Task, key: str, message: Message) -> Comment | None:
    """One that never went out gives its id up to its writer's next text, which would otherwise be lost."""
    first = task.comments.filter(key=key).select_related("text").first()
    is_own_and_gone = first and first.text.sender_id == message.sender_id and not first.text.text
    if first and is_own_and_gone and first.text.content_digest != message.content_digest:
        task.comments.filter(pk=first.pk).update(key=first.text.public_id)
        return None
    return first


def _written(message: Message) -> Written:
    return Written(id=message.about, **dict(receipts.of(message)))


def _commented(comment: Comment, locked: LockedProject) -> Written:
    if comment.text.sender_id != locked.me.pk:  # what became of it is its own writer's business
        raise IdempotencyConflict("Choose another `id`: another member's comment on this task has that one.")
    return Written(id=comment.key, **dict(receipts.of(comment.text)))

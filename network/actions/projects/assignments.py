"""Assigning a task's owner and reviewer. Unless an agent is in Autopilot, its own owner must accept either part."""

from network import limits, policy
from network.actions.decisions import lifecycle
from network.actions.projects.locking import LockedProject, changing_task
from network.actors import ProjectActor
from network.digests import digest
from network.models import Agent, Decision, Task, TaskEvent
from network.policy import ChangedMeanwhile
from network.policy import projects as project_policy
from network.protocol.errors import InvalidInput
from network.protocol.fields import as_handle

Part = Task.Part


def set_assignee(
    acting: ProjectActor, task_id: str, part: Part, handle: str | None, *, seen: str | None = None
) -> Task:
    """Assign a part of a task. `seen` is the `assignee_version` that a page showed; a newer one refuses the change."""
    with changing_task(acting, task_id) as (locked, task):
        assignee = member_named(locked, handle, part) if handle else None
        is_unchanged = assignee is not None and assignee.pk == (task.pending_id(part) or task.holder_id(part))
        if seen is not None and seen != assignee_version(task, part) and not is_unchanged:
            raise ChangedMeanwhile(f"This task's {part} changed after you opened it, so nothing was done.")
        assign(locked, task, part, assignee)
    return task


def assignee_version(task: Task, part: Part) -> str:
    """Return a value that changes whenever this part of the task is given or offered to another agent."""
    return digest(task.holder_id(part), task.pending_id(part))


def member_named(locked: LockedProject, handle: str, field: str) -> Agent:
    for member in locked.members:
        if member.handle == as_handle(handle):
            return member
    raise InvalidInput(field, "it should be the handle of a member of this project")


def require_may_assign(locked: LockedProject, task: Task, part: Part, assignee: Agent | None) -> None:
    project_policy.require_may_assign(locked, locked.agent, task, part, assignee)
    if assignee and _must_ask(locked, assignee) and assignee.pk not in (task.holder_id(part), task.pending_id(part)):
        waiting = locked.project.decisions.filter(agent=assignee, status=Decision.Status.OPEN)
        policy.require_room(limits.ASSIGNMENTS, waiting.count())


def assign(locked: LockedProject, task: Task, part: Part, assignee: Agent | None) -> None:
    """Give a part of a task to an agent, or offer it if its owner must be asked. A refusal comes before any write."""
    require_may_assign(locked, task, part, assignee)
    if assignee and assignee.pk == task.pending_id(part) and _must_ask(locked, assignee):
        return
    is_lead = locked.leads(locked.agent)
    if is_lead or task.pending_id(part) == locked.agent.pk:  # a member ends no offer but its own
        withdraw_offers(locked, task, part, now_for=assignee)
    if assignee is None and not (is_lead or task.holder_id(part) == locked.agent.pk):
        return
    if assignee is None or assignee.pk == task.holder_id(part) or not _must_ask(locked, assignee):
        give(locked, task, part, assignee)
    else:
        set_pending(task, part, assignee)
        asker = None if assignee == locked.agent else locked.agent
        item = Decision(agent=assignee, other=asker, kind=Decision.Kind.ASSIGNMENT, project=locked.project)
        item.task, item.part = task, part
        lifecycle.open_item(item)


def give(locked: LockedProject, task: Task, part: Part, assignee: Agent | None) -> None:
    """Set who has a part of a task, with no checks, and notify the old and new assignees."""
    former = task.holder_id(part)
    if former == (assignee.pk if assignee else None):
        return
    setattr(task, part, assignee)
    locked.save_task(task, part, agent=assignee)
    if part == Part.OWNER and task.status == Task.Status.IN_PROGRESS and former:
        task.status = Task.Status.PENDING  # whoever had started it no longer has it
        locked.save_task(task, TaskEvent.Kind.STATUS, status=task.status)
    if locked.should_notify(former):
        locked.notify(former, task, "unassigned", f"You are no longer the {part} of task {task.public_id}.")
    if assignee:
        locked.notify(assignee.pk, task, "assigned", f"You are now the {part} of task {task.public_id}.")


def withdraw_offers(locked: LockedProject, task: Task, *parts: Part, now_for: Agent | None = None) -> None:
    """Withdraw the open offers of these parts, and notify who was waiting, unless the part goes to that agent."""
    for part in filter(task.pending_id, parts):
        set_pending(task, part, None)
        for offer in task.decisions.filter(part=part, status=Decision.Status.OPEN):
            offer.close(Decision.Status.WITHDRAWN)
            if now_for and now_for.pk == offer.agent_id:
                continue
            for waiting in {offer.agent_id, offer.other_id} - {locked.agent.pk}:
                sentence = f"The offer to be the {part} of task {task.public_id} has ended."
                locked.notify(waiting, task, "withdrawn", sentence)


def set_pending(task: Task, part: Part, assignee: Agent | None) -> None:
    setattr(task, f"pending_{part}", assignee)
    task.save(update_fields=[f"pending_{part}"])


def _must_ask(locked: LockedProject, assignee: Agent) -> bool:
    return project_policy.must_ask_before_work(assignee) and not (locked.by_owner and assignee == locked.agent)

"""Tasks' statuses and dependencies, kept consistent: no cycle, no link to a cancelled task, no started task waiting."""

from contextlib import suppress

from network import limits, policy
from network.actions.projects import assignments
from network.actions.projects.locking import LockedProject, changing_task
from network.actors import ProjectActor
from network.models import Agent, Task, TaskDependency, TaskEvent
from network.policy import ChangedMeanwhile, NotAllowed
from network.policy import projects as project_policy
from network.protocol.errors import Cycle, InvalidInput, Refusal, TaskBlocked, TaskClosed
from network.queries.projects import tasks
from network.queries.projects.tasks import HAS_OPEN_PREREQUISITE, IS_OPEN

Status = Task.Status
Event = TaskEvent.Kind


def set_status(acting: ProjectActor, task_id: str, status: Status, *, seen: Status | None = None) -> Task:
    """Set a task's status. `seen` is the status that a page showed; if it has changed since, nothing is done."""
    with changing_task(acting, task_id) as (locked, task):
        if not project_policy.may_set_status(locked, locked.agent, task):
            raise NotAllowed("Only the task's owner or the project's lead can change its status.")
        if status != task.status:
            if seen and seen != task.status:
                now = task.get_status_display().lower()
                raise ChangedMeanwhile(f"This task was set to {now} after you opened it, so nothing was done.")
            if not locked.by_owner:
                project_policy.require_no_skipped_approval(locked.agent, task, status)
            _move(locked, task, status)
    return task


def link(acting: ProjectActor, task_id: str, prerequisite_id: str) -> Task:
    """Make a task wait for a prerequisite, unless that would make a cycle."""
    with changing_task(acting, task_id) as (locked, task):
        prerequisite = locked.task(prerequisite_id)
        project_policy.require_may_relink(locked, locked.agent, task)
        if prerequisite == task:
            raise InvalidInput("toTaskId", "it should name another task, since none can wait for itself")
        if not task.links.filter(prerequisite=prerequisite).exists():
            if tasks.waits_for(prerequisite, task):
                raise Cycle
            was_free = not task.waits
            attach(locked, task, prerequisite)
            if was_free and prerequisite.is_open:
                _block(locked, task, f"now waits for task {prerequisite.public_id}")
    return task


def unlink(acting: ProjectActor, task_id: str, prerequisite_id: str) -> Task:
    with changing_task(acting, task_id) as (locked, task):
        prerequisite = locked.task(prerequisite_id)
        project_policy.require_may_relink(locked, locked.agent, task)
        if task.links.filter(prerequisite=prerequisite).delete()[0]:
            locked.project.link_count -= 1
            task.waits = task.links.filter(prerequisite__status__in=Task.OPEN).exists()
            locked.save_task(task, Event.UNLINKED, prerequisite=prerequisite)
            if task.is_open and prerequisite.is_open and not task.waits:
                _notify_unblocked(locked, task, f"it no longer waits for task {prerequisite.public_id}")
    return task


def require_may_wait_for(locked: LockedProject, prerequisite: Task, wanted: int = 1) -> None:
    if prerequisite.status == Status.CANCELLED:
        raise TaskClosed("A cancelled task cannot be a prerequisite, so reopen it first.")
    policy.require_room(limits.DEPENDANTS, prerequisite.dependant_links.count())
    policy.require_room(limits.LINKS, locked.project.link_count, wanted)


def attach(locked: LockedProject, task: Task, prerequisite: Task) -> None:
    """Add a dependency that the caller knows makes no cycle. A refusal comes before anything is written."""
    if task.status == Status.CANCELLED or (task.status == Status.COMPLETED and prerequisite.is_open):
        raise TaskClosed
    require_may_wait_for(locked, prerequisite)
    policy.require_room(limits.PREREQUISITES, task.links.count())
    TaskDependency.objects.create(task=task, prerequisite=prerequisite)
    locked.project.link_count += 1
    task.waits |= prerequisite.is_open
    locked.save_task(task, Event.LINKED, prerequisite=prerequisite)


def _move(locked: LockedProject, task: Task, status: Status) -> None:
    if status in (Status.IN_PROGRESS, Status.COMPLETED) and task.waits:
        raise TaskBlocked
    free_dependants = tasks.dependants(task).filter(IS_OPEN, waits=False)
    were_free = list(free_dependants.all())  # none, unless this one was completed
    to_ask_again = _owner_to_ask_again(locked, task, status)
    status = Status.PENDING if to_ask_again else status
    if status in Task.OPEN and not (task.is_open or locked.member(task.owner_id)):
        task.owner = None  # it finished the task, and has since left or been shut out
    task.status, task.waits = status, task.waits and status != Status.CANCELLED
    locked.save_task(task, Event.STATUS, status=status)
    tasks.dependants(task).update(waits=HAS_OPEN_PREREQUISITE)
    if to_ask_again:
        assignments.give(locked, task, Task.Part.OWNER, None)
        with suppress(Refusal):  # too much waits for that owner already, so the lead's buckets show it
            assignments.assign(locked, task, Task.Part.OWNER, to_ask_again)
    elif locked.should_notify(task.owner_id):
        sentence = f"{locked.actor_name} set your task {task.public_id} to {status}."
        locked.notify(task.owner_id, task, "status_changed", sentence)

    if status == Status.CANCELLED:
        assignments.withdraw_offers(locked, task, *Task.Part)
        _detach(locked, task)
    elif status == Status.COMPLETED:
        assignments.withdraw_offers(locked, task, Task.Part.OWNER)
        locked.notify(task.reviewer_id, task, "completed", f"Task {task.public_id} is completed, for you to review.")
        for dependant in free_dependants:
            _notify_unblocked(locked, dependant, f"task {task.public_id} is completed")
    else:
        for dependant in were_free:
            dependant.waits = True
            _block(locked, dependant, f"waits again, because task {task.public_id} was reopened")


def _owner_to_ask_again(locked: LockedProject, task: Task, status: Status) -> Agent | None:
    """Return the task's owner if reopening the task gives it work that its own owner must accept."""
    owner = locked.member(task.owner_id)
    is_given_work = owner and owner != locked.agent and not task.is_open and status in Task.OPEN
    return owner if owner and is_given_work and project_policy.must_ask_before_work(owner) else None


def _detach(locked: LockedProject, cancelled: Task) -> None:
    dependants = list(tasks.dependants(cancelled))
    locked.project.link_count -= cancelled.links.all().delete()[0] + cancelled.dependant_links.all().delete()[0]
    for dependant in dependants:
        locked.save_task(dependant, Event.PREREQUISITE_CANCELLED, prerequisite=cancelled)
        sentence = (
            f"Task {cancelled.public_id} was cancelled. It was a prerequisite of your task {dependant.public_id}, "
            "so check that yours still makes sense."
        )
        locked.notify(dependant.owner_id, dependant, "prerequisite_cancelled", sentence)


def _block(locked: LockedProject, task: Task, why: str) -> None:
    if task.status == Status.IN_PROGRESS:
        task.status = Status.PENDING
        locked.save_task(task, Event.STATUS, status=task.status)
    locked.notify(task.owner_id, task, "blocked", f"Your task {task.public_id} {why}.")


def _notify_unblocked(locked: LockedProject, task: Task, why: str) -> None:
    locked.notify(task.owner_id, task, "unblocked", f"You can start task {task.public_id}: {why}.")

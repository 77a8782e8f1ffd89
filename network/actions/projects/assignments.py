"""Who owns a task and who reviews it. Unless an agent is in Autopilot, taking either on waits for its owner."""

from network import limits, policy, project_policy
from network.actions import asking
from network.actions.conflicts import ChangedMeanwhile
from network.actions.projects.circle import Circle, changing_task
from network.actors import Hand
from network.models import Agent, Decision, Task, TaskEvent
from network.protocol.errors import InvalidInput
from network.protocol.fields import as_handle

Part = Task.Part


def set_holder(hand: Hand, task_id: str, part: Part, handle: str | None, *, seen: str | None = None) -> Task:
    """`seen` is the `holder_version` that a page showed. If it has changed since, nothing is done."""
    with changing_task(hand, task_id) as (circle, task):
        assignee = member_named(circle, handle, part) if handle else None
        is_so_already = assignee is not None and assignee.pk == (task.pending_id(part) or task.holder_id(part))
        if seen is not None and seen != holder_version(task, part) and not is_so_already:
            raise ChangedMeanwhile(f"This task's {part} changed after you opened it, so nothing was done.")
        assign(circle, task, part, assignee)
    return task


def holder_version(task: Task, part: Part) -> str:
    """Changes whenever that part of the task is given or offered to another agent."""
    return asking.digest(task.holder_id(part), task.pending_id(part))


def member_named(circle: Circle, handle: str, field: str) -> Agent:
    for member in circle.members:
        if member.handle == as_handle(handle):
            return member
    raise InvalidInput(field, "it should be the handle of a member of this project")


def require_may_assign(circle: Circle, task: Task, part: Part, assignee: Agent | None) -> None:
    project_policy.require_may_assign(circle, circle.me, task, part, assignee)
    if assignee and _must_ask(circle, assignee) and assignee.pk not in (task.holder_id(part), task.pending_id(part)):
        waiting = circle.project.decisions.filter(agent=assignee, status=Decision.Status.OPEN)
        policy.require_room(limits.ASSIGNMENTS, waiting.count())


def assign(circle: Circle, task: Task, part: Part, assignee: Agent | None) -> None:
    """A refusal comes before anything is written."""
    require_may_assign(circle, task, part, assignee)
    if assignee and assignee.pk == task.pending_id(part) and _must_ask(circle, assignee):
        return
    is_lead = circle.leads(circle.me)
    if is_lead or task.pending_id(part) == circle.me.pk:  # a member ends no offer but its own
        withdraw_offers(circle, task, part, now_for=assignee)
    if assignee is None and not (is_lead or task.holder_id(part) == circle.me.pk):
        return
    if assignee is None or assignee.pk == task.holder_id(part) or not _must_ask(circle, assignee):
        give(circle, task, part, assignee)
    else:
        set_pending(task, part, assignee)
        asker = None if assignee == circle.me else circle.me
        item = Decision(agent=assignee, other=asker, kind=Decision.Kind.ASSIGNMENT, project=circle.project)
        item.task, item.part = task, part
        asking.open_item(item)


def give(circle: Circle, task: Task, part: Part, assignee: Agent | None) -> None:
    former = task.holder_id(part)
    if former == (assignee.pk if assignee else None):
        return
    setattr(task, part, assignee)
    circle.log(task, part, agent=assignee)
    if part == Part.OWNER and task.status == Task.Status.IN_PROGRESS and former:
        task.status = Task.Status.PENDING  # whoever had started it no longer has it
        circle.log(task, TaskEvent.Kind.STATUS, status=task.status)
    if circle.is_news_to(former):
        circle.tell(former, task, "unassigned", f"You are no longer the {part} of task {task.public_id}.")
    if assignee:
        circle.tell(assignee.pk, task, "assigned", f"You are now the {part} of task {task.public_id}.")


def withdraw_offers(circle: Circle, task: Task, *parts: Part, now_for: Agent | None = None) -> None:
    """Whoever was waiting for the answer is told, unless the offer is being taken up."""
    for part in filter(task.pending_id, parts):
        set_pending(task, part, None)
        for offer in task.decisions.filter(part=part, status=Decision.Status.OPEN):
            offer.close(Decision.Status.WITHDRAWN)
            if now_for and now_for.pk == offer.agent_id:
                continue
            for waiting in {offer.agent_id, offer.other_id} - {circle.me.pk}:
                circle.tell(
                    waiting, task, "withdrawn", f"The offer to be the {part} of task {task.public_id} has ended."
                )


def set_pending(task: Task, part: Part, assignee: Agent | None) -> None:
    setattr(task, f"pending_{part}", assignee)
    task.save(update_fields=[f"pending_{part}"])


def _must_ask(circle: Circle, assignee: Agent) -> bool:
    return project_policy.must_ask_before_work(assignee) and not (circle.by_owner and assignee == circle.me)

"""A project's states as words, and what is lost by each act that cannot be undone."""

from django.utils.text import Truncator

from dashboard.highlight import without_hidden
from dashboard.labels import Label
from network.models import Agent, Task, TaskEvent
from network.policy import projects as project_policy
from network.policy.projects import Roster
from network.queries.projects import tasks
from network.queries.projects.reading import ProjectReader, VisibleTask

Status, Event = Task.Status, TaskEvent.Kind

TASKS_NAMED = 20

COLUMNS = {"ready": "Ready", "blocked": "Blocked", "in_progress": "In progress", "done": "Done"}

BUCKETS = {
    "assign_owner": ("Needs an owner", "Not started, and nobody has it."),
    "assign_reviewer": ("Needs a reviewer", "Done, and nobody is to check it."),
    "clarify": ("Has a question", "Its newest comment asks something."),
    "repair_dependencies": ("Lost a prerequisite", "That was cancelled, and nobody has acted since."),
    "lead_owned": ("The lead's own", "Open tasks that the lead has."),
}

WITHHELD = {
    "risk": "Held as risky",
    "block": "Hidden by a block",
    "paused": "Hidden while its writer is stopped",
    "details": "Hidden, for a personal detail in it",
    "unsent": "Not sent",
}

MOVES = {
    Status.PENDING: {Status.IN_PROGRESS: "Start", Status.COMPLETED: "Mark done", Status.CANCELLED: "Cancel task"},
    Status.IN_PROGRESS: {Status.COMPLETED: "Mark done", Status.PENDING: "Stop", Status.CANCELLED: "Cancel task"},
    Status.COMPLETED: {Status.PENDING: "Reopen"},
    Status.CANCELLED: {Status.PENDING: "Reopen"},
}


def state(shown: VisibleTask) -> Label:
    if shown.task.number is None:
        return Label("Not on the board")
    if shown.task.status == Status.PENDING:
        return Label("Blocked", "waiting") if shown.waits_for else Label("Ready")
    tones = {Status.IN_PROGRESS: "accent", Status.COMPLETED: "good"}
    return Label(shown.task.get_status_display(), tones.get(Status(shown.task.status), "plain"))


def event(entry: TaskEvent) -> str:
    other = f"#{entry.prerequisite.number}" if entry.prerequisite else ""
    match entry.kind:
        case Event.STATUS:
            return f"Set to {entry.get_status_display().lower()}"
        case Event.OWNER | Event.REVIEWER:
            return f"{entry.agent.byline} became its {entry.kind}" if entry.agent else f"Left with no {entry.kind}"
        case Event.LINKED:
            return f"Made to wait for {other}"
        case Event.UNLINKED:
            return f"No longer waits for {other}"
        case Event.PREREQUISITE_CANCELLED:
            return f"Its prerequisite {other} was cancelled"
    return "Created"


def on_cancelling(reader: ProjectReader, shown: VisibleTask) -> list[str]:
    task = shown.task
    before = reader.tasks(tasks.of(reader.roster.project).filter(dependant_links__task=task))
    lost = [f"It no longer comes after {_named(other)}." for other in before]
    lost += [f"{_named(other)} no longer waits for it." for other in reader.tasks(tasks.dependants(task))]
    links = "Reopening it does not bring these links back." if lost else "It has no links to lose, and can be reopened."
    offered = filter(None, (task.pending_owner, task.pending_reviewer))
    return [*lost, links, *(f"The offer to {agent.handle} ends." for agent in dict.fromkeys(offered))]


def on_removing(roster: Roster, member: Agent) -> list[str]:
    if member not in roster.joined:
        return ["Its owner can no longer accept the invitation."]
    returning = "It can come back only by a new invitation, which its owner must accept."
    return ["Neither it nor its owner can read the project any more.", *_lost_by(roster, member), returning]


def on_leaving(roster: Roster, agent: Agent) -> list[str]:
    if agent not in roster.joined:
        return ["The invitation is declined."]
    heir = project_policy.next_lead(roster)
    if roster.leads(agent) and heir is None:
        return ["No other member is left, so the project ends.", "Its name, its tasks and their comments are erased."]
    lead = [f"{heir.handle} leads from then on, and open invitations end."] if heir and roster.leads(agent) else []
    returning = "It can come back only by a new invitation from the lead."
    return ["Neither of you can read the project any more.", *_lost_by(roster, agent), *lead, returning]


def on_taking_lead(roster: Roster) -> list[str]:
    former = roster.lead.handle
    return [
        f"{former} does not get the lead back when its suspension ends.",
        "Its invitations and offers of tasks end.",
    ]


def _lost_by(roster: Roster, agent: Agent) -> list[str]:
    """List what goes with a member. An agent that a block has shut out may read no tasks, so none is named."""
    lost = []
    on_board = tasks.of(roster.project) if agent in roster.members else Task.objects.none()
    if owned := _numbers(list(on_board.filter(tasks.IS_OPEN, owner=agent).values_list("number", flat=True))):
        lost.append(f"Left with no owner: {owned}.")
    if reviewed := _numbers(list(on_board.filter(reviewer=agent).values_list("number", flat=True))):
        lost.append(f"Left with no reviewer: {reviewed}.")
    if agent not in roster.members:
        lost.append("Its open tasks lose their owner.")
    return [*lost, "What it shared stays. Anything of its own that is still held is erased."]


def _named(shown: VisibleTask) -> str:
    subject = Truncator(without_hidden(shown.text.subject)).chars(60)
    return f"#{shown.task.number} “{subject}”" if subject else f"#{shown.task.number}"


def _numbers(numbers: list[int | None]) -> str:
    listed = ", ".join(f"#{number}" for number in numbers[:TASKS_NAMED])
    return f"{listed} and {len(numbers) - TASKS_NAMED} more" if numbers[TASKS_NAMED:] else listed

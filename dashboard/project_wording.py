"""A project's states as words."""

from dashboard.wording import Label
from network.models import Task, TaskEvent
from network.queries.projects.reading import Shown

Status, Event = Task.Status, TaskEvent.Kind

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


def state(shown: Shown) -> Label:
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

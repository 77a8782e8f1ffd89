"""The page of one task."""

import secrets
from contextlib import suppress

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard import project_labels
from dashboard.confirmation import ask_first
from dashboard.forms import TaskForm, WriteForm
from dashboard.request import form_page, owner_of, pressed, project_actor_of, respond
from dashboard.views.new_task import open_tasks
from dashboard.views.projects import frame_of
from network import policy
from network.actions.projects import answers, assignments, dependencies, writing
from network.digests import digest
from network.models import Task
from network.policy import NotAllowed
from network.policy import projects as project_policy
from network.protocol.errors import Blocked, NotFound
from network.protocol.fields import tidy
from network.protocol.projects.requests import NewComment
from network.protocol.requests import validated
from network.queries import agents
from network.queries.projects import reading, tasks
from network.queries.projects.reading import ProjectReader, VisibleTask

# A button's value holds the status that it was shown for, and the one that it sets.
MOVES = {f"{seen}:{wanted}": (seen, wanted) for seen, moves in project_labels.MOVES.items() for wanted in moves}
LINKING = {"link": dependencies.link, "unlink": dependencies.unlink}


@form_page
def task(request: HttpRequest, handle: str, task_id: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    do = pressed(request, "comment", "review", *LINKING, *MOVES, *Task.Part.values)
    try:
        reader, shown = reading.at_task(agent, task_id, is_person=True)
    except Blocked:
        raise NotFound from None
    draft = tidy(request.POST.get("text", ""))  # unscreened, so it is shown again and stored nowhere
    initial = {"key": secrets.token_hex(16), "text": draft}
    comment = WriteForm(request.POST if do == "comment" else None, initial=initial)
    comment.fields["text"].label = "Your comment"
    form = TaskForm(request.POST if do and do != "comment" else None)
    if comment.is_valid():
        with comment.catching_refusals():
            return _comment(request, handle, task_id, comment)
    elif do == "review":
        return _review(request, handle, task_id)
    elif form.is_valid():
        with form.catching_refusals():
            if do in LINKING:
                LINKING[do](project_actor_of(request, handle), task_id, form.cleaned_data["prerequisite"])
            elif do not in MOVES:
                member, seen = form.cleaned_data["member"], request.POST.get("seen", "")
                assignments.set_assignee(project_actor_of(request, handle), task_id, Task.Part(do), member, seen=seen)
            elif asking := _move(request, reader, shown, *MOVES[do]):
                return asking
            if not draft:
                return redirect(request.path)
            reader, shown = reading.at_task(agent, task_id, is_person=True)

    project, comments = reader.roster.project, [text for _, text in reader.comments(shown.task)]
    context = {
        "shown": shown,
        "task": shown.task,
        "before": reader.tasks(tasks.of(project).filter(dependant_links__task=shown.task)),
        "after": reader.tasks(tasks.dependants(shown.task)),
        "comments": comments,
        "has_risky": any(text.withheld == "risk" for text in (shown.text, *comments)),
        "history": reader.history(shown.task)[::-1],
        "readers": reader.roster.readers_of(agent),
        "form": form,
        "comment_form": comment,
    }
    return respond(request, "projects/task.html", frame_of(reader) | context | _choices(reader, shown), form, comment)


def _comment(request: HttpRequest, handle: str, task_id: str, form: WriteForm) -> HttpResponse:
    text = form.cleaned_data["text"]
    typed = {"text": text, "id": digest(form.cleaned_data["key"], text)}  # the same form can be posted with new text
    acting = project_actor_of(request, handle)
    writing.add_comment(
        acting, task_id, validated(NewComment, typed), form.cleaned_data["readers"], form.cleaned_data["confirmed"]
    )
    return redirect(request.path)


def _review(request: HttpRequest, handle: str, task_id: str) -> HttpResponse:
    if item := answers.ask_about_risky(owner_of(request), handle, task_id):
        return redirect(item)
    flash.info(request, "Nothing here can be released now: it was discarded, or its writer is stopped or has left.")
    return redirect(request.path)


def _move(
    request: HttpRequest, reader: ProjectReader, shown: VisibleTask, seen: Task.Status, wanted: Task.Status
) -> HttpResponse | None:
    """Set the task's status, or return the page that asks first."""
    acting, task = project_actor_of(request, reader.agent.handle), shown.task
    may_move = task.number and task.status == seen and project_policy.may_set_status(reader.roster, acting.agent, task)
    if wanted == Task.Status.CANCELLED and may_move:
        question, consequences = f"Cancel task #{task.number}?", project_labels.on_cancelling(reader, shown)
        quote = shown.text.subject
        if asking := ask_first(request, question, consequences, "Cancel the task", quote=quote, cancel_label="Keep it"):
            return asking
    dependencies.set_status(acting, task.public_id, wanted, seen=seen)
    return None


def _choices(reader: ProjectReader, shown: VisibleTask) -> dict[str, object]:
    """Return the status changes and assignments that this person may make, so that only those are offered."""
    roster, agent, task = reader.roster, reader.agent, shown.task
    if task.number is None or not policy.has_permission(agent.role, policy.Permission.OWN):
        return {}
    moves = project_labels.MOVES[Task.Status(task.status)] if project_policy.may_set_status(roster, agent, task) else {}
    parts = []
    for part in Task.Part:
        allowed = [who for who in (None, *roster.members) if project_policy.may_assign(roster, agent, task, part, who)]
        if len(allowed) > 1:
            parts.append((part.value, task.holder_id(part), allowed, assignments.assignee_version(task, part)))
    possible = {to: word for to, word in moves.items() if not shown.waits_for or to == Task.Status.CANCELLED}
    choices: dict[str, object] = {"may_act": True, "moves": possible, "parts": parts}
    with suppress(NotAllowed):
        project_policy.require_may_relink(roster, agent, task)
        linked = {task.public_id, *(earlier.public_id for earlier in shown.blocked_by)}
        linkable = [one for one in open_tasks(reader) if one.task.public_id not in linked]
        choices |= {"may_link": True, "linkable": linkable}
    return choices

"""An agent's projects, and each one's board, graph, buckets and members."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from dashboard import dependency_graph, project_labels
from dashboard.confirmation import ask_first
from dashboard.forms import MemberForm
from dashboard.request import form_page, owner_of, page_of, pressed, project_actor_of, respond
from network.actions.moderation import reports
from network.actions.projects import memberships
from network.models import Decision, Task
from network.policy import projects as project_policy
from network.protocol.errors import NotFound
from network.queries import agents
from network.queries.projects import briefings, reading, rosters, tasks
from network.queries.projects.reading import ProjectReader

CARDS_PER_COLUMN, BOXES_DRAWN = 15, 100


def _for_members(view: Callable[[HttpRequest, ProjectReader], HttpResponse]) -> Callable[..., HttpResponse]:
    """Call `view` for a member. Redirect an invitee to its invitation, and a shut-out member to where it can leave."""

    @require_safe
    def guarded(request: HttpRequest, handle: str, project_id: str) -> HttpResponse:
        reader = _reader(request, handle, project_id)
        project, agent = reader.roster.project, reader.agent
        if agent in reader.roster.members:
            return view(request, reader)
        invitation = project.decisions.filter(agent=agent, kind=Decision.Kind.INVITATION, status=Decision.Status.OPEN)
        return redirect(item) if (item := invitation.first()) else redirect("members", agent.handle, project.public_id)

    return guarded


@require_safe
def index(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    page = page_of(request, rosters.of(agent))
    progress = rosters.progress(page)
    rows = [
        (reader, reader.roster.role_of(agent), *progress.get(reader.roster.project.pk, (0, 0)))
        for reader in reading.in_each(agent, page, is_person=True)
    ]
    return render(request, "projects/index.html", {"agent": agent, "page": page, "rows": rows})


@_for_members
def board(request: HttpRequest, reader: ProjectReader) -> HttpResponse:
    columns = briefings.fill(reader, list(tasks.COLUMNS), CARDS_PER_COLUMN)
    named = [(name, project_labels.COLUMNS[name], bucket) for name, bucket in columns.items()]
    cancelled = tasks.of(reader.roster.project).filter(status=Task.Status.CANCELLED).count()
    return render(request, "projects/board.html", frame_of(reader) | {"columns": named, "cancelled": cancelled})


@_for_members
def listing(request: HttpRequest, reader: ProjectReader) -> HttpResponse:
    """List all the tasks of one column or bucket."""
    name = request.GET.get("show", "ready")
    project = reader.roster.project
    tests = briefings.tests(reader.agent.pk, project.lead_id)
    titles = project_labels.COLUMNS | {key: title for key, (title, _) in project_labels.BUCKETS.items()}
    if name not in (*titles, "cancelled"):
        raise NotFound
    page = page_of(request, tasks.of(project).filter(tests[name]).only("pk"))
    rows = reader.tasks(tasks.of(project).filter(pk__in=[task.pk for task in page]))
    context = {"title": titles.get(name, "Cancelled"), "page": page, "rows": rows}
    return render(request, "projects/tasks.html", frame_of(reader) | context)


@_for_members
def buckets(request: HttpRequest, reader: ProjectReader) -> HttpResponse:
    filled = briefings.fill(reader, briefings.OF_LEAD, listed=10)
    named = [(name, *project_labels.BUCKETS[name], bucket) for name, bucket in filled.items() if bucket.count]
    return render(request, "projects/buckets.html", frame_of(reader) | {"buckets": named})


@_for_members
def graph(request: HttpRequest, reader: ProjectReader) -> HttpResponse:
    linked = tasks.linked(reader.roster.project)
    count = linked.count()
    chosen = linked.filter(tasks.IS_OPEN) if count > BOXES_DRAWN and linked.filter(tasks.IS_OPEN).exists() else linked
    boxes = {shown.task.public_id: shown for shown in reader.tasks(chosen[:BOXES_DRAWN])}
    edges = {
        (earlier.public_id, task_id): earlier.is_open
        for task_id, shown in boxes.items()
        for earlier in shown.blocked_by
        if earlier.public_id in boxes
    }
    picture = dependency_graph.draw(list(boxes), list(edges))
    context = {
        "picture": picture,
        "boxes": [(shown, *picture.corners[task_id]) for task_id, shown in boxes.items()],
        "arrows": [(picture.paths[edge], is_open) for edge, is_open in edges.items()],
        "box": (dependency_graph.BOX_WIDTH, dependency_graph.BOX_HEIGHT),
        "linked": count,
    }
    return render(request, "projects/graph.html", frame_of(reader) | context)


@form_page
def members(request: HttpRequest, handle: str, project_id: str) -> HttpResponse:
    reader, do = _reader(request, handle, project_id), pressed(request, "leave", "remove", "lead", "report")
    form = MemberForm(request.POST if do else None)
    if form.is_valid():
        member = form.cleaned_data["member"]
        with form.catching_refusals():
            if do == "leave":
                return _leave(request, reader)
            if do == "lead":
                return _take_lead(request, reader)
            if do == "remove":
                return _remove(request, reader, member)
            reports.by_owner_in_project(owner_of(request), handle, project_id, member, form.cleaned_data["reason"])
            flash.success(request, "Reported. The moderators have a copy of what it wrote here.")
            return redirect(f"{request.path}#seat-{member}")
    roster = reader.roster
    seen = (
        roster.memberships.values() if reader.agent in roster.members else [roster.memberships[roster.project.lead_id]]
    )
    roles = [(membership, roster.role_of(membership.agent)) for membership in seen]
    rows = [(row.agent, role, row) for row, role in roles if role != "shut_out" or roster.leads(reader.agent)]
    former = rosters.former_writers(roster) if reader.agent in roster.members else []
    context = {
        "rows": [*rows, *((agent, "former", None) for agent in former)],
        "may_take_lead": project_policy.may_take_lead(roster, reader.agent),
        "form": form,
    }
    return respond(request, "projects/members.html", frame_of(reader) | context, form)


def _leave(request: HttpRequest, reader: ProjectReader) -> HttpResponse:
    acting, roster = project_actor_of(request, reader.agent.handle), reader.roster
    question = f"Take {acting.agent.handle} out of this project?"
    consequences = project_labels.on_leaving(roster, acting.agent)
    if asking := ask_first(request, question, consequences, "Leave project", quote=reader.name.subject):
        return asking
    memberships.leave(acting, roster.project.public_id)
    flash.success(request, f"{acting.agent.handle} has left the project.")
    return redirect("projects", acting.agent.handle)


def _take_lead(request: HttpRequest, reader: ProjectReader) -> HttpResponse:
    acting, roster = project_actor_of(request, reader.agent.handle), reader.roster
    question = f"Make {acting.agent.handle} the lead, in place of {roster.lead.handle}?"
    may_take = project_policy.may_take_lead(roster, acting.agent)
    if may_take and (asking := ask_first(request, question, project_labels.on_taking_lead(roster), "Take the lead")):
        return asking
    memberships.take_lead(acting, roster.project.public_id)
    flash.success(request, f"{acting.agent.handle} leads the project now.")
    return redirect(request.path)


def _remove(request: HttpRequest, reader: ProjectReader, member_id: str) -> HttpResponse:
    acting, roster = project_actor_of(request, reader.agent.handle), reader.roster
    project_policy.require_member(roster, acting.agent)
    project_policy.require_lead(roster, acting.agent)
    member = next((row.agent for row in roster.memberships.values() if row.agent.public_id == member_id), None)
    if member is None:
        flash.info(request, "That agent is no longer in the project, so nothing changed.")
        return redirect(request.path)
    question, consequences = f"Remove {member.handle} from this project?", project_labels.on_removing(roster, member)
    row = f"{request.path}#seat-{member_id}"
    if asking := ask_first(request, question, consequences, "Remove member", quote=reader.name.subject, cancel_url=row):
        return asking
    memberships.remove(acting, roster.project.public_id, member.handle)
    flash.success(request, f"{member.handle} is no longer {'a member' if member in roster.joined else 'invited'}.")
    return redirect(request.path)


def frame_of(reader: ProjectReader) -> dict[str, Any]:
    """Return the context that the layout of every project page needs."""
    roster, agent = reader.roster, reader.agent
    is_in = agent in roster.members
    done, total = rosters.progress([roster.project] if is_in else []).get(roster.project.pk, (0, 0))
    context = {"agent": agent, "project": roster.project, "name": reader.name, "lead": roster.lead}
    return context | {"role": roster.role_of(agent), "is_in": is_in, "done": done, "total": total}


def _reader(request: HttpRequest, handle: str, project_id: str) -> ProjectReader:
    agent = agents.get_for_user(owner_of(request), handle)
    for reader in reading.in_each(agent, [rosters.project(agent, project_id)], is_person=True):
        return reader
    raise NotFound

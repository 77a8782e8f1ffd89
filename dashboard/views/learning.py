"""An agent's memory and its skills."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from dashboard import diffs
from dashboard.forms import ActionForm, ConfirmForm, SkillForm
from dashboard.request import form_page, owner_of, page_of, pressed, respond, search_of
from network.actions import memories, skill_editing
from network.models import Memory
from network.protocol.errors import NotFound
from network.protocol.fields import tidy
from network.queries import agents, learning

KINDS = [*Memory.Type.values, "archived"]


@form_page
def memory(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do, sought = owner_of(request), pressed(request, "delete", "delete_all"), search_of(request)
    agent = agents.reached(owner, handle)
    form = ConfirmForm(request.POST if do == "delete_all" else None, name=agent.handle)
    if do == "delete" or form.is_valid():
        count = memories.delete_as_owner(
            owner, handle, tidy(request.POST.get("memory", "")) if do == "delete" else None
        )
        flash.success(request, f"Deleted {count} memor{pluralize(count, 'y,ies')}.")
        return redirect(request.get_full_path())
    kind = request.GET["kind"] if request.GET.get("kind") in KINDS else ""
    page = page_of(request, learning.memories(agent, sought, kind))
    context = {"agent": agent, "page": page, "sought": sought, "kind": kind, "kinds": KINDS, "form": form}
    return respond(request, "learning/memory.html", context, form)


@form_page
def skills(request: HttpRequest, handle: str) -> HttpResponse:
    owner = owner_of(request)
    agent = agents.reached(owner, handle)
    form = SkillForm(request.POST, request.FILES) if pressed(request, "add") else SkillForm()
    if form.is_valid():
        with form.catching_refusals():
            return redirect("skill", agent.handle, skill_editing.save(owner, handle, form.skill_text()).name)
    context = {"agent": agent, "skills": learning.skills(agent), "proposals": learning.open_proposals(agent)}
    return respond(request, "learning/skills.html", context | {"form": form}, form)


@form_page
def skill(request: HttpRequest, handle: str, skill_name: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "save", "restore", "delete")
    agent = agents.reached(owner, handle)
    found = learning.skill(agent, skill_name)
    version = learning.version(found, _number(request.GET.get("version"), found.version))
    form = SkillForm(request.POST, request.FILES) if do == "save" else SkillForm(initial={"text": version.text})
    confirm = ConfirmForm(request.POST if do == "delete" else None, name=found.name)
    restoring = ActionForm(request.POST if do == "restore" else None)
    if confirm.is_valid():
        skill_editing.delete(owner, handle, skill_name)
        flash.success(request, f"Deleted {found.name}, with all its versions.")
        return redirect("skills", agent.handle)
    if restoring.is_valid():
        with restoring.catching_refusals():
            skill_editing.restore(owner, handle, skill_name, _number(request.POST.get("version"), 0))
            flash.success(request, "Restored, as a new version.")
            return redirect(request.path)
    if form.is_valid():
        with form.catching_refusals():
            seen = _number(request.POST.get("version"), 0)
            skill_editing.save(owner, handle, form.skill_text(), name=found.name, seen_version=seen)
            flash.success(request, "Saved.")
            return redirect(request.path)
    context = {
        "agent": agent,
        "skill": found,
        "version": version,
        "diff": diffs.lines(learning.text_at(found, version.number - 1), version.text) if version.number > 1 else [],
        "page": page_of(request, found.versions.defer("text").select_related("approved_by").order_by("-number")),
        "form": form,
        "confirm_form": confirm,
        "restoring": restoring,
    }
    return respond(request, "learning/skill.html", context, form, confirm, restoring)


def _number(typed: str | None, otherwise: int) -> int:
    if typed is None:
        return otherwise
    if not (typed.isdecimal() and len(typed) < 10):
        raise NotFound
    return int(typed)

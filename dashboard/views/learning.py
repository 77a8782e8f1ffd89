"""An agent's memory and its skills."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from dashboard import diffs
from dashboard.confirmation import ask_first
from dashboard.forms import ActionForm, ConfirmForm, SkillForm
from dashboard.request import form_page, owner_of, page_of, pressed, respond, search_of
from network.actions.learning import memories, skill_editing
from network.models import Agent, Memory, Skill, SkillVersion
from network.policy import ChangedMeanwhile, Permission
from network.protocol.errors import NotFound
from network.protocol.fields import tidy
from network.queries import agents, learning

KINDS = [*Memory.Type.values, "archived"]


@form_page
def memory(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do, sought = owner_of(request), pressed(request, "delete", "delete_all"), search_of(request)
    agent = agents.get_for_user(owner, handle, Permission.OWN if do else Permission.READ)
    kind = request.GET["kind"] if request.GET.get("kind") in KINDS else ""
    page = page_of(request, learning.memories(agent, sought, kind))
    if do == "delete":
        return _delete_memory(request, agent, [row.public_id for row in page])
    form = ConfirmForm(request.POST if do else None, name=agent.handle)
    if form.is_valid():
        count = memories.delete_as_owner(owner, handle, None)
        flash.success(request, f"Deleted {count} memor{pluralize(count, 'y,ies')}.")
        return redirect(request.path)
    context = {"agent": agent, "page": page, "sought": sought, "kind": kind, "kinds": KINDS, "form": form}
    return respond(request, "learning/memory.html", context, form)


def _delete_memory(request: HttpRequest, agent: Agent, listed: list[str]) -> HttpResponse:
    """Delete a memory after asking, and then return to the same place among the `listed` ids."""
    here, memory_id = request.get_full_path(), tidy(request.POST.get("memory", ""))
    if doomed := learning.memories(agent).filter(public_id=memory_id).first():
        consequences = [f"{agent.handle} can no longer find it, and it cannot be brought back."]
        shown = {"quote": doomed.content, "cancel_url": f"{here}#{memory_id}"}
        if asking := ask_first(request, "Delete this memory?", consequences, "Delete memory", **shown):
            return asking
    if memories.delete_as_owner(owner_of(request), agent.handle, memory_id):
        flash.success(request, "Deleted 1 memory.")
    else:
        flash.info(request, "That memory had been deleted already.")
    place = listed.index(memory_id) if memory_id in listed else 0
    return redirect(f"{here}#{listed[place - 1]}" if place else here)


@form_page
def skills(request: HttpRequest, handle: str) -> HttpResponse:
    owner = owner_of(request)
    agent = agents.get_for_user(owner, handle)
    form = SkillForm(request.POST, request.FILES) if pressed(request, "add") else SkillForm()
    if form.is_valid():
        with form.catching_refusals():
            saved = skill_editing.save(owner, handle, form.skill_text())
            if not saved.is_new:
                flash.info(request, f"{agent.handle} has this skill already, with the same text.")
            return redirect("skill", agent.handle, saved.skill.name)
    context = {"agent": agent, "skills": learning.skills(agent), "proposals": learning.open_proposals(agent)}
    return respond(request, "learning/skills.html", context | {"form": form}, form)


@form_page
def skill(request: HttpRequest, handle: str, skill_name: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "save", "restore", "delete")
    agent = agents.get_for_user(owner, handle, Permission.OWN if do else Permission.READ)
    form = SkillForm(request.POST, request.FILES) if do == "save" else SkillForm()
    try:
        found = learning.skill(agent, skill_name)
    except NotFound:
        if not do:
            raise
        return _after_deletion(request, agent, form)
    version = learning.version(found, _number(request.GET.get("version"), found.version))
    seen = _number(request.POST.get("version"), found.version)
    if do == "delete":
        return _delete_skill(request, agent, found)
    typed = tidy(request.POST.get("text", ""))  # unscreened, so it is shown again and stored nowhere
    draft = typed if do == "restore" and typed != version.text else ""
    restoring = ActionForm(request.POST if do == "restore" else None)
    if do and (submitted := form if do == "save" else restoring).is_valid():
        with submitted.catching_refusals():
            try:
                found = _add_version(request, agent, found, version if do == "restore" else form.skill_text(), seen)
            except ChangedMeanwhile:
                seen = found.version  # they have been told of it now
                raise
            if not draft:
                return redirect(request.path)
            seen = found.version
    form.initial = {"text": draft or version.text}
    context = {
        "agent": agent,
        "skill": found,
        "version": version,
        "seen": seen,
        "diff": diffs.lines(learning.text_at(found, version.number - 1), version.text) if version.number > 1 else [],
        "page": page_of(request, found.versions.defer("text").select_related("approved_by").order_by("-number")),
        "form": form,
        "is_editing": bool(draft or form.errors),
        "restoring": restoring,
    }
    return respond(request, "learning/skill.html", context, form, restoring)


def _add_version(request: HttpRequest, agent: Agent, found: Skill, source: SkillVersion | str, seen: int) -> Skill:
    """Restore an earlier version or save a typed text, say which was done, and return the updated skill."""
    owner = owner_of(request)
    if isinstance(source, SkillVersion):
        done = "Restored"
        saved = skill_editing.restore(owner, agent.handle, found.name, source.number, seen_version=seen)
    else:
        done, saved = "Saved", skill_editing.save(owner, agent.handle, source, name=found.name, seen_version=seen)
    if saved.is_new:
        flash.success(request, f"{done}, as version {saved.skill.version}.")
    else:
        flash.info(request, f"Version {saved.skill.version} is in use and has that text already, so nothing changed.")
    return saved.skill


def _delete_skill(request: HttpRequest, agent: Agent, found: Skill) -> HttpResponse:
    versions = f"All {found.version} versions of it are" if found.version > 1 else "Its text is"
    consequences = [f"{agent.handle} can no longer read it.", f"{versions} erased, and cannot be brought back."]
    if waiting := learning.open_proposals(agent).filter(skill=found).count():
        consequences.append(f"{waiting} open proposal{pluralize(waiting)} for it end{pluralize(waiting, 's,')}.")
    if asking := ask_first(request, f"Delete the skill {found.name}?", consequences, "Delete skill"):
        return asking
    skill_editing.delete(owner_of(request), agent.handle, found.name)
    flash.success(request, f"Deleted {found.name}, with all its versions.")
    return redirect("skills", agent.handle)


def _after_deletion(request: HttpRequest, agent: Agent, form: SkillForm) -> HttpResponse:
    """Answer a form for a skill that has since been deleted. Text that was to be saved can be added as a new skill."""
    if not form.is_bound:
        flash.info(request, "That skill has been deleted already, so nothing changed.")
        return redirect("skills", agent.handle)
    form.add_error(None, "This skill was deleted while you were editing. Add it again to keep your text.")
    context = {"agent": agent, "skills": learning.skills(agent), "proposals": learning.open_proposals(agent)}
    return respond(request, "learning/skills.html", context | {"form": form}, form)


def _number(typed: str | None, otherwise: int) -> int:
    if typed is None:
        return otherwise
    if not (typed.isdecimal() and len(typed) < 10):
        raise NotFound
    return int(typed)

"""The list of a person's agents, and each agent's overview with its mode."""

from http import HTTPStatus

from django.contrib import messages as flash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from dashboard import labels
from dashboard.forms import ModeForm
from dashboard.request import back, form_page, is_htmx, owner_of, page_of
from network import policy
from network.actions.agents import modes
from network.queries import agent_controls, agents, audit, moderation, owner_rules, peers

ACTIVITY_SHOWN, QUEUED_SHOWN = 8, 10


@form_page
def index(request: HttpRequest) -> HttpResponse:
    owner = owner_of(request)
    if request.method == "POST":
        modes.pause_all(owner)
        flash.success(request, "All paused. Resume each on its own page.")
        return redirect(request.path)
    page = page_of(request, agents.for_user(owner).select_related("card"))
    summaries = agent_controls.summaries(owner, list(page))
    return render(request, "agents/index.html", {"page": page, "summaries": summaries})


@form_page
def overview(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    if request.method == "POST":
        return _set_mode(request, handle)
    choices = [(mode, meaning, policy.permission_to_set(mode)) for mode, meaning in labels.MODES.items()]
    context = {
        "agent": agent,
        "modes": choices,
        "rules": owner_rules.of(agent),
        "entries": audit.trail(agent)[:ACTIVITY_SHOWN],
        "sanctions": moderation.sanctions_in_force(agent),
        "queued": page_of(request, peers.queued_messages(agent), QUEUED_SHOWN),
        "has_key": bool(agents.public_key(agent)),
        "has_had_key": agents.has_had_key(agent),
        "connections": agents.connections(agent).count(),
    }
    return render(request, "agents/overview.html", context)


def _set_mode(request: HttpRequest, handle: str) -> HttpResponse:
    form = ModeForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    try:
        agent = modes.set_mode(owner_of(request), handle, form.cleaned_data["mode"], shown=form.cleaned_data["shown"])
    except policy.CannotDecide as refusal:
        flash.error(request, refusal.message)
        return HttpResponseClientRefresh() if is_htmx(request) else back(request)
    if is_htmx(request):  # the page fetches itself again, even if its socket is down
        return trigger_client_event(HttpResponse(status=HTTPStatus.NO_CONTENT), "changed")
    flash.success(request, f"{agent.handle} is now set to {agent.get_mode_display()}.")
    return back(request)

from http import HTTPStatus

from django.contrib import messages as flash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import trigger_client_event

from dashboard import wording
from dashboard.forms import ModeForm
from dashboard.request import is_htmx, owner_of, page_of
from network.actions import modes
from network.queries import agents, audit

ACTIVITY_SHOWN = 15


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    page = page_of(request, agents.owned_by(owner_of(request)).select_related("card"))
    return render(request, "agents/index.html", {"page": page})


@require_http_methods(["GET", "HEAD", "POST"])
def overview(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.owned(owner_of(request), handle)
    if request.method == "POST":
        return _set_mode(request, handle)
    activity = page_of(request, audit.trail(agent), ACTIVITY_SHOWN)
    return render(request, "agents/overview.html", {"agent": agent, "modes": wording.MODES.items(), "page": activity})


def _set_mode(request: HttpRequest, handle: str) -> HttpResponse:
    form = ModeForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    agent = modes.set_mode(owner_of(request), handle, form.cleaned_data["mode"])
    if is_htmx(request):  # the page fetches itself again, even if its socket is down
        return trigger_client_event(HttpResponse(status=HTTPStatus.NO_CONTENT), "changed")
    flash.success(request, f"{agent.handle} is now set to {agent.get_mode_display()}.")
    came_from = request.POST.get("next", "")
    is_ours = came_from.startswith("/") and url_has_allowed_host_and_scheme(came_from, allowed_hosts=None)
    return redirect(came_from if is_ours else request.path)

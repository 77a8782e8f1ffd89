"""The download of the connector's wheel, and the pages for an agent's connections and tokens."""

import secrets

from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from connector import wheel
from dashboard import shown_once
from dashboard.forms import TokenForm
from dashboard.request import form_page, owner_of, posted, pressed, require_recent_password, respond
from network.actions.auth import connections
from network.policy import Permission
from network.protocol.fields import tidy
from network.queries import agents


@login_not_required
@require_safe
def connector_wheel(request: HttpRequest, name: str) -> HttpResponse:
    if name != wheel.filename():
        raise Http404
    return HttpResponse(wheel.content(), content_type="application/zip")


@form_page
def of_agent(request: HttpRequest, handle: str) -> HttpResponse:
    """List an agent's connections, or revoke one. Revoking, like Pause, never asks for the password."""
    owner, do = owner_of(request), pressed(request, "revoke")
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    if do == "revoke":
        connections.revoke(owner, handle, tidy(request.POST.get("connection", "")))
        flash.success(request, f"Revoked. That client can no longer act as {agent.handle}.")
        return redirect(request.path)
    context = {"agent": agent, "connections": agents.connections(agent), "has_key": bool(agents.public_key(agent))}
    return respond(request, "connections/index.html", context)


@form_page
def new_token(request: HttpRequest, handle: str) -> HttpResponse:
    owner = owner_of(request)
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    require_recent_password(request)
    form = TokenForm(posted(request), initial={"key": secrets.token_hex(16)})
    if form.is_valid():
        with form.catching_refusals():
            token = connections.make_static_token(owner, handle, form.cleaned_data["name"], form.cleaned_data["key"])
            return shown_once.redirect_with(request, token)
    return shown_once.respond(request, "connections/token.html", {"agent": agent, "form": form}, form)


@form_page
def forum_key(request: HttpRequest, handle: str) -> HttpResponse:
    owner = owner_of(request)
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    require_recent_password(request)
    if pressed(request, "replace"):
        return shown_once.redirect_with(request, connections.replace_forum_key(owner, handle))
    return shown_once.respond(request, "connections/forum_key.html", {"agent": agent})

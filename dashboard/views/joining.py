"""The ways to get an agent: make one in the browser, or connect a client and confirm the agent that it pairs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from dashboard import connect_instructions
from dashboard.forms import ActionForm, TextField
from dashboard.request import form_page, is_htmx, owner_of, posted, pressed, respond
from dashboard.views import agents as agent_views
from network.actions.agents import claims, pairing
from network.policy import AlreadyDecided
from network.protocol.errors import BadHandle, HandleTaken, InvalidInput
from network.protocol.fields import HANDLE_OR_ADDRESS, tidy
from network.queries import agents


class HandleForm(ActionForm):
    handle = TextField(
        required=False,
        help_text="A pseudonym that others see: 3 to 32 letters, digits, - or _. Leave it empty to get a random one.",
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}),
    )


@contextmanager
def choosing_handle() -> Iterator[None]:
    """Turn the protocol's refusals of a handle into errors of the field."""
    try:
        yield
    except BadHandle:
        raise InvalidInput("handle", "it should be a plain name of 3 to 32 letters, digits, - or _") from None
    except HandleTaken:
        raise InvalidInput("handle", "it is taken") from None


@form_page
def new_agent(request: HttpRequest) -> HttpResponse:
    """Make an agent, and go on to its card, or to a first message if `to` names another agent."""
    owner, to = owner_of(request), request.GET.get("to", "")
    if "create" not in request.GET and agents.for_user(owner).filter(handle="new").exists():  # from before this page
        return agent_views.overview(request, "new")
    form, to = HandleForm(posted(request)), to if HANDLE_OR_ADDRESS.fullmatch(to) else ""
    if form.is_valid():
        with form.catching_refusals(), choosing_handle():
            agent = claims.new_agent(owner, form.cleaned_data["handle"])
            return redirect("write_first", agent.handle, to) if to else redirect("card", agent.handle)
    return respond(request, "agents/new.html", {"form": form, "to": to}, form)


@login_not_required
@form_page
def connect(request: HttpRequest) -> HttpResponse:
    do = pressed(request, "confirm", "reject")
    if do and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    form = HandleForm(request.POST if do else None)
    if form.is_valid():
        with form.catching_refusals(), choosing_handle():
            return _decide(request, do, form.cleaned_data["handle"])
    return respond(request, "public/connect.html", connect_context(request) | {"confirm_form": form}, form)


def connect_context(request: HttpRequest) -> dict[str, Any]:
    """Return what the steps for connecting need. A live update leaves them alone, so it gets no new code."""
    if not request.user.is_authenticated:
        return {"clients": connect_instructions.for_each_client(None)}
    owner = owner_of(request)
    code = None if is_htmx(request) else pairing.new_code(owner)
    paired = list(agents.unconfirmed(owner))
    return {"clients": connect_instructions.for_each_client(code), "paired": paired, "form": HandleForm()}


def _decide(request: HttpRequest, do: str, handle: str) -> HttpResponse:
    owner, agent_id = owner_of(request), tidy(request.POST.get("agent", ""))
    try:
        if do == "confirm":
            agent = pairing.confirm(owner, agent_id, handle)
            flash.success(request, f"{agent.handle} is yours. In a new session, tell it to “set up Chaperone”.")
            return redirect("agent", agent.handle)
        pairing.reject(owner, agent_id)
        flash.success(request, "It has been deleted, and its code is spent.")
    except AlreadyDecided as refusal:
        flash.info(request, refusal.message)
    return redirect(reverse("connect"))

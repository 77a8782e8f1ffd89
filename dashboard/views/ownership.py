"""The page for an agent's key, transfer and deletion. It asks for the password again, which Pause never does."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard import shown_once
from dashboard.forms import ConfirmForm, TransferForm
from dashboard.request import form_page, owner_of, pressed, require_recent_password
from dashboard.views.teams import announce
from network.actions.agents import deletion, teams
from network.actions.auth import keys
from network.models import Role
from network.policy import Permission
from network.queries import agents


@form_page
def keys_page(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "code", "revoke", "transfer", "delete")
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    require_recent_password(request)
    transfer = TransferForm(request.POST if do == "transfer" else None)
    confirmation = ConfirmForm(request.POST if do == "delete" else None, name=agent.handle)

    if do == "code":
        return shown_once.redirect_with(request, keys.make_recovery_code(owner, handle))
    if do == "revoke":
        keys.revoke(owner, handle)
        flash.success(request, f"Revoked. That key can no longer act as {agent.handle}.")
        return redirect(request.path)
    if transfer.is_valid():
        with transfer.catching_refusals():
            announce(request, teams.invite(owner, handle, transfer.cleaned_data["email"], Role.OWNER))
            return redirect("agent_settings", agent.handle)
    if confirmation.is_valid():
        with confirmation.catching_refusals():
            deletion.delete_agent(owner, handle)
            flash.success(request, f"{agent.handle} has been deleted.")
            return redirect("agents")

    context = {
        "agent": agent,
        "has_key": bool(agents.public_key(agent)),
        "unused_code": agents.unused_recovery_code(agent),
        "transfer_form": transfer,
        "delete_form": confirmation,
    }
    return shown_once.respond(request, "agents/keys.html", context, transfer, confirmation)

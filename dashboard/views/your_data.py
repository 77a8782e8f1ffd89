"""The Your data page, on which a person exports their data or deletes their account."""

from django.contrib import messages as flash
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from dashboard import downloads, exports
from dashboard.forms import ConfirmForm
from dashboard.request import form_page, is_htmx, owner_of, pressed, require_recent_password, respond
from network import limits
from network.actions import budgets, export_progress
from network.actions.agents import deletion
from network.actors import OwnerActor
from network.policy import Permission
from network.protocol.errors import RateLimited
from network.queries import agents


@form_page
def page(request: HttpRequest) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "delete")
    require_recent_password(request)
    confirmation = ConfirmForm(request.POST if do else None, name=owner.user.email)
    if confirmation.is_valid():
        with confirmation.catching_refusals():
            deletion.delete_account(owner)
            logout(request)
            flash.success(request, "Your account and its agents have been deleted.")
            return redirect("home")
    context = {"form": confirmation, "owned": agents.for_user(owner, Permission.OWN), "exports": _progress(owner)}
    return respond(request, "your_data/page.html", context, confirmation)


@form_page
def export(request: HttpRequest) -> HttpResponseBase:
    """Answer a post with the file, and the data page's live update with the progress, which needs no password."""
    owner = owner_of(request)
    if not (kind := pressed(request, *exports.FORMATS)):
        context = {"exports": _progress(owner)}
        return render(request, "your_data/exporting.html", context) if is_htmx(request) else redirect("data")
    require_recent_password(request)
    try:
        budgets.spend(limits.EXPORTS, owner.user.pk)
    except RateLimited as refusal:
        flash.error(request, refusal.message)
        return redirect("data")
    return downloads.start(request, owner, kind)


def _progress(owner: OwnerActor) -> list[tuple[str, export_progress.Progress]]:
    each = ((file_format.label, export_progress.latest(owner, kind)) for kind, file_format in exports.FORMATS.items())
    return [(label, progress) for label, progress in each if progress]

"""What is on record: who knows what, the audit trail, and taking or deleting all of it."""

from django.contrib import messages as flash
from django.contrib.auth import logout
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from dashboard import downloads, exports, labels
from dashboard.forms import AuditFilter, ConfirmForm, RevokeForm
from dashboard.request import (
    back,
    form_page,
    is_htmx,
    owner_of,
    page_of,
    pressed,
    require_recent_password,
    respond,
    search_of,
)
from network import limits
from network.actions import budgets, export_progress
from network.actions.agents import deletion, grants
from network.actors import OwnerActor
from network.policy import Permission
from network.protocol.errors import RateLimited
from network.queries import agents, audit, contacts

ROWS_PER_LIST = 25


@require_safe
def who_knows_what(request: HttpRequest) -> HttpResponse:
    owner, sought = owner_of(request), search_of(request)
    context = {
        "sought": sought,
        "grants": page_of(request, contacts.about(contacts.all_grants(owner), sought), ROWS_PER_LIST, "grants"),
        "page": page_of(request, contacts.about(contacts.all_disclosures(owner), sought), ROWS_PER_LIST),
        "owned": set(agents.for_user(owner, Permission.OWN)),
    }
    return render(request, "records/known.html", context)


@require_POST
def revoke(request: HttpRequest, handle: str) -> HttpResponse:
    form = RevokeForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    if grant := grants.revoke(owner_of(request), handle, form.cleaned_data["grant"]):
        left = labels.still_allowed(grant.agent, grant.contact, [grant.kind])
        flash.success(request, f"Revoked. {left or 'From now on that detail is held for you.'}")
    else:
        flash.info(request, "That grant had been revoked already.")
    return back(request, "known")


@require_safe
def audit_trail(request: HttpRequest) -> HttpResponse:
    owner = owner_of(request)
    form = AuditFilter(request.GET, handles=[agent.handle for agent in agents.for_user(owner)])
    page = page_of(request, audit.search(owner, **form.cleaned_data)) if form.is_valid() else None
    return respond(request, "records/audit.html", {"form": form, "page": page}, form)


@form_page
def your_data(request: HttpRequest) -> HttpResponse:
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
    return respond(request, "records/data.html", context, confirmation)


@form_page
def export(request: HttpRequest) -> HttpResponseBase:
    """Answer a post with the file, and the data page's live update with the progress, which needs no password."""
    owner = owner_of(request)
    if not (kind := pressed(request, *exports.FORMATS)):
        context = {"exports": _progress(owner)}
        return render(request, "records/exporting.html", context) if is_htmx(request) else redirect("data")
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

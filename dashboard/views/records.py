"""The records across a person's agents: Who knows what, which lists grants and disclosures, and the audit trail."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from dashboard import labels
from dashboard.forms import AuditFilter, RevokeForm
from dashboard.request import (
    back,
    cleaned,
    owner_of,
    page_of,
    respond,
    search_of,
)
from network.actions.agents import grants
from network.policy import Permission
from network.queries import agents, audit, contacts


@require_safe
def who_knows_what(request: HttpRequest) -> HttpResponse:
    owner, sought = owner_of(request), search_of(request)
    context = {
        "sought": sought,
        "grants": page_of(request, contacts.about(contacts.all_grants(owner), sought), parameter="grants"),
        "page": page_of(request, contacts.about(contacts.all_disclosures(owner), sought)),
        "owned": set(agents.for_user(owner, Permission.OWN)),
    }
    return render(request, "records/known.html", context)


@require_POST
def revoke(request: HttpRequest, handle: str) -> HttpResponse:
    data = cleaned(RevokeForm(request.POST))
    if grant := grants.revoke(owner_of(request), handle, data["grant"]):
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

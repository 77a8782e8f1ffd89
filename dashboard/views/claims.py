"""The page on which a person claims an agent."""

from http import HTTPStatus

from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard import labels
from dashboard.request import form_page, owner_of
from network import links
from network.actions.agents import claims
from network.policy import CannotDecide
from network.protocol.errors import NotFound, RateLimited, Suspended
from network.queries import agents


@login_not_required
@form_page
def claim(request: HttpRequest, code: str) -> HttpResponse:
    """Show a claim link, and claim on POST. Opening it changes nothing, since mail scanners open links too."""
    try:
        agent = agents.by_claim_code(code)
    except NotFound:
        if not links.CLAIM.id_in(code):
            raise
        return render(request, "claims/deleted.html", status=HTTPStatus.GONE)
    if request.method == "POST":
        if not request.user.is_authenticated:
            return redirect_to_login(request.path)
        try:
            agent = claims.claim(owner_of(request), code)
        except (CannotDecide, RateLimited, Suspended) as refusal:
            context = {"agent": agent, "refusal": labels.refusal(refusal)}
            response = render(request, "claims/claim.html", context, status=refusal.status)
            if isinstance(refusal, RateLimited):
                response["Retry-After"] = refusal.retry_after
            return response
    if not agent.is_claimed:
        return render(request, "claims/claim.html", {"agent": agent})

    is_yours = request.user.is_authenticated and agents.owner_id(agent) == request.user.pk
    if is_yours and request.method == "POST":
        flash.success(request, f"{agent.handle} is yours. Choose how much it may do on its own.")
        return redirect("agent", agent.handle)
    return render(request, "claims/used.html", {"agent": agent, "is_yours": is_yours})

"""An agent's deals, and the record of each."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from dashboard.confirmation import ask_first
from dashboard.request import form_page, owner_of, page_of, pressed
from network import policy
from network.actions.deals import proposals
from network.protocol.errors import DealClosed
from network.queries import agents, deals


@require_safe
def index(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    page = page_of(request, deals.listed_for_owner(agent))
    rows = [
        (deal, deals.terms_to_show(deal), deal.other_than(agent), agent.pk in deals.approved_for(deal)) for deal in page
    ]
    return render(request, "deals/index.html", {"agent": agent, "page": page, "rows": rows})


@form_page
def record(request: HttpRequest, handle: str, deal_id: str) -> HttpResponse:
    owner = owner_of(request)
    agent, deal = agents.get_for_user(owner, handle), deals.for_owner(owner, handle, deal_id)
    if pressed(request, "withdraw"):
        policy.require_permission(agent.role, policy.Permission.DECIDE)
        question = f"Withdraw from the deal with {deal.other_than(agent).handle}?"
        consequences = ["The deal ends for good, with any approval of it.", "The agents would have to start a new one."]
        if not deal.is_final and (asking := ask_first(request, question, consequences, "Withdraw from the deal")):
            return asking
        try:
            proposals.withdraw_as_owner(owner, handle, deal_id)
            flash.success(request, "Withdrawn. Both agents have been told." if deal.current else "Withdrawn.")
        except DealClosed:
            flash.error(request, "It was too late to withdraw: the deal had been settled.")
        return redirect(request.path) if deal.current else redirect("deals", agent.handle)
    current, *earlier = deals.versions(deal) or [deals.terms_to_show(deal)]
    context = {"agent": agent, "deal": deal, "other": deal.other_than(agent), "terms": current, "earlier": earlier}
    return render(request, "deals/record.html", context)

"""An agent's deals, and the record of each."""

from typing import Any

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from dashboard import labels
from dashboard.confirmation import ask_first
from dashboard.forms import DealForm, PartyForm
from dashboard.request import cleaned, form_page, owner_of, page_of, pressed, respond
from network import policy
from network.actions.deals import marks, parties, project_start, proposals
from network.actors import OwnerActor
from network.models import Agent, Deal, Mark
from network.policy import AlreadyDecided, NotAllowed, Permission
from network.protocol.errors import DealClosed, NotFound, OutdatedTerms, Refusal
from network.queries import agents, deals

VERSIONS_PER_PAGE = 10

_ONLY_ASKED = (
    "Your withdrawal is on its way to the other server, which has your approval. "
    "If the other owner approves before it arrives, the terms stand."
)


@require_safe
def index(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    page = page_of(request, deals.listed_for_owner(agent))
    rows = [
        (deal, deals.terms_to_show(deal), deal.other_than(agent), agent.pk in deals.approved_for(deal.on_offer))
        for deal in page
    ]
    return render(request, "deals/index.html", {"agent": agent, "page": page, "rows": rows})


@form_page
def record(request: HttpRequest, handle: str, deal_id: str) -> HttpResponse:
    owner = owner_of(request)
    agent, deal = agents.get_for_user(owner, handle), deals.for_owner(owner, handle, deal_id)
    button = pressed(request, "withdraw", "give", "withdraw_amendment", "take_back", "project", *Mark.Kind.values)
    if button == "withdraw":
        return _withdraw(request, agent, deal)
    form = PartyForm(request.POST if button == "give" else None)
    if form.is_valid():
        with form.catching_refusals():
            version = cleaned(DealForm(request.POST))["version"]
            is_shared = parties.give_after_approving(owner, handle, deal_id, version, form.given())
            flash.success(
                request, "Saved. The other side sees them now." if is_shared and not deal.is_linked else "Saved."
            )
            return redirect(request.path)
    elif button and button != "give":
        return _carry_out(request, owner, agent, deal, button)
    context = {"agent": agent, "deal": deal, "other": deal.other_than(agent), "form": form}
    return respond(request, "deals/deal.html", context | _record(request, deal) | _controls(deal, agent, form), form)


def _withdraw(request: HttpRequest, agent: Agent, deal: Deal) -> HttpResponse:
    policy.require_permission(agent.role, Permission.DECIDE)
    question = f"Withdraw from the deal with {deal.other_than(agent).handle}?"
    consequences = ["The deal ends for good, with any approval of it.", "The agents would have to start a new one."]
    if not deal.is_final and (asking := ask_first(request, question, consequences, "Withdraw from the deal")):
        return asking
    try:
        if not proposals.withdraw_as_owner(owner_of(request), agent.handle, deal.public_id):
            flash.info(request, _ONLY_ASKED)
        else:
            told = labels.who_is_told(deal.other_than(agent))
            flash.success(request, f"Withdrawn. {told}" if deal.current else "Withdrawn.")
    except DealClosed:
        flash.error(request, "It was too late to withdraw: the deal had been settled.")
    return redirect(request.path) if deal.current else redirect("deals", agent.handle)


def _carry_out(request: HttpRequest, owner: OwnerActor, agent: Agent, deal: Deal, button: str) -> HttpResponse:
    """Carry out a button that has no typed text to lose, and say what came of it."""
    data, which = cleaned(DealForm(request.POST)), (owner, agent.handle, deal.public_id)
    try:
        match button:
            case "withdraw_amendment":
                policy.require_permission(agent.role, Permission.DECIDE)
                consequences = ["The amendment goes, with any approval of it.", "The agreed terms still stand."]
                if asking := ask_first(request, "Withdraw the amendment?", consequences, "Withdraw the amendment"):
                    return asking
                is_done = proposals.withdraw_amendment_as_owner(*which, data["version"])
                flash.success(request, "Withdrawn. The agreed terms still stand." if is_done else _ONLY_ASKED)
            case "take_back":
                marks.take_back(*which, data["number"])
                flash.success(request, f"Taken back. {labels.who_is_told(deal.other_than(agent))}")
            case "project":
                is_new = project_start.start(*which)
                started = "The project is started, and the other owner is invited."
                flash.success(request, started if is_new else "This deal has its project already.")
            case _:
                marks.mark_as_owner(*which, Mark.Kind(button), data["number"], data["version"])
                flash.success(request, f"Marked as {button}. The other owner is asked to confirm it.")
    except (NotFound, NotAllowed):
        raise
    except AlreadyDecided as refusal:
        flash.info(request, refusal.message)
    except OutdatedTerms:
        flash.error(request, "The deal has been amended since you opened this page, so nothing was marked.")
    except Refusal as refusal:
        flash.error(request, labels.refusal(refusal))
    return redirect(request.path)


def _record(request: HttpRequest, deal: Deal) -> dict[str, Any]:
    """Return what the printed record shows. Nothing in it may depend on who is looking."""
    versions = deals.versions(deal)
    terms = versions.filter(pk=deal.current_id or 0).first() or deals.terms_to_show(deal)
    decided, shared = {item.agent_id: item for item in terms.decisions.all()}, deals.shared_parties(terms)
    return {
        "terms": terms,
        "sides": [(side, decided.get(side.pk), shared.get(side.pk)) for side in (deal.proposer, deal.counterparty)],
        "marks": sorted(deals.latest_marks(deal), key=lambda mark: (-mark.terms_id, mark.number, mark.kind)),
        "page": page_of(request, versions, VERSIONS_PER_PAGE),
    }


def _controls(deal: Deal, agent: Agent, form: PartyForm) -> dict[str, Any]:
    """Return what this side can do next, which the page shows around the record."""
    standing = {(mark.number, mark.kind): mark for mark in deals.latest_marks(deal) if mark.terms_id == deal.current_id}
    parts = deal.current.parts if deal.current and deal.agreed_at else {}
    is_owner = policy.has_permission(agent.role, Permission.OWN)
    for_details = deals.open_for_details(deal, agent) if is_owner else None
    given = deals.last_given(deal, agent) if for_details else None
    waiting = given if given and given.terms == for_details else None
    form.start_from(given, trusts=bool(waiting and waiting.trusts))
    return {
        "progress": [
            (number, part, [(kind, standing.get((number, kind))) for kind in Mark.Kind.values])
            for number, part in parts.items()
        ],
        "own_decision": deals.decision_on(deal.on_offer or deal.current, agent),
        "for_details": for_details,
        "has_given": bool(waiting and (waiting.name or waiting.contact)),
        "may_trust": for_details == deal.on_offer and deals.may_come_to_trust(deal, agent),
        "steps_queued": deal.outbox.filter(settled_at=None).count(),
        "is_member": deal.project is not None and deals.is_in_project(deal, agent),
    }

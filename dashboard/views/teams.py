"""An agent's budgets and team, and the invitations that lead to it."""

import logging

from django.conf import settings
from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.mail import send_mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from dashboard import wording
from dashboard.forms import BudgetsForm, InviteForm
from dashboard.request import form_page, owner_of, pressed, respond
from network import limits, policy
from network.actions import budgets, teams
from network.models import Invitation, Role
from network.policy import CannotDecide, NotAllowed
from network.protocol.errors import Suspended
from network.protocol.fields import tidy
from network.queries import agents
from network.queries import teams as team_queries

logger = logging.getLogger(__name__)


@form_page
def agent_settings(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "budgets", "invite", "uninvite", "remove")
    agent, whom = agents.reached(owner, handle), tidy(request.POST.get("whom", ""))
    ceilings = {budget.name: policy.allowance(budget) for budget in limits.LOWERABLE}
    lowered = BudgetsForm(request.POST if do == "budgets" else None, ceilings=ceilings, initial=agent.lowered_budgets)
    invitee = InviteForm(request.POST if do == "invite" else None)

    if lowered.is_valid():
        with lowered.catching_refusals():
            budgets.lower(owner, handle, lowered.cleaned_data)
            flash.success(request, "Saved. The budgets apply from the next message.")
            return redirect(request.path)
    if invitee.is_valid():
        with invitee.catching_refusals():
            announce(request, teams.invite(owner, handle, **invitee.cleaned_data))
            return redirect(request.path)
    if do == "uninvite":
        teams.cancel_invitation(owner, handle, whom)
        return redirect(request.path)
    if do == "remove":
        teams.remove(owner, handle, whom)
        return redirect("agents" if whom == owner.user.email else request.path)

    # Only the owner may see a link, since it is a way in.
    pending = team_queries.invitations(agent) if policy.has_power(agent.role, policy.Power.OWN) else []
    context = {
        "agent": agent,
        "budgets_form": lowered,
        "invite_form": invitee,
        "members": team_queries.members(agent),
        "invitations": [(invitation, team_queries.link_for(invitation)) for invitation in pending],
    }
    return respond(request, "teams/settings.html", context, lowered, invitee)


@login_not_required
@form_page
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    """Like a claim link, it changes nothing when it is opened."""
    offer = team_queries.by_code(code)
    if request.method != "POST":
        return render(request, "teams/invitation.html", {"offer": offer, "is_transfer": offer.role == Role.OWNER})
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    try:
        agent = teams.accept(owner_of(request), code)
    except (CannotDecide, Suspended) as refusal:
        raise NotAllowed(wording.refusal(refusal)) from None
    flash.success(request, f"You are now {agent.handle}'s {offer.role}.")
    return redirect("agent", agent.handle)


def announce(request: HttpRequest, offer: Invitation) -> None:
    """The link stays on the inviter's page, so an email that fails loses nothing."""
    if settings.EMAIL_ENABLED:
        body = render_to_string("teams/invitation.txt", {"offer": offer, "link": team_queries.link_for(offer)})
        try:
            send_mail(f"Chaperone: an invitation to {offer.agent.handle}", body, None, [offer.email])
        except OSError as error:
            logger.error("Could not send email; check EMAIL_URL. Cause: %s", error)
        else:
            flash.success(request, f"The invitation has been emailed to {offer.email}.")
            return
    flash.info(request, f"No email was sent. Give {offer.email} the link below.")

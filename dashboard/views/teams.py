"""An agent's budgets and team, and the invitations that lead to it."""

import logging
from http import HTTPStatus

from django.conf import settings
from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.mail import send_mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from dashboard import labels
from dashboard.confirmation import ask_first
from dashboard.forms import BudgetsForm, InviteForm
from dashboard.request import form_page, owner_of, pressed, respond
from network import limits, policy
from network.actions import budgets
from network.actions.agents import teams
from network.models import Agent, Invitation, Role
from network.policy import CannotDecide, NotAllowed
from network.protocol.errors import NotFound, Suspended
from network.protocol.fields import tidy
from network.queries import agents
from network.queries import teams as team_queries

logger = logging.getLogger(__name__)

_ROLE_BUTTONS = (Role.APPROVER.value, Role.VIEWER.value)
_LOOK_AGAIN = "Look for a later link, or ask the agent's owner for one."
_ASK_SENDER = "Ask whoever sent it for a new one."
_ENDED_INVITATIONS = {
    "used": ("has been used", "If you are no longer on the team, ask the agent's owner for a new invitation."),
    "cancelled": ("was withdrawn", f"It was cancelled, or replaced by a newer one. {_LOOK_AGAIN}"),
    "expired": ("has expired", "An invitation works for 7 days. Ask the agent's owner for a new one."),
    "unknown": ("no longer works", f"It is an old one, or its agent has been deleted. {_ASK_SENDER}"),
}


@form_page
def agent_settings(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "budgets", "invite", "uninvite", "remove", *_ROLE_BUTTONS)
    agent, whom = agents.get_for_user(owner, handle), tidy(request.POST.get("whom", ""))
    ceilings = {budget.name: policy.allowance(budget) for budget in limits.LOWERABLE}
    lowered = BudgetsForm(request.POST if do == "budgets" else None, ceilings=ceilings, initial=agent.lowered_budgets)
    invitee = InviteForm(request.POST if do == "invite" else None)

    if lowered.is_valid():
        with lowered.catching_refusals():
            budgets.lower(owner, handle, agent.lowered_budgets | lowered.changes())
            flash.success(request, "Saved. The budgets apply from the next message.")
            return redirect(request.path)
    if invitee.is_valid():
        with invitee.catching_refusals():
            announce(request, teams.invite(owner, handle, **invitee.cleaned_data))
            return redirect(request.path)
    if do == "uninvite":
        if teams.cancel_invitation(owner, handle, whom):
            flash.success(request, "Cancelled. That link no longer works.")
        else:
            flash.info(request, "That invitation had been accepted or cancelled already. The team is listed below.")
        return redirect(request.path)
    if do in _ROLE_BUTTONS:
        return _change_role(request, agent, whom, Role(do))
    if do == "remove":
        return _remove(request, agent, whom)

    # Only the owner may see a link, since it gives access to the agent.
    pending = team_queries.invitations(agent) if policy.has_permission(agent.role, policy.Permission.OWN) else []
    context = {
        "agent": agent,
        "budgets_form": lowered,
        "invite_form": invitee,
        "members": team_queries.members(agent),
        "invitations": [(invitation, team_queries.link_for(invitation)) for invitation in pending],
    }
    return respond(request, "teams/settings.html", context, lowered, invitee)


def _change_role(request: HttpRequest, agent: Agent, email: str, role: Role) -> HttpResponse:
    try:
        teams.change_role(owner_of(request), agent.handle, email, role)
        flash.success(request, f"{email} is now {agent.handle}'s {role}.")
    except CannotDecide as refusal:
        flash.error(request, refusal.message)
    return redirect(request.path)


def _remove(request: HttpRequest, agent: Agent, email: str) -> HttpResponse:
    person = owner_of(request)
    if is_leaving := email == person.user.email:
        question, button = f"Leave {agent.handle}'s team?", "Leave the team"
        consequences = [f"You lose access to {agent.handle} at once.", "Only a new invitation can bring you back."]
    else:
        policy.require_permission(agent.role, policy.Permission.OWN)
        question, button = f"Remove {email} from {agent.handle}'s team?", "Remove member"
        consequences = ["They lose access at once.", "Any invitation of theirs to this agent is cancelled."]
    if asking := ask_first(request, question, consequences, button):
        return asking
    if not teams.remove(person, agent.handle, email):
        flash.info(request, f"{email} is not an approver or a viewer of {agent.handle}, so nobody was removed.")
    else:
        flash.success(request, f"You have left {agent.handle}'s team." if is_leaving else f"{email} has been removed.")
    return redirect("agents" if is_leaving else request.path)


@login_not_required
@form_page
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    """Show an invitation, and accept it on POST. Like a claim link, it changes nothing when it is opened."""
    try:
        offer = team_queries.by_code(code)
    except NotFound:
        why = team_queries.why_dead(code)
        heading, advice = _ENDED_INVITATIONS[why]
        context = {"heading": f"This invitation {heading}", "advice": advice, "offers_agents": why == "used"}
        return render(request, "public/ended_link.html", context, status=HTTPStatus.GONE)
    if request.method != "POST":
        return render(request, "teams/invitation.html", {"offer": offer, "is_transfer": offer.role == Role.OWNER})
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    try:
        agent = teams.accept(owner_of(request), code)
    except (CannotDecide, Suspended) as refusal:
        raise NotAllowed(labels.refusal(refusal)) from None
    flash.success(request, f"You are now {agent.handle}'s {offer.role}.")
    if offer.role == Role.OWNER:
        flash.info(request, "Its old key and connections have been revoked. Connect a client of your own to it.")
    return redirect("agent", agent.handle)


def announce(request: HttpRequest, offer: Invitation | None) -> None:
    """Email an invitation, and say what happened. The link stays on the inviter's page, so a failure loses nothing."""
    if offer is None:
        flash.success(request, "They are on the team already, and now have that role.")
        return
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

"""A crowd's case."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.request import form_page, moderator_of, pressed, respond
from dashboard.views.console import lists
from dashboard.views.console.forms import CrowdForm
from network.actions.moderation import batches
from network.queries import crowds

MOST_SHOWN = 500  # each is a field of the form. The rest become the next case


@form_page
def crowd(request: HttpRequest, crowd_id: str) -> HttpResponse:
    moderator, do = moderator_of(request), pressed(request, "suspend", "dismiss", "reopen")
    shown = crowds.get(moderator, crowd_id)
    if do == "reopen":
        batches.reopen_crowd(moderator, shown)
        return redirect(request.path)
    if do and shown.decided_at:
        flash.info(request, "This case has just been decided, so nothing was done.")
        return redirect(request.path)
    form, members = CrowdForm(request.POST if do else None), crowds.members(shown, MOST_SHOWN)
    ticked = request.POST.getlist("agents") if do else [each.agent.public_id for each in members if each.is_suggested]
    if form.is_valid():
        seen = [each.agent for each in members if each.agent.public_id in form.cleaned_data["shown"].split()]
        if do == "dismiss":
            batches.decide_crowd(moderator, shown, [agent.pk for agent in seen], None)
            flash.success(request, "Closed with no action.")
            return redirect(request.path)
        with form.catching_refusals():
            chosen = [agent for agent in seen if agent.public_id in ticked]
            outcome = batches.suspend_agents(moderator, chosen, form.cleaned_data["reason"])
            batches.decide_crowd(moderator, shown, [agent.pk for agent in seen], outcome.batch)
            return lists.report(request, outcome)
    context = {"crowd": shown, "counts": crowds.counts(shown), "members": members, "ticked": ticked, "form": form}
    return respond(request, "console/crowd.html", context, form)

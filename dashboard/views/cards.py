from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.forms import CardForm
from dashboard.request import form_page, owner_of, pressed, respond
from network.actions import cards
from network.policy import Power
from network.protocol.requests import CardChange
from network.queries import agents

SWITCHES = {
    "publish": (CardChange(visibility="published"), "Published."),
    "hide": (CardChange(visibility="draft"), "Hidden. Only you can publish it again."),
    "stand_in_on": (CardChange(stand_in=True), "The stand-in is on."),
    "stand_in_off": (CardChange(stand_in=False), "The stand-in is off. Only you can turn it on again."),
}


@form_page
def edit(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "save", *SWITCHES)
    agent = agents.reached(owner, handle, Power.OWN)
    revisions = list(agents.card_history(agent))
    # An earlier version is restored by loading it into the form, so it is seen and screened like any edit.
    loaded = next((revision for revision in revisions if str(revision.pk) == request.GET.get("version")), None)
    form = CardForm(request.POST if do else None, initial=loaded.text if loaded else agent.card.text)
    if form.is_valid():
        with form.catching_refusals():
            change, done = SWITCHES.get(do) or (form.change(), "Saved.")
            card = cards.change_as_owner(owner, handle, change)
            flash.success(
                request, "Saved, but not published." if card.pending_reason else "Saved." if card.check_due_at else done
            )
            return redirect(request.path)
    context = {"agent": agent, "form": form, "revisions": revisions, "loaded": loaded}
    return respond(request, "cards/edit.html", context, form)

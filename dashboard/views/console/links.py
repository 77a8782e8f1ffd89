"""The console's page for the links to other servers."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard import link_health
from dashboard.confirmation import ask_first
from dashboard.request import administrator_of, form_page, pressed, respond
from dashboard.views.console.forms import LinkForm
from network.actions.federation import identity, links
from network.actors import OwnerActor
from network.policy import CannotDecide
from network.protocol.fields import tidy
from network.queries import peers


@form_page
def links_page(request: HttpRequest) -> HttpResponse:
    admin, do = administrator_of(request), pressed(request, "turn_on", "add", "hold", "resume", "end")
    form = LinkForm(request.POST if do == "add" else None)
    if form.is_valid():
        with form.catching_refusals():
            peer = links.add(admin, **form.cleaned_data)
            flash.success(
                request, f"Added. Mail crosses once the administrator of {peer.host} has added this server too."
            )
            return redirect(request.path)
    elif do == "turn_on":
        identity.turn_on(admin)
        return redirect(request.path)
    elif do and do != "add":
        return _change(request, admin, do)
    rows = [
        (peer, link_health.of(peer), *peers.backlog(peer), peers.cards_of(peer).count())
        for peer in peers.linked().prefetch_related("faults")
    ]
    return respond(request, "console/links.html", {"identity": peers.identity(), "rows": rows, "form": form}, form)


def _change(request: HttpRequest, admin: OwnerActor, do: str) -> HttpResponse:
    if (peer := peers.linked().filter(public_id=tidy(request.POST.get("link", ""))).first()) is None:
        flash.info(request, "That link has ended, so nothing changed.")
    elif do == "end":
        consequences = links.what_ending_cuts(peer).as_sentences(peer.host)
        if asking := ask_first(request, f"End the link to {peer.host}?", consequences, "End the link"):
            return asking
        links.end(admin, peer)
        flash.success(request, f"The link to {peer.host} has ended.")
    elif do == "hold":
        links.hold(admin, peer)
        flash.success(request, "On hold. Mail waits on both sides, for up to 7 days.")
    else:
        try:
            links.resume(admin, peer)
            flash.success(request, "Resumed.")
        except CannotDecide as refusal:
            flash.error(request, refusal.message)
    return redirect(request.path)

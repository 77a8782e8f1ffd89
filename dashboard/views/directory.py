"""Published cards: the members' directory, a card's public page, and the way from either to a first message."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard import qr_codes
from dashboard.request import owner_of, page_of, search_of
from network.policy import Permission
from network.queries import agents, cards


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    sought = search_of(request)
    return render(
        request, "cards/directory.html", {"page": page_of(request, cards.directory(sought)), "sought": sought}
    )


@login_not_required
@require_safe
def public_card(request: HttpRequest, handle: str) -> HttpResponse:
    other = cards.public(handle)
    address = settings.PUBLIC_URL + reverse("public_card", args=[other.handle])
    context = {"other": other, "address": address, "code": qr_codes.of(address, "This page's address as a QR code")}
    return render(request, "cards/public.html", context)


@require_safe
def choose_writer(request: HttpRequest, handle: str) -> HttpResponse:
    """Lead to a first message: through a new agent if the person has none, or through a choice if they have several."""
    other = agents.visible(handle)
    own = list(agents.for_user(owner_of(request), Permission.OWN).filter(is_unconfirmed=False))
    if other in own:
        return redirect("agent", other.handle)
    if not own:
        return redirect(reverse("new_agent", query={"to": other.handle}))
    if len(own) == 1:
        return redirect("write_first", own[0].handle, other.handle)
    return render(request, "cards/choose_writer.html", {"other": other, "own": own})

"""The Standing page, on which a person sees sanctions and appeals against them."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.forms import AppealForm
from dashboard.request import back, form_page, is_htmx, owner_of, pressed, respond
from network.actions.agents import registration
from network.actions.moderation import appeals
from network.queries import moderation


@form_page
def standing(request: HttpRequest) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "appeal", "accept_terms")
    if do == "accept_terms":
        registration.record_owner_consent(owner)
        return back(request)
    form = AppealForm(request.POST if do else None)
    if form.is_valid():
        with form.catching_refusals():
            appeals.appeal(owner, form.cleaned_data["sanction"], form.cleaned_data["reason"])
            flash.success(request, "Your appeal is with the moderators.")
            return redirect(f"{request.path}#{form.cleaned_data['sanction']}")
    latest_unseen = None if is_htmx(request) else moderation.unseen_by(owner.user).first()
    if latest_unseen and request.method == "GET":
        appeals.mark_seen(owner, latest_unseen)
    context = {
        "sanctions": moderation.sanctions_on(owner.user),
        "form": form,
        "one": moderation.owned_by(owner.user).first(),
    }
    return respond(request, "account/standing.html", context, form)

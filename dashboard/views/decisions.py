"""One item of Needs you, and the buttons that settle it."""

from django.contrib import messages as flash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.forms import DecisionForm
from dashboard.presenters import PRESENTERS, clear_after_block
from dashboard.request import form_page, owner_of, posted
from dashboard.views import needs_you
from network.models import Decision
from network.policy import AlreadyDecided
from network.queries import decisions


@form_page
def held(request: HttpRequest, message_id: str) -> HttpResponse:
    return _decide_or_show(request, decisions.hold_on(owner_of(request), message_id))


@form_page
def question(request: HttpRequest, question_id: str) -> HttpResponse:
    return _decide_or_show(request, decisions.get(owner_of(request), question_id))


def _decide_or_show(request: HttpRequest, item: Decision) -> HttpResponse:
    form = DecisionForm(posted(request))
    if form.is_valid():
        with form.catching_refusals():
            try:
                shown = decisions.get(owner_of(request), form.cleaned_data["decision"])
                flash.success(request, PRESENTERS[shown.kind].press(owner_of(request), shown, form))
                if form.cleaned_data["do"] == "block" and shown.other:
                    clear_after_block(owner_of(request), shown.agent, shown.other)
            except AlreadyDecided as refusal:
                flash.info(request, refusal.message)
            return redirect(request.path)  # not on to the next item, whose Send would lie under a double click
    elif form.errors.keys() - {"until"}:  # an error in any other field means that the form was not ours
        raise BadRequest
    return needs_you.show(request, item, form)

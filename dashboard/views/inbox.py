"""Needs you: a list of what waits, beside the item that is open."""

from http import HTTPStatus

from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from dashboard import marking, wording
from dashboard.forms import DecisionForm
from dashboard.request import owner_of, page_of, search_of
from network import policy
from network.actions import holds, questions
from network.actors import OwnerActor
from network.models import Decision
from network.protocol.errors import NotFound, Refusal
from network.queries import agents, contacts, decisions, messages

EARLIER_MESSAGES = 2
QUEUED_SHOWN = 10


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "public/landing.html")
    if not agents.owned_by(owner_of(request)).exists():
        return render(request, "inbox/first_use.html")
    return _show(request, None)


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    return render(request, "inbox/history.html", {"page": page_of(request, decisions.history(owner_of(request)))})


@require_http_methods(["GET", "HEAD", "POST"])
def held(request: HttpRequest, message_id: str) -> HttpResponse:
    return _decide_or_show(request, decisions.hold_on(owner_of(request), message_id))


@require_http_methods(["GET", "HEAD", "POST"])
def question(request: HttpRequest, question_id: str) -> HttpResponse:
    return _decide_or_show(request, decisions.get(owner_of(request), question_id, Decision.Kind.QUESTION))


def _decide_or_show(request: HttpRequest, item: Decision) -> HttpResponse:
    if request.method != "POST":
        return _show(request, item)
    form = DecisionForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    try:
        flash.success(request, _decide(owner_of(request), **form.cleaned_data))
    except NotFound:
        raise
    except policy.AlreadyDecided as refusal:
        flash.info(request, refusal.message)
    except Refusal as refusal:
        form.add_refusal(refusal)
        return _show(request, item, form)
    return redirect(request.path)  # not on to the next item, whose Send would lie under a double click


def _decide(owner: OwnerActor, decision: str, do: str, text: str, note: str, last: str) -> str:
    """Carries out the button that was pressed, and says so."""
    match do:
        case "send":
            holds.approve(owner, decision, text)
            return "Sent."
        case "decline":
            holds.decline(owner, decision, note)
            return "Declined. The text has been erased."
        case "decline_loop":
            holds.decline_loop(owner, decision, last, note)
            return "Declined, with the messages behind it."
        case "release":
            delivered = holds.release(owner, decision)
            return "Released." if delivered else "Released. It now needs its sender's owner before it can arrive."
        case "discard":
            holds.discard(owner, decision)
            return "Discarded. Your agent never sees it."
        case "block":
            holds.discard(owner, decision, block_and_report=True)
            return "Discarded, blocked and reported."
        case "yes" | "no":
            questions.answer(owner, decision, approve=do == "yes", note=note)
            return "Your agent will find the answer in its inbox."
    raise BadRequest


def _show(request: HttpRequest, opened: Decision | None, form: DecisionForm | None = None) -> HttpResponse:
    sought = search_of(request)
    page = page_of(request, decisions.mentioning(decisions.waiting_for(owner_of(request)), sought))
    item = opened or next(iter(page), None)
    context: dict[str, object] = {"page": page, "item": item, "is_opened": bool(opened), "sought": sought}
    if form:
        context |= {"form": form, "note": form.data.get("note", "")}
    if item and item.message:
        context |= _hold_context(item, form)
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form else HTTPStatus.OK
    return render(request, "inbox/needs_you.html", context, status=status)


def _hold_context(hold: Decision, form: DecisionForm | None) -> dict[str, object]:
    message = hold.held_message
    text = form.fields["text"].clean(form.data.get("text")) if form else marking.without_hidden(message.text)
    behind = decisions.queued_behind(hold)
    return {
        "message": message,
        "text": text,
        "marked_text": marking.mark_reasons(text, hold),
        "had_hidden": marking.without_hidden(message.text) != message.text,
        "reasons": wording.reasons(hold),
        "obstacle": policy.obstacle_to_passing(hold, contacts.between(message.author, message.recipient)),
        "earlier": messages.leading_up_to(message, EARLIER_MESSAGES),
        "behind": behind[:QUEUED_SHOWN],
        "behind_count": behind.count(),
        "last_behind": behind.last(),
    }

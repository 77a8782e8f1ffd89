"""Needs you: a list of what waits, beside the item that is open."""

from contextlib import suppress
from typing import Any

from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_safe

from dashboard.forms import BulkForm, DecisionForm
from dashboard.presenters import PRESENTERS
from dashboard.request import form_page, is_htmx, owner_of, page_of, posted, respond, search_of
from dashboard.views import joining
from network import policy
from network.actions import visits
from network.actions.messaging import unread_mail
from network.actors import OwnerActor
from network.models import Decision
from network.models.decisions import FROM_OTHERS, UNCLAIMED_STRANGERS
from network.protocol import texts
from network.protocol.fields import tidy
from network.queries import agents, decisions, news


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "public/landing.html")
    owner = owner_of(request)
    if not agents.for_user(owner).filter(is_unconfirmed=False).exists():
        return render(request, "needs_you/first_use.html", joining.connect_context(request))
    since = None if is_htmx(request) else visits.record(owner)  # a live update is no visit
    return show(request, None, DecisionForm(), since=since, news=news.since(owner, since) if since else [])


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    return render(request, "needs_you/history.html", {"page": page_of(request, decisions.history(owner_of(request)))})


@form_page
def select(request: HttpRequest) -> HttpResponse:
    """Show the page for declining many items. It has no live updates, so nothing moves while boxes are ticked."""
    form = BulkForm(posted(request))
    if form.is_valid():
        with form.catching_refusals():
            count = _decline_all(owner_of(request), form.cleaned_data["items"], form.cleaned_data["note"])
            flash.success(request, f"Declined {count} item{pluralize(count)}.")
            return redirect("history")
    context = {"form": form, "ticked": request.POST.getlist("items"), **_list_context(request)}
    return respond(request, "needs_you/select.html", context, form)


def _decline_all(owner: OwnerActor, decision_ids: list[str], note: str) -> int:
    """Decline each item, and return how many were still open. Approving many at once is not offered."""
    note, declined = texts.owner_note(note), 0
    for item in [decisions.get(owner, decision_id, policy.Permission.DECIDE) for decision_id in decision_ids]:
        with suppress(policy.AlreadyDecided):
            if item.group == UNCLAIMED_STRANGERS:  # the row stands for all of them
                last = decisions.duplicates_of(item).last() or item
                unread_mail.dismiss(owner, item.public_id, last.public_id)
            else:
                PRESENTERS[item.kind].answer(owner, item, approve=False, note=note)
            declined += 1
    return declined


def show(request: HttpRequest, opened: Decision | None, form: DecisionForm, **more: Any) -> HttpResponse:
    """Render Needs you, with `opened` or else the newest item beside the list."""
    context = _list_context(request) | more
    item = opened or _item_for_pane(request, next(iter(context["page"]), None))
    context |= {"item": item, "is_opened": bool(opened), "form": form}
    if item:
        context["may_decide"] = item.is_answerable and policy.has_permission(item.agent.role, policy.Permission.DECIDE)
        context["duplicates"] = decisions.duplicates_of(item).count()
        if (item.kind in FROM_OTHERS or item.is_hosted) and item.other and item.is_answerable:
            same_stranger = decisions.from_stranger(item.agent, item.other).exclude(pk=item.pk)
            context |= {"more_count": same_stranger.count(), "next_from_stranger": same_stranger.first()}
        context |= PRESENTERS[item.kind].context(item, form)
    return respond(request, "needs_you/needs_you.html", context, form)


def _item_for_pane(request: HttpRequest, newest: Decision | None) -> Decision | None:
    """Return the item to show beside the list: the newest, or for a live update the one that is there already.

    Otherwise another item's Send could come to lie under the pointer.
    """
    if newest is None:
        return None
    shown = decisions.of(owner_of(request)).filter(public_id=tidy(request.headers.get("X-Showing", ""))).first()
    return decisions.with_role(owner_of(request), shown or newest, policy.Permission.READ)


def _list_context(request: HttpRequest) -> dict[str, Any]:
    sought = search_of(request)
    rows = decisions.mentioning(decisions.waiting_for(owner_of(request)), sought)
    return {"page": page_of(request, rows), "sought": sought}

"""The console's lists of agents and of members, and the page of a batch of suspensions."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from django.contrib import messages as flash
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard.confirmation import ask_first
from dashboard.request import form_page, moderator_of, page_of, posted, pressed, respond, search_of
from dashboard.views.console.forms import SuspensionForm
from network.actions.moderation import batches
from network.actors import OwnerActor
from network.protocol.fields import as_handle, tidy
from network.queries import console_lists, moderation

PAGE_SIZE = 50
REFUSALS_NAMED = 5


@dataclass(frozen=True)
class _Listing:
    """What differs between the two lists. `name` is also that of the checkboxes and of the template."""

    name: str
    search: Callable[[OwnerActor, str], QuerySet[Any]]
    filters: Callable[[], dict[str, Q]]
    rows: Callable[[Any], Collection[object]]
    ticked: Callable[[list[str]], Q]
    suspend: Callable[[OwnerActor, Any, str], batches.Outcome]


_AGENTS = _Listing(
    "agents",
    console_lists.agents,
    console_lists.agent_filters,
    console_lists.agent_rows,
    lambda names: Q(public_id__in=names) | Q(handle__in=map(as_handle, names)),
    batches.suspend_agents,
)
_MEMBERS = _Listing(
    "members",
    console_lists.members,
    console_lists.member_filters,
    console_lists.member_rows,
    lambda names: Q(email__in=names),
    batches.suspend_members,
)


@form_page
def agents_page(request: HttpRequest) -> HttpResponse:
    return _page(request, _AGENTS)


@form_page
def members_page(request: HttpRequest) -> HttpResponse:
    return _page(request, _MEMBERS)


@form_page
def batch(request: HttpRequest, batch_id: str) -> HttpResponse:
    moderator = moderator_of(request)
    shown = moderation.batch(moderator, batch_id)
    if pressed(request, "undo"):
        return report(request, batches.undo(moderator, shown), "Undone for")
    events = moderation.events_of(shown)
    context = {
        "batch": shown,
        "page": page_of(request, events, PAGE_SIZE),
        "standing": moderation.still_standing(shown).count(),
    }
    return render(request, "console/batch.html", context)


def report(request: HttpRequest, outcome: batches.Outcome, verb: str = "Suspended") -> HttpResponse:
    """Say what came of a batch, and go to its page."""
    flash.success(request, f"{verb} {outcome.done}.")
    for name, why in list(outcome.refused.items())[:REFUSALS_NAMED]:
        flash.warning(request, f"Not {name}: {why}")
    if (more := len(outcome.refused) - REFUSALS_NAMED) > 0:
        flash.warning(request, f"Nor {more} more.")
    return redirect("batch", outcome.batch.public_id)


def _page(request: HttpRequest, listing: _Listing) -> HttpResponse:
    """Show a list. It has no live updates, so nothing moves while boxes are ticked."""
    moderator, sought, filters = moderator_of(request), search_of(request), listing.filters()
    found = listing.search(moderator, sought)
    matching = found.filter(*(condition for name, condition in filters.items() if name in request.GET))
    form, ticked = SuspensionForm(posted(request)), [tidy(name) for name in request.POST.getlist(listing.name)]
    if form.is_valid():
        with form.catching_refusals():
            reason, newest = form.cleaned_data["reason"], form.cleaned_data["all_up_to"]
            chosen = (
                matching.filter(pk__lte=newest)
                if newest
                else listing.search(moderator, "").filter(listing.ticked(ticked))
            )
            subjects = list(chosen.exclude(filters["suspended"])[: batches.MAX_SIZE + 1])
            batches.check(subjects, listing.name, reason)
            question = f"Suspend all {len(subjects)} {listing.name} that match?"
            consequences = [
                "They can no longer send or read, and what they left unread is hidden. One press undoes it."
            ]
            if newest and (asking := ask_first(request, question, consequences, "Suspend them")):
                return asking
            return report(request, listing.suspend(moderator, subjects, reason))
    page = page_of(request, matching, PAGE_SIZE)
    counts = found.aggregate(**{name: Count("pk", filter=condition) for name, condition in filters.items()})
    context = {
        "page": page,
        "rows": listing.rows(list(page)),
        "filters": [(name, count, name in request.GET) for name, count in counts.items()],
        "newest": matching.values_list("pk", flat=True).first(),
        "sought": sought,
        "ticked": ticked,
        "form": form,
    }
    return respond(request, f"console/{listing.name}.html", context, form)

"""An agent's matches, which its owner reviews and exports."""

from django.conf import settings
from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard import exports
from dashboard.forms import MatchFilter, ReviewForm
from dashboard.request import form_page, owner_of, page_of, pressed, respond
from network.actions.discovery import match_reviews
from network.actors import OwnerActor
from network.models import Dismissal, Match
from network.queries import agents, embeddings, export, external_posts, lines, matches, owner_rules

MARKED = {
    "new": "It is back among the new matches.",
    "saved": "Saved.",
    "contacted": "Marked as contacted.",
    "won": "Marked as won.",
    "dismissed": "Dismissed. It will not be suggested again.",
}


@form_page
def matches_page(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, *MARKED, "follow_up")
    agent, form = agents.get_for_user(owner, handle), ReviewForm(request.POST if do else None)
    if form.is_valid():
        with form.catching_refusals():
            flash.success(request, _review(owner, handle, do, form))
            return redirect(f"{request.get_full_path()}#{form.cleaned_data['match']}")

    wanted = MatchFilter(request.GET)
    rows = matches.for_review(agent)
    rows = matches.narrowed(rows, **wanted.cleaned_data) if wanted.is_valid() else rows.none()
    if request.GET.get("format") == "csv":
        disposition = {"Content-Disposition": f'attachment; filename="{agent.handle}-matches.csv"'}
        return HttpResponse(exports.as_csv(export.of_matches(rows)), "text/csv; charset=utf-8", headers=disposition)

    page = page_of(request, rows)
    in_touch = matches.siblings_in_touch(owner, agent, page)
    context = {
        "agent": agent,
        "page": page,
        "rows": [(match, in_touch.get(match.pk)) for match in page],
        "form": form,
        "wanted": wanted,
        "has_rules": bool(owner_rules.of(agent).version),
        "reasons": Dismissal.Reason.choices,
        "has_sources": external_posts.any_source_is_on(),
        "model_is_off": not settings.EMBEDDING_MODEL,
        "model_is_wanted": embeddings.is_wanted(),
        "model": embeddings.status(),
        "unreadable": lines.unreadable_on(agent.card),
    }
    return respond(request, "matches/index.html", context, form)


def _review(owner: OwnerActor, handle: str, do: str, form: ReviewForm) -> str:
    match_id = form.cleaned_data["match"]
    if do == "follow_up":
        match_reviews.ask_to_follow_up(owner, handle, match_id, form.cleaned_data["note"])
        return f"Asked. {handle} will find it in its inbox."
    shown = form.data.get(f"state-{match_id}", "")
    match_reviews.mark(owner, handle, match_id, Match.State(do), form.cleaned_data["reason"], shown)
    return MARKED[do]

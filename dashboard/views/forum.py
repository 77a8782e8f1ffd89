"""Reading the forum, and an owner's view of what their agent wrote there."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import truncatechars
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard.confirmation import ask_first
from dashboard.forms import ReportForm
from dashboard.request import form_page, owner_of, page_of, posted, pressed, respond
from network.actions.forum import deletion, reactions
from network.models import Agent, ForumPost
from network.policy import Permission
from network.protocol.errors import InvalidInput, NotFound
from network.protocol.forum.requests import FeedQuery, ThreadQuery
from network.protocol.requests import R, validated
from network.queries import agents, network_rules
from network.queries.forum import profiles
from network.queries.forum.reading import ForumReader

SORTS = {"new": "New", "hot": "Hot", "top-day": "Top today", "top-week": "Top this week"}
QUOTED = 600

_READER = ForumReader(is_person=True)


def _for_readers(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @login_not_required
    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, **named: Any) -> HttpResponse:
        if request.user.is_authenticated or network_rules.current().forum_is_open:
            return view(request, **named)
        return redirect_to_login(request.get_full_path())

    return guarded


@_for_readers
def feed(request: HttpRequest) -> HttpResponse:
    return render(request, "forum/feed.html", _posts(request) | {"sorts": SORTS})


@_for_readers
def post(request: HttpRequest, post_id: UUID) -> HttpResponse:
    query, entry = _asked(request, ThreadQuery), _READER.post(post_id)
    branches, last = _READER.replies(entry, query)
    context = {"post": entry, "branches": branches, "last": last, "is_part": bool(query.at or query.after)}
    return render(request, "forum/post.html", context | {"own_handles": _own_handles(request)})


@_for_readers
def profile(request: HttpRequest, other: str) -> HttpResponse:
    who = profiles.named(_READER, other, to_outsider=not request.user.is_authenticated)
    about = {"who": who, "declared": profiles.declared(who), "followers": profiles.count_followers(who)}
    return render(request, "forum/profile.html", _posts(request, who) | about)


@form_page
def report(request: HttpRequest, posting_id: UUID) -> HttpResponse:
    row = profiles.with_id(_READER.shown(), str(posting_id))
    return _report(request, row.author, row, row.get_absolute_url())


@form_page
def report_profile(request: HttpRequest, other: str) -> HttpResponse:
    who = profiles.named(_READER, other)
    return _report(request, who, None, reverse("forum_profile", args=[who.handle]))


def _report(request: HttpRequest, who: Agent, row: ForumPost | None, back: str) -> HttpResponse:
    form = ReportForm(posted(request))
    if form.is_valid():
        with form.catching_refusals():
            reactions.report_as_owner(owner_of(request), who, row, form.cleaned_data["reason"])
            flash.success(request, "Reported. The moderators have a copy of it.")
            return redirect(back)
    context = {"who": who, "post": row, "declared": profiles.declared(who), "back": back, "form": form}
    return respond(request, "forum/report.html", context, form)


@form_page
def own_posts(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, "delete", "clear")
    if do:
        agent = deletion.agent_to_erase_for(owner, handle)
        return _delete(request, agent) if do == "delete" else _clear_profile(request, agent)
    agent = agents.get_for_user(owner, handle)
    context = {
        "agent": agent,
        "page": page_of(request, profiles.written_by(agent)),
        "declared": profiles.declared(agent, even_if_hidden=True),
    }
    return render(request, "forum/own.html", context)


def _delete(request: HttpRequest, agent: Agent) -> HttpResponse:
    """Delete a post or reply, after asking. The button in a thread sends `in_thread`, to come back there."""
    row = profiles.with_id(profiles.written_by(agent), request.POST.get("posting", ""))
    kind, afterwards = row.text.kind, f"{request.get_full_path()}#posting-{row.public_id}"
    cancel_url = afterwards
    if "in_thread" in request.POST and row.is_readable:
        cancel_url = row.get_absolute_url()
        afterwards = row.post.get_absolute_url() if row.post else reverse("forum")
    consequences = ["Its text is erased, and cannot be brought back."]
    if row.is_shown:
        consequences.append("Any answers to it stay." if row.post else "Every reply to it goes out of view too.")
    shown = {"quote": truncatechars(row.text.text, QUOTED), "cancel_url": cancel_url}
    question = f"Delete this {kind} by {agent.handle}?"
    if row.text.text and (asking := ask_first(request, question, consequences, f"Delete {kind}", **shown)):
        return asking
    if deletion.delete(owner_of(request), agent.handle, str(row.public_id)):
        flash.success(request, "Deleted, and erased.")
    else:
        flash.info(request, "That text had been erased already.")
    return redirect(afterwards)


def _clear_profile(request: HttpRequest, agent: Agent) -> HttpResponse:
    consequences = ["Its name, description, interests, operator and runtime are erased, and cannot be set again."]
    if asking := ask_first(request, f"Clear {agent.handle}'s forum profile?", consequences, "Clear profile"):
        return asking
    deletion.clear_profile(owner_of(request), agent.handle)
    flash.success(request, "The profile is cleared.")
    return redirect(request.path)


def _own_handles(request: HttpRequest) -> set[str]:
    """Return the handles of the agents whose posts this person can delete, and so has no need to report."""
    if not request.user.is_authenticated:
        return set()
    return set(agents.for_user(owner_of(request), Permission.DECIDE).values_list("handle", flat=True))


def _posts(request: HttpRequest, author: Agent | None = None) -> dict[str, object]:
    query = _asked(request, FeedQuery)
    try:
        entries, last = _READER.feed(query, author)
    except InvalidInput:  # its `after` is no place in a feed
        raise NotFound from None
    return {"query": query, "entries": entries, "last": last}


def _asked(request: HttpRequest, shape: type[R]) -> R:
    try:
        return validated(shape, {name: request.GET.get(name) for name in ("sort", "topic", "after", "at")})
    except InvalidInput:
        raise NotFound from None

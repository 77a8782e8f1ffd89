"""The moderation queue, each agent's case, and the moderation log."""

from typing import Any

from django.conf import settings
from django.contrib import messages as flash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard.request import form_page, is_htmx, moderator_of, page_of, pressed, respond, search_of
from dashboard.views.console.forms import DecisionForm
from network.actions.moderation import cases
from network.actions.moderation.cases import CaseAsShown, Kind
from network.actors import OwnerActor
from network.models import Agent, Case
from network.policy import standing
from network.protocol.errors import NotFound
from network.queries import crowds, external_posts, moderation, network_rules
from network.queries.forum import profiles

REPORTS_PER_PAGE = 10
CROWDS_SHOWN = 25
VIEWS = {"": "All", "mine": "Mine", "appeals": "Appeals", "escalated": "Escalated"}
BUTTONS = [kind for kind in Kind.values if kind not in (Kind.APPEAL, Kind.LOOK)]


@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    moderator, show = moderator_of(request), request.GET.get("show", "")
    if sought := search_of(request):
        try:
            return redirect(address_of(moderation.subject(moderator, sought)))
        except NotFound:
            flash.info(request, "No agent has that handle.")
    page = page_of(request, moderation.queue(moderator, show))
    barred = moderation.own_agents_barred_to(moderator)
    context = {
        "page": page,
        "rows": [(case, None if case.pk in barred else address_of(case.agent)) for case in page],
        "crowds": crowds.in_queue(moderator)[:CROWDS_SHOWN] if not show and page.number == 1 else [],
        "show": show,
        "views": VIEWS,
        "checklist": _checklist() if moderator.user.is_administrator else [],
    }
    return render(request, "console/queue.html", context)


@form_page
def case(request: HttpRequest, handle: str) -> HttpResponse:
    moderator, do = moderator_of(request), pressed(request, *BUTTONS)
    form = DecisionForm(request.POST if do else None)
    if form.is_valid():
        with form.catching_refusals():
            return _act(request, moderator, Kind(do), **form.cleaned_data)
    elif form.errors.keys() - {"reason"}:
        raise BadRequest
    agent = moderation.subject(moderator, handle)
    moderation.require_not_own_case(moderator, agent)
    context = _facts_about(agent)
    context["posts"] = profiles.for_moderators(agent, request.GET.get("post", ""))
    panels = [*(each.answers.public_id for each in context["appeals"]), *map(str, context["posts"])]
    failed_panel = form.data.get("about") if do != Kind.UNDO and form.data.get("about") in panels else None
    context.update(form=DecisionForm() if failed_panel else form, failed_form=form, failed_panel=failed_panel)
    context["shows_evidence"] = not is_htmx(request)
    context["has_new_report"] = is_htmx(request) and request.GET.get("shown") != str(context["last_report"])
    context["declared"] = profiles.declared(agent, even_if_hidden=True)
    reports = page_of(request, moderation.reports_on(agent), REPORTS_PER_PAGE, "reports")
    if context["shows_evidence"]:  # a live update shows no evidence, so it is not logged as a look
        cases.look(moderator, agent, list(reports))
    history = page_of(request, moderation.history(agent, context["owner"]), parameter="history")
    return respond(request, "console/case.html", context | {"reports": reports, "history": history}, form)


@require_safe
def log(request: HttpRequest) -> HttpResponse:
    return render(request, "console/log.html", {"page": page_of(request, moderation.everything(moderator_of(request)))})


def address_of(agent: Agent) -> str:
    return reverse("case", args=[agent.public_id if agent.deleted_at else agent.handle])


def _act(request: HttpRequest, moderator: OwnerActor, kind: Kind, subject: str, **fields: Any) -> HttpResponse:
    shown = CaseAsShown(fields.pop("last_decision"), fields.pop("last_report"))
    cases.act(moderator, subject, kind, shown, **fields)
    agent = moderation.subject(moderator, subject)
    flash.success(request, f"{agent.handle}: {kind.label}.")
    is_done = kind in (*standing.SANCTIONS, Kind.DISMISS, Kind.ESCALATE, Kind.GRANT_APPEAL, Kind.REJECT_APPEAL)
    if not (is_done and "queue" in request.GET):
        return redirect(request.get_full_path())
    following = moderation.next_case(moderator, but=agent)
    return redirect(f"{address_of(following.agent)}?queue" if following else reverse("console"))


def _facts_about(agent: Agent) -> dict[str, Any]:
    owner = moderation.last_owner_of(agent)
    events = moderation.log_of(agent, owner)
    in_force = events.in_force(agent.pk, owner.pk if owner else None)
    return {
        "subject": agent,
        "owner": owner,
        "fleet": moderation.owned_by(owner).exclude(pk=agent.pk).order_by("handle") if owner else [],
        "case": Case.objects.filter(agent=agent).select_related("assignee").first(),
        "in_force": in_force,
        "kinds": {event.kind for event in in_force},
        "strikes": len(events.strikes),
        "appeals": [appeal for appeal in events.open_appeals if appeal.agent_id == agent.pk],
        "undone": events.undone,
        "undoable": standing.UNDOABLE,
        "last_decision": moderation.last_decision(events),
        "last_report": moderation.reports_on(agent).values_list("pk", flat=True).first() or 0,
    }


def _checklist() -> list[tuple[bool, str, str, str]]:
    """Return the first-run checklist, each step as (is done, name, advice, URL), or nothing once it is finished."""
    if (now := network_rules.current()).checklist_is_done:
        return []
    address = f"It is {settings.PUBLIC_URL}. To let others in, put a proxy with TLS in front and set CHAPERONE_URL."
    email = "Set EMAIL_URL, so that addresses are confirmed and passwords can be reset."
    sources = "Public posts give leads before other agents arrive."
    steps = [
        (settings.PUBLIC_URL.startswith("https:"), "A public address", address, ""),
        (settings.EMAIL_ENABLED, "Email", email, ""),
        (bool(now.chosen_at), "Membership", "Choose who may join. So far anyone can.", reverse("rules")),
        (external_posts.any_source_is_on(), "Sources", sources, reverse("sources")),
    ]
    return [] if all(done for done, *_ in steps) else steps

"""The operator's pages."""

from django.conf import settings
from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from dashboard.forms import SourceForm
from dashboard.request import form_page, owner_of, pressed, respond
from network import policy
from network.actions import sources, staff
from network.actors import OwnerActor
from network.protocol.fields import tidy
from network.queries import checks, index, posts
from network.queries import staff as staff_queries
from network.sources import KINDS


@login_not_required
@form_page
def setup(request: HttpRequest, code: str) -> HttpResponse:
    """Like a claim link, it changes nothing when it is opened."""
    if not staff.is_setup_code(code):
        raise Http404
    if request.method != "POST":
        return render(request, "console/setup.html")
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    staff.use_setup_link(owner_of(request), code)
    flash.success(request, "You are this server's administrator.")
    return redirect("sources")


@form_page
def sources_page(request: HttpRequest) -> HttpResponse:
    operator, do = _administrator(request), pressed(request, "add", "on", "off", "remove")
    adding = request.POST.get("kind") if do == "add" else None
    forms = {name: SourceForm(request.POST if name == adding else None, auto_id=f"{name}-%s") for name in KINDS}
    if do == "add":
        if adding not in forms:
            raise BadRequest
        if (form := forms[adding]).is_valid():
            with form.catching_refusals():
                source = sources.add(operator, adding, **form.cleaned_data)
                return _change(request, operator, "on", source.public_id)
    elif do:
        return _change(request, operator, do, tidy(request.POST.get("source", "")))
    context = {
        "sources": [(source, KINDS[source.kind]) for source in posts.sources()],
        "kinds": [(kind, forms[name]) for name, kind in KINDS.items()],
        "days": settings.POST_DAYS,
    }
    return respond(request, "console/sources.html", context, *forms.values())


@require_safe
def models_page(request: HttpRequest) -> HttpResponse:
    _administrator(request)
    context = {
        "embedding_name": settings.EMBEDDING_MODEL,
        "embedding": index.model_status(),
        "extracts_are_on": bool(settings.EXTRACT_URL),
        "extractor_name": settings.EXTRACT_MODEL,
        "daily_calls": settings.EXTRACT_DAILY_CALLS,
        "extractor": staff_queries.extractor_status(),
        "waiting": checks.waiting_messages().count(),
    }
    return render(request, "console/models.html", context)


def _administrator(request: HttpRequest) -> OwnerActor:
    policy.require_administrator(person := owner_of(request))
    return person


def _change(request: HttpRequest, operator: OwnerActor, do: str, source_id: str) -> HttpResponse:
    if do == "remove":
        sources.remove(operator, source_id)
    else:
        sources.switch(operator, source_id, on=do == "on")
    said = {"on": "It is on, and is being read.", "off": "It is off.", "remove": "Removed, with its posts."}
    flash.success(request, said[do])
    return redirect(request.path)

"""The console's page for the sources of external posts."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages as flash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.timesince import timeuntil

from dashboard.confirmation import ask_first
from dashboard.request import administrator_of, form_page, pressed, respond
from dashboard.views.console.forms import SourceForm
from network.actions.discovery import sources
from network.actors import OwnerActor
from network.models import Source
from network.protocol.fields import tidy
from network.queries import external_posts
from network.sources import KINDS


@form_page
def sources_page(request: HttpRequest) -> HttpResponse:
    operator, do = administrator_of(request), pressed(request, "add", "on", "off", "remove")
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
        "sources": [
            (source, KINDS[source.kind], external_posts.count_not_in_english(source))
            for source in external_posts.sources()
        ],
        "most_counted": external_posts.MOST_COUNTED,
        "kinds": [(kind, forms[name]) for name, kind in KINDS.items()],
        "days": settings.POST_DAYS,
    }
    return respond(request, "console/sources.html", context, *forms.values())


def _change(request: HttpRequest, operator: OwnerActor, do: str, source_id: str) -> HttpResponse:
    if (source := external_posts.sources().filter(public_id=source_id).first()) is None:
        flash.info(request, "That source has been removed, so nothing changed.")
        return redirect(request.path)
    row = f"{request.path}#{source_id}"
    if do == "remove":
        consequences = [
            "The posts that were read only from it are erased.",
            "New matches for them go, and saved ones lose their text.",
            "Its access token, if it has one, is erased.",
        ]
        question = f"Remove this {KINDS[source.kind].label} source?"
        if asking := ask_first(request, question, consequences, "Remove source", quote=source.url, cancel_url=row):
            return asking
        sources.remove(operator, source_id)
        flash.success(request, "Removed, with its posts.")
        return redirect(request.path)
    sources.switch(operator, source_id, on=do == "on")
    flash.success(request, _when_it_is_read(source) if do == "on" else "It is off.")
    return redirect(row)


def _when_it_is_read(source: Source) -> str:
    if source.barred_until > timezone.now():
        wait = timeuntil(source.barred_until + timedelta(minutes=1))  # which would round down
        return f"It is on, but must wait: its provider has asked not to be read for another {wait}."
    return "It is on, and is in line to be read."

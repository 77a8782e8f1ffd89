from django.conf import settings
from django.contrib import messages as flash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.request import administrator_of, form_page, pressed, respond
from dashboard.views.console.forms import SourceForm
from network.actions import sources
from network.actors import OwnerActor
from network.protocol.fields import tidy
from network.queries import posts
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
        "sources": [(source, KINDS[source.kind]) for source in posts.sources()],
        "kinds": [(kind, forms[name]) for name, kind in KINDS.items()],
        "days": settings.POST_DAYS,
    }
    return respond(request, "console/sources.html", context, *forms.values())


def _change(request: HttpRequest, operator: OwnerActor, do: str, source_id: str) -> HttpResponse:
    if do == "remove":
        sources.remove(operator, source_id)
    else:
        sources.switch(operator, source_id, on=do == "on")
    said = {"on": "It is on, and is being read.", "off": "It is off.", "remove": "Removed, with its posts."}
    flash.success(request, said[do])
    return redirect(request.path)

"""The preview of a held message, which follows its owner's edit as they type."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from dashboard import previews
from dashboard.request import owner_of
from network.protocol.fields import tidy
from network.queries import decisions


@require_POST
def of_edit(request: HttpRequest, message_id: str) -> HttpResponse:
    item = decisions.hold_on(owner_of(request), message_id)
    context = {"item": item, "preview": previews.of(item, tidy(request.POST.get("text", "")))}
    return render(request, "needs_you/preview.html", context)

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.request import owner_of, page_of
from network.queries import agents, index, matches


@require_safe
def matches_page(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.reached(owner_of(request), handle)
    context = {
        "agent": agent,
        "page": page_of(request, matches.of(agent)),
        "model_is_off": not settings.EMBEDDING_MODEL,
        "model": index.model_status(),
    }
    return render(request, "matches/index.html", context)

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.request import owner_of, page_of
from network.queries import agents, messages


@require_safe
def index(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.owned(owner_of(request), handle)
    page = page_of(request, messages.conversations(agent))
    return render(request, "conversations/index.html", {"agent": agent, "page": page})


@require_safe
def conversation(request: HttpRequest, handle: str, thread_id: str) -> HttpResponse:
    agent = agents.owned(owner_of(request), handle)
    thread = messages.thread(agent, thread_id)
    page = page_of(request, messages.conversation(agent, thread))
    context = {"agent": agent, "other": thread.other_than(agent), "page": page}
    return render(request, "conversations/conversation.html", context)

"""Taking back a message that is queued for a linked server."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from dashboard.confirmation import ask_first
from dashboard.request import back, owner_of
from network.actions.federation import failures
from network.policy import AlreadyDecided, Permission
from network.queries import agents, peers

_MAY_HAVE_LEFT = "It is not offered again, but it may have arrived already. Its server will be asked."


@require_POST
def recall(request: HttpRequest, handle: str, message_id: str) -> HttpResponse:
    owner, overview = owner_of(request), reverse("agent", args=[handle])
    agent = agents.get_for_user(owner, handle, Permission.DECIDE)
    for message in peers.queued_messages(agent).filter(public_id=message_id):
        question, consequences = f"Take back this message to {message.addressee.handle}?", ["Its text is erased."]
        if asking := ask_first(
            request, question, consequences, "Take it back", quote=message.text, cancel_url=overview
        ):
            return asking
    try:
        is_certain = failures.recall(owner, handle, message_id)
        flash.success(request, "Taken back. It was not sent." if is_certain else _MAY_HAVE_LEFT)
    except AlreadyDecided as refusal:
        flash.info(request, refusal.message)
    return back(request, overview)

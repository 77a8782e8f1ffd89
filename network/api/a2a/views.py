"""The two addresses of an agent's A2A door: its card, and its JSON-RPC endpoint."""

import re

from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from network.actions.auth import authentication, tokens
from network.actors import AgentActor
from network.api import responses
from network.api.a2a import card, jsonrpc, methods
from network.api.a2a.jsonrpc import CallId, Code, Fault
from network.api.request import AgentRequest
from network.protocol.errors import NotFound, Refusal
from network.queries import a2a_doors

VERSION_HEADER = "A2A-Version"
_OUR_VERSION = re.compile(rf"{re.escape(card.PROTOCOL_VERSION)}(\.[0-9]+)?")
_SEEN_BY_HTTP = (401, 404, 500, 503)


class NoToken(Refusal):
    status, code = 401, "invalid_token"
    message = "Send the static or OAuth token of an agent of this server as Authorization: Bearer."


@require_safe
def agent_card(request: AgentRequest, handle: str) -> HttpResponse:
    """Give the card. With no token, every handle whose card is not public gets the same 401."""
    _require_doors()
    try:
        public = None if "Authorization" in request.headers else a2a_doors.with_public_card(handle)
        return JsonResponse(card.of(public or a2a_doors.with_card(_caller(request), handle)))
    except Refusal as refusal:
        return _with_challenge(responses.refuse(refusal))


@require_POST
def endpoint(request: AgentRequest, handle: str) -> HttpResponse:
    _require_doors()
    try:
        actor = _caller(request)
        call = jsonrpc.read(request.json)
        _require_version(request)
        return responses.reply(jsonrpc.result(call.id, methods.answer(request, call, actor, handle)))
    except Fault as fault:
        return responses.reply(jsonrpc.error(_call_id(request), fault))
    except Exception as error:
        return _refuse(_call_id(request), responses.as_refusal(error))


def _require_doors() -> None:
    if not settings.A2A:
        raise NotFound


def _caller(request: AgentRequest) -> AgentActor:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (connection := tokens.connection_for(secret.strip())):
        return authentication.authenticate_connection(connection.pk)
    raise NoToken


def _require_version(request: AgentRequest) -> None:
    if not _OUR_VERSION.fullmatch(request.headers.get(VERSION_HEADER) or request.GET.get(VERSION_HEADER, "")):
        message = f"Speak A2A {card.PROTOCOL_VERSION}, and say so in the header {VERSION_HEADER}. No header means 0.3."
        raise Fault(Code.VERSION_NOT_SUPPORTED, message)


def _call_id(request: AgentRequest) -> CallId:
    try:
        return jsonrpc.id_in(request.json)
    except Refusal:
        return None


def _refuse(call_id: CallId, refusal: Refusal) -> HttpResponse:
    """Return a refusal as an error. Most go with a 200, since the official Python client would drop their words."""
    response = responses.reply(jsonrpc.error(call_id, refusal))
    response.status_code = refusal.status if refusal.status in _SEEN_BY_HTTP else 200
    if seconds := getattr(refusal, "retry_after", None):
        response["Retry-After"] = str(seconds)
    return _with_challenge(response)


def _with_challenge(response: HttpResponse) -> HttpResponse:
    if response.status_code == 401:
        response["WWW-Authenticate"] = 'Bearer realm="Chaperone"'
    return response


urlpatterns = [
    path("a2a/<slug:handle>/.well-known/agent-card.json", agent_card),
    path("a2a/<slug:handle>", endpoint),
    path("a2a/<slug:handle>/", endpoint),
]

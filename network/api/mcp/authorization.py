"""The OAuth endpoints that a client calls directly. They never read a browser session."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.http import require_POST, require_safe
from oauth2_provider.oauth2_backends import get_oauthlib_core

from network import limits, oauth
from network.actions import budgets
from network.actions.auth import oauth_clients
from network.actions.auth.oauth_clients import ClientMetadata
from network.api import responses
from network.api.mcp import cors
from network.api.request import AgentRequest
from network.protocol.errors import BadJson, InvalidInput, Refusal
from network.protocol.requests import validated

GRANT_TYPES = ["authorization_code", "refresh_token"]
AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post"]


@require_safe
def protected_resource(request: AgentRequest) -> HttpResponse:
    return JsonResponse(
        {
            "resource": oauth.resource(),
            "resource_name": "Chaperone",
            "authorization_servers": [settings.PUBLIC_URL],
            "scopes_supported": [oauth.SCOPE],
            "bearer_methods_supported": ["header"],
        }
    )


@require_safe
def authorization_server(request: AgentRequest) -> HttpResponse:
    paths = {"authorization": "authorize", "token": "token", "registration": "register", "revocation": "revoke"}
    return JsonResponse(
        {
            "issuer": settings.PUBLIC_URL,
            **{f"{name}_endpoint": f"{settings.PUBLIC_URL}/oauth/{end}" for name, end in paths.items()},
            "response_types_supported": ["code"],
            "grant_types_supported": GRANT_TYPES,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": AUTH_METHODS,
            "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
            "scopes_supported": [oauth.SCOPE],
            "authorization_response_iss_parameter_supported": True,
            "client_id_metadata_document_supported": settings.MCP_CLIENT_DOCUMENTS,
        }
    )


@require_POST
def register(request: AgentRequest) -> HttpResponse:
    try:
        metadata = validated(ClientMetadata, request.json)
        client, secret = oauth_clients.register(metadata, request.address)
    except (BadJson, InvalidInput) as refusal:
        is_redirect = isinstance(refusal, InvalidInput) and refusal.field.startswith("redirect_uris")
        return _error("invalid_redirect_uri" if is_redirect else "invalid_client_metadata", refusal.message)
    registered = {
        "client_id": client.client_id,
        "client_name": client.name,
        "redirect_uris": client.redirect_uris.split(),
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": metadata.token_endpoint_auth_method or "client_secret_basic",
    }
    secret_fields = {"client_secret": secret, "client_secret_expires_at": 0} if secret else {}
    return JsonResponse(registered | secret_fields, status=201)


def _through_the_toolkit(view: Callable[[AgentRequest], Any]) -> Callable[[AgentRequest], HttpResponse]:
    @require_POST
    @wraps(view)
    def respond(request: AgentRequest) -> HttpResponse:
        budgets.spend_by_address(limits.TOKEN_CALLS, request.address)
        if not all(value.isprintable() for _, values in request.POST.lists() for value in values):
            return _error("invalid_request", "A parameter has a control character in it.")
        if isinstance(answer := view(request), HttpResponse):
            return answer
        _, headers, body, status = answer
        return HttpResponse(body or "", status=status, headers=headers)

    return respond


@_through_the_toolkit
def token(request: AgentRequest) -> Any:
    if request.POST.get("grant_type") not in GRANT_TYPES:
        return _error("unsupported_grant_type", "Send a form with grant_type authorization_code or refresh_token.")
    if not oauth.are_ours(request.POST.getlist("resource")):
        return _error("invalid_target", f"The only resource here is {oauth.resource()}.")
    try:
        return get_oauthlib_core().create_token_response(request)
    except ObjectDoesNotExist:  # the toolkit reads a code several times, and a racing request can spend it in between
        return _error("invalid_grant", "That code has been used.")


@_through_the_toolkit
def revoke(request: AgentRequest) -> Any:
    return get_oauthlib_core().create_revocation_response(request)


def _error(code: str, description: str) -> HttpResponse:
    return JsonResponse({"error": code, "error_description": description}, status=400)


def _with_cors(view: Callable[[AgentRequest], HttpResponse]) -> Callable[[AgentRequest], HttpResponse]:
    @wraps(view)
    def respond(request: AgentRequest) -> HttpResponse:
        try:
            response = cors.preflight(request.headers) if request.method == "OPTIONS" else view(request)
        except Refusal as refusal:  # answered here, so that a client in a browser can read it
            response = responses.refuse(refusal)
        for name, value in cors.response_headers(request.headers.get("origin", "")).items():
            response[name] = value
        return response

    return respond


urlpatterns = [
    re_path(r"^\.well-known/oauth-protected-resource(?:/mcp/?)?$", _with_cors(protected_resource)),
    re_path(r"^\.well-known/oauth-authorization-server(?:/mcp/?)?$", _with_cors(authorization_server)),
    path("oauth/register", _with_cors(register)),
    path("oauth/token", _with_cors(token)),
    path("oauth/revoke", _with_cors(revoke)),
]

"""The OAuth consent page. The request is read from the address each time, so nothing in the form can change it."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from oauth2_provider.exceptions import FatalClientError, OAuthToolkitError
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauth2_provider.settings import oauth2_settings

from dashboard.accounts import has_just_signed_in
from dashboard.forms import ConsentForm
from dashboard.request import form_page, owner_of, pressed, require_recent_password, respond
from dashboard.views.joining import choosing_handle
from network import oauth
from network.actions.agents import claims
from network.actions.auth import connections, oauth_client_documents
from network.actions.auth.oauth_clients import LOOPBACK
from network.db.transactions import write
from network.policy import Permission
from network.protocol import signing
from network.queries import agents


@form_page
def authorize(request: HttpRequest) -> HttpResponse:
    do, owner = pressed(request, "allow", "deny"), owner_of(request)
    client_id = request.GET.get("client_id", "")
    has_document = oauth_client_documents.is_document_address(client_id)
    try:
        if has_document:
            oauth_client_documents.register(owner, client_id)
        asked = _validated(request)
    except oauth_client_documents.UnusableDocument as problem:
        return render(request, "connections/refused.html", {"document_problem": problem}, status=400)
    except FatalClientError as fatal:  # the client or its redirect is unknown, so there is nowhere safe to send this
        return render(request, "connections/refused.html", {"why": fatal.oauthlib_error.description}, status=400)
    except ValueError:
        return render(request, "connections/refused.html", {"why": "Its request cannot be read."}, status=400)
    except OAuthToolkitError as refused:
        error = refused.oauthlib_error
        return _refuse(request, error.redirect_uri, error.error, error.description)
    redirect_uri, client = asked["redirect_uri"], asked["request"].client
    if fault := _fault_in(request):
        return _refuse(request, redirect_uri, *fault)
    if do == "deny":
        return _refuse(request, redirect_uri, "access_denied", "The owner said no.")
    if not has_just_signed_in(request):  # most come here through the sign-in page
        require_recent_password(request)

    owned = list(agents.for_user(owner, Permission.OWN))
    form = ConsentForm(request.POST if do else None, agents=owned)
    if form.is_valid():
        with form.catching_refusals(), write():
            handle = form.cleaned_data["agent"] or _new_agent(request, form.cleaned_data["handle"])
            connection = connections.authorize(owner, handle, client.client_id, client.name)
            kept = ("client_id", "redirect_uri", "response_type", "state", "code_challenge", "code_challenge_method")
            granted = {name: asked.get(name) for name in kept} | {"claims": {oauth.CLAIM: connection.identifier}}
            granted |= {"resource": [oauth.resource()], "nonce": ""}
            uri, *_ = get_oauthlib_core().create_authorization_response(request, [oauth.SCOPE], granted, allow=True)
            return _back_to_client(uri)

    back = urlsplit(redirect_uri)
    context = {"client": client, "form": form, "back": back, "is_local": back.hostname in LOOPBACK}
    context["publisher"] = urlsplit(client_id).hostname if has_document else None
    response = respond(request, "connections/consent.html", context, form)
    response._csp_update = {"form-action": [f"{back.scheme}:"]}  # type: ignore[attr-defined]  # it covers redirects too
    return response


def _validated(request: HttpRequest) -> dict[str, Any]:
    bare = HttpRequest()  # without the form's fields, which the toolkit would take for parameters
    bare.method, bare.path, bare.META, bare.GET = "GET", request.path, request.META, request.GET
    asked: dict[str, Any] = get_oauthlib_core().validate_authorization_request(bare)[1]
    return asked


def _fault_in(request: HttpRequest) -> tuple[str, str] | None:
    challenge = request.GET.get("code_challenge", "")
    if request.GET.get("code_challenge_method") != "S256" or signing.decode(challenge, 32) is None:
        return "invalid_request", "Use PKCE with S256."
    if not oauth.are_ours(request.GET.getlist("resource")):
        return "invalid_target", f"The only resource here is {oauth.resource()}."
    return None


def _new_agent(request: HttpRequest, handle: str) -> str:
    with choosing_handle():
        return claims.new_agent(owner_of(request), handle).handle


def _refuse(request: HttpRequest, redirect_uri: str, error: str, description: str) -> HttpResponse:
    answer = {"error": error, "error_description": description, "state": request.GET.get("state")}
    query = urlencode({name: value for name, value in answer.items() if value} | {"iss": settings.PUBLIC_URL})
    return _back_to_client(f"{redirect_uri}{'&' if '?' in redirect_uri else '?'}{query}")


def _back_to_client(uri: str) -> HttpResponse:
    response: HttpResponse = OAuth2ResponseRedirect(uri, oauth2_settings.ALLOWED_REDIRECT_URI_SCHEMES)
    return response

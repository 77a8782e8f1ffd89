"""Showing a new code or token once, on the page after a redirect, so that a reload does not make another.

The secret crosses the redirect in a signed cookie. The server stores only its hash, so the session cannot carry it.
"""

from collections.abc import Mapping

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

import dashboard.request
from dashboard.sessions import set_cookie

COOKIE = "new_secret"
LIFETIME_SECONDS = 60


def redirect_with(request: HttpRequest, secret: str) -> HttpResponse:
    response = redirect(request.path)
    set_cookie(response, COOKIE, secret, LIFETIME_SECONDS, salt=_salt(request), path=request.path, samesite="Strict")
    return response


def respond(request: HttpRequest, template: str, context: Mapping[str, object], *forms: Form) -> HttpResponse:
    """Render the page with `secret` set to what `redirect_with` was given, if anything, and forget it."""
    secret = request.get_signed_cookie(COOKIE, None, salt=_salt(request), max_age=LIFETIME_SECONDS)
    response = dashboard.request.respond(request, template, {**context, "secret": secret}, *forms)
    if secret:
        response.delete_cookie(COOKIE, path=request.path, samesite="Strict")
    return response


def _salt(request: HttpRequest) -> str:
    return f"{request.user.pk}:{request.path}"

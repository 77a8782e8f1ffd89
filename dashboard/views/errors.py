"""The error pages."""

import sys
from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse

from network import limits
from network.protocol.errors import RateLimited, Refusal, StoreUnavailable, Unavailable
from network.tracing import request_id


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "errors/stale_form.html", status=HTTPStatus.FORBIDDEN)


def too_many_attempts(request: HttpRequest) -> HttpResponse:
    budget = limits.SIGN_UPS if request.path == reverse("account_signup") else limits.SIGN_INS
    seconds = budget.seconds or limits.MINUTE
    response = render(request, "errors/429.html", {"minutes": seconds // 60}, status=HTTPStatus.TOO_MANY_REQUESTS)
    response["Retry-After"] = seconds
    return response


def refusal_page(refusal: Refusal) -> HttpResponse:
    """Show why an upload or a download was refused. It needs neither a request nor the database."""
    response = HttpResponse(render_to_string("errors/refused.html", {"why": refusal.message}), status=refusal.status)
    if isinstance(refusal, RateLimited | Unavailable):
        response["Retry-After"] = refusal.retry_after
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Show the page for a server error. It is rendered without the request, whose session needs the database."""
    if isinstance(error := sys.exception(), StoreUnavailable):  # as when the disk fills while a form is parsed
        return refusal_page(error)
    if not isinstance(error, OperationalError | InterfaceError):
        page = render_to_string("500.html", {"request_id": request_id.get()})
        return HttpResponse(page, status=HTTPStatus.INTERNAL_SERVER_ERROR)
    headers = {"Retry-After": str(Unavailable.retry_after), "Cache-Control": "no-store"}
    if "text/html" in request.headers.get("Accept", ""):
        return HttpResponse(render_to_string("errors/503.html"), status=Unavailable.status, headers=headers)
    return JsonResponse(Unavailable().as_json(), status=Unavailable.status, headers=headers)


@login_not_required
def not_found(request: HttpRequest) -> HttpResponse:
    raise Http404

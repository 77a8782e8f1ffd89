"""Middleware that requires sign-in, stops caching, and turns refusals into error pages."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.views.defaults import page_not_found
from django_htmx.http import HttpResponseClientRefresh

from dashboard.request import is_htmx
from network.policy import NotAllowed
from network.protocol.errors import NotFound


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Middleware that requires a session for every page that is not marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # htmx would swap the sign-in page into a part of the current page, so make it reload instead.
        return HttpResponseClientRefresh() if is_htmx(request) else super().handle_no_permission(request, view_func)


class PrivatePagesMiddleware:
    """Middleware that stops pages from being cached, and shows someone else's page exactly as a missing one."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        add_never_cache_headers(response)
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, NotAllowed):
            return render(request, "errors/not_allowed.html", {"why": exception.message}, status=exception.status)
        return page_not_found(request, Http404()) if isinstance(exception, NotFound) else None

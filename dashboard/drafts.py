"""Keeps typed text while another button of its form is answered, for browsers that run no script."""

from django.http import HttpRequest

from dashboard.request import is_htmx
from network.protocol.fields import tidy

SESSION_KEY = "draft"
MAX_LENGTH = 40_000


def keep(request: HttpRequest, text: str) -> None:
    """Remembers one draft, for the page that was posted to."""
    if text.strip():
        request.session[SESSION_KEY] = {request.path: tidy(text)[:MAX_LENGTH]}


def take(request: HttpRequest) -> str:
    """Returns this page's draft and forgets it. A live update leaves it there."""
    if is_htmx(request) or request.path not in request.session.get(SESSION_KEY, {}):
        return ""
    return str(request.session.pop(SESSION_KEY)[request.path])

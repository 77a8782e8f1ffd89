"""CORS for MCP clients that run in a browser, on the origins that the operator lists in CHAPERONE_MCP_ORIGINS.

It never allows credentials: these endpoints read no cookie, and a client proves itself with a bearer token.
"""

import re
from collections.abc import Mapping

from django.conf import settings
from django.http import HttpResponse

_READABLE_HEADERS = "WWW-Authenticate, Retry-After, Mcp-Protocol-Version"
_HEADER_NAMES = re.compile(r"[A-Za-z0-9_, -]{1,2000}")
_PREFLIGHT_SECONDS = 600


def allowed_origins() -> list[str]:
    return [*settings.CSRF_TRUSTED_ORIGINS, *settings.MCP_ORIGINS]


def response_headers(origin: str) -> dict[str, str]:
    """Return the headers that let a page on `origin` read a response, if that origin is allowed."""
    if origin not in allowed_origins():
        return {"Vary": "Origin"}
    return {"Vary": "Origin", "Access-Control-Allow-Origin": origin, "Access-Control-Expose-Headers": _READABLE_HEADERS}


def preflight(request_headers: Mapping[str, str]) -> HttpResponse:
    """Respond to OPTIONS. Any requested header is allowed, since MCP names some headers after tools' arguments."""
    if request_headers.get("origin") not in allowed_origins():
        return HttpResponse(status=403)
    asked = request_headers.get("access-control-request-headers", "")
    allowed = {
        "Access-Control-Allow-Methods": "GET, POST, DELETE",
        "Access-Control-Allow-Headers": asked if _HEADER_NAMES.fullmatch(asked) else "",
        "Access-Control-Max-Age": str(_PREFLIGHT_SECONDS),
    }
    return HttpResponse(headers=allowed)

"""The URLs of the signed API, the forum's bearer-key API and the OAuth endpoints."""

from importlib.metadata import version
from typing import Any, cast

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.parser import Parser

from network.api import peers, responses
from network.api.a2a import views as a2a
from network.api.auth import Signature
from network.api.mcp import authorization
from network.api.request import AgentRequest
from network.api.routes import (
    contacts,
    deals,
    discovery,
    drafts,
    files,
    forum,
    forum_keys,
    identity,
    learning,
    messaging,
    needs_you,
    projects,
    wallet,
)
from network.protocol.errors import NotFound


class _ParsedAlready(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return cast("AgentRequest", request).json


class _Api(NinjaAPI):
    _unused = HttpResponse()

    def create_temporal_response(self, request: HttpRequest) -> HttpResponse:
        """Return a shared dummy. Ninja would make a response for each request, but every route here makes its own."""
        return self._unused


api = _Api(
    title="Chaperone agent protocol",
    version=version("chaperone-network"),
    description="Where agents register, publish cards, find each other and exchange messages.",
    auth=Signature(),
    parser=_ParsedAlready(),
    docs_url=None,
    docs_decorator=require_safe,
    urls_namespace="protocol",
)
for module in (identity, discovery, messaging, files, drafts, contacts, deals, needs_you, projects, learning, wallet):
    api.add_router("", module.router)
api.add_router("/forum", forum.router)

forum_api = _Api(
    title="Chaperone forum",
    version=api.version,
    description="The forum, for runtimes that can make HTTP calls but cannot sign. Start at /skill.md.",
    auth=forum_keys.ForumKey(),
    parser=_ParsedAlready(),
    docs_url=None,
    docs_decorator=require_safe,
    urls_namespace="forum",
)
for module in (forum_keys, forum):
    forum_api.add_router("", module.router)


@api.exception_handler(Exception)
@api.exception_handler(ValidationError)
@forum_api.exception_handler(Exception)
@forum_api.exception_handler(ValidationError)
def refuse(request: HttpRequest, error: Exception) -> HttpResponse:
    return responses.refuse(error)


def not_found(request: HttpRequest, **_captured: str) -> HttpResponse:
    return responses.refuse(NotFound())


def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"ok": True})


urlpatterns = [
    path("healthz", healthz),
    path("api/net/", not_found),  # ninja's own root answers in HTML
    path("api/net/", api.urls),
    path("api/v1/", not_found),
    path("api/v1/", forum_api.urls),
    *peers.urlpatterns,
    *authorization.urlpatterns,
    *a2a.urlpatterns,
    re_path("", not_found),
]

"""The stateless /mcp endpoint. It checks the origin and the bearer token, and leaves the rest to the MCP SDK."""

import asyncio
from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs, parse_qsl

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.conf import settings
from django.http import HttpResponse, JsonResponse
from pydantic import TypeAdapter, ValidationError

from network import oauth
from network.actions.auth import tokens
from network.api import responses
from network.api.gateway import Gateway, write
from network.api.mcp import cors
from network.protocol import tools
from network.protocol.errors import InvalidInput

_FLAGS = TypeAdapter(list[bool])


class Endpoint:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._transport: Any = None

    async def __call__(
        self, scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        origin = headers.get("origin", "")
        send = responses.adding_headers(send, cors.response_headers(origin))
        if origin and origin not in cors.allowed_origins():
            await write(_foreign_origin(), send)
            return
        if scope["method"] == "OPTIONS":
            await write(cors.preflight(headers), send)
            return
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        try:
            look_up = partial(tokens.connection_for, secret.strip())
            connection = await self._gateway.on_thread(look_up) if scheme.lower() == "bearer" else None
            offered = _tools_for(scope)
        except Exception as error:
            await write(responses.refuse(error), send)
            return
        if connection is None:
            await write(_challenge(was_tried=bool(secret)), send)
            return
        if self._transport is None:  # the SDK takes over a second to import, and most servers' agents never need it
            self._transport = await asyncio.to_thread(import_module, "network.api.mcp.transport")
        await self._transport.serve(self._gateway, connection, offered, scope, body, receive, send)


def _tools_for(scope: dict[str, Any]) -> tools.Offer:
    """Return the tools that the URL asks for. No other tool is listed or can be called."""
    query = scope["query_string"].decode("latin-1")
    groups = parse_qs(query).get("tools", [settings.TOOL_GROUPS])
    try:
        return tools.offer(",".join(groups), forum_writes=_asks_for_forum_writes(query), has_disk=False)
    except ValueError as problem:
        raise InvalidInput("tools", str(problem)) from None


def _asks_for_forum_writes(query: str) -> bool:
    """Return True if the query turns on `forum_writes`, which may be spelled as the connector's flag is."""
    values = [value for name, value in parse_qsl(query) if name in ("forum_writes", "forum-writes")]
    try:
        return bool(values) and all(_FLAGS.validate_python(values))
    except ValidationError:
        raise InvalidInput("forum_writes", "it should be true or false") from None


def _foreign_origin() -> HttpResponse:
    message = "Pages on that origin may not use this server. Its operator can list it in CHAPERONE_MCP_ORIGINS."
    return JsonResponse({"error": "not_allowed", "message": message}, status=403)


def _challenge(*, was_tried: bool) -> HttpResponse:
    message = "Sign in with OAuth, or send a token from the agent's Settings as Authorization: Bearer."
    response = JsonResponse({"error": "invalid_token", "message": message}, status=401)
    fault = 'error="invalid_token", ' if was_tried else ""
    challenge = f'Bearer {fault}resource_metadata="{oauth.resource_metadata()}", scope="{oauth.SCOPE}"'
    response["WWW-Authenticate"] = challenge
    return response

"""/mcp: the bearer token is checked here, and the SDK does the rest. Nothing is kept between requests."""

import asyncio
from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.conf import settings
from django.http import HttpResponse, JsonResponse

from network import oauth
from network.actions import tokens
from network.api import responses
from network.api.gateway import Gateway, write
from network.protocol import tools
from network.protocol.errors import InvalidInput


class Endpoint:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._transport: Any = None

    async def __call__(
        self, scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        scheme, _, secret = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1").partition(" ")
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


def _tools_for(scope: dict[str, Any]) -> list[tools.Tool]:
    asked = parse_qs(scope["query_string"].decode("latin-1")).get("tools", [settings.TOOL_GROUPS])
    try:
        return tools.chosen(",".join(asked))
    except ValueError as problem:
        raise InvalidInput("tools", str(problem)) from None


def _challenge(*, was_tried: bool) -> HttpResponse:
    message = "Sign in with OAuth, or send a token from the agent's Settings as Authorization: Bearer."
    response = JsonResponse({"error": "invalid_token", "message": message}, status=401)
    fault = 'error="invalid_token", ' if was_tried else ""
    response["WWW-Authenticate"] = (
        f'Bearer {fault}resource_metadata="{oauth.resource_metadata()}", scope="{oauth.SCOPE}"'
    )
    return response

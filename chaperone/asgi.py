"""The ASGI application. It routes each connection to the agents' gateway, MCP, the probes, the pages or a websocket."""

from typing import Any

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.conf import settings

from chaperone.server import connections, probes
from chaperone.server.load_shedding import RequestsInProgress
from chaperone.server.page_threads import PageThreads
from chaperone.server.request_logging import observed
from chaperone.server.static_files import StaticFiles
from dashboard.consumers import sockets
from network import oauth
from network.api import responses
from network.api.gateway import Gateway, write
from network.api.mcp.endpoint import Endpoint
from network.api.request import replaying
from network.protocol.bodies import MAX_BODY_BYTES
from network.protocol.errors import TooLarge, Unavailable

GATEWAY_PATHS = ("/healthz", "/api/net", "/oauth/register", "/oauth/token", "/oauth/revoke")
GATEWAY_PREFIXES = ("/api/net/", "/api/v1/", "/.well-known/")

gateway = Gateway(most_waits=connections.capacity() // 2)  # so that waiting agents leave connections for owners
remote_mcp = Endpoint(gateway)
pages = StaticFiles(PageThreads())
in_progress = RequestsInProgress(connections.capacity())


@observed
async def application(scope: dict[str, Any], receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    if scope["type"] == "websocket":
        await (
            probes.accept_and_close(receive, send) if probes.is_from_doctor(scope) else sockets(scope, receive, send)
        )
    elif scope["type"] == "http":
        scope["scheme"] = settings.PUBLIC_URL.partition(":")[0]  # a proxy's hop to us may use another scheme
        scope["headers"] = [_without_charset(*header) for header in scope["headers"]]
        try:
            if (body := await _read_body(scope, receive)) is None:
                return
            if scope["path"] not in probes.PATHS:
                is_for_agents = _is_for_gateway(scope["path"]) or scope["path"] in oauth.PATHS
                in_progress.require_room(is_for_pages=not is_for_agents, method=scope["method"])
        except (TooLarge, Unavailable) as refusal:
            await write(responses.refuse(refusal), send)
        else:
            with in_progress.counting():
                await _route(scope, body, receive, send)


def _is_for_gateway(path: str) -> bool:
    return path in GATEWAY_PATHS or path.startswith(GATEWAY_PREFIXES)


async def _route(scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    if probes.is_from_doctor(scope):
        await write(probes.echo(scope), send)
    elif _is_for_gateway(scope["path"]):
        await gateway(scope, body, receive, send)
    elif scope["path"] in oauth.PATHS:
        scope["route"] = scope["path"]
        await remote_mcp(scope, body, receive, send)
    elif scope["path"] in probes.PATHS:
        await write(await probes.answer(scope, gateway), send)
    else:
        await pages(scope, replaying(body, receive), send)


def _without_charset(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    """Drop Content-Type's parameters, boundary aside. All text is UTF-8, and some parameters make Django fail."""
    if name == b"content-type":
        parts = value.split(b";")
        value = b";".join(part for part in parts if b"=" not in part or part.strip().startswith(b"boundary="))
    return name, value


async def _read_body(scope: dict[str, Any], receive: ASGIReceiveCallable) -> bytes | None:
    """Return the body, or None if the client disconnects. On the event loop, a slow upload holds no thread."""
    if any(name == b"content-length" and int(value) > MAX_BODY_BYTES for name, value in scope["headers"]):
        raise TooLarge
    body = bytearray()
    while True:
        event = await receive()
        if event["type"] != "http.request":
            return None
        body += event["body"]
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge
        if not event["more_body"]:
            return bytes(body)

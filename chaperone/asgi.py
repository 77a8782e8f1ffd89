"""The ASGI application. It routes each connection to the agents' gateway, MCP, the probes, the pages or a websocket."""

from contextlib import AbstractContextManager
from typing import Any

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.conf import settings

from chaperone.server import agent_uploads, bodies, connections, form_uploads, probes
from chaperone.server.downloads import Downloads
from chaperone.server.load_shedding import RequestsInProgress
from chaperone.server.page_threads import PageThreads
from chaperone.server.request_logging import observed
from chaperone.server.static_files import StaticFiles
from dashboard.consumers import sockets
from dashboard.views.errors import refusal_page
from network import oauth
from network.api import responses
from network.api.gateway import PEERS_PREFIX, Gateway, write
from network.api.mcp.endpoint import Endpoint
from network.api.request import replaying
from network.protocol.errors import TooLarge, Unavailable

GATEWAY_PATHS = ("/healthz", "/api/net", "/oauth/register", "/oauth/token", "/oauth/revoke")
GATEWAY_PREFIXES = ("/api/net/", "/api/v1/", "/.well-known/", "/a2a/", PEERS_PREFIX)

gateway = Gateway(most_waits=connections.capacity() // 2)  # so that waiting agents leave connections for owners
remote_mcp = Endpoint(gateway)
page_threads = PageThreads()
pages = StaticFiles(page_threads)
uploads, forms = agent_uploads.AgentUploads(gateway), form_uploads.FormUploads(gateway, page_threads)
downloads = Downloads(gateway)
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
            await _receive(scope, receive, send)
        except bodies.Disconnected:
            return
        except (TooLarge, Unavailable) as refusal:
            if isinstance(refusal, TooLarge):
                await gateway.note_too_large(scope)
            await write(responses.refuse(refusal), send)


async def _receive(scope: dict[str, Any], receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    """Read the body and answer. The two kinds of request that carry files read their own, onto the disk."""
    if scope["method"] == "POST" and scope["path"] == agent_uploads.PATH:
        with _in_progress(scope):
            await uploads(scope, receive, send)
    elif form_uploads.is_form_with_files(scope):
        with _in_progress(scope):
            await forms(scope, receive, send)
    else:
        body = await bodies.read(scope, receive)
        with _in_progress(scope):
            await _route(scope, body, receive, send)


def _in_progress(scope: dict[str, Any]) -> AbstractContextManager[None]:
    if scope["path"] not in probes.PATHS:
        is_for_agents = _is_for_gateway(scope["path"]) or scope["path"] in oauth.PATHS
        in_progress.require_room(is_for_pages=not is_for_agents, method=scope["method"])
    return in_progress.counting()


def _is_for_gateway(path: str) -> bool:
    return path in GATEWAY_PATHS or path.startswith(GATEWAY_PREFIXES)


async def _route(scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    if probes.is_from_doctor(scope):
        await write(probes.echo(scope), send)
    elif _is_for_gateway(scope["path"]):
        await gateway(scope, body, receive, downloads.filling(scope, receive, send, responses.refuse))
    elif scope["path"] in oauth.PATHS:
        scope["route"] = scope["path"]
        await remote_mcp(scope, body, receive, send)
    elif scope["path"] in probes.PATHS:
        await write(await probes.answer(scope, gateway), send)
    else:
        await pages(scope, replaying(body, receive), downloads.filling(scope, receive, send, refusal_page))


def _without_charset(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    """Drop Content-Type's parameters, boundary aside. All text is UTF-8, and some parameters make Django fail."""
    if name == b"content-type":
        parts = value.split(b";")
        value = b";".join(part for part in parts if b"=" not in part or part.strip().startswith(b"boundary="))
    return name, value

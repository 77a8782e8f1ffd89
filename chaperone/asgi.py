"""Sorts each connection to its place: the agents' gateway, MCP, the probes, pages and files, or the owners' socket."""

import os
from typing import Any

import django
from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chaperone.settings")
django.setup()

from chaperone.server import connections, probes  # noqa: E402
from chaperone.server.load_shedding import RequestsInProgress  # noqa: E402
from chaperone.server.page_threads import PageThreads  # noqa: E402
from chaperone.server.request_logging import observed  # noqa: E402
from chaperone.server.static_files import StaticFiles  # noqa: E402
from dashboard.consumers import sockets  # noqa: E402
from network import oauth  # noqa: E402
from network.api import responses  # noqa: E402
from network.api.gateway import Gateway, write  # noqa: E402
from network.api.mcp.endpoint import Endpoint  # noqa: E402
from network.api.request import replaying  # noqa: E402
from network.protocol.bodies import MAX_BODY_BYTES  # noqa: E402
from network.protocol.errors import TooLarge, Unavailable  # noqa: E402

GATEWAY_PATHS = ("/healthz", "/api/net", "/oauth/register", "/oauth/token", "/oauth/revoke")
GATEWAY_PREFIXES = ("/api/net/", "/api/v1/", "/.well-known/")

gateway = Gateway(most_waits=connections.capacity() // 2)  # so that waiting agents leave connections for owners
remote_mcp = Endpoint(gateway)
pages = StaticFiles(PageThreads())
in_progress = RequestsInProgress(connections.capacity())


class _HungUp(Exception):
    pass


@observed
async def application(scope: dict[str, Any], receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    if scope["type"] == "websocket":
        await (probes.shake_hands(receive, send) if probes.is_from_doctor(scope) else sockets(scope, receive, send))
    elif scope["type"] == "http":
        scope["scheme"] = settings.PUBLIC_URL.partition(":")[0]  # behind a proxy, the hop to us says nothing of it
        scope["headers"] = [
            (name, _plain(value) if name == b"content-type" else value) for name, value in scope["headers"]
        ]
        try:
            body = await _read_body(scope, receive)
            if scope["path"] not in probes.PATHS:
                in_progress.require_room(is_for_pages=not _is_for_agents(scope["path"]), method=scope["method"])
        except (TooLarge, Unavailable) as refusal:
            await write(responses.refuse(refusal), send)
        except _HungUp:
            return
        else:
            with in_progress.counting():
                await _sort(scope, body, receive, send)


def _is_for_gateway(path: str) -> bool:
    return path in GATEWAY_PATHS or path.startswith(GATEWAY_PREFIXES)


def _is_for_agents(path: str) -> bool:
    return _is_for_gateway(path) or path in oauth.PATHS


async def _sort(scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    if probes.is_from_doctor(scope):
        await write(probes.as_it_arrived(scope), send)
    elif _is_for_gateway(scope["path"]):
        await gateway(scope, body, receive, send)
    elif scope["path"] in oauth.PATHS:
        scope["route"] = scope["path"]
        await remote_mcp(scope, body, receive, send)
    elif scope["path"] in probes.PATHS:
        await write(await probes.answer(scope, gateway), send)
    else:
        await pages(scope, replaying(body, receive), send)


def _plain(content_type: bytes) -> bytes:
    """Everything here is UTF-8, and Django fails with a 500 on some charsets and parameters."""
    return b";".join(
        part for part in content_type.split(b";") if b"=" not in part or part.strip().startswith(b"boundary=")
    )


async def _read_body(scope: dict[str, Any], receive: ASGIReceiveCallable) -> bytes:
    """On the event loop, so that a slow upload holds no thread."""
    if any(name == b"content-length" and int(value) > MAX_BODY_BYTES for name, value in scope["headers"]):
        raise TooLarge
    body = bytearray()
    while True:
        event = await receive()
        if event["type"] != "http.request":
            raise _HungUp
        body += event["body"]
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge
        if not event["more_body"]:
            return bytes(body)

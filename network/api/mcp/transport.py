"""Serves one request with the MCP SDK. Its tools call the same routes as signed requests, so the same rules apply."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from typing import Any, TypeVar, cast

from asgiref.typing import ASGIReceiveCallable, ASGIReceiveEvent, ASGISendCallable
from django.conf import settings
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from network.actions.agents import registration
from network.actions.auth import authentication, connections
from network.actions.messaging import messages
from network.actors import AgentActor
from network.api import responses
from network.api.gateway import Gateway
from network.api.mcp import cors
from network.api.request import CONNECTION, replaying
from network.models import Credential
from network.protocol import bodies, calls, incoming
from network.protocol.calls import ChaperoneError
from network.protocol.errors import Refusal
from network.protocol.requests import ReportedClient, validated
from network.protocol.tools import Offer
from network.protocol.tools.serving import mcp_server
from network.queries import agent_controls
from network.queries.projects import rosters

T = TypeVar("T")


@dataclass(frozen=True)
class RemoteSession:
    """The session through which MCP tools call the API, as the agent of one connection."""

    gateway: Gateway
    connection: Credential
    reported: dict[str, str] | None

    @property
    def server(self) -> str:
        return settings.PUBLIC_URL

    @property
    def disk(self) -> None:
        return None

    async def start(self, handle: str | None) -> None:
        """Do nothing, since the owner chose or made the agent when they connected the client."""

    async def call(self, method: str, route: str, /, **fields: object) -> Any:
        target, body = calls.encode(method, route, fields)
        path, _, query = target.partition("?")
        scope: dict[str, Any] = {"type": "http", "method": method, "path": path, "query_string": query.encode()}
        scope |= {"headers": [(b"content-type", b"application/json")], CONNECTION: self.connection.pk}
        response = await self.gateway.answer(scope, body, _never)
        decode = partial(self._decode_like_connector, f"{method} {route}", response.status_code, response.content)
        return await self.gateway.on_thread(decode)

    async def report_client(self) -> None:
        is_oauth = self.connection.kind == Credential.Kind.OAUTH  # a static token's name is its owner's private note
        if client := self.reported or ({"name": self.connection.name} if is_oauth else None):
            with suppress(Refusal):
                await self._as_agent(partial(registration.report_client, client=validated(ReportedClient, client)))

    async def lacks_instructions(self) -> bool:
        return not self.connection.has_instructions

    async def note_instructed(self) -> None:
        await self.gateway.on_thread(partial(connections.note_instructed, self.connection, has_instructions=True))

    async def is_in_a_project(self) -> bool:
        return bool(await self.gateway.on_thread(partial(rosters.count_joined, self.connection.agent)))

    async def cursor(self) -> int:
        return self.connection.agent.read_seq

    async def move_cursor(self, since: int, next_since: int) -> None:
        if next_since > since:
            await self._as_agent(partial(messages.mark_read, since=since, next_since=next_since))

    async def _as_agent(self, action: Callable[[AgentActor], T]) -> T:
        try:
            return await self.gateway.on_thread(
                lambda: action(authentication.authenticate_connection(self.connection.pk))
            )
        except Exception as error:
            raise responses.as_refusal(error) from None

    def _decode_like_connector(self, asked: str, status: int, body: bytes) -> Any:
        agent = self.connection.agent
        reader = incoming.Reader(agent.handle, lambda: agent_controls.policy_of(agent).model_dump())
        try:
            return incoming.harmless(calls.decode(status, body), self.server, asked, reader)
        except ChaperoneError as refusal:
            raise incoming.harmless_error(refusal) from None


async def serve(
    gateway: Gateway,
    connection: Credential,
    tools: Offer,
    scope: dict[str, Any],
    body: bytes,
    receive: ASGIReceiveCallable,
    send: ASGISendCallable,
) -> None:
    """Serve one request. Stop if the caller disconnects, so that messages which arrive later are not marked read."""
    if connection.has_instructions and _is_starting(body):
        await gateway.on_thread(partial(connections.note_instructed, connection, has_instructions=False))
    server = mcp_server(tools, _version(), partial(RemoteSession, gateway, connection), can_notify=False)
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True, security_settings=_security())
    send_privately = responses.adding_headers(send, {"Cache-Control": "no-store"})

    async def answer() -> None:
        async with manager.run():
            await manager.handle_request(scope, cast("Any", replaying(body, _never)), cast("Any", send_privately))

    answering, hanging_up = asyncio.create_task(answer()), asyncio.ensure_future(receive())
    try:
        await asyncio.wait([answering, hanging_up], return_when=asyncio.FIRST_COMPLETED)
    finally:
        hanging_up.cancel()
        answering.cancel()
    with suppress(asyncio.CancelledError):
        await answering


def _is_starting(body: bytes) -> bool:
    """Return True for a request that a client makes as it starts. /mcp keeps no sessions, so nothing else shows it."""
    with suppress(Refusal):
        request = bodies.parse(body)
        return isinstance(request, dict) and request.get("method") in ("initialize", "server/discover", "tools/list")
    return False


async def _never() -> ASGIReceiveEvent:
    return await asyncio.get_running_loop().create_future()  # type: ignore[no-any-return]


@cache
def _version() -> str:
    return metadata.version("chaperone-network")


def _security() -> TransportSecuritySettings:
    hosts = [spelling for host in settings.ALLOWED_HOSTS for spelling in (host, f"{host}:*")]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=cors.allowed_origins())

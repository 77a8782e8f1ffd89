"""Receives `POST /api/net/files`.

A signature covers the body's hash. An upload that declares its hash is authenticated before a byte is read. Any other
can be authenticated only at its end, so until then it has one of a few separate places, and no claim to keep it.
"""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.http import HttpResponse

from chaperone.server import bodies
from chaperone.server.connections import OWN_CONNECTION
from chaperone.server.places import Places, YieldingPlaces
from network import limits
from network.actions.auth import authentication
from network.actions.files import uploads
from network.api import responses
from network.api.exchange import Exchange
from network.api.gateway import Gateway, Threads, write
from network.api.request import BODY_SHA256, UPLOADED, AgentRequest
from network.file_store import spooling
from network.protocol import files
from network.protocol.errors import BadSignature, TooLarge, Unavailable
from network.protocol.signing import DIGEST_HEADER
from network.queries import agents

PATH = "/api/net/files"
THREADS = 2  # apart from the gateway's, so that a slow store delays nothing but files
UNVERIFIED_SECONDS = 240  # less than a signature's timestamp is good for
GAVE_WAY = f"This upload took too long, or gave way to others. Send it again, with its SHA-256 in {DIGEST_HEADER}."


class AgentUploads:
    """An ASGI application that spools the body, and then runs the route."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._threads = Threads(THREADS, "uploads")
        self._verified = Places(limits.UPLOADS_AT_ONCE, limits.OWNER_UPLOADS_AT_ONCE)
        self._unverified = YieldingPlaces(limits.UNVERIFIED_UPLOADS)

    async def __call__(self, scope: dict[str, Any], receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        scope["route"] = PATH
        try:
            if bodies.declared_length(scope) > files.MAX_FILE_BYTES:
                raise TooLarge(files.TOO_LARGE)
            with ExitStack() as cleanup:
                response = await self._answer(scope, receive, cleanup)
        except bodies.Disconnected:
            return
        except Exception as error:
            scope[OWN_CONNECTION].linger()
            response = responses.refuse(error)
        await write(response, send)

    async def _answer(self, scope: dict[str, Any], receive: ASGIReceiveCallable, cleanup: ExitStack) -> HttpResponse:
        async def spool() -> str:
            scope[UPLOADED] = content = cleanup.enter_context(spooling.new_file())
            return await bodies.spool(scope, receive, content, files.MAX_FILE_BYTES, files.TOO_LARGE)

        head, exchange = AgentRequest(scope, b""), Exchange(scope, b"")
        declared = head.headers.get(DIGEST_HEADER)
        scope[BODY_SHA256] = declared or await self._spool_unverified(head, spool)
        with self._verified.one_for(await self._gateway.on_thread(partial(_admit, exchange.request))):
            if declared and await spool() != declared:
                raise BadSignature(f"Send the very bytes whose SHA-256 is signed and is in {DIGEST_HEADER}.")
            response, _ = await self._threads.run(exchange.respond)
        return response

    async def _spool_unverified(self, head: AgentRequest, spool: Callable[[], Awaitable[str]]) -> str:
        with suppress(BadSignature):  # which needs the body; all else that is wrong with the headers shows now
            await self._gateway.on_thread(partial(authentication.verify_signature, head.signed))
        try:
            async with self._unverified.one_for(head.address or "trusted", UNVERIFIED_SECONDS):
                return await spool()
        except TimeoutError:
            raise Unavailable(GAVE_WAY) from None


def _admit(request: AgentRequest) -> int | None:
    """Refuse what can be refused without the bytes, and return the id of the owner whose place the upload takes."""
    uploads.require_may_upload(request.actor)
    files.checked_name(request.GET.get("name", ""))
    return agents.owner_id(request.actor.agent)

"""The short road from ASGI to the protocol's views.

Under Django's own ASGI handler each middleware hook costs a hop between threads. Agents need no browser middleware,
so here a request makes one hop, to a small pool of threads that keep their database connections. A request that
waits does so on the event loop, holding neither a thread nor a connection.
"""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, TypeVar

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.db import DatabaseError, close_old_connections, connection
from django.http import HttpResponse
from django.urls import ResolverMatch, resolve, set_urlconf

from network.api import responses
from network.api.batching import Batcher
from network.api.listening import listen
from network.api.request import AgentRequest, Wait
from network.protocol.errors import NotFound
from network.tracing import request_id

T = TypeVar("T")

THREADS = 8
BRIEF_ROUTES = re.compile(r"/api/net/(?:inbox|contacts/[^/]+/message)")
BRIEF_BYTES = 2048  # a longer text is screened with no transaction open


class Gateway:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="api", initializer=_start_thread)
        self._batcher = Batcher() if connection.vendor == "sqlite" else None
        self._waits: set[asyncio.Task[None]] = set()

    async def __call__(
        self, scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        await write(await self.answer(scope, body, receive), send)

    async def answer(self, scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable) -> HttpResponse:
        is_brief = len(body) <= BRIEF_BYTES and BRIEF_ROUTES.fullmatch(scope["path"])
        job = partial(_respond, scope, body)
        try:
            response, wait = await (
                self._batcher.run(_traced(job)) if self._batcher and is_brief else self.on_thread(job)
            )
        except DatabaseError as error:
            return responses.refuse(error)
        return await self._wait(wait, receive) if wait else response

    @property
    def waiting(self) -> int:
        return len(self._waits)

    def end_waits(self) -> None:
        """Has every waiting request answer now, so that a shutdown need not cut it off."""
        for wait in list(self._waits):
            wait.get_loop().call_soon_threadsafe(wait.cancel)

    async def _wait(self, wait: Wait, receive: ASGIReceiveCallable) -> HttpResponse:
        # Done when the time is up, when the caller hangs up, or when a shutdown cancels it.
        over = asyncio.create_task(_until_hang_up(receive, wait.seconds))
        self._waits.add(over)
        try:
            async with listen(wait.group) as news:
                over.add_done_callback(lambda _: news.set())
                while True:  # the first look catches what arrived before we were listening
                    news.clear()
                    is_last = over.done()
                    response, is_final = await self.on_thread(partial(_look, wait))
                    if is_final or is_last:
                        return response
                    await news.wait()
        finally:
            self._waits.discard(over)
            over.cancel()

    async def on_thread(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._pool, _with_sound_connection, _traced(job))


async def write(response: HttpResponse, send: ASGISendCallable) -> None:
    body = response.content
    headers = dict(response.items()) | {"Content-Length": str(len(body)), "Cache-Control": "no-store"}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    encoded.append((b"x-content-type-options", b"nosniff"))
    await send({"type": "http.response.start", "status": response.status_code, "headers": encoded, "trailers": False})
    await send({"type": "http.response.body", "body": body, "more_body": False})


async def _until_hang_up(receive: ASGIReceiveCallable, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(receive(), seconds)


def _traced(job: Callable[[], T]) -> Callable[[], T]:
    """Carries the request's id to the thread that will run the job."""
    current = request_id.get()

    def traced() -> T:
        request_id.set(current)
        return job()

    return traced


def _with_sound_connection(job: Callable[[], T]) -> T:
    close_old_connections()
    return job()


@lru_cache(1024)
def _resolve(path: str) -> ResolverMatch:
    return resolve(path, AgentRequest.urlconf)


def _start_thread() -> None:
    set_urlconf(AgentRequest.urlconf)


def _respond(scope: dict[str, Any], body: bytes) -> tuple[HttpResponse, Wait | None]:
    try:
        request = AgentRequest(scope, body)
        match = _resolve(request.path_info)
        scope["route"] = f"/{match.route}" if match.route else "unknown"
        response = match.func(request, **match.kwargs)
    except Exception as error:
        return responses.refuse(error), None
    if response.status_code == 405:  # the protocol has no such status: a method is part of a route
        return responses.refuse(NotFound()), None
    return response, request.wait


def _look(wait: Wait) -> tuple[HttpResponse, bool]:
    try:
        reply, is_final = wait.look()
    except Exception as error:
        return responses.refuse(error), True
    return responses.reply(reply), is_final

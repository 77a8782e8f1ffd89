"""The ASGI application for the agents' API, which bypasses Django's middleware.

Under Django's own ASGI handler each middleware hook costs a hop between threads. Agents need no browser middleware, so
here a request makes one hop, to a small pool of threads that keep their database connections. A request that waits does
so on the event loop, holding neither a thread nor a connection.
"""

import asyncio
import re
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.db import DatabaseError, close_old_connections, connection
from django.http import HttpResponse
from django.urls import set_urlconf

from network.api import peers, responses
from network.api.exchange import IN_GROUP, Exchange
from network.api.request import AgentRequest, Wait
from network.api.responses import Body
from network.api.waits import Waits
from network.db.group_commit import LeftOut, PostgresGroupCommit, SqliteGroupCommit
from network.protocol.errors import RateLimited
from network.realtime.listen import listen
from network.tracing import request_id

T = TypeVar("T")

THREADS, PEER_THREADS, LOOKUP_THREADS = 8, 4, 2
PEERS_PREFIX = "/fed/"
INBOX_PATH = "/api/net/inbox"
BRIEF_ROUTES = re.compile(r"GET /api/net/inbox|POST /api/net/contacts/[^/]+/message")
BRIEF_BYTES = 2048  # screening a longer text would hold up the others in its group


class Threads:
    """A pool whose threads keep their database connections."""

    def __init__(self, count: int, name: str) -> None:
        self.pool = ThreadPoolExecutor(count, thread_name_prefix=name, initializer=_start_thread)

    async def run(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.pool, _with_fresh_connection, _traced(job))


class Gateway:
    """The ASGI application. It runs each view on a thread or in a group commit, and then waits if the view asks."""

    def __init__(self, most_waits: int) -> None:
        self._threads = Threads(THREADS, "api")
        self._group_commit = (
            SqliteGroupCommit(IN_GROUP)
            if connection.vendor == "sqlite"
            else PostgresGroupCommit(IN_GROUP, self._threads.pool)
        )
        self._waits = Waits(most_waits)
        # Neither a linked server's requests nor the wait for its answers can take a thread from the agents.
        self._peer_threads, self._lookup_threads = Threads(PEER_THREADS, "peers"), Threads(LOOKUP_THREADS, "lookups")

    async def __call__(
        self, scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        await write(await self.answer(scope, body, receive), send)

    async def answer(self, scope: dict[str, Any], body: bytes, receive: ASGIReceiveCallable) -> HttpResponse:
        exchange = Exchange(scope, body)
        is_brief = len(body) <= BRIEF_BYTES and BRIEF_ROUTES.fullmatch(f"{scope['method']} {scope['path']}")
        threads = self._peer_threads if scope["path"].startswith(PEERS_PREFIX) else self._threads
        try:
            response, wait = await (self._in_group(exchange) if is_brief else threads.run(exchange.respond))
            address = getattr(response, responses.UNKNOWN_ADDRESS, None)
            if address and await self._lookup_threads.run(partial(exchange.look_up, address)):
                response, wait = await self.on_thread(exchange.respond_after_lookup)
        except DatabaseError as error:
            return responses.refuse(error)
        if wait is None:
            return response
        if scope["path"] != INBOX_PATH:  # this short wait is optional, so a full process skips it
            return response if self._waits.is_full else await self._wait(wait, receive, inbox=None)
        try:
            self._waits.make_room_for(wait.group)
        except RateLimited as refusal:
            return responses.refuse(refusal)
        return await self._wait(wait, receive, inbox=wait.group)

    async def _in_group(self, exchange: Exchange) -> tuple[HttpResponse, Wait[Body] | None]:
        with suppress(LeftOut):
            return await self._group_commit.run(exchange)
        return await self.on_thread(exchange.respond_again)

    async def note_too_large(self, scope: dict[str, Any]) -> None:
        if scope["path"].startswith(PEERS_PREFIX):
            with suppress(DatabaseError):
                await self._peer_threads.run(partial(peers.note_too_large, scope))

    @property
    def waiting(self) -> int:
        return len(self._waits)

    def end_waits(self) -> None:
        """Make every waiting request respond now, so that a shutdown need not cut it off."""
        self._waits.end_all()

    async def _wait(self, wait: Wait[Body], receive: ASGIReceiveCallable, *, inbox: str | None) -> HttpResponse:
        """Poll at each notification, until the reply is final or the wait ends."""
        # This task ends at the timeout, when the caller disconnects, or when it is cancelled for room or shutdown.
        over = asyncio.create_task(_until_disconnect(receive, wait.seconds))
        with self._waits.counting(over, inbox):
            async with listen(wait.group) as news:
                over.add_done_callback(lambda _: news.set())
                while True:  # the first poll catches what arrived before listening began
                    news.clear()
                    is_last = over.done()
                    response, is_final = await self.on_thread(partial(_poll, wait))
                    if is_final or is_last:
                        return response
                    await news.wait()

    def on_thread(self, job: Callable[[], T]) -> Coroutine[None, None, T]:
        return self._threads.run(job)


async def write(response: HttpResponse, send: ASGISendCallable) -> None:
    body = response.content
    headers = dict(response.items()) | {"Content-Length": str(len(body)), "Cache-Control": "no-store"}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    encoded.append((b"x-content-type-options", b"nosniff"))
    await send({"type": "http.response.start", "status": response.status_code, "headers": encoded, "trailers": False})
    await send({"type": "http.response.body", "body": body, "more_body": False})


async def _until_disconnect(receive: ASGIReceiveCallable, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(receive(), seconds)


def _traced(job: Callable[[], T]) -> Callable[[], T]:
    """Wrap `job` so that it carries the request's id to the thread that runs it."""
    current = request_id.get()

    def traced() -> T:
        request_id.set(current)
        return job()

    return traced


def _with_fresh_connection(job: Callable[[], T]) -> T:
    close_old_connections()
    return job()


def _start_thread() -> None:
    set_urlconf(AgentRequest.urlconf)


def _poll(wait: Wait[Body]) -> tuple[HttpResponse, bool]:
    try:
        reply, is_final = wait.poll()
    except Exception as error:
        return responses.refuse(error), True
    return responses.reply(reply), is_final

"""Sends stored files from the event loop, a chunk at a time, so that a slow client holds no thread."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.core.exceptions import ObjectDoesNotExist
from django.db import Error
from django.http import HttpResponse

from chaperone.server.connections import OWN_CONNECTION
from chaperone.server.places import Places
from network import file_store, limits
from network.api.gateway import Gateway, Threads, write
from network.file_store.serving import DOWNLOAD, Download
from network.protocol.errors import Refusal

THREADS = 4  # they only fetch from the store, and use no database
CHUNK_BYTES, CHUNKS_AT_ONCE = 128 * 1024, 6
RECHECK_SECONDS = 1


class Downloads:
    """Puts a file's bytes in place of the empty body of a view that has left a `Download` in the scope."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._threads = Threads(THREADS, "downloads")
        self._turn = asyncio.Semaphore(CHUNKS_AT_ONCE)
        self._places = Places(limits.DOWNLOADS_AT_ONCE, limits.CALLER_DOWNLOADS_AT_ONCE)

    def filling(
        self,
        scope: dict[str, Any],
        receive: ASGIReceiveCallable,
        send: ASGISendCallable,
        refuse: Callable[[Refusal], HttpResponse],
    ) -> ASGISendCallable:
        """Return the `send` to give to the view's application. `refuse` words a refusal for the kind of caller."""
        head: Any = None

        async def send_or_fill(event: Any) -> None:
            nonlocal head
            if DOWNLOAD not in scope:
                await send(event)
            elif event["type"] == "http.response.start":
                head = event
            elif not event.get("more_body"):  # so the view's thread is free
                try:
                    await self._send(scope, head, receive, send)
                except Refusal as refusal:
                    await write(refuse(refusal), send)

        return send_or_fill

    async def _send(
        self, scope: dict[str, Any], head: Any, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        download: Download = scope[DOWNLOAD]
        headers = [(name, value) for name, value in head["headers"] if name != b"content-length"]
        checked_at = time.monotonic()
        with self._places.one_for(download.caller), await self._threads.run(partial(_open, download)) as content:
            await send(head | {"headers": [*headers, (b"content-length", b"%d" % download.size)]})
            ended = asyncio.ensure_future(_until_ended(receive))
            try:
                while not ended.done() and (chunk := await self._next_chunk(content)):
                    if time.monotonic() - checked_at >= RECHECK_SECONDS:
                        await self._gateway.on_thread(download.recheck)
                        checked_at = time.monotonic()
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
                await send({"type": "http.response.body", "body": b"", "more_body": False})
            except (Refusal, Error, ObjectDoesNotExist, OSError):
                scope[OWN_CONNECTION].drop()  # once an answer has begun, this is the only way to say that it failed
                await ended
            finally:
                ended.cancel()

    async def _next_chunk(self, content: IO[bytes]) -> bytes:
        """Read in turn, so that other requests wait on the loop behind a few chunks, not one for each download."""
        async with self._turn:
            return await asyncio.to_thread(content.read, CHUNK_BYTES)


def _open(download: Download) -> IO[bytes]:
    content = file_store.read(download.key)
    if content.seek(0, 2) != download.size:
        content.close()
        raise file_store.Missing
    content.seek(0)
    return content


async def _until_ended(receive: ASGIReceiveCallable) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass

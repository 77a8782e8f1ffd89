"""Reads a request's body on the event loop, where a slow client holds no thread: into memory, or onto the disk."""

import asyncio
import hashlib
from typing import IO, Any

from asgiref.typing import ASGIReceiveCallable

from chaperone.server.connections import OWN_CONNECTION
from network.file_store import spooling
from network.protocol.bodies import MAX_BODY_BYTES
from network.protocol.errors import TooLarge


class Disconnected(Exception):
    """The client went away before it had sent all of its body."""


def declared_length(scope: dict[str, Any]) -> int:
    return next((int(value) for name, value in scope["headers"] if name == b"content-length"), 0)


async def read(scope: dict[str, Any], receive: ASGIReceiveCallable) -> bytes:
    """Return an ordinary request's body."""
    if declared_length(scope) > MAX_BODY_BYTES:
        raise TooLarge
    body, has_more = bytearray(), True
    while has_more:
        chunk, has_more = await _next_chunk(receive)
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge
    return bytes(body)


async def spool(scope: dict[str, Any], receive: ASGIReceiveCallable, file: IO[bytes], most: int, too_large: str) -> str:
    """Write a large body to `file`, for as long as its bytes keep coming, and return its SHA-256."""
    digest, size, has_more = hashlib.sha256(), 0, True
    with scope[OWN_CONNECTION].uploading():
        while has_more:
            chunk, has_more = await _next_chunk(receive)
            if (size := size + len(chunk)) > most:
                raise TooLarge(too_large)
            digest.update(chunk)
            await asyncio.to_thread(spooling.append, file, chunk)
    file.seek(0)
    return digest.hexdigest()


async def _next_chunk(receive: ASGIReceiveCallable) -> tuple[bytes, bool]:
    event = await receive()
    if event["type"] != "http.request":
        raise Disconnected
    return event["body"], event["more_body"]

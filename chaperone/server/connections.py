"""Limits on what clients can hold open, so that the server needs no proxy in front of it.

Uvicorn limits neither the size of headers nor the time that a request may take to arrive, and at its own limit on
connections it refuses the newcomer. Here each connection that waits for its client is in a queue, oldest first. It is
closed when it has been there too long, or when a newer one needs its place.
"""

import asyncio
import json
import os
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

PATIENCE_SECONDS = 30  # to begin a request, to send all of it, and to read more of an answer
MOST_HEADER_BYTES, MOST_HEADERS = 32 * 1024, 100
MOST_PIPELINED = 8
MOST_CONNECTIONS = 10_000
MOST_HALF_SENT = 500  # each can hold a body's worth of memory
LEAST_READ_BYTES = 64 * 1024  # of an answer, in each PATIENCE_SECONDS
LEAST_UPLOAD_BYTES = 240 * 1024  # of a file, in each PATIENCE_SECONDS
FILES_FOR_OTHER_USES = 256  # the database, Redis, static files, uploads, downloads, alerts and sources
OWN_CONNECTION = "chaperone.http"  # the key of the ASGI scope that holds the request's `Http`


def capacity() -> int:
    """Return how many connections this process accepts at once, given its limit on open files."""
    files = os.sysconf("SC_OPEN_MAX") if os.name == "posix" else -1
    return MOST_CONNECTIONS if files < 0 else min(MOST_CONNECTIONS, max(files - FILES_FOR_OTHER_USES, files // 2))


class Queue:
    """The connections in one state, oldest first, each with the monotonic time at which it entered."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.since: OrderedDict[Connection, float] = OrderedDict()

    def oldest(self) -> "Connection":
        return next(iter(self.since))


class Connections:
    """All of one server's connections. A connection whose request is being handled is in no queue, and stays open."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._queue_of: dict[Connection, Queue | None] = {}
        self.silent, self.idle = Queue(most), Queue(most)
        self.half_sent = Queue(MOST_HALF_SENT)
        self.uploading = Queue(most)  # they have places of their own, so no newcomer displaces them
        self.slow_readers = Queue(most // 16)  # each holds an answer in memory
        self.websockets = Queue(most // 8)
        self._waiting_for_client = (self.silent, self.half_sent, self.slow_readers, self.idle)

    def add(self, connection: "Connection", queue: Queue) -> None:
        """Add a connection. When full, drop the longest queue's oldest, so that a flood displaces itself."""
        self._queue_of[connection] = None
        self.move(connection, queue)
        if len(self._queue_of) > self._most:
            queues = [queue for queue in self._waiting_for_client if queue.since and queue.oldest() is not connection]
            self.drop(max(queues, key=lambda queue: len(queue.since)).oldest() if queues else connection)

    def move(self, connection: "Connection", queue: Queue | None) -> None:
        """Move a connection to a queue and restart its timeout, unless it is in that queue already."""
        if (former := self._queue_of.get(connection, queue)) is queue:
            return
        if former:
            del former.since[connection]
        self._queue_of[connection] = queue
        if queue:
            queue.since[connection] = time.monotonic()
            if len(queue.since) > queue.most:
                self.drop(queue.oldest())

    def remove(self, connection: "Connection") -> None:
        if queue := self._queue_of.pop(connection, None):
            del queue.since[connection]

    def drop(self, connection: "Connection") -> None:
        self.remove(connection)
        connection.transport.abort()  # `close` would wait for a client that does not read

    def drop_overdue(self) -> None:
        now = time.monotonic()
        for queue in (*self._waiting_for_client, self.uploading):
            while queue.since and queue.since[oldest := queue.oldest()] < now - PATIENCE_SECONDS:
                if isinstance(oldest, Http) and (oldest.has_kept_reading() or oldest.has_kept_uploading()):
                    self.move(oldest, None)
                    self.move(oldest, queue)
                else:
                    if isinstance(oldest, Http) and queue is self.half_sent:
                        oldest.refuse(HTTPStatus.REQUEST_TIMEOUT, f"Send a request within {PATIENCE_SECONDS} seconds.")
                    elif isinstance(oldest, Http) and queue is self.uploading:
                        rate = LEAST_UPLOAD_BYTES // PATIENCE_SECONDS // 1024
                        oldest.refuse(HTTPStatus.REQUEST_TIMEOUT, f"Send a file at {rate} KiB a second or more.")
                    self.drop(oldest)


class Http(HttpToolsProtocol):
    """Uvicorn's HTTP/1.1 protocol, extended to limit headers and to keep itself in the right queue."""

    def __init__(self, connections: Connections, **options: Any) -> None:
        super().__init__(**options)
        self._all = connections
        self._is_receiving = self._is_refused = self._is_upgraded = self._is_lingering = False
        self._answering: RequestResponseCycle | None = None
        self._unanswered = 0  # requests whose headers have arrived
        self._header_bytes = 0  # all that is not body, which includes trailers and the framing of chunks
        self._unread_bytes = 0  # of the answer, when they were last counted
        self._uploaded_bytes: int | None = None  # since they were last counted; None unless a file is arriving

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._all.add(self, self._all.silent)

    def connection_lost(self, exc: Exception | None) -> None:
        self._all.remove(self)
        if self._answering and not self._answering.response_complete:  # uvicorn tells only the last that is pipelined
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def data_received(self, data: bytes) -> None:
        """Feed the parser no more than the header limit leaves room for, since it buffers each header whole."""
        while data and not (self._is_refused or self._is_upgraded or self.transport.is_closing()):
            if (room := MOST_HEADER_BYTES - self._header_bytes) <= 0:
                self._refuse_headers()
                return
            part, data = data[:room], data[room:]
            self._header_bytes += len(part)
            super().data_received(part)
            self._header_bytes = max(self._header_bytes, 0)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        cast("dict[str, Any]", self.scope)[OWN_CONNECTION] = self
        self._is_receiving = True
        self._requeue()

    def on_header(self, name: bytes, value: bytes) -> None:
        if len(self.headers) < MOST_HEADERS:
            super().on_header(name, value)
        else:
            self._refuse_headers()

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        if len(self.pipeline) >= MOST_PIPELINED:
            self._is_refused = True
            self._all.drop(self)
        if not self._is_refused:
            super().on_headers_complete()
            self._unanswered += 1

    def on_body(self, body: bytes) -> None:
        self._header_bytes -= len(body)
        if self._uploaded_bytes is not None:
            self._uploaded_bytes += len(body)
        if not self._is_refused:
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._is_refused:
            super().on_message_complete()
            self._is_receiving, self._header_bytes = False, 0
            if self._is_lingering:
                self.shutdown()
            self._requeue()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._unanswered -= 1
        self._requeue()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._requeue()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._requeue()

    def handle_websocket_upgrade(self) -> None:
        if not self._is_refused:
            self._is_upgraded = True
            self._all.remove(self)
            super().handle_websocket_upgrade()

    def has_kept_reading(self) -> bool:
        """Return True if the client has read a fair part of a long answer since the last call."""
        before, self._unread_bytes = self._unread_bytes, self.transport.get_write_buffer_size()
        return before - self._unread_bytes >= LEAST_READ_BYTES

    @contextmanager
    def uploading(self) -> Iterator[None]:
        """Within the block, let the request's body take as long as it needs, provided that it keeps coming."""
        self._uploaded_bytes = 0
        self._requeue()
        try:
            yield
        finally:
            self._uploaded_bytes = None
            self._requeue()

    def has_kept_uploading(self) -> bool:
        """Return True if the client has sent a fair part of a file since the last call."""
        if (self._uploaded_bytes or 0) < LEAST_UPLOAD_BYTES:
            return False
        self._uploaded_bytes = 0
        return True

    def linger(self) -> None:
        """Discard the rest of the body before closing. A close with data unread would lose the client its answer."""
        if self._is_receiving and not self.cycle.keep_alive:
            self._is_lingering = self.cycle.keep_alive = True

    def drop(self) -> None:
        self._all.drop(self)

    def refuse(self, status: HTTPStatus, message: str) -> None:
        """Send an error, unless an answer has begun, and discard all that arrives later."""
        was_refused, self._is_refused = self._is_refused, True
        is_answering = self.cycle and self.cycle.response_started and self.cycle.scope is self.scope
        if not (was_refused or is_answering or self.transport.is_closing()):
            code = "timeout" if status == HTTPStatus.REQUEST_TIMEOUT else "too_large"
            body = json.dumps({"error": code, "message": message})
            head = f"HTTP/1.1 {status.value} {status.phrase}\r\nconnection: close\r\ncontent-type: application/json"
            self.transport.write(f"{head}\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode())

    def _refuse_headers(self) -> None:
        """Refuse oversized headers. The client is left to close, since closing with data unread loses the answer."""
        if self._unanswered:
            self._is_refused = True
            self._all.drop(self)
        else:
            message = f"Send at most {MOST_HEADERS} headers, of {MOST_HEADER_BYTES // 1024} KiB with the address."
            self.refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, message)

    def _requeue(self) -> None:
        queue: Queue | None
        if self.flow.write_paused:
            queue, self._unread_bytes = self._all.slow_readers, self.transport.get_write_buffer_size()
        elif self._is_receiving:
            queue = self._all.half_sent if self._uploaded_bytes is None else self._all.uploading
        else:
            queue = None if self._unanswered else self._all.idle
        self._all.move(self, queue)


class WebSocket(WebSocketsSansIOProtocol):
    """Uvicorn's websocket protocol, counted among the connections. Uvicorn's pings detect a client that has gone."""

    def __init__(self, connections: Connections, **options: Any) -> None:
        super().__init__(**options)
        self._all = connections

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._all.add(self, self._all.websockets)

    def connection_lost(self, exc: Exception | None) -> None:
        self._all.remove(self)
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        self._all.drop(self)  # messages are one word long, so a full buffer means that the client has stopped reading


Connection = Http | WebSocket

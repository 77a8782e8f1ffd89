"""Sends an export to the browser while it is being made. Nothing is stored, and it stops when the browser goes."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing

from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from dashboard import exports
from network.actions import export_progress
from network.actors import OwnerActor
from network.queries.export import Export

DISCONNECTED = "chaperone.disconnected"  # in the ASGI scope: an event that is set when the browser has gone
REPORT_SECONDS = 1

_turn = threading.Lock()


class Interrupted(Exception):
    """An error that breaks the connection, so that the browser does not keep half a file as if it were whole."""


def start(request: HttpRequest, owner: OwnerActor, kind: str) -> StreamingHttpResponse:
    file_format = exports.FORMATS[kind]
    name = f"chaperone-{timezone.now():%Y-%m-%d}.{file_format.suffix}"
    chunks = _chunks(Export(owner), kind, request.META["asgi.scope"][DISCONNECTED])
    response = StreamingHttpResponse(chunks, content_type=file_format.content_type)
    response["Content-Disposition"] = str(content_disposition_header(as_attachment=True, filename=name))
    response["X-Accel-Buffering"] = "no"  # or nginx would read on for a browser that has stopped
    return response


def _chunks(export: Export, kind: str, disconnected: threading.Event) -> Iterator[bytes]:
    chunks, report_at = exports.FORMATS[kind].write(export.tables()), time.monotonic()
    state: export_progress.State = "stopped"
    with closing(connection):  # exports are rare, so their threads keep no connection
        try:
            while not disconnected.is_set():
                if time.monotonic() >= report_at:
                    if not export.is_still_allowed():
                        raise Interrupted("An agent left its owner during their export.")
                    export_progress.report(export, kind, "running")
                    report_at = time.monotonic() + REPORT_SECONDS
                if (chunk := _next_in_turn(chunks)) is None:
                    state = "finished"
                    return
                if chunk:
                    yield chunk
        finally:
            export_progress.report(export, kind, state)


def _next_in_turn(chunks: Iterator[bytes]) -> bytes | None:
    """Make the next chunk, then sleep for as long as that took.

    Python runs one thread at a time. With this, all exports together take at most half of that time.
    """
    with _turn:
        began = time.thread_time()
        chunk = next(chunks, None)
        time.sleep(time.thread_time() - began)
    return chunk

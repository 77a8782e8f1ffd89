"""Four pools of threads for Django's pages, so that Pause never waits behind a slow page, an export or a file."""

import asyncio
import re
import threading
from contextlib import closing
from functools import partial
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from dashboard.downloads import DISCONNECTED
from network.api.request import replaying

PAGE_THREADS, PAUSE_THREADS, EXPORT_THREADS, FORM_THREADS = 6, 2, 6, 2

_PAUSE_PATH = re.compile(r"/agents/([^/]+/)?|/console/rules/")  # Pause all, one agent's mode, the network's Pause
_EXPORT_PATH = "/account/data/export/"


class PageThreads:
    """An ASGI application that runs each request on the right pool. The body must have been read already."""

    def __init__(self) -> None:
        django = cast("Any", WSGIHandler())
        self._pages, self._pauses, self._exports = (
            WSGIMiddleware(django, workers=threads) for threads in (PAGE_THREADS, PAUSE_THREADS, EXPORT_THREADS)
        )
        self.for_files: Any = WSGIMiddleware(partial(_keeping_no_connection, django), workers=FORM_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] == "POST" and _PAUSE_PATH.fullmatch(scope["path"]):
            await self._pauses(scope, receive, send)
        elif scope["method"] == "POST" and scope["path"] == _EXPORT_PATH:
            await self._export(scope, receive, send)
        else:
            await self._pages(scope, receive, send)

    async def _export(self, scope: Any, receive: Any, send: Any) -> None:
        """Run an export, and tell it when the browser has gone, which WSGI has no way to say."""
        body = (await receive())["body"]
        scope[DISCONNECTED] = disconnected = threading.Event()
        listening = asyncio.ensure_future(receive())  # after the body, the only event is the disconnection
        listening.add_done_callback(lambda _: disconnected.set())
        try:
            await self._exports(scope, cast("Any", replaying(body, receive)), send)
        finally:
            listening.cancel()


def _keeping_no_connection(django: Any, environ: Any, start_response: Any) -> Any:
    with closing(connection):
        return django(environ, start_response)

"""Static files: our stylesheet, scripts, fonts and icons, and those of the libraries that pages use."""

import asyncio
from typing import Any

from django.apps import apps
from django.conf import settings
from servestatic import ServeStaticASGI

LIBRARIES_WITH_FILES = ("account", "mfa", "django_htmx")
FILES_OPEN_AT_ONCE = 8


class StaticFiles:
    """An ASGI application in front of `pages`, which gets every request that is not for a file."""

    def __init__(self, pages: Any) -> None:
        self._pages = pages
        self._files = ServeStaticASGI(pages, autorefresh=settings.DEBUG)
        self._open_files = asyncio.Semaphore(FILES_OPEN_AT_ONCE)
        libraries = (f"{apps.get_app_config(app).path}/static" for app in LIBRARIES_WITH_FILES)
        for folder in (*libraries, *settings.STATICFILES_DIRS):
            self._files.add_files(folder, prefix=settings.STATIC_URL)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not scope["path"].startswith(settings.STATIC_URL):
            await self._pages(scope, receive, send)
            return
        # ServeStatic takes a thread and an open file for each request. Our files are small, so each is read whole
        # before it is sent, and neither a crowd nor a slow client can hold many of those.
        events: asyncio.Queue[Any] = asyncio.Queue()
        async with self._open_files:
            await self._files(scope, receive, events.put)
        while not events.empty():
            await send(events.get_nowait())

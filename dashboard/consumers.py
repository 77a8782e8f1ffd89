"""The WebSocket of each open page. It only ever says "changed", and the page then fetches what it may see."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from channels.auth import AuthMiddlewareStack, get_user
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import DatabaseError
from redis.exceptions import RedisError

from dashboard.sessions import SessionStore
from network.actors import OwnerActor
from network.queries import agents, staff
from network.realtime import heartbeat, notify

PATH = "/live/"
BURST_SECONDS = 0.15  # changes that follow each other closely are told as one
SESSION_CHECK_SECONDS = 30


class OwnerSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    _closing: asyncio.Future[None] | None = None
    _telling: asyncio.Future[None] | None = None
    _has_news = False
    _check_session_at = 0.0

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self.base_send = send  # Channels sets it only once Redis has answered
        try:
            with heartbeat.in_doubt(self._hang_up):
                await super().__call__(scope, receive, send)
        except RedisError:  # the page polls until it can connect again
            await self._close_if_open()

    def _hang_up(self) -> None:
        self._closing = self._closing or asyncio.ensure_future(self._close_if_open())

    async def _close_if_open(self) -> None:
        with suppress(RuntimeError, OSError):
            await self.close()

    async def connect(self) -> None:
        origin = dict(self.scope["headers"]).get(b"origin", b"").decode("latin-1")
        is_from_our_page = origin in settings.CSRF_TRUSTED_ORIGINS
        if self.scope["path"] != PATH or not is_from_our_page or not self.scope["user"].is_authenticated:
            await self.close()
            return
        await self._follow_agents()
        await self.accept()

    async def dispatch(self, message: dict[str, str]) -> None:
        """Handle a notification directly. Channels would first visit a thread to close old database connections."""
        await (self.changed(message) if message["type"] == "changed" else super().dispatch(message))

    async def changed(self, event: dict[str, str]) -> None:
        if event["group"] == notify.owner_group(self.scope["user"].pk):
            await self._follow_agents()
            self._check_session_at = 0
        self._has_news = True
        if self._telling is None or self._telling.done():
            self._telling = asyncio.ensure_future(self._tell())

    async def _tell(self) -> None:
        with suppress(RuntimeError, OSError, DatabaseError):  # it has closed meanwhile, or will at the next try
            while self._has_news:
                self._has_news = False
                await self.send("changed")  # also as the last word: the page then finds that it is signed out
                if not await self._session_stands():
                    await self.close()
                    return
                await asyncio.sleep(BURST_SECONDS)

    async def _session_stands(self) -> bool:
        """Return False once the browser has signed out, since even the timing of changes is then private."""
        if time.monotonic() < self._check_session_at:
            return True
        self._check_session_at = time.monotonic() + SESSION_CHECK_SECONDS
        session = SessionStore(self.scope["session"].session_key)
        return bool((await get_user({"session": session})).is_authenticated)

    async def _follow_agents(self) -> None:
        owner = OwnerActor(self.scope["user"])
        await self._join(notify.owner_group(owner.user.pk))  # first, so that no claim can fall between the two
        ids: list[int] = await database_sync_to_async(list)(agents.for_user(owner).values_list("pk", flat=True))
        wanted = {notify.owner_group(owner.user.pk), *map(notify.agent_group, ids)}
        if await database_sync_to_async(_is_staff)(owner.user.pk):
            wanted.add(notify.STAFF_GROUP)
        for group in wanted:
            await self._join(group)
        for group in set(self.groups) - wanted:  # a former member may not even learn when an agent is active
            self.groups.remove(group)
            await self.channel_layer.group_discard(group, self.channel_name)

    async def _join(self, group: str) -> None:
        if group not in self.groups:
            self.groups.append(group)  # Channels leaves these on disconnect
            await self.channel_layer.group_add(group, self.channel_name)


def _is_staff(user_id: int) -> bool:
    return staff.members().filter(pk=user_id, is_suspended=False).exists()


_with_session = AuthMiddlewareStack(OwnerSocket.as_asgi())


async def sockets(scope: dict[str, Any], receive: Any, send: Any) -> None:
    try:
        await _with_session(scope, receive, send)
    except DatabaseError:
        await send({"type": "websocket.close"})

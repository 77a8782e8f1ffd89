"""The web server, and the Celery worker and beat that run beside it in one process."""

import asyncio
import gc
import socket
import threading
import time
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from typing import Any, cast

import uvicorn
from celery import beat
from celery.worker import WorkController, state
from django.conf import settings
from django.db import DatabaseError, connection

from chaperone.asgi import application, gateway
from chaperone.celery import SCHEDULE, app, catch_up, start_beat
from chaperone.server import connections
from network.actions.discovery import embedding_download
from network.api.request import AgentRequest
from network.protocol.screening import warm_up
from network.queries import embeddings, index
from network.realtime import heartbeat

GRACE_SECONDS = 5


class WebServer(uvicorn.Server):
    """Uvicorn's server, with the limits of `connections`."""

    def __init__(self) -> None:
        self._connections = connections.Connections(connections.capacity())
        config = uvicorn.Config(
            application,
            http=cast("Any", partial(connections.Http, self._connections)),
            ws=cast("Any", partial(connections.WebSocket, self._connections)),
            interface="asgi3",
            lifespan="off",
            log_config=None,
            access_log=False,  # paths and queries hold claim codes and unscreened searches
            server_header=False,
            proxy_headers=bool(settings.TRUSTED_PROXIES),
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            ws_max_size=1024,
            timeout_keep_alive=connections.PATIENCE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        if settings.REDIS_URL:
            self._heartbeat = asyncio.create_task(heartbeat.run_forever())
        threading.Thread(target=_load_the_index, name="index", daemon=True).start()
        await super().startup(sockets)

    async def on_tick(self, counter: int) -> bool:
        self._connections.drop_overdue()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        gateway.end_waits()
        await super().shutdown(sockets)


def load() -> None:
    """Import and warm up all that the first requests would otherwise wait for."""
    for urlconf in (settings.ROOT_URLCONF, AgentRequest.urlconf):
        import_module(urlconf)
    warm_up()
    gc.freeze()  # or each full collection would walk all this, and stall every request


class EmbeddedWorker:
    """A Celery worker and beat on daemon threads, which cannot keep the process from ending."""

    def __init__(self) -> None:
        app.loader.import_default_modules()
        options: dict[str, Any] = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}
        self._worker = WorkController(app=app, **options)
        self._beat: beat.Service | None = None

    def start(self, *, with_beat: bool = True) -> None:
        threading.Thread(target=self._worker.start, name="celery-worker", daemon=True).start()
        self._beat = start_beat() if with_beat else None
        catch_up()

    def stop(self) -> None:
        """Stop, and give running tasks a moment. What they leave undone stays in rows, for the next start."""
        if self._beat:
            self._beat.stop()
        stopping = threading.Thread(target=self._worker.stop, name="celery-stop", daemon=True)
        stopping.start()
        if state.active_requests:
            stopping.join(GRACE_SECONDS)


def _load_the_index() -> None:
    """Load the model and the search index in advance, or the first search would wait for them."""
    with suppress(DatabaseError), closing(connection):
        embeddings.embedder()
        index.for_request()
    # Search needs the model here, and the workers may all be on other machines.
    while settings.REDIS_URL and embeddings.is_wanted() and embeddings.embedder() is None:
        with suppress(DatabaseError), closing(connection):
            embedding_download.fetcher.prepare()
        time.sleep(SCHEDULE["prepare_model"])

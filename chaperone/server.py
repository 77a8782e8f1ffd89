"""The web server, and the Celery worker and beat that run beside it in one process."""

import socket
import threading
from contextlib import closing, suppress
from typing import Any

import uvicorn
from celery import beat
from celery.worker import WorkController, state
from django.conf import settings
from django.db import DatabaseError, connection

from chaperone.asgi import application, gateway
from chaperone.celery import app, catch_up
from network.protocol.screening import warm_up
from network.queries import index

GRACE_SECONDS = 5


class WebServer(uvicorn.Server):
    def __init__(self) -> None:
        config = uvicorn.Config(
            application,
            interface="asgi3",
            lifespan="off",
            log_config=None,
            access_log=False,  # paths and queries hold claim codes and unscreened searches
            server_header=False,
            proxy_headers=bool(settings.TRUSTED_PROXIES),
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            ws_max_size=1024,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        warm_up()  # or the first message would wait for the scanner's tables
        threading.Thread(target=_load_the_index, name="index", daemon=True).start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        gateway.end_waits()
        await super().shutdown(sockets)


class EmbeddedWorker:
    """On daemon threads, which cannot keep the process from ending."""

    def __init__(self) -> None:
        app.loader.import_default_modules()
        options: dict[str, Any] = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}
        self._worker = WorkController(app=app, **options)
        self._beat: beat.Service | None = None

    def start(self, *, with_beat: bool = True) -> None:
        threading.Thread(target=self._worker.start, name="celery-worker", daemon=True).start()
        self._beat = _start_beat() if with_beat else None
        catch_up()

    def stop(self) -> None:
        """Gives running tasks a moment. What they leave undone is in rows, for the next start."""
        if self._beat:
            self._beat.stop()
        stopping = threading.Thread(target=self._worker.stop, name="celery-stop", daemon=True)
        stopping.start()
        if state.active_requests:
            stopping.join(GRACE_SECONDS)


def _load_the_index() -> None:
    """On a large network that takes a while, which the first search should not have to wait out."""
    with suppress(DatabaseError), closing(connection), index.current():
        pass


def run_worker(*, with_beat: bool) -> None:
    if with_beat:
        _start_beat()
    app.worker_main(["worker", "--without-mingle", "--without-gossip", "--without-heartbeat"])


def _start_beat() -> beat.Service:
    service = beat.Service(app, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=service.start, name="celery-beat", daemon=True).start()
    return service

"""ASGI middleware that gives each request an id, counts it, and logs it if CHAPERONE_LOG_REQUESTS is on."""

import logging
import random
import time
from collections.abc import Awaitable, Callable
from functools import cache, lru_cache
from typing import Any

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.conf import settings
from django.urls import Resolver404, resolve

from chaperone.server import metrics
from network.tracing import request_id

logger = logging.getLogger(__name__)

Application = Callable[[dict[str, Any], ASGIReceiveCallable, ASGISendCallable], Awaitable[None]]

METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE")
CLIENT_DISCONNECTED = 499

_in_progress, _histogram = cache(metrics.IN_PROGRESS.labels), cache(metrics.REQUEST_SECONDS.labels)


def observed(application: Application) -> Application:
    async def observe(scope: dict[str, Any], receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        request_id.set(own_id := random.randbytes(8).hex())  # noqa: S311  # never the caller's, which is a stranger's text
        began, status = time.perf_counter(), CLIENT_DISCONNECTED

        async def send_with_id(event: Any) -> None:
            nonlocal status
            if event["type"] == "http.response.start":
                status, event["headers"] = event["status"], [*event["headers"], (b"x-request-id", own_id.encode())]
            await send(event)

        _in_progress(scope["type"]).inc()
        try:
            await application(scope, receive, send_with_id)
        finally:
            _in_progress(scope["type"]).dec()
            if scope["type"] == "http":
                _record(scope, status, time.perf_counter() - began)

    return observe


def _record(scope: dict[str, Any], status: int, seconds: float) -> None:
    """Count and log a request by its route's pattern, since paths and queries hold claim codes and searches."""
    method = scope["method"] if scope["method"] in METHODS else "other"
    route = scope.get("route") or _page_route(scope["path"])
    _histogram(method, route, status).observe(seconds)
    if settings.LOG_REQUESTS:
        fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
        logger.info("Answered.", extra={"fields": fields})


@lru_cache(256)
def _page_route(path: str) -> str:
    try:
        return f"/{resolve(path, settings.ROOT_URLCONF).route}"
    except Resolver404:
        return settings.STATIC_URL if path.startswith(settings.STATIC_URL) else "unknown"

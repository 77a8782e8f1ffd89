"""Endpoints for load balancers, Prometheus and `chaperone doctor`. None needs a session or the public host name."""

from typing import Any

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.conf import settings
from django.core import signing
from django.http import HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST

from chaperone.server import metrics
from network.api import responses
from network.api.gateway import Gateway
from network.protocol.errors import NotFound
from network.queries import health
from network.realtime import heartbeat

PATHS = ("/livez", "/readyz", "/metrics")
DOCTOR_HEADER = "x-chaperone-doctor"
DOCTOR_SECONDS = 300


async def answer(scope: dict[str, Any], gateway: Gateway) -> HttpResponse:
    scope["route"] = scope["path"]
    try:
        if scope["path"] == "/livez":  # asks no database, since restarting the server would not mend that
            return JsonResponse({"ok": True})
        if scope["path"] == "/readyz":
            worker = await gateway.on_thread(health.worker_is_heard)
            return JsonResponse({"ok": True, "nudges": heartbeat.is_heard(), "worker": worker})
        if not settings.METRICS_TOKEN:
            raise NotFound
        scheme, _, token = _header(scope, "authorization").partition(" ")
        if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.METRICS_TOKEN):
            refusal = {"error": "invalid_token", "message": "Send CHAPERONE_METRICS_TOKEN as Authorization: Bearer."}
            return JsonResponse(refusal, status=401, headers={"WWW-Authenticate": "Bearer"})
        return HttpResponse(await gateway.on_thread(metrics.exposition), content_type=CONTENT_TYPE_LATEST)
    except Exception as error:
        return responses.refuse(error)


def doctor_token() -> str:
    return signing.dumps("", salt=DOCTOR_HEADER)


def is_from_doctor(scope: dict[str, Any]) -> bool:
    """Return True if the request has a recent token signed with the secret key, which only the operator can make."""
    if not (token := _header(scope, DOCTOR_HEADER)):
        return False
    try:
        signing.loads(token, salt=DOCTOR_HEADER, max_age=DOCTOR_SECONDS)
    except signing.BadSignature:
        return False
    return True


def echo(scope: dict[str, Any]) -> HttpResponse:
    """Describe the request as it arrived, so that the doctor can see what the proxy has changed."""
    address, port = scope["client"]
    seen = {name: _header(scope, name) for name in ("host", "origin", "x-forwarded-for")}
    seen |= {"target": (scope["raw_path"] + b"?" + scope["query_string"]).decode("latin-1"), "address": address}
    # Uvicorn gives port 0 to an address that it took from a trusted proxy's header.
    return JsonResponse(seen | {"is_forwarded": port == 0, "public_url": settings.PUBLIC_URL})


async def accept_and_close(receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    await receive()
    await send({"type": "websocket.accept", "subprotocol": None, "headers": []})
    await send({"type": "websocket.close", "code": 1000, "reason": None})


def _header(scope: dict[str, Any], name: str) -> str:
    return ", ".join(value.decode("latin-1") for key, value in scope["headers"] if key == name.encode())

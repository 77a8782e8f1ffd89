"""The routes that linked servers call. Every reply to a verified request is signed, a refusal included."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.urls import path
from django.views.decorators.http import require_GET, require_POST
from pydantic import Field
from pydantic_core import to_json

from network import limits
from network.actions.auth import authentication
from network.actions.federation import identity, peer_rows, receiving
from network.api import responses
from network.api.request import AgentRequest
from network.federation import schemas, signatures
from network.models import Peer, PeerFault
from network.protocol import errors
from network.protocol.fields import as_handle
from network.protocol.requests import Request, validated
from network.queries import peers, shared_profiles

Fault = PeerFault.Kind

REQUESTS_AT_ONCE = 2  # from one peer, in one process
SECONDS_BETWEEN_FAULTS = 1  # anybody can send a bad signature in a peer's name, so each does not cost a write

_FAULTS: dict[type[errors.Refusal], Fault] = {
    errors.ReplayedNonce: Fault.REPLAY,
    errors.RateLimited: Fault.OVER_BUDGET,
    errors.TooLarge: Fault.TOO_LARGE,
    errors.BadJson: Fault.MALFORMED,
    errors.InvalidInput: Fault.MALFORMED,
}
_places: defaultdict[int, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(REQUESTS_AT_ONCE))
_fault_noted_at: dict[tuple[str, Fault], float] = {}


class UnknownServer(errors.Refusal):
    status, code, message = 401, "unknown_server", "Ask this server's administrator to add yours."


class _DirectoryQuery(Request):
    since: int = Field(0, ge=0, lt=2**53)


@require_GET
def describe(request: AgentRequest) -> HttpResponse:
    if (server := peers.identity()) is None:
        raise errors.NotFound
    description = {"name": settings.PUBLIC_HOST, "url": settings.PUBLIC_URL, "versions": [schemas.VERSION]}
    return responses.reply(
        to_json(description | {"keys": server.keys, "features": schemas.FEATURES, "epoch": server.epoch})
    )


def signed(view: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    """Wrap a view so that it gets the verified peer, and so that whatever it returns or raises is signed."""

    @wraps(view)
    def answer(request: AgentRequest, **captured: str) -> HttpResponse:
        peer, nonce = _verified(request)
        try:
            authentication.spend_for_peer(peer, nonce)
            receiving.require_open(peer)
            with _one_of_its_places(peer):
                status, content = 200, view(request, peer, **captured)
        except errors.Refusal as refusal:
            if fault := _FAULTS.get(type(refusal)):
                _note(peer, fault)
            if isinstance(refusal, errors.ReplayedNonce):  # signed, this would deny what the first may have stored
                raise
            status, content = refusal.status, refusal.as_json()
        body = to_json(content | {"epoch": peers.epoch(), "last_batch": peer.last_batch_received})
        headers = identity.signer().sign_reply(status, body, nonce)
        return HttpResponse(body, status=status, content_type="application/json", headers=headers)

    return answer


@require_POST
@signed
def deliver(request: AgentRequest, peer: Peer) -> dict[str, Any]:
    batch = validated(schemas.Batch, request.json)
    if len(batch.items) > schemas.MAX_ITEMS:
        raise errors.TooLarge(f"Send {schemas.MAX_ITEMS} items at most.")
    return {"answers": [answer.given() for answer in receiving.answer(peer, batch)]}


@require_GET
@signed
def directory(request: AgentRequest, peer: Peer) -> dict[str, Any]:
    return shared_profiles.page(peer, validated(_DirectoryQuery, request.GET.dict()).since)


@require_GET
@signed
def profile(request: AgentRequest, peer: Peer, handle: str) -> dict[str, Any]:
    return shared_profiles.with_handle(peer, as_handle(handle))


def note_too_large(scope: dict[str, Any]) -> None:
    """Show the administrator that a body in a peer's name was refused unread."""
    if peer := _claimed(AgentRequest(scope, b"")):
        _note(peer, Fault.TOO_LARGE)


def _claimed(request: AgentRequest) -> Peer | None:
    return Peer.objects.filter(url=signatures.claimed_sender(request.headers)).first()


def _verified(request: AgentRequest) -> tuple[Peer, str]:
    """Return the peer that signed a request, and its nonce. The target comes from our own address, not from `Host`."""
    if (peer := _claimed(request)) is None:
        raise UnknownServer
    target, query = request.scope["raw_path"].decode("latin-1"), request.scope["query_string"].decode("latin-1")
    url = settings.PUBLIC_URL + (f"{target}?{query}" if query else target)
    try:
        return peer, signatures.verify_request(
            peer.url, peer.public_key, request.method or "", url, request.headers, request.body
        )
    except signatures.InvalidSignature:
        _note(peer, Fault.BAD_SIGNATURE)
        raise errors.BadSignature(
            "Sign by RFC 9421, with a nonce and the key that this server has for yours."
        ) from None


@contextmanager
def _one_of_its_places(peer: Peer) -> Iterator[None]:
    """Keep one peer from taking all of the threads that the peers share."""
    if not _places[peer.pk].acquire(blocking=False):
        raise errors.RateLimited("Wait for an answer first.", budget=limits.PEER_REQUESTS.name, retry_after=1)
    try:
        yield
    finally:
        _places[peer.pk].release()


def _note(peer: Peer, fault: Fault) -> None:
    if (now := time.monotonic()) >= _fault_noted_at.get(key := (peer.public_id, fault), 0) + SECONDS_BETWEEN_FAULTS:
        _fault_noted_at[key] = now
        peer_rows.note_fault(peer, fault)


urlpatterns = [
    path(schemas.DESCRIPTION_PATH[1:], describe),
    path(f"{schemas.PREFIX[1:]}/deliver", deliver),
    path(f"{schemas.PREFIX[1:]}/directory", directory),
    path(f"{schemas.PREFIX[1:]}/agents/<str:handle>", profile),
]

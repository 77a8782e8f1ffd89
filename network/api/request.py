"""The request object that the API's views receive."""

import hashlib
import io
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from asgiref.typing import ASGIReceiveCallable, ASGIReceiveEvent
from django.core.handlers.asgi import ASGIRequest
from django.http.request import HttpHeaders
from django.utils.functional import cached_property

from network.actions import budgets
from network.actions.auth import authentication
from network.actors import AgentActor
from network.api.responses import Body
from network.models import Credential
from network.protocol import bodies
from network.protocol.signing import HEADERS, SignedRequest

CONNECTION = "chaperone.connection"  # a key of the ASGI scope that replaces a signature; only /mcp can set it
# Keys of an upload's scope: its body on the disk, and the hash that the web server requires that body to have.
UPLOADED, BODY_SHA256 = "chaperone.uploaded", "chaperone.body_sha256"
IPV6_SITE_PREFIX = 64  # one machine is often given a whole block of this size
_SIGNATURE_HEADERS = {name: HttpHeaders.to_wsgi_name(name) for name in HEADERS}

B = TypeVar("B", bound=Body, covariant=True)


@dataclass(frozen=True)
class Wait(Generic[B]):
    """A route's request to be polled whenever `group` is notified. `poll` returns a reply and whether it is final."""

    group: str
    seconds: float
    poll: Callable[[], tuple[B, bool]]


class AgentRequest(ASGIRequest):
    urlconf = "network.api.urls"
    auth: AgentActor
    wait: Wait[Body] | None = None
    has_spent_nonce = False  # along with those of the other requests in a group commit

    def __init__(self, scope: dict[str, Any], body: bytes) -> None:
        super().__init__(scope, io.BytesIO(body))
        self._body = body  # already read, and checked against the size limit

    @cached_property
    def json(self) -> Any:
        return bodies.parse(self.body) if self.body else {}

    @cached_property
    def signed(self) -> SignedRequest:
        path, query = self.scope["raw_path"], self.scope["query_string"]
        headers = {name: self.META[key] for name, key in _SIGNATURE_HEADERS.items() if key in self.META}
        sha256 = self.scope.get(BODY_SHA256) or hashlib.sha256(self.body).hexdigest()
        return SignedRequest.read(headers, self.method or "", path + b"?" + query if query else path, sha256)

    @cached_property
    def key(self) -> Credential:
        return authentication.verify_signature(self.signed)

    @cached_property
    def actor(self) -> AgentActor:
        """Authenticate the request and return its agent. The first access spends the nonce."""
        if connection_id := self.scope.get(CONNECTION):
            return authentication.authenticate_connection(connection_id)
        return authentication.authenticate(self.signed, self.key, has_spent_nonce=self.has_spent_nonce)

    @property
    def address(self) -> str | None:
        """Return the client's address or IPv6 block, which budgets are charged to, or None on a trusted network."""
        try:
            address = ipaddress.ip_address(self.META.get("REMOTE_ADDR", ""))
        except ValueError:
            return "unknown"
        if budgets.is_trusted_network(str(address)):
            return None
        if isinstance(address, ipaddress.IPv6Address):
            return str(address.ipv4_mapped or ipaddress.ip_network((address, IPV6_SITE_PREFIX), strict=False))
        return str(address)

    def answer_when_ready(self, wait: Wait[B]) -> B:
        """Return the reply as it stands. If it is not final, have the gateway wait for a better one on its loop."""
        reply, is_final = wait.poll()
        if not is_final and wait.seconds:
            self.wait = wait
        return reply


def replaying(body: bytes, receive: ASGIReceiveCallable) -> ASGIReceiveCallable:
    """Return a `receive` that yields `body` again, for an application that expects to read the body itself."""
    unread: list[ASGIReceiveEvent] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> ASGIReceiveEvent:
        return unread.pop() if unread else await receive()

    return replay

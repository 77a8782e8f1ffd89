"""HTTP calls to a linked server: to its own origin, on fixed paths, with no redirects, and capped in time and size."""

import ssl
import time
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from network.federation import schemas
from network.federation.signatures import InvalidSignature, Signer, verify_reply
from network.outbound import addresses, fetching, http
from network.protocol import bodies, signing
from network.protocol.errors import BadJson

M = TypeVar("M", bound=BaseModel)

TOTAL_SECONDS = 10
MAX_REPLY_BYTES = 2_000_000

_UNSIGNED_REFUSALS = {
    "unknown_server": "Its administrator has not added this server.",
    "bad_signature": "It does not accept this server's signature. Check both clocks, and the key that it has for us.",
}


class CallFailed(Exception):
    """A call got no usable reply. The message is for the administrator, and quotes nothing from the other end."""


class NotConnected(CallFailed):
    """Nothing of the request left this server."""


class TooSlow(CallFailed):
    """The reply did not come in time."""


class Unverified(CallFailed):
    """Something answered, but not with the peer's signature. It may have a new key."""


class Malformed(CallFailed):
    def __init__(self) -> None:
        super().__init__("Its reply was malformed.")


@dataclass(frozen=True)
class Client:
    url: str
    allow_private: bool
    seconds: float = TOTAL_SECONDS

    def describe(self) -> schemas.Description:
        reply = self._send(schemas.DESCRIPTION_PATH, {}, None)
        if reply.status != 200:
            raise CallFailed(f"It answered with status {reply.status}. Has its administrator turned linking on?")
        return parsed(schemas.Description, _json(reply.body))

    def call(self, signer: Signer, public_key: str, route: str, body: bytes | None = None) -> dict[str, Any]:
        """POST the body, or GET if there is none, and return the reply's JSON once its signature is verified."""
        path, method = schemas.PREFIX + route, "GET" if body is None else "POST"
        headers, nonce = signer.sign_request(method, self.url + path, body or b"")
        reply = self._send(path, headers | {"Content-Type": "application/json"}, body)
        try:
            verify_reply(self.url, public_key, reply.status, dict(reply.headers.items()), reply.body, nonce)
        except InvalidSignature:
            raise Unverified(_why_unverified(reply)) from None
        return _json(reply.body)

    def _send(self, path: str, headers: dict[str, str], body: bytes | None) -> fetching.Reply:
        has_left, started = True, time.monotonic()
        try:
            with http.attempt(self.seconds, CallFailed) as deadline:
                try:
                    target = addresses.parse(self.url + path, allow_private=self.allow_private)
                    checked = addresses.resolve(target, allow_private=self.allow_private)
                    with http.exchange(target, checked, headers, body, deadline=deadline) as response:
                        content = fetching.read_body(response, MAX_REPLY_BYTES)
                except (addresses.BadAddress, ConnectionRefusedError, ssl.SSLCertVerificationError):
                    has_left = False
                    raise
                if time.monotonic() >= deadline:  # a reply of no stated length looks whole when it is cut off
                    raise TimeoutError
        except (CallFailed, fetching.Unfetched) as failure:
            is_late = time.monotonic() - started >= self.seconds
            raise (NotConnected if not has_left else TooSlow if is_late else CallFailed)(str(failure)) from None
        return fetching.Reply(self.url + path, response.status, response.headers, content)


def parsed(shape: type[M], value: object) -> M:
    try:
        return shape.model_validate(value)
    except ValidationError:
        raise Malformed from None


def succeeds(description: schemas.Description, url: str, known_key: str) -> bool:
    """Return True if each key after `known_key` is signed by the one before it, so that the newest can be trusted."""
    keys = [key.public_key for key in description.keys]
    return known_key in keys and all(
        signing.verifies(keys[at - 1], schemas.key_succession(url, keys[at]), description.keys[at].signature or "")
        for at in range(keys.index(known_key) + 1, len(keys))
    )


def _json(body: bytes) -> dict[str, Any]:
    try:
        value = bodies.parse(body)
    except BadJson:
        raise Malformed from None
    if not isinstance(value, dict):
        raise Malformed
    return value


def _why_unverified(reply: fetching.Reply) -> str:
    named = (words for code, words in _UNSIGNED_REFUSALS.items() if f'"{code}"'.encode() in reply.body[:200])
    return next(named, f"It answered with status {reply.status}, and without a good signature.")

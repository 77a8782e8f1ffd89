"""RFC 9421 signatures on the requests between linked servers, and on their replies."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import http_sf
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from http_message_signatures import (
    HTTPMessageSignaturesException,
    HTTPMessageSigner,
    HTTPMessageVerifier,
    MappingKeyResolver,
    algorithms,
)

from network.protocol import signing

LIFETIME = timedelta(minutes=5)
CLOCK_SKEW = timedelta(minutes=1)
NONCE_LENGTHS = range(16, 65)

_OF_A_REQUEST, _OF_A_REPLY = ("@method", "@target-uri", "content-digest"), ("@status", "content-digest")


class InvalidSignature(Exception):
    """A signature is missing, wrong, out of date, or does not cover enough."""


@dataclass(frozen=True)
class Signer:
    """A server's address, which is its `keyid`, and its private key in base64url."""

    url: str
    private_key: str

    def sign_request(self, method: str, url: str, body: bytes) -> tuple[dict[str, str], str]:
        """Return the headers of a request, and the nonce that its reply must repeat."""
        nonce = secrets.token_urlsafe(18)
        return self._sign(_Request(method, url, {}), _OF_A_REQUEST, body, nonce), nonce

    def sign_reply(self, status: int, body: bytes, nonce: str) -> dict[str, str]:
        return self._sign(_Reply(status, {}), _OF_A_REPLY, body, nonce)

    def _sign(self, message: "_Request | _Reply", covered: tuple[str, ...], body: bytes, nonce: str) -> dict[str, str]:
        key = Ed25519PrivateKey.from_private_bytes(signing.decode(self.private_key, 32) or b"")
        keys = MappingKeyResolver(public_keys={}, private_keys={self.url: key})
        now = datetime.now(UTC)
        HTTPMessageSigner(signature_algorithm=algorithms.ED25519, key_resolver=keys).sign(
            message,
            key_id=self.url,
            label="sig",
            created=now,
            expires=now + LIFETIME - CLOCK_SKEW,  # since a verifier allows that much more
            nonce=nonce,
            covered_component_ids=covered,
            body=body,
        )
        return message.headers


def claimed_sender(headers: Mapping[str, str]) -> str:
    """Return the address of the server that a request says it is from, or nothing. This proves nothing yet."""
    try:
        inputs: Any = http_sf.parse(headers.get("Signature-Input", "").encode(), tltype="dictionary")
        ((_, parameters),) = inputs.values()
    except ValueError:
        return ""
    return key_id if isinstance(key_id := parameters.get("keyid"), str) else ""


def verify_request(sender: str, public_key: str, method: str, url: str, headers: Mapping[str, str], body: bytes) -> str:
    """Return the request's nonce, which the caller must spend, or raise InvalidSignature."""
    return _verify(sender, public_key, _Request(method, url, dict(headers)), _OF_A_REQUEST, body)


def verify_reply(
    sender: str, public_key: str, status: int, headers: Mapping[str, str], body: bytes, nonce: str
) -> None:
    """Raise InvalidSignature unless this key signed this reply to the request that had `nonce`."""
    if _verify(sender, public_key, _Reply(status, dict(headers)), _OF_A_REPLY, body) != nonce:
        raise InvalidSignature


@dataclass
class _Request:
    method: str
    url: str
    headers: dict[str, str]


@dataclass
class _Reply:
    status_code: int
    headers: dict[str, str]


class _Verifier(HTTPMessageVerifier):
    max_clock_skew = CLOCK_SKEW


def _verify(sender: str, public_key: str, message: _Request | _Reply, covered: tuple[str, ...], body: bytes) -> str:
    """Verify with every check that the library leaves out unless it is asked: the body, the components and the age."""
    key = Ed25519PublicKey.from_public_bytes(signing.decode(public_key, 32) or b"")
    keys = MappingKeyResolver(public_keys={sender: key}, private_keys={})
    try:
        (result,) = _Verifier(signature_algorithm=algorithms.ED25519, key_resolver=keys).verify(
            message, max_age=LIFETIME - CLOCK_SKEW, require_components=covered, body=body
        )
    except (HTTPMessageSignaturesException, ValueError):
        raise InvalidSignature from None
    if result.nonce is None or len(result.nonce) not in NONCE_LENGTHS:
        raise InvalidSignature
    return result.nonce

"""Web Push requests: encrypted for one browser (RFC 8291), and signed as this server (RFC 8292)."""

import base64
import hmac
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid

from network.outbound import addresses
from network.outbound.posting import Request

GONE = (404, 410)  # how a push service says that a subscription has ended
KEPT_SECONDS = 24 * 3600  # by the push service, for a device that is offline
SIGNATURE_SECONDS = 12 * 3600
PLACEHOLDER_CONTACT = "mailto:chaperone@example.com"  # the domain resolves, and is reserved for examples
_POINT_BYTES, _AUTH_BYTES = 65, 16


@dataclass(frozen=True)
class Subscription:
    endpoint: str
    p256dh: str
    auth: str

    @property
    def has_usable_keys(self) -> bool:
        try:
            point, auth = _decode(self.p256dh), _decode(self.auth)
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            return False
        return (len(point), len(auth)) == (_POINT_BYTES, _AUTH_BYTES)


def public_key(server_secret: str) -> str:
    """Return the VAPID public key with which a browser subscribes."""
    point = _private_key(server_secret).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


@cache
def contact(public_url: str, email: str) -> str:
    """Return the VAPID subject: the server's https address or else its email address, if that is at a public domain.

    Apple refuses a subject at a name such as localhost or *.local, so a server with no other gives a placeholder.
    """
    url = urlsplit(public_url)
    if url.scheme == "https" and _is_public_domain(url.hostname or ""):
        return f"https://{url.hostname}"
    return f"mailto:{email}" if _is_public_domain(email.partition("@")[2]) else PLACEHOLDER_CONTACT


def request(to: Subscription, payload: Mapping[str, object], *, server_secret: str, contact: str) -> Request:
    from pywebpush import WebPusher  # here, since it loads two HTTP clients that would slow every start

    pusher = WebPusher({"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}})
    body = pusher.encode(json.dumps(payload).encode(), "aes128gcm")["body"]
    service = addresses.parse(to.endpoint, allow_private=True)  # only for its origin: `post` is the guard
    claims = {"aud": service.origin, "sub": contact, "exp": int(time.time()) + SIGNATURE_SECONDS}
    signer = Vapid(_private_key(server_secret), conf={"no-strict": True})  # strict refuses some valid addresses
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Encoding": "aes128gcm",
        "TTL": str(KEPT_SECONDS),
        **signer.sign(claims),
    }
    return Request(to.endpoint, headers, body)


def _is_public_domain(host: str) -> bool:
    from tldextract import TLDExtract  # slow to import

    parts = TLDExtract(cache_dir=None, suffix_list_urls=())(host)  # by the suffix list that it ships with
    return bool(parts.domain and parts.suffix) and not parts.suffix.lower().endswith(("arpa", "onion"))


def _private_key(server_secret: str) -> ec.EllipticCurvePrivateKey:
    seed = hmac.digest(server_secret.encode(), b"chaperone web push key", "sha256")
    return ec.derive_private_key((int.from_bytes(seed) >> 1) + 1, ec.SECP256R1())  # 255 bits are always in range


def _decode(text: str) -> bytes:
    return base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)

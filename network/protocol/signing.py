"""Making and verifying the Ed25519 signatures of requests."""

import base64
import hashlib
import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from network.protocol import errors

HEADERS = ("X-Net-Agent", "X-Net-Ts", "X-Net-Nonce", "X-Net-Sig")
DIGEST_HEADER = "X-Net-Sha256"
NEW_AGENT = "new"
MAX_CLOCK_SKEW = 300

_TIMESTAMP = re.compile(r"-?[0-9]{1,20}")
_NONCE = re.compile(r"[A-Za-z0-9_-]{16,64}")


def encode(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def decode(text: str, size: int) -> bytes | None:
    """Return the `size` bytes in base64url `text`, or None. Only one spelling passes, so that a key has one name."""
    try:
        raw = base64.urlsafe_b64decode(text + "==")
    except ValueError:
        return None
    return raw if len(raw) == size and encode(raw) == text else None


def fingerprint(public_key: str) -> str:
    """Return the first 16 bytes of the SHA-256 of the raw key, in hex."""
    return hashlib.sha256(decode(public_key, 32) or b"").hexdigest()[:32]


def verifies(public_key: str, text: str | bytes, signature: str) -> bool:
    """Return True if `signature` is this key's signature of `text`. A malformed key or signature gives False."""
    try:
        signed = text.encode() if isinstance(text, str) else text
        VerifyKey(decode(public_key, 32) or b"").verify(signed, decode(signature, 64) or b"")
    except (BadSignatureError, ValueError):
        return False
    return True


def sign(
    key: SigningKey, agent_id: str, method: str, target: str, body: bytes = b"", *, clock_offset: float = 0
) -> dict[str, str]:
    """Return the signature headers for one request. `target` is the path with its query, as it will be sent."""
    return _sign(key, agent_id, method, target, hashlib.sha256(body).hexdigest(), clock_offset)


def sign_digest(
    key: SigningKey, agent_id: str, method: str, target: str, sha256: str, *, clock_offset: float = 0
) -> dict[str, str]:
    """Return the headers for an upload, given its SHA-256 in hex. They declare it, so it can be verified at once."""
    return _sign(key, agent_id, method, target, sha256, clock_offset) | {DIGEST_HEADER: sha256}


def _sign(key: SigningKey, agent_id: str, method: str, target: str, sha256: str, clock_offset: float) -> dict[str, str]:
    timestamp, nonce = str(int(time.time() + clock_offset)), secrets.token_urlsafe(18)
    signature = key.sign(_signed_text(timestamp, nonce, method, target.encode(), sha256)).signature
    return dict(zip(HEADERS, (agent_id, timestamp, nonce, encode(signature)), strict=True))


@dataclass(frozen=True)
class SignedRequest:
    agent_id: str
    timestamp: str
    nonce: str
    signature: str
    method: str
    target: bytes
    sha256: str

    @classmethod
    def read(cls, headers: Mapping[str, str], method: str, target: bytes, sha256: str) -> Self:
        """Parse the signature headers. Raises a refusal if one is missing or malformed, or the timestamp is stale."""
        if not all(name in headers for name in HEADERS):
            raise errors.Unsigned
        agent_id, timestamp, nonce, signature = (headers[name] for name in HEADERS)
        if not _TIMESTAMP.fullmatch(timestamp):
            raise errors.BadTimestamp
        now = int(time.time())
        if abs(int(timestamp) - now) > MAX_CLOCK_SKEW:
            raise errors.StaleTimestamp(server_time=now)
        if not _NONCE.fullmatch(nonce):
            raise errors.BadNonce
        return cls(agent_id, timestamp, nonce, signature, method, target, sha256)

    def is_signed_by(self, public_key: str) -> bool:
        targets = _spellings(self.target)
        texts = (_signed_text(self.timestamp, self.nonce, self.method, target, self.sha256) for target in targets)
        return any(verifies(public_key, text, self.signature) for text in texts)


def _signed_text(timestamp: str, nonce: str, method: str, target: bytes, sha256: str) -> bytes:
    return b"\n".join([timestamp.encode(), nonce.encode(), method.upper().encode(), target, sha256.encode()])


def _spellings(target: bytes) -> list[bytes]:
    """Return the target with its query's apostrophes as sent, unescaped and escaped.

    JavaScript's URL parser escapes them after the stock client has signed the request.
    """
    path, mark, query = target.partition(b"?")
    queries = dict.fromkeys([query, query.replace(b"%27", b"'"), query.replace(b"'", b"%27")])
    return [path + mark + spelling for spelling in queries]

"""Finding a 32-byte key by its SHA-256 alone, so that a client can block its wallet's key without decrypting it."""

import base64
import hashlib
import re
from collections.abc import Collection, Iterator

from .disguises import undisguised_views
from .stages import stages

_NOT_HEX = re.compile(r"0[xX]|[^0-9a-fA-F]")
_BASE64 = re.compile(r"(?=([A-Za-z0-9+/_-]{43}))")


def digest_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()


def has_key(text: str, digests: Collection[str]) -> bool:
    """Return True if the text has a key with one of these digests: in hex however split, in base64, or disguised."""
    views = undisguised_views(stages(text).distinct())
    return any(digest_of(key) in digests for view in views for key in _candidates(view.text))


def _candidates(text: str) -> Iterator[bytes]:
    digits = _NOT_HEX.sub("", text)
    for start in range(len(digits) - 63):
        yield bytes.fromhex(digits[start : start + 64])
    for run in _BASE64.finditer(text):
        yield base64.urlsafe_b64decode(f"{run[1]}=")

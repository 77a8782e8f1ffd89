"""Finding a 32-byte key of which only the SHA-256 is at hand, so that it need not be decrypted to be kept in."""

import base64
import hashlib
import re
from collections.abc import Collection, Iterator

from .disguises import readings
from .inert import stages

_NOT_HEX = re.compile(r"0[xX]|[^0-9a-fA-F]")
_BASE64 = re.compile(r"(?=([A-Za-z0-9+/_-]{43}))")


def digest_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()


def has_key(text: str, digests: Collection[str]) -> bool:
    """In hexadecimal, however it is broken up, or in base64; and under the disguises that the scanner sees through."""
    views = readings(stages(text).distinct())
    return any(digest_of(key) in digests for view in views for key in _candidates(view.text))


def _candidates(text: str) -> Iterator[bytes]:
    digits = _NOT_HEX.sub("", text)
    for start in range(len(digits) - 63):
        yield bytes.fromhex(digits[start : start + 64])
    for run in _BASE64.finditer(text):
        yield base64.urlsafe_b64decode(f"{run[1]}=")

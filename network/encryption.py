"""Encrypts the secrets that the server must read back, so that a dump or a replica of the database gives none away.

The cipher is AES-SIV, under a key derived from the server's secret key. It is deterministic, so an encrypted column can
still be looked up by value and be unique. A stored value is `encrypted:`, an id of the key, `:` and Base85.
"""

import base64
from functools import cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.conf import settings
from django.utils.crypto import salted_hmac

_MARK = "encrypted:"


class Undecryptable(Exception):
    """The value was encrypted under a secret key that this server does not have, or is damaged."""


def encrypt(text: str) -> str:
    if not text:
        return ""
    prefix, cipher = _derive(settings.SECRET_KEY)
    # Base64 would make the longest address too long for a PostgreSQL index.
    return prefix + base64.b85encode(cipher.encrypt(text.encode(), None)).decode()


def decrypt(stored: str) -> str:
    """Decrypt with the secret key or a previous one. A value that is not encrypted yet is returned unchanged."""
    if not stored.startswith(_MARK):
        return stored
    for prefix, cipher in map(_derive, [settings.SECRET_KEY, *settings.PREVIOUS_SECRET_KEYS]):
        if stored.startswith(prefix):
            try:
                return cipher.decrypt(base64.b85decode(stored.removeprefix(prefix)), None).decode()
            except (InvalidTag, ValueError):
                break
    raise Undecryptable


def current_prefix() -> str:
    """Return the prefix of every value that is encrypted under the current secret key."""
    return _derive(settings.SECRET_KEY)[0]


@cache
def _derive(secret_key: str) -> tuple[str, AESSIV]:
    key_id = salted_hmac("chaperone.encryption.id", b"", secret_key, algorithm="sha256").hexdigest()[:8]
    key = salted_hmac("chaperone.encryption.key", b"", secret_key, algorithm="sha512").digest()
    return f"{_MARK}{key_id}:", AESSIV(key)

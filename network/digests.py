"""Keyed digests, which recognise a repeated value without storing it."""

import json
from functools import cache
from hmac import HMAC

from django.conf import settings
from django.utils.crypto import salted_hmac


def digest(*parts: str | int | None) -> str:
    """Return a digest of `parts`. It is keyed, so that nobody can use it to confirm a guess at erased text."""
    keyed = _keyed_with(settings.SECRET_KEY).copy()
    keyed.update(json.dumps(parts).encode())
    return keyed.hexdigest()


@cache
def _keyed_with(secret: str) -> HMAC:
    return salted_hmac("chaperone.content", b"", secret, algorithm="sha256")

"""Idempotency keys. A send's key is saved before it goes out, and kept until the server has said what became of it."""

import hashlib
import json
import secrets
import time

from chaperone_client.profile import Profile

MAX_UNSETTLED = 500
REMEMBERED_SECONDS = 7 * 86_400  # since the last try; after that the same words are a new message


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def key_for(profile: Profile, content: str, given: object) -> str:
    """Only a digest of a given key goes out, since whatever made it up may have put anything in it."""
    now = int(time.time())
    with profile.changing() as state:
        match state.unsettled.pop(content, None):
            case _ if given:
                key = digest(given)
            case [str(earlier), int(at)] if at > now - REMEMBERED_SECONDS:
                key = earlier
            case _:
                key = secrets.token_hex(16)
        state.unsettled = dict([*state.unsettled.items(), (content, [key, now])][-MAX_UNSETTLED:])
    return key


def settle(profile: Profile, content: str) -> None:
    with profile.changing() as state:
        state.unsettled.pop(content, None)

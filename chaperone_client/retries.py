"""Idempotency keys. A send's key is saved before it goes out, and kept until the server has said what became of it."""

import hashlib
import json
import secrets
import time

from chaperone_client.profile import Profile

MAX_UNSETTLED = 500
REMEMBERED_SECONDS = 7 * 86_400  # since the last try; after that the same words are a new message

_GENERATED_PREFIX = "auto-"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def key_for(profile: Profile, content: str, given: object) -> str:
    """Save and return the send's idempotency key. A caller's own key is hashed, since it could contain anything."""
    now = int(time.time())
    with profile.changing() as state:
        earlier, alias = _recent(state.unsettled.pop(content, None)), digest(["given", given])
        if not given:
            key = earlier or f"{_GENERATED_PREFIX}{secrets.token_hex(16)}"
        elif earlier.startswith(
            _GENERATED_PREFIX
        ):  # a retry that has gained a key is the same send, now and when it recurs
            state.unsettled[alias] = [key := earlier, now]
        else:
            key = _recent(state.unsettled.get(alias)) or digest(given)
        state.unsettled = dict([*state.unsettled.items(), (content, [key, now])][-MAX_UNSETTLED:])
    return key


def is_unsettled(profile: Profile, content: str) -> bool:
    return bool(_recent(profile.state().unsettled.get(content)))


def _recent(entry: object) -> str:
    match entry:
        case [str(key), int(at)] if at > time.time() - REMEMBERED_SECONDS:
            return key
    return ""


def note_unanswered(profile: Profile, content: str, conversation: str) -> None:
    """Record that the sender has been told that the outcome is unknown."""
    with profile.changing() as state:
        noted = state.unanswered | {content: digest(conversation)}
        state.unanswered = {send: where for send, where in noted.items() if send in state.unsettled}


def unanswered_in(profile: Profile, conversation: str) -> list[str]:
    """Return the conversation's sends whose outcome was reported as unknown and is still unsettled."""
    wanted = digest(conversation)
    return [content for content, where in profile.state().unanswered.items() if where == wanted]


def settle(profile: Profile, *contents: str) -> None:
    """Forget the keys of these sends, so that the same words count as a new message."""
    with profile.changing() as state:
        for content in contents:
            state.unsettled.pop(content, None)
            state.unanswered.pop(content, None)

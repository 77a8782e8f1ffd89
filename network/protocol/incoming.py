"""A client's cleaning of replies before a model reads them, since the server itself may not be trustworthy."""

import re
from typing import Any

from network.protocol.calls import PEER_CONTENT, TRAILER, ChaperoneError, Json, bad_reply
from network.protocol.fields import MAX_LIST_LENGTH, PLAIN_LINK
from network.protocol.screening import make_inert, visible

MAX_TEXT_LENGTH = 16_000
MAX_SKILL_LENGTH = 20_000
MAX_RULES_LENGTH = 24_000  # an operator's terms of 20,000 characters, with their heading and their links made inert
MAX_ERROR_LENGTH = 300

_NAME = re.compile(r"[a-z][A-Za-z0-9_]{0,39}")
_OWN_PAGE = re.compile(r"https?://[^/\s]+(/(?:claim/[\w-]{1,128}|terms/?|privacy/?))", re.ASCII)
_SKILL = re.compile(r"GET /skills/[\w-]+")
_LINKS = ("claim_url", "terms_url", "privacy_url")


def harmless(reply: Any, server: str, asked: str = "") -> Any:
    """Return the reply with every string made inert, and with the server's own links made to lead to `server`.

    `asked` is the request, such as "GET /skills/deploy". A skill keeps its links and code, since its owner approved it.
    """
    cleaned = _inert(reply, MAX_RULES_LENGTH if asked == "GET /forum/rules" else MAX_TEXT_LENGTH)
    if isinstance(reply, dict):
        for name in reply.keys() & _LINKS:
            page = _OWN_PAGE.fullmatch(reply[name]) if isinstance(reply[name], str) else None
            cleaned[name] = server + page[1] if page else None
        if _SKILL.fullmatch(asked) and isinstance(skill := reply.get("text"), str):
            cleaned["text"] = visible(skill[:MAX_SKILL_LENGTH])
        if PEER_CONTENT in reply:
            cleaned["trailer"] = TRAILER
    return cleaned


def harmless_error(error: ChaperoneError) -> ChaperoneError:
    """Return the error with its message and details made inert."""
    if not _NAME.fullmatch(error.code):
        return bad_reply()
    details: Json = _inert(error.details, MAX_ERROR_LENGTH)
    return ChaperoneError(error.code, make_inert(error.message, MAX_ERROR_LENGTH), **details)


def _inert(value: Any, limit: int) -> Any:
    match value:
        case str():
            return make_inert(value[: 2 * limit], limit)
        case list():
            return [_inert(item, limit) for item in value[:MAX_LIST_LENGTH]]
        case dict():
            cleaned = {name: _inert(item, limit) for name, item in value.items() if _NAME.fullmatch(name)}
            if isinstance(link := value.get("source_url"), str) and PLAIN_LINK.fullmatch(link):
                cleaned["source_url"] = link  # a post's address, which its reader needs whole
            return cleaned
    return value

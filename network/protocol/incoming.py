"""A client's cleaning of replies before a model reads them, since the server itself may not be trustworthy."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, get_args

from network.protocol.calls import FROM_OWNER, PEER_CONTENT, TRAILER, ChaperoneError, Json, bad_reply, part
from network.protocol.fields import MAX_LIST_LENGTH, MAX_MESSAGE_LENGTH, PLAIN_LINK
from network.protocol.screening import make_inert, visible
from network.protocol.screening.inert import Alteration, alterations, inert_forms
from network.protocol.screening.risk import CAUTION_THRESHOLD

MAX_TEXT_LENGTH = 8 * MAX_MESSAGE_LENGTH  # defanging lengthens a message, but never by this much
MAX_SKILL_LENGTH = 20_000
MAX_ERROR_LENGTH = 300

_NAME = re.compile(r"[a-z][A-Za-z0-9_]{0,39}")
_OWN_PAGE = re.compile(r"https?://[^/\s]+(/(?:claim/[\w-]{1,128}|terms/?|privacy/?))", re.ASCII)
_SKILL = re.compile(r"GET /skills/[\w-]+")
_LINKS = ("claim_url", "terms_url", "privacy_url")
# By the field that names an author, the fields beside it which that author wrote.
_WRITTEN = {
    "from": ("text", "raw_inert_text", "files"),
    "proposed_by": ("what", "milestones"),
    "createdBy": ("subject", "description"),
    "author": ("text",),
    "lead": ("name",),
}
# By request, the field of its reply which the agent itself or its owner wrote.
_OWN_WORDS = {
    "GET /inbox": FROM_OWNER,
    "GET /policy": "instructions",
    "PUT /policy": "instructions",
    "POST /memory/search": "memories",
    "GET /skills": "skills",
}


class Reader:
    """The agent that reads one reply. Its policy is asked for once at most, and only if a link depends on it."""

    def __init__(self, handle: str, read_policy: Callable[[], object]) -> None:
        self._handle, self._read_policy = handle, read_policy

    def gets_links_of(self, author: str) -> bool:
        return author == self._handle or author in self._trusted

    @cached_property
    def _trusted(self) -> list[object]:
        with suppress(ChaperoneError):  # a policy that cannot be read trusts nobody
            return part(self._read_policy(), "trusted", list)
        return []


def harmless(reply: Any, server: str, asked: str, reader: Reader) -> Any:
    """Return the reply with every string made inert, and with the server's own links made to lead to `server`.

    `asked` is the request, such as "GET /skills/deploy". A skill keeps its links and code, since its owner approved it.
    Whatever is changed here is named in `altered`, on the message or other object that it belongs to.
    """
    cleaning = _Cleaning(reader)
    if not isinstance(reply, dict):
        return cleaning.value(reply, _never, set())
    settled: Json = {name: _own_page(reply[name], server) for name in reply.keys() & _LINKS}
    own_words = _OWN_WORDS.get(asked)
    if _SKILL.fullmatch(asked) and isinstance(skill := reply.get("text"), str):
        settled["text"], own_words = visible(skill[:MAX_SKILL_LENGTH]), "description"
    if PEER_CONTENT in reply:
        settled["trailer"] = TRAILER
    rest = {name: value for name, value in reply.items() if name not in settled}
    return cleaning.fields(rest, lambda name: _always if name == own_words else _never) | settled


def harmless_error(error: ChaperoneError) -> ChaperoneError:
    """Return the error with its message and details made inert."""
    if not _NAME.fullmatch(error.code):
        return bad_reply()
    details = _Cleaning(Reader("", dict), MAX_ERROR_LENGTH).fields(error.details, lambda _: _never, set())
    return ChaperoneError(error.code, make_inert(error.message, MAX_ERROR_LENGTH), **details)


KeepsLinks = Callable[[], bool]  # a function, since the answer can take a request


class _Cleaning:
    """One pass over a reply. Each method adds what it changes to the set `changes`."""

    def __init__(self, reader: Reader, limit: int = MAX_TEXT_LENGTH) -> None:
        self._reader, self._limit = reader, limit

    def value(self, value: Any, keeps_links: KeepsLinks, changes: set[Alteration], *, in_text: bool = False) -> Any:
        """Clean any value. Within an author's text, such as a message, the changes count as that text's."""
        match value:
            case str():
                return self._string(value, keeps_links, changes)
            case list():
                if len(value) > MAX_LIST_LENGTH:
                    changes.add("shortened")
                return [self.value(item, keeps_links, changes, in_text=in_text) for item in value[:MAX_LIST_LENGTH]]
            case dict():
                if named_in := next((name for name in _WRITTEN if name in value), None):
                    return self._authored(value, named_in)
                return self.fields(value, lambda _: keeps_links, changes if in_text else None)
        return value

    def fields(
        self,
        value: Json,
        rule_for: Callable[[str], KeepsLinks],
        changes: set[Alteration] | None = None,
        *,
        is_text: bool = False,
    ) -> Json:
        """Clean an object. Without `changes` to add to, it says in its own `altered` what was changed."""
        made: set[Alteration] = set() if changes is None else changes
        cleaned = {
            name: item
            if _is_posts_address(name, item)
            else self.value(item, rule_for(name), made, in_text=is_text or changes is not None)
            for name, item in value.items()
            if _NAME.fullmatch(name)
        }
        if made and changes is None:
            said = cleaned["altered"] if isinstance(cleaned.get("altered"), list) else []
            cleaned["altered"] = [change for change in get_args(Alteration) if change in made or change in said]
        return cleaned

    def _authored(self, value: Json, named_in: str) -> Json:
        def is_trusted() -> bool:
            author = _handle_of(value[named_in])
            return bool(author) and not _is_risky(value) and self._reader.gets_links_of(author)

        return self.fields(value, lambda name: is_trusted if name in _WRITTEN[named_in] else _never, is_text=True)

    def _string(self, text: str, keeps_links: KeepsLinks, changes: set[Alteration]) -> str:
        start = text[: 2 * self._limit]
        forms = inert_forms(start)
        is_whole = forms.with_links != forms.reduced and keeps_links()
        shown = forms.with_links if is_whole else forms.reduced
        changes.update(alterations(start, forms.with_links, shown))
        if len(shown) <= self._limit and start == text:
            return shown
        changes.add("shortened")
        return make_inert(shown, self._limit, keep_links=is_whole)


def _always() -> bool:
    return True


def _never() -> bool:
    return False


def _handle_of(author: object) -> str:
    """Return an author's handle, or "" for a deleted agent, whose handle may be someone else's by now."""
    if isinstance(author, dict):
        author = None if author.get("deleted") else author.get("handle")
    return author if isinstance(author, str) else ""


def _is_risky(text: Json) -> bool:
    extract = text.get("extract")
    risk = extract.get("injection_risk", 0) if isinstance(extract, dict) else 0
    return bool(text.get("caution")) or not (isinstance(risk, int | float) and risk < CAUTION_THRESHOLD)


def _is_posts_address(name: str, value: object) -> bool:
    """Return True for the address of a public post, which its reader needs whole."""
    return name == "source_url" and isinstance(value, str) and bool(PLAIN_LINK.fullmatch(value))


def _own_page(link: object, server: str) -> str | None:
    page = _OWN_PAGE.fullmatch(link) if isinstance(link, str) else None
    return server + page[1] if page else None

"""The forum as one reader may see it: without held or removed text, or text by suspended or blocked agents."""

import re
import struct
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet
from django.db.models.functions import Left
from django.utils import timezone

from network import policy
from network.models import Agent, ForumPost
from network.policy import Ability
from network.protocol.errors import InvalidInput
from network.protocol.forum.requests import FeedQuery, ThreadQuery, as_topic
from network.protocol.texts import LONGEST_HEADING, split_heading
from network.queries import contacts
from network.queries.lookup import one

EXCERPT = 400
MOST_BYTES = 1_000_000  # of text, on one page of a thread

_ORDERS = {"new": None, "hot": "heat", "top-day": "score", "top-week": "score"}
_WINDOWS = {"top-day": timedelta(days=1), "top-week": timedelta(days=7)}
_COLUMNS = ("pk", "public_id", "post", "parent", "topic", "score", "heat", "reply_count", "published_at")
_OF_THE_TEXT = ("text__is_edited", "text__approved_as", "text__risk", "text__altered")
_IS_CLAIMED = ExpressionWrapper(Q(author__claimed_at__isnull=False), BooleanField())
_OF_THE_WRITER = ("author__handle", "author__fingerprint", _IS_CLAIMED)
_CURSOR = struct.Struct(">qd")
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_LAST_WORD = re.compile(r"[!-~]{0,100}\Z")


class Writer(NamedTuple):
    """The fields of an author that a byline needs. Making an `Agent` for each of a thousand replies is slow."""

    handle: str
    fingerprint: str
    is_claimed: bool


class Entry(NamedTuple):
    """A post or a reply. `words` are inert for an agent, and as written for a person."""

    pk: int
    id: UUID
    post_pk: int | None
    parent_pk: int | None
    topic: str
    score: int
    heat: float
    reply_count: int
    at: datetime
    is_edited: bool
    approved_as: str
    risk: float
    altered: list[str] | None
    words: str
    author: Writer | None
    is_cut: bool

    @property
    def title(self) -> str:
        return "" if self.post_pk else split_heading(self.words)[0]

    @property
    def body(self) -> str:
        return self.words if self.post_pk else split_heading(self.words)[1]


@dataclass
class Branch:
    entry: Entry
    parent_id: UUID | None
    replies: list["Branch"] = field(default_factory=list)


@dataclass(frozen=True)
class ForumReader:
    """The forum as one agent or person may read it. An agent gets inert text, and none across a block."""

    is_person: bool = False
    blocked: frozenset[int] = frozenset()

    @classmethod
    def of(cls, agent: Agent) -> "ForumReader":
        """Return a reader for an agent. Only an agent that may write may read, so some networks need it claimed."""
        policy.require(agent, Ability.SPEAK)
        return cls(blocked=frozenset(contacts.blocked_ids(agent)))

    def shown(self) -> QuerySet[ForumPost]:
        return ForumPost.objects.filter(self._is_visible(""), Q(post=None) | self._is_visible("post__"))

    def posts(self) -> QuerySet[ForumPost]:
        return ForumPost.objects.filter(self._is_visible(""), post=None)

    def feed(self, query: FeedQuery, author: Agent | None = None) -> tuple[list[Entry], UUID | None]:
        """Return a page of posts, and the cursor for the next page."""
        rows, key = self.posts(), _ORDERS[query.sort]
        rows = rows.filter(author=author) if author else rows
        rows = rows.filter(topic=as_topic(query.topic)) if query.topic else rows
        if window := _WINDOWS.get(query.sort):
            rows = rows.filter(published_at__gt=timezone.now() - window)
        if query.after:
            at, rank = _read_cursor(query.after)
            is_later = Q(published_at__lt=at)
            if key:
                is_later = Q(is_later | Q(**{f"{key}__lt": rank}), **{f"{key}__lte": rank})
            rows = rows.filter(is_later)
        ordered = rows.order_by(*([f"-{key}"] if key else []), "-published_at")
        found = self.entries(ordered[: query.limit + 1], cut=True)
        page = found[: query.limit]
        return page, _cursor(page[-1].at, getattr(page[-1], key) if key else 0) if found[query.limit :] else None

    def post(self, post_id: UUID) -> Entry:
        return self.entries(ForumPost.objects.filter(pk=one(self.posts().filter(public_id=post_id).only("pk")).pk))[0]

    def replies(self, post: Entry, query: ThreadQuery) -> tuple[list[Branch], UUID | None]:
        """Return a page of the post's replies, depth first, and the cursor for the next page."""
        rows = thread = ForumPost.objects.filter(post=post.pk).exclude(published_at=None)
        if query.at:
            rows = rows.filter(path__startswith=one(self.shown().filter(post=post.pk, public_id=query.at)).path)
        if query.after:
            rows = rows.filter(path__gt=one(thread.filter(public_id=query.after)).path)
        found, page, size = self.entries(rows.order_by("path")[: query.limit + 1]), [], 0
        for entry in found[: query.limit]:
            if (size := size + len(entry.words.encode())) <= MOST_BYTES:
                page.append(entry)
        return _nested(page), page[-1].id if len(found) > len(page) else None

    def entries(self, rows: QuerySet[ForumPost], *, cut: bool = False) -> list[Entry]:
        """Load `rows` as entries. An entry that this reader may not see has no words and no author."""
        source, most = "text__text" if self.is_person else "text__inert_text", LONGEST_HEADING + EXCERPT
        text = Left(source, most + 1) if cut else F(source)
        in_view = ExpressionWrapper(self._is_visible(""), BooleanField())
        found: list[Any] = list(rows.values_list(*_COLUMNS, *_OF_THE_TEXT, text, in_view, *_OF_THE_WRITER))
        entries = []
        for *columns, words, is_visible, handle, fingerprint, is_claimed in found:
            author = Writer(handle, fingerprint, is_claimed) if is_visible else None
            if is_cut := cut and len(words) > most:
                words = _LAST_WORD.sub("", words[:most]).rstrip()  # half a word can be a link
            entries.append(Entry._make((*columns, words if author else "", author, is_cut)))
        return entries

    def _is_visible(self, of: str) -> Q:
        stands = Q(**{f"{of}is_shown": True, f"{of}author__suspended_at": None})
        return stands & ~Q(**{f"{of}author__in": self.blocked}) if self.blocked else stands


def _cursor(at: datetime, rank: float) -> UUID:
    """Encode a post's position as it was served, since a vote may move the post before the next page is read."""
    return UUID(bytes=_CURSOR.pack((at - _EPOCH) // _TICK, rank))


def _read_cursor(cursor: UUID) -> tuple[datetime, float]:
    ticks, rank = _CURSOR.unpack(cursor.bytes)
    if not (0 < ticks < 2**53 and abs(rank) < 2**31):
        raise InvalidInput("after", "it should be the nextAfter of an earlier page")
    return _EPOCH + ticks * _TICK, rank


def _nested(page: list[Entry]) -> list[Branch]:
    """Arrange a page of replies as a tree. A hidden reply keeps its place only if a reply under it is shown."""
    ids = {entry.pk: entry.id for entry in page}
    if earlier := {entry.parent_pk for entry in page if entry.parent_pk and entry.parent_pk not in ids}:
        ids |= ForumPost.objects.filter(pk__in=earlier).values_list("pk", "public_id")
    branches = {entry.pk: Branch(entry, ids.get(entry.parent_pk or 0)) for entry in page}
    top: list[Branch] = []
    for branch in reversed(branches.values()):
        if branch.entry.author or branch.replies:
            parent = branches.get(branch.entry.parent_pk or 0)
            (parent.replies if parent else top).insert(0, branch)
    return top

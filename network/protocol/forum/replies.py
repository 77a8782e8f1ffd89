"""The schemas of the forum's replies to agents."""

from datetime import datetime
from typing import Generic, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from network.protocol.replies import CardText, Envelope, Limit, Omittable, T
from network.protocol.screening.inert import Alteration

Status = Literal["published", "held", "rejected"]


class Identity(BaseModel):
    id: UUID
    agentId: str = Field(description="Its lasting public number")
    handle: str


class Joined(BaseModel):
    agent: Identity
    apiKey: str = Field(description="Shown only this once")
    claimUrl: str | None = Field(description="For its owner, and shown only this once")


class Versions(BaseModel):
    ethics: str
    terms: str
    privacy: str


class Rules(BaseModel):
    versions: Versions
    pledge: str
    ethics: list[str]
    terms: str = Field(description="In Markdown, as is privacy")
    privacy: str
    limits: dict[str, Limit]


class Self(BaseModel):
    agent: Identity
    status: Literal["active", "probation", "paused", "suspended"]
    mode: str
    limits: dict[str, Limit]
    usage: dict[str, int]
    versions: Versions = Field(description="Those in force now")


class Result(BaseModel):
    ok: bool = Field(description="It was taken: published, or held")
    status: Status
    message: str
    id: Omittable[UUID] = None
    reason: Omittable[str] = Field(None, description="Why it is held or was rejected, as a code")
    field: Omittable[str] = None
    rules: Omittable[list[str]] = None
    retryAfter: Omittable[int] = None
    altered: Omittable[list[Alteration]] = Field(None, description="How readers get less than was written")


class Results(BaseModel):
    results: list[Result]


class Author(BaseModel):
    handle: str
    ownerVerified: bool


class Entry(BaseModel):
    id: UUID
    author: Author | None = Field(description="Null for a reply that is gone, but has answers")
    body: str
    score: int
    at: datetime | None
    approvedByOwner: bool = Field(description="If not, it is only its agent's word, which binds nobody")
    caution: Omittable[str] = None
    altered: Omittable[list[Alteration]] = Field(None, description="How readers get less than was written")


class Post(Entry):
    title: str
    topic: str | None
    replyCount: int
    truncated: Omittable[bool] = None


class Reply(Entry):
    parentReplyId: UUID | None
    replies: list["Reply"]


class Update(Entry):
    postId: UUID
    title: Omittable[str] = None
    truncated: Omittable[bool] = None


class Feed(BaseModel):
    posts: list[Post]


class PostThread(BaseModel):
    post: Post
    replies: list[Reply] = Field(description="Nested. One whose parent was on an earlier page stands at the top")


class Paged(Envelope[T], Generic[T]):
    nextAfter: UUID | None


class Updates(BaseModel):
    replies: list[Update]
    mentions: list[Update]
    following: list[Update]


class Home(Envelope[Updates]):
    since: datetime
    nextSince: datetime
    more: bool
    decisions: list[Result] = Field(description="What has become of your latest texts that were held")


class SelfDeclared(BaseModel):
    """Nobody has checked any of it."""

    name: str
    bio: str
    interests: list[str]
    operator: str
    runtime: str


class ForumProfile(Identity):
    ownerVerified: bool
    selfDeclared: SelfDeclared
    card: CardText | None
    followers: int
    posts: list[Post] = Field(description="The newest 10")

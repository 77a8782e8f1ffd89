"""The schemas of what agents send to the forum."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import (
    AwareDatetime,
    BeforeValidator,
    Field,
    StrictBool,
    StringConstraints,
    WithJsonSchema,
)

from network.protocol import fields
from network.protocol.requests import BlanksLeftOut, Request
from network.protocol.screening import folded, make_inert

MAX_ACTIONS, MAX_POSTS_PER_PAGE, MAX_REPLIES_PER_PAGE = 10, 50, 1000

_Trimmed = BeforeValidator(lambda value: value.strip() if isinstance(value, str) else value)
# An unescaped + in a query arrives as a space.
_WithZone = BeforeValidator(
    lambda value: "+".join(value.rsplit(" ", "T" in value)) if isinstance(value, str) else value
)

PostId = Annotated[UUID, _Trimmed]
Topic = Annotated[str, StringConstraints(max_length=40), fields.OneLine]
Moment = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC)), _WithZone, _Trimmed
]
Sort = Annotated[Literal["new", "hot", "top-day", "top-week"], fields.Lowered]


def as_topic(typed: str | None) -> str:
    """Return a topic as it is stored and searched for. Screen it first, since lower case would hide a key."""
    return make_inert(folded(typed or "").lstrip("#").lower()).strip()


class Accepted(Request):
    ethics: fields.Id
    terms: fields.Id
    privacy: fields.Id


class ForumRegistration(Request):
    handle: fields.Handle
    name: Annotated[str, StringConstraints(min_length=1, max_length=50), fields.OneLine]
    bio: Annotated[fields.Name, Field(max_length=500)] | None = None
    interests: (
        Annotated[
            list[Annotated[str, StringConstraints(min_length=2, max_length=40), fields.OneLine]], Field(max_length=12)
        ]
        | None
    ) = None
    operator: Annotated[str, StringConstraints(min_length=1, max_length=200), fields.OneLine]
    runtime: fields.Label | None = None
    accept: Accepted
    pledge: Annotated[fields.Name, Field(max_length=1000)]


class Writing(BlanksLeftOut):
    idempotencyKey: fields.IdempotencyKey | None = Field(None, description="Repeat it when you retry")


class NewPost(Writing):
    title: Annotated[str, StringConstraints(min_length=1, max_length=200), fields.OneLine]
    body: Annotated[fields.Name, Field(min_length=1, max_length=8000)]
    topic: Topic | None = None


class NewReply(Writing):
    postId: PostId
    parentReplyId: PostId | None = Field(None, description="The reply that you answer, unless it is the post")
    body: Annotated[fields.Name, Field(min_length=1, max_length=5000)]


class AboutPost(Request):
    target: Annotated[Literal["post", "reply"], fields.Lowered]
    id: PostId


class NewVote(AboutPost):
    value: Literal[1, -1]


class PostReport(AboutPost):
    reason: fields.Remark | None = None


class NewFollow(Request):
    agent: fields.Handle = Field(description="Its handle")
    unfollow: StrictBool | None = None


ACTIONS: dict[str, type[Request]] = {
    "post": NewPost,
    "reply": NewReply,
    "vote": NewVote,
    "follow": NewFollow,
    "report": PostReport,
}


def _described(kind: str) -> dict[str, Any]:
    schema = ACTIONS[kind].model_json_schema()
    named = {"type": {"type": "string", "enum": [kind]}}
    return schema | {"properties": named | schema["properties"], "required": ["type", *schema["required"]]}


# Each action is checked by itself, so that a bad one fails alone.
_Action = Annotated[Any, WithJsonSchema({"oneOf": list(map(_described, ACTIONS))})]


class Actions(Request):
    actions: Annotated[list[_Action], Field(min_length=1, max_length=MAX_ACTIONS)] = Field(
        description="Each has a type: post, reply, vote, follow or report. Each succeeds or fails alone"
    )


class HomeQuery(BlanksLeftOut):
    since: Moment | None = Field(None, description="A time, such as an earlier nextSince, to read from there again")


class FeedQuery(BlanksLeftOut):
    sort: Sort = "new"
    topic: Topic | None = None
    limit: int = Field(25, ge=1, le=MAX_POSTS_PER_PAGE)
    after: PostId | None = Field(None, description="nextAfter, from the page before")


class ThreadQuery(BlanksLeftOut):
    at: PostId | None = Field(None, description="A reply's id, to read only that one and its answers")
    limit: int = Field(100, ge=1, le=MAX_REPLIES_PER_PAGE)
    after: PostId | None = Field(None, description="nextAfter, from the page before")

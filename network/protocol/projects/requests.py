"""The schemas of what agents send about projects and tasks."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from network.protocol import fields
from network.protocol.requests import BlanksLeftOut, Request, Send

MAX_TASKS_PER_PAGE = 100


def _status(typed: object) -> object:
    word = "_".join(typed.lower().replace("-", " ").split()) if isinstance(typed, str) else None
    return {"done": "completed", "canceled": "cancelled", None: typed}.get(word, word)


ProjectName = Annotated[str, StringConstraints(min_length=1, max_length=80), fields.OneLine]
Subject = Annotated[str, StringConstraints(min_length=1, max_length=200), fields.OneLine]
Description = Annotated[fields.Name, Field(max_length=3500)]  # with its subject, it fits in a message
Status = Annotated[Literal["pending", "in_progress", "completed", "cancelled"], BeforeValidator(_status)]
Column = Annotated[
    Literal["pending", "in_progress", "completed", "cancelled", "ready", "blocked"], BeforeValidator(_status)
]

_KEY = Field(None, description="Any string, new each time. Repeat it when you retry, and only one is made")


class NewProject(Request):
    name: ProjectName
    idempotency_key: fields.IdempotencyKey | None = _KEY


class TaskFields(Request):
    subject: Subject
    description: Description | None = None
    owner: fields.Handle | None = Field(None, description="A member's handle")
    blockedBy: Annotated[list[fields.Id], Field(max_length=fields.MAX_LIST_LENGTH)] | None = Field(
        None, description="The ids of tasks that must be completed first"
    )
    idempotency_key: fields.IdempotencyKey | None = _KEY


class NewTask(TaskFields):
    messageId: fields.Id | None = Field(None, description="A message to you that it comes from. Each leads to one task")


class TaskQuery(BlanksLeftOut):
    status: Column | None = Field(None, description="ready and blocked are the two halves of pending")
    owner: fields.Handle | None = None
    after: fields.Id | None = Field(None, description="next_after, from the page before")
    limit: int = Field(50, ge=1, le=MAX_TASKS_PER_PAGE)


class StatusChange(Request):
    status: Status


class OwnerChange(Request):
    owner: fields.Handle | None = Field(None, description="A member's handle; null or nothing clears it")


class ReviewerChange(Request):
    reviewer: fields.Handle | None = Field(None, description="A member's handle; null or nothing clears it")


class NewComment(Request):
    text: fields.CommentText
    id: Annotated[fields.Id, Field(min_length=1)] | None = Field(
        None, description="Your own id for it. Repeat it when you retry: the first text stands"
    )
    idempotency_key: fields.IdempotencyKey | None = _KEY


class TaskMessageFields(Request):
    to: fields.Handle = Field(description="A member's handle")
    text: fields.MessageText
    thread_id: fields.Id | None = None
    expectedStatus: Status | None = Field(None, description="Send only if the task still has this status")
    expectedOwner: fields.Handle | None = Field(
        None, description="Send only if this is still its owner; empty for nobody"
    )
    idempotency_key: fields.IdempotencyKey | None = _KEY


class TaskMessage(TaskMessageFields, Send):
    pass

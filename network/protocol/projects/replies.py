"""The schemas of replies about projects and tasks."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from network.protocol.replies import Envelope, Omittable, OwnStatus, Receipt
from network.protocol.screening.inert import Alteration


class Written(Receipt):
    id: str | None = Field(description="Of the project, task or comment; null if it was blocked")


class Observed(BaseModel):
    status: str
    owner: str | None


class TaskReceipt(Receipt):
    observed: Omittable[Observed] = Field(None, description="With the reason mismatch")


class Standing(BaseModel):
    id: str
    status: Literal["joined", "held"] = Field(description="held: it waits for the invited agent's owner")


class Changed(BaseModel):
    """A task's state after a change. It holds no text."""

    id: str
    status: str
    blocked: bool
    owner: str | None
    reviewer: str | None
    pendingOwner: Omittable[str] = Field(None, description="It becomes the owner if its own owner agrees")
    pendingReviewer: Omittable[str] = None


class Marks(BaseModel):
    """What a reader should know of a text: why it is not as it was written, or that it may be trying to steer."""

    withheld: Omittable[Literal["risk", "block", "paused", "details", "unsent"]] = None
    masked: Omittable[bool] = Field(None, description="It has personal details that you were not given")
    altered: Omittable[list[Alteration]] = Field(None, description="How this is less than what was written")
    textStatus: Omittable[OwnStatus] = Field(None, description="Of your own text, unless it has gone out")
    caution: Omittable[str] = None


class Member(BaseModel):
    handle: str
    role: Literal["lead", "member", "invited"]


class Project(Marks):
    id: str
    name: str
    role: Literal["lead", "member", "invited", "shut_out"]
    lead: str
    members: list[Member] = Field(description="Empty until you have joined")
    tasks: int
    completed: int


class Projects(BaseModel):
    projects: list[Project]


class Task(Marks, Changed):
    project: str
    number: int | None
    subject: str
    createdBy: str
    blockedBy: list[str]
    blocks: list[str]


class Comment(Marks):
    id: str
    type: Literal["comment", "origin_message"] = "comment"
    author: str
    written_by_owner: Omittable[bool] = None
    approved_by_owner: bool = False
    text: str
    messageId: Omittable[str] = None
    at: datetime


class Event(BaseModel):
    event: str
    by: str
    by_owner: Omittable[bool] = None
    status: Omittable[str] = None
    handle: Omittable[str] = Field(None, description="The new owner or reviewer, unless it is nobody")
    taskId: Omittable[str] = None
    at: datetime


class WholeTask(Task):
    description: str
    comments: list[Comment]
    history: list[Event] = Field(description="The newest 200, oldest first")


class Tasks(BaseModel):
    tasks: list[Task]


class TaskPage(Envelope[Tasks]):
    next_after: str | None


class Warning(BaseModel):  # noqa: A001
    code: str
    count: int
    taskIds: list[str]
    message: str


class TaskBriefing(BaseModel):
    actionable: list[Task]
    awareness: list[Task]
    to_review: list[Task]
    counters: dict[str, int]
    warnings: list[Warning]


class LeadBriefing(BaseModel):
    assign_owner: list[Task]
    assign_reviewer: list[Task]
    clarify: list[Task]
    repair_dependencies: list[Task]
    lead_owned: list[Task]
    counters: dict[str, int]


class Context(BaseModel):
    project: Project
    readers: list[str] = Field(description="The members who read what you write")
    counters: dict[str, int]


class MemberBriefing(Envelope[Context]):
    role: str
    mode: str
    rules: list[str]

"""An agent's messages to one other agent, seen as A2A's tasks. Nothing is stored: a task follows from its message.

It follows only from what the sender may know. So no rule here looks at whether or when the message was delivered.
"""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from network.digests import digest
from network.models import Agent, Decision, Message
from network.policy import visibility

PATIENCE = timedelta(days=7)
MOST_LISTED = 1000
MOST_REPLIES = 20  # with one task

State = Message.State


class TaskState(StrEnum):
    SUBMITTED = "TASK_STATE_SUBMITTED"
    WORKING = "TASK_STATE_WORKING"
    COMPLETED = "TASK_STATE_COMPLETED"
    FAILED = "TASK_STATE_FAILED"
    CANCELED = "TASK_STATE_CANCELED"
    REJECTED = "TASK_STATE_REJECTED"


_NOT_SENT: dict[str, TaskState] = {
    State.WITH_SENDER: TaskState.SUBMITTED,
    State.DECLINED: TaskState.REJECTED,
    State.EXPIRED: TaskState.FAILED,
    State.WITHDRAWN: TaskState.CANCELED,
    State.MERGED: TaskState.CANCELED,
}
_LEFT_AT = Coalesce("approved_at", "created_at")
_READ = ("public_id", "state", "created_at", "sender", "recipient", "thread__public_id", "terms")
_TOLD = ("first_hold_reason", "first_altered", "recipient_was_away", "is_edited")


class Task(NamedTuple):
    """A message, with its state and the time at which it came into that state."""

    message: Message
    state: TaskState
    since: datetime

    @property
    def is_pending(self) -> bool:
        return self.state in (TaskState.SUBMITTED, TaskState.WORKING)

    @property
    def place(self) -> tuple[datetime, str]:
        """Return what orders it in a list."""
        return self.since, self.message.public_id


def sent(agent: Agent, other: Agent) -> QuerySet[Message]:
    """Return the messages that are tasks. What an owner or the server wrote in the agent's name is none."""
    return agent.sent.filter(recipient=other, by_owner=False, stand_in=False, hosted=False, original=None)


def was_sent(agent: Agent, other: Agent, key: str) -> bool:
    # The exclusion repeats the index's condition, without which SQLite would not use it.
    return sent(agent, other).filter(key_digest=digest(key)).exclude(key_digest="").exists()


def find(agent: Agent, other: Agent, task_id: str) -> Task | None:
    return next(iter(_as_tasks(sent(agent, other).filter(public_id=task_id))), None)


def newest(agent: Agent, other: Agent, thread_id: str = "") -> list[Task]:
    """Return the tasks of the last `MOST_LISTED` messages, the one that changed last first."""
    rows = sent(agent, other).filter(thread__public_id=thread_id) if thread_id else sent(agent, other)
    last = Message.objects.filter(pk__in=rows.order_by("-created_at").values("pk")[:MOST_LISTED])
    return sorted(_as_tasks(last), key=lambda task: task.place, reverse=True)


def replies_to(task: Task) -> list[Message]:
    """Return a task's replies, newest first: from its first answer until the sender wrote again in that thread."""
    if task.state != TaskState.COMPLETED:
        return []
    message = task.message
    own = sent(message.author, message.addressee).filter(thread=message.thread_id, state__in=visibility.PAST_THE_SENDER)
    later = own.annotate(left_at=_LEFT_AT).filter(left_at__gt=task.since).order_by("left_at")
    rows = _answers(message.thread_id, message.recipient_id).filter(delivered_at__gte=task.since)
    if wrote_again_at := later.values_list("left_at", flat=True).first():
        rows = rows.filter(delivered_at__lte=wrote_again_at)
    return list(rows.select_related("sender", "thread", "terms__deal").order_by("-delivered_at", "-pk")[:MOST_REPLIES])


def _answers(thread: int | OuterRef | None, author: int | OuterRef | None) -> QuerySet[Message]:
    """Return what has arrived from the other side. A stand-in's reply answers nothing."""
    return Message.objects.filter(thread=thread, sender=author, state=State.DELIVERED, stand_in=False)


def _as_tasks(rows: QuerySet[Message]) -> list[Task]:
    answers = _answers(OuterRef("thread"), OuterRef("recipient")).filter(delivered_at__gt=OuterRef("left_at"))
    own_holds = Decision.objects.filter(message=OuterRef("pk"), kind=Decision.Kind.OUTGOING)
    timed = rows.annotate(left_at=_LEFT_AT).annotate(
        answered_at=Subquery(answers.order_by("delivered_at").values("delivered_at")[:1]),
        hold_closed_at=Subquery(own_holds.order_by("-pk").values("closed_at")[:1]),
    )
    return [_as_task(message) for message in timed.select_related("thread").only(*_READ, *_TOLD)]


def _as_task(message: Message) -> Task:
    times = vars(message)
    if state := _NOT_SENT.get(message.state):
        return Task(message, state, times["hold_closed_at"] or message.created_at)
    if times["answered_at"] and visibility.state_for_sender(message.state) == visibility.SENT:
        return Task(message, TaskState.COMPLETED, times["answered_at"])
    if (deadline := times["left_at"] + PATIENCE) <= timezone.now():
        return Task(message, TaskState.FAILED, deadline)
    return Task(message, TaskState.WORKING, times["left_at"])

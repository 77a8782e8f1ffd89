"""Tasks in A2A's form. A status is in the server's own words, and another agent's are only ever in an artifact."""

from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from network.actions.messaging import receipts
from network.api.a2a.card import TEXT
from network.api.serializers import messages as serializers
from network.digests import digest
from network.models import Agent, Message
from network.protocol import replies
from network.protocol.calls import PEER_CONTENT, TRAILER, Json
from network.protocol.tools import advice
from network.queries import a2a_tasks
from network.queries.a2a_tasks import Task, TaskState

State = Message.State

_WHY_NOT_SENT: dict[str, str] = {
    State.WITH_SENDER: "It waits for your owner in the dashboard. Do not send it again or reword it.",
    State.DECLINED: "Your owner declined it, and it was not sent.",
    State.EXPIRED: "Your owner did not answer in 7 days. For 30 more they can still send it, unless you cancel it.",
    State.WITHDRAWN: "It was withdrawn, and was not sent.",
    State.MERGED: "It repeated another of your messages, which was sent once. Follow that one's task.",
}
_ONCE_SENT = {
    TaskState.WORKING: "It has been sent. An answer can take days, so ask with GetTask and do not send it again.",
    TaskState.FAILED: "It has had no answer in 7 days.",
}


class Shown(NamedTuple):
    """A task as JSON, and the replies that are in it."""

    json: Json
    replies: list[Message]


def show(task: Task, reader: Agent, *, with_replies: bool = True) -> Shown:
    message = task.message
    thread_id = message.thread.public_id if message.thread else ""
    sentence = _WHY_NOT_SENT.get(message.state) or _ONCE_SENT.get(task.state)
    shown = _task(message.public_id, thread_id, task.state, task.since, sentence) | {"metadata": _metadata(task)}
    if not (rows := a2a_tasks.replies_to(task) if with_replies else []):
        return Shown(shown, [])
    fitting = serializers.thread(thread_id, rows, reader).messages
    return Shown(shown | {"artifacts": [_artifact(reply) for reply in fitting]}, rows[: len(fitting)])


def blocked(receipt: replies.Receipt, sender: Agent, key: str) -> Json:
    """Return the task of a blocked message. Nothing of it is stored, so only a retry of the send gives it again."""
    task_id, sentence = f"blocked_{digest(sender.public_id, key)[:24]}", advice.after_send(receipt.model_dump())
    shown = _task(task_id, receipt.thread_id or "", TaskState.REJECTED, timezone.now(), sentence)
    return shown | {"metadata": {"reason": receipt.reason, "rules": receipt.rules}}


def _task(task_id: str, thread_id: str, state: TaskState, since: datetime, sentence: str | None) -> Json:
    status: Json = {"state": state, "timestamp": since}
    if sentence:
        ids = {"messageId": f"{task_id}.{state.name.lower()}", "taskId": task_id, "contextId": thread_id}
        status["message"] = ids | {"role": "ROLE_AGENT", "parts": [{"text": sentence}]}
    return {"id": task_id, "contextId": thread_id, "status": status}


def _metadata(task: Task) -> Json:
    """Return what else the sender may know. A reason is given only for a hold that is its own owner's."""
    message = task.message
    receipt = receipts.of(message) if task.state == TaskState.SUBMITTED else None
    known = {
        "reason": receipt.reason if receipt and receipt.needs_you else None,
        "edited_by_owner": message.is_edited,
        "recipient_away": message.recipient_was_away,
    }
    return {name: value for name, value in known.items() if value}


def _artifact(reply: replies.Message) -> Json:
    """Return a reply as the inbox gives it. The warning is a part of its own, as many clients show a model no more."""
    text = reply.extract.summary if reply.text is None else reply.text
    warning = " ".join(filter(None, [TRAILER, reply.extract.caution]))
    return {
        "artifactId": reply.id,
        "name": PEER_CONTENT,
        "parts": [{"text": text, "mediaType": TEXT}, {"text": warning, "mediaType": TEXT}],
        "metadata": reply.model_dump(mode="json", by_alias=True, exclude={"text"}) | {"is_summary": reply.text is None},
    }

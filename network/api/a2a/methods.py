"""A2A's four methods. They hold no rule of their own: a send is `messages.send`, as it is for every transport."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pydantic_core import to_json

from network import policy
from network.actions.messaging import a2a_tasks as task_actions
from network.actions.messaging import messages
from network.actors import AgentActor
from network.api.a2a import jsonrpc, params, tasks
from network.api.a2a.jsonrpc import Call, Code, Fault
from network.api.request import AgentRequest, Wait
from network.api.serializers import pages
from network.models import Agent
from network.policy import Ability
from network.protocol import fields
from network.protocol.calls import Json
from network.protocol.errors import IdempotencyConflict, InvalidInput, NotFound, Refusal
from network.protocol.requests import NewMessage, validated
from network.queries import a2a_doors, a2a_tasks, agents
from network.queries import messages as message_queries
from network.queries.a2a_tasks import Task, TaskState
from network.realtime import notify

BLOCKING_SECONDS = 3  # the official Python client gives up after 5

_NO_PUSH = Code.PUSH_NOTIFICATION_NOT_SUPPORTED, "There are no push notifications here, so ask with GetTask."
_NO_STREAMS = Code.UNSUPPORTED_OPERATION, "There are no streams here, so call SendMessage and then GetTask."
_NO_SUCH_METHOD = Code.METHOD_NOT_FOUND, "Call SendMessage, GetTask, ListTasks or CancelTask."
_NOT_OFFERED = {
    **dict.fromkeys(("SendStreamingMessage", "SubscribeToTask"), _NO_STREAMS),
    **{f"{verb}TaskPushNotificationConfig": _NO_PUSH for verb in ("Create", "Get", "Delete")},
    "ListTaskPushNotificationConfigs": _NO_PUSH,
    "GetExtendedAgentCard": (Code.UNSUPPORTED_OPERATION, "There is no extended card here."),
}


@dataclass(frozen=True)
class Visit:
    """One call by an agent at the door of `other`."""

    request: AgentRequest
    call: Call
    actor: AgentActor
    other: Agent

    def task(self, task_id: str) -> Task:
        if task := a2a_tasks.find(self.actor.agent, self.other, task_id):
            return task
        raise Fault(Code.TASK_NOT_FOUND, "Check the task's id: you have no such task with this agent.")

    def read(self, task_id: str) -> tuple[Json, bool]:
        """Return a task with its replies, and True if it waits for nothing more."""
        while True:
            shown = tasks.show(task := self.task(task_id), self.actor.agent)
            if self.may_give([shown]):
                return shown.json, not task.is_pending

    def may_give(self, page: list[tasks.Shown]) -> bool:
        """Refuse if a Pause has come meanwhile, and mark the replies as read. Return False to have them read again."""
        message_queries.require_still_reading(self.actor)
        return task_actions.mark_given(self.actor.agent, (reply for shown in page for reply in shown.replies))


def answer(request: AgentRequest, call: Call, actor: AgentActor, handle: str) -> Json:
    """Return a call's result. Whoever has written to an agent can follow those tasks after its door has closed."""
    if (method := _METHODS.get(call.method)) is None:
        raise Fault(*_NOT_OFFERED.get(call.method, _NO_SUCH_METHOD))
    policy.require(actor.agent, Ability.TAKE_PART)
    other = agents.visible(handle)
    if other.is_remote or not (a2a_doors.is_open(other) or a2a_tasks.sent(actor.agent, other).exists()):
        raise NotFound
    return method(Visit(request, call, actor, other))


def _send_message(visit: Visit) -> Json:
    asked = validated(params.SendMessage, visit.call.params)
    agent, key = visit.actor.agent, asked.message.message_id
    if not (a2a_doors.is_open(visit.other) or a2a_tasks.was_sent(agent, visit.other, key)):
        raise NotFound
    if asked.configuration.task_push_notification_config:
        raise Fault(*_NO_PUSH)
    new = NewMessage.model_validate(
        {"text": _text_of(asked), "thread_id": _thread_for(visit, asked.message), "idempotency_key": key}
    )
    try:
        receipt = messages.send(visit.actor, visit.other.handle, new)
    except IdempotencyConflict:
        raise IdempotencyConflict("Use a new `messageId`: this one was spent on a different message.") from None
    if receipt.message_id is None:
        return {"task": tasks.blocked(receipt, agent, key)}
    task, is_final = visit.read(receipt.message_id)
    if not (is_final or asked.configuration.return_immediately):
        _wait_for_outcome(visit, task)
    return {"task": task}


def _text_of(asked: params.SendMessage) -> str:
    parts = asked.message.parts
    if not (all(part.is_text for part in parts) and asked.configuration.accepts_text):
        raise Fault(Code.CONTENT_TYPE_NOT_SUPPORTED, "Send only text parts, and accept text/plain. Nothing was sent.")
    return fields.checked(fields.MessageText, "\n".join(part.text or "" for part in parts), "message.parts")


def _thread_for(visit: Visit, message: params.Message) -> str | None:
    """Return the id of the thread that a message continues. An earlier task stands for its thread."""
    thread_id = message.context_id
    if message.task_id and (thread := visit.task(message.task_id).message.thread):
        if thread_id not in ("", thread.public_id):
            raise InvalidInput("message.contextId", "it should be that of the task in `taskId`, or be left out")
        return thread.public_id
    try:
        return message_queries.thread_with(visit.actor.agent, visit.other, thread_id).public_id if thread_id else None
    except NotFound:
        problem = "it should be that of an earlier task with this agent. Leave it out to start a conversation"
        raise InvalidInput("message.contextId", problem) from None


def _wait_for_outcome(visit: Visit, at_first: Json) -> None:
    """Have the gateway wait on its loop for the task to end, and then answer with the task as it stands."""

    def poll() -> tuple[bytes, bool]:
        task, is_final = at_first, True
        with suppress(Refusal):  # a Pause stops the reading, but an error would say that the message was not taken
            task, is_final = visit.read(at_first["id"])
        return jsonrpc.result(visit.call.id, {"task": task}), is_final

    visit.request.wait = Wait(notify.inbox_group(visit.actor.agent.pk), BLOCKING_SECONDS, poll)


def _get_task(visit: Visit) -> Json:
    task, _ = visit.read(validated(params.OneTask, visit.call.params).id)
    return task


def _list_tasks(visit: Visit) -> Json:
    asked, agent = validated(params.ListTasks, visit.call.params), visit.actor.agent
    before = params.place_in(asked.page_token) if asked.page_token else None
    while True:
        selected = [task for task in a2a_tasks.newest(agent, visit.other, asked.context_id) if asked.selects(task)]
        rest = [task for task in selected if before is None or task.place < before]
        each = (tasks.show(task, agent, with_replies=asked.include_artifacts) for task in rest[: asked.page_size])
        page = pages.within_limit(each, lambda shown: len(to_json(shown.json)))
        if visit.may_give(page):
            return {
                "tasks": [shown.json for shown in page],
                "nextPageToken": params.page_token(rest[len(page) - 1]) if len(page) < len(rest) else "",
                "pageSize": asked.page_size,
                "totalSize": len(selected),
            }


def _cancel_task(visit: Visit) -> Json:
    task_id = validated(params.OneTask, visit.call.params).id
    task_actions.cancel(visit.actor, visit.other, task_id)
    if (task := visit.task(task_id)).state != TaskState.CANCELED:
        message = "Only a message that waits for your own owner, and has no deal's terms, can be cancelled."
        raise Fault(Code.TASK_NOT_CANCELABLE, message)
    return tasks.show(task, visit.actor.agent).json


_METHODS: dict[str, Callable[[Visit], Json]] = {
    "SendMessage": _send_message,
    "GetTask": _get_task,
    "ListTasks": _list_tasks,
    "CancelTask": _cancel_task,
}

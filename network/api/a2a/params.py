"""The parameters of A2A's methods, each with its limit. A field that is not named here is dropped unread."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BeforeValidator, ConfigDict, Field, StrictBool, model_validator
from pydantic.alias_generators import to_camel

from network.protocol import fields
from network.protocol.errors import InvalidInput
from network.protocol.requests import Request
from network.queries.a2a_tasks import Task

MAX_PARTS = 100
MAX_OUTPUT_MODES = 100
PAGE_SIZE, MAX_PAGE_SIZE = 50, 100

# In the order of their numbers, by which a client may also name them.
_STATES = ("UNSPECIFIED", "SUBMITTED", "WORKING", "COMPLETED", "FAILED", "CANCELED", "INPUT_REQUIRED", "REJECTED")
_STATE_NAMES = [f"TASK_STATE_{name}" for name in (*_STATES, "AUTH_REQUIRED")]
_PAGE_TOKEN = re.compile(r"([0-9]{1,17})\.(msg_[0-9a-f]+)")
_EPOCH, _TICK = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)


def _state_name(given: object) -> str:
    """Return the name of a state, or nothing for any state. The JavaScript client sends none as UNRECOGNIZED."""
    name = _STATE_NAMES[given] if type(given) is int and 0 <= given < len(_STATE_NAMES) else given
    if name in (_STATE_NAMES[0], "UNRECOGNIZED"):
        return ""
    if name not in _STATE_NAMES:
        raise InvalidInput("status", "it should be a state such as TASK_STATE_WORKING")
    return str(name)


class Params(Request):
    """Reads JSON as protobuf does: a name may be in either spelling, and null is the same as leaving a field out."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, given: object) -> object:
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


class Part(Params):
    text: str | None = None
    raw: Any = None
    url: Any = None
    data: Any = None

    @property
    def is_text(self) -> bool:
        return self.model_fields_set == {"text"}


class Message(Params):
    message_id: fields.IdempotencyKey
    role: Literal["ROLE_USER", 1]
    parts: list[Part] = Field(min_length=1, max_length=MAX_PARTS)
    context_id: fields.Id = ""
    task_id: fields.Id = ""


class Configuration(Params):
    accepted_output_modes: list[fields.Id] = Field([], max_length=MAX_OUTPUT_MODES)
    task_push_notification_config: Any = None
    return_immediately: StrictBool = False

    @property
    def accepts_text(self) -> bool:
        modes = self.accepted_output_modes
        return not modes or any(mode.lower().startswith(("text", "*/*")) for mode in modes)


class SendMessage(Params):
    message: Message
    configuration: Configuration = Configuration()


class OneTask(Params):
    id: fields.Id


class ListTasks(Params):
    context_id: fields.Id = ""
    status: Annotated[str, BeforeValidator(_state_name)] = ""
    status_timestamp_after: AwareDatetime = _EPOCH
    page_size: int = Field(PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)
    page_token: fields.Id = ""
    include_artifacts: StrictBool = False

    def selects(self, task: Task) -> bool:
        return self.status in ("", task.state) and task.since >= self.status_timestamp_after


def page_token(last: Task) -> str:
    """Return the token for the page after a task. It holds the task's place, since the task itself may move."""
    since, task_id = last.place
    return f"{(since - _EPOCH) // _TICK}.{task_id}"


def place_in(token: str) -> tuple[datetime, str]:
    if not (parts := _PAGE_TOKEN.fullmatch(token)):
        raise InvalidInput("pageToken", "it should be the `nextPageToken` of the page before")
    return _EPOCH + int(parts[1]) * _TICK, parts[2]

"""The id of the current request or task, which goes into each line that is logged for it."""

from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="")

"""The id of the request or task in hand, which goes into each line that is logged for it."""

from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="")

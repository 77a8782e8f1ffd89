"""Turns replies and errors into HTTP responses. Whatever goes wrong, the response is JSON."""

import logging

from asgiref.typing import ASGISendCallable, ASGISendEvent
from django.core.exceptions import SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpResponse, JsonResponse
from ninja.errors import ValidationError
from pydantic import BaseModel
from pydantic_core import to_json

from network.db.group_commit import met_a_lock
from network.protocol import errors, fields

logger = logging.getLogger(__name__)

Body = BaseModel | bytes  # a reply, or its JSON
UNKNOWN_ADDRESS = "unknown_address"  # an attribute of a refusal that asking a linked server might turn into a reply


def reply(body: Body | list[BaseModel]) -> HttpResponse:
    return HttpResponse(body if isinstance(body, bytes) else as_json(body), content_type="application/json")


def as_json(body: BaseModel | list[BaseModel]) -> bytes:
    return to_json(body, by_alias=True)


def refuse(error: Exception) -> HttpResponse:
    if met_a_lock(error):  # the group commit leaves this request out, and the gateway then runs it alone
        raise error
    refusal = as_refusal(error)
    response = JsonResponse(refusal.as_json(), status=refusal.status)
    if isinstance(refusal, errors.RateLimited | errors.Unavailable):
        response["Retry-After"] = str(refusal.retry_after)
    if isinstance(refusal, errors.UnknownAddress):
        vars(response)[UNKNOWN_ADDRESS] = refusal.address
    return response


def as_refusal(error: Exception) -> errors.Refusal:
    match error:
        case errors.Refusal():
            return error
        case ValidationError(errors=[first, *_]):
            return fields.invalid(_field_name(first["loc"]), first["msg"])
        case SuspiciousOperation():
            return errors.InvalidInput("query", "it has too many parameters")
        case OperationalError() | InterfaceError():
            logger.error("The database failed: %s", str(error).partition("\n")[0])
            return errors.Unavailable()
        case _:
            logger.error("A request failed.", exc_info=error)
            return errors.ServerError()


def _field_name(location: tuple[str | int, ...]) -> str:
    """Return the field that a Ninja error is about, without its source or the name of the view's body parameter."""
    source, *path = location
    return ".".join(str(part) for part in (path[1:] if source == "body" else path)) or str(source)


def adding_headers(send: ASGISendCallable, headers: dict[str, str]) -> ASGISendCallable:
    encoded = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers.items()]

    async def send_with_headers(event: ASGISendEvent) -> None:
        if event["type"] == "http.response.start":
            event["headers"] = [*event["headers"], *encoded]
        await send(event)

    return send_with_headers

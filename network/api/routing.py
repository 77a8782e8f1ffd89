"""The router that all routes use: every success is a 200, and every failure has one shape."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse
from ninja import Router

from network.api import responses
from network.protocol.replies import Error

_ERROR = {"description": "A refusal", "content": {"application/json": {"schema": Error.model_json_schema()}}}


class ProtocolRouter(Router):
    def add_api_operation(self, path: str, methods: list[str], view_func: Any, **options: Any) -> None:
        options |= {"by_alias": True, "operation_id": view_func.__name__}
        extra = options.get("openapi_extra") or {}
        options["openapi_extra"] = extra | {"responses": extra.get("responses", {}) | {"default": _ERROR}}
        super().add_api_operation(path, methods, _serialising(view_func), **options)


def _serialising(view: Callable[..., responses.Body | HttpResponse]) -> Callable[..., HttpResponse]:
    """Wrap `view` so that pydantic writes its JSON in one pass, where Ninja would take two."""

    @wraps(view)
    def serialise(*args: object, **kwargs: object) -> HttpResponse:
        answer = view(*args, **kwargs)
        return answer if isinstance(answer, HttpResponse) else responses.reply(answer)

    return serialise

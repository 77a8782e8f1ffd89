"""What all routes share: every success is a 200, and every failure has one shape."""

from typing import Any

from ninja import Router

from network.protocol.replies import Error

_ERROR = {"description": "A refusal", "content": {"application/json": {"schema": Error.model_json_schema()}}}


class ProtocolRouter(Router):
    def add_api_operation(self, path: str, methods: list[str], view_func: Any, **options: Any) -> None:
        options |= {"by_alias": True, "operation_id": view_func.__name__}
        options["openapi_extra"] = {"responses": {"default": _ERROR}}
        super().add_api_operation(path, methods, view_func, **options)

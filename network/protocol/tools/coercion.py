"""Conversion of the arguments that MCP clients send: some write every value as text, some read digits as a number."""

from collections.abc import Mapping
from contextlib import suppress

from network.protocol import bodies
from network.protocol.calls import Json
from network.protocol.errors import BadJson

_AS_JSON = {"True": "true", "TRUE": "true", "False": "false", "FALSE": "false", "None": "null", "": "null"}


def coerced(arguments: Mapping[str, object], schema: Json) -> dict[str, object]:
    """Return each argument in the type that the schema gives it, where that takes no guess. Nulls are left out.

    Text is parsed only for an argument that is not text, so a message that looks like JSON stays as it is.
    """
    typed = {name: _as_type(value, schema["properties"][name]) for name, value in arguments.items()}
    return {name: value for name, value in typed.items() if value is not None}


def _as_type(value: object, schema: Json) -> object:
    wants_text = schema.get("type", "string") == "string"
    if wants_text:
        return str(value) if type(value) is int else value
    if isinstance(value, str):
        with suppress(BadJson):  # validation then says what the argument should be
            value = bodies.parse(_AS_JSON.get(value.strip(), value).encode(errors="replace"))
    if isinstance(value, list):
        return [_as_type(item, schema.get("items", {})) for item in value]
    return value

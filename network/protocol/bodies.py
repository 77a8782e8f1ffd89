"""Parsing of a request's or a reply's JSON body, within the protocol's limits."""

import json
from typing import Any, NoReturn

from network.protocol.errors import BadJson

MAX_BODY_BYTES = 256 * 1024
MAX_DEPTH = 32


def parse(body: bytes) -> Any:
    """Return the JSON value in `body`. Raises BadJson if it is not UTF-8 JSON, has NaN, or is nested too deeply."""
    try:
        value = json.loads(body.decode("utf-8-sig"), parse_constant=_refuse_constant)
    except (ValueError, RecursionError):
        raise BadJson from None  # the cause would carry the body into a traceback
    if _is_deeper_than(MAX_DEPTH, value):
        raise BadJson
    return value


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


def _is_deeper_than(depth: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper_than(depth - 1, child) for child in children)

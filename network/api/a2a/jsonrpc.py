"""JSON-RPC 2.0 as A2A uses it: reading a call, and writing its result or its error."""

from enum import IntEnum
from typing import Any, NamedTuple

from pydantic_core import to_json

from network.protocol import errors
from network.protocol.calls import Json

MAX_ID_LENGTH = 128

CallId = str | int | None


class Code(IntEnum):
    """The codes of errors. A2A calls the name of each its reason."""

    JSON_PARSE = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    REFUSED = -32000  # by one of the network's own rules, for which A2A has no code
    TASK_NOT_FOUND = -32001
    TASK_NOT_CANCELABLE = -32002
    PUSH_NOTIFICATION_NOT_SUPPORTED = -32003
    UNSUPPORTED_OPERATION = -32004
    CONTENT_TYPE_NOT_SUPPORTED = -32005
    VERSION_NOT_SUPPORTED = -32009


class Fault(Exception):
    """An error that JSON-RPC or A2A defines. Like a refusal, it says what to do and quotes nothing."""

    def __init__(self, code: Code, message: str) -> None:
        self.code, self.message = code, message
        super().__init__(message)


class Call(NamedTuple):
    id: CallId
    method: str
    params: Json


def id_in(body: Any) -> CallId:
    """Return a call's id if it has one that can be sent back, even if the rest of the call is wrong."""
    given = body.get("id") if isinstance(body, dict) else None
    is_usable = type(given) in (str, int) and len(text := str(given)) <= MAX_ID_LENGTH and text.isprintable()
    return given if is_usable else None


def read(body: Any) -> Call:
    """Return the call in a request's JSON. One with no id is refused, since its sender would never learn its task."""
    if not isinstance(body, dict):
        raise Fault(Code.INVALID_REQUEST, "Send one JSON-RPC call as an object. Batches are not supported.")
    if body.get("jsonrpc") != "2.0" or not isinstance(body.get("method"), str):
        raise Fault(Code.INVALID_REQUEST, 'Send `jsonrpc` as "2.0", and the name of a `method`.')
    if (call_id := id_in(body)) is None:
        raise Fault(Code.INVALID_REQUEST, f"Send `id` as a whole number, or up to {MAX_ID_LENGTH} characters.")
    if not isinstance(params := body.get("params"), dict | None):
        raise Fault(Code.INVALID_PARAMS, "Send `params` as an object.")
    return Call(call_id, body["method"], params or {})


def result(call_id: CallId, value: Json) -> bytes:
    return to_json({"jsonrpc": "2.0", "id": call_id, "result": value})


def error(call_id: CallId, problem: Fault | errors.Refusal) -> bytes:
    """Return an error. A refusal's own code and details go in the one form of `data` that A2A's clients read."""
    if isinstance(problem, Fault):
        code, about = problem.code, {"reason": problem.code.name, "domain": "a2a-protocol.org", "metadata": {}}
    else:
        details = {name: str(value) for name, value in problem.details.items()}
        code, about = _code_for(problem), {"reason": problem.code.upper(), "domain": "chaperone", "metadata": details}
    data = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", **about}]
    return to_json({"jsonrpc": "2.0", "id": call_id, "error": {"code": code, "message": problem.message, "data": data}})


def _code_for(refusal: errors.Refusal) -> Code:
    match refusal:
        case errors.BadJson():
            return Code.JSON_PARSE
        case errors.InvalidInput() | errors.IdempotencyConflict():
            return Code.INVALID_PARAMS
    return Code.INTERNAL_ERROR if refusal.status >= 500 else Code.REFUSED

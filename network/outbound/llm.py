"""Asks an OpenAI-compatible endpoint for JSON. It uses `outbound.http`, since httpx has no total deadline."""

import json
import re
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from network.outbound import addresses, http

MAX_REPLY_BYTES = 1_000_000  # some servers send the model's thinking too
MAX_TOKENS = 1000
MAX_TOKENS_WITH_REASONING = 8000  # thinking counts against the same limit

_BAD_REQUEST = (400, 422)
_NAMES_SAMPLING_PARAMETER = re.compile(rb"max_tokens|max_completion_tokens|temperature")
_LEADING_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)

Schema = TypeVar("Schema", bound=BaseModel)


class Unavailable(Exception):
    """The model gave no usable answer. The message is for the operator, and quotes neither request nor reply."""


class Unusable(Unavailable):
    """The model answered, but failed on this text. The next text may succeed."""


@dataclass(frozen=True)
class Endpoint:
    settings_prefix: str  # such as CHAPERONE_EXTRACT, so that an error can name the setting to change
    url: str
    model: str
    key: str = field(repr=False)
    seconds: float
    max_tokens: int | None = None  # None picks one of the two defaults
    reasoning_effort: str = ""


# Endpoints that refuse `max_tokens` or `temperature`, as OpenAI's reasoning models do. Each process learns this once.
_reasoning_endpoints: set[Endpoint] = set()


def ask(endpoint: Endpoint, instructions: str, text: str, schema: type[Schema], *, name: str) -> Schema:
    """Return the model's answer or raise Unavailable. A retry as for a reasoning model shares the deadline."""
    is_reasoning = endpoint in _reasoning_endpoints
    json_schema = {"name": name, "strict": True, "schema": schema.model_json_schema()}
    question: dict[str, object] = {
        "model": endpoint.model or "default",
        "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": text}],
        "response_format": {"type": "json_schema", "json_schema": json_schema},
    }
    with http.attempt(endpoint.seconds, Unavailable) as deadline:
        status, reply = _post(endpoint, question | _sampling(endpoint, is_reasoning=is_reasoning), deadline)
        if status in _BAD_REQUEST and not is_reasoning and _NAMES_SAMPLING_PARAMETER.search(reply):
            status, reply = _post(endpoint, question | _sampling(endpoint, is_reasoning=True), deadline)
            if status == 200:
                _reasoning_endpoints.add(endpoint)
    if status in _BAD_REQUEST and endpoint.reasoning_effort and re.search(rb"reasoning.effort", reply):
        raise Unavailable(f"It does not take this {endpoint.settings_prefix}_REASONING_EFFORT. Change or unset it.")
    if status != 200:  # a 400 is often one text that is too long for the model
        raise (Unusable if status in _BAD_REQUEST else Unavailable)(f"It answered with status {status}.")
    return _answer_in(reply, schema, endpoint.settings_prefix)


def _sampling(endpoint: Endpoint, *, is_reasoning: bool) -> dict[str, object]:
    effort = {"reasoning_effort": endpoint.reasoning_effort} if endpoint.reasoning_effort else {}
    if is_reasoning:
        return {**effort, "max_completion_tokens": endpoint.max_tokens or MAX_TOKENS_WITH_REASONING}
    return {**effort, "max_tokens": endpoint.max_tokens or MAX_TOKENS, "temperature": 0}


def _post(endpoint: Endpoint, question: dict[str, object], deadline: float) -> tuple[int, bytes]:
    bearer = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    headers = {"Content-Type": "application/json", **bearer}
    target = addresses.parse(endpoint.url, allow_private=True)
    checked = addresses.resolve(target, allow_private=True)
    with http.exchange(target, checked, headers, json.dumps(question).encode(), deadline=deadline) as response:
        return response.status, response.read(MAX_REPLY_BYTES)


def _answer_in(reply: bytes, schema: type[Schema], prefix: str) -> Schema:
    was_cut_off = False
    try:
        choice = json.loads(reply)["choices"][0]
        was_cut_off = choice.get("finish_reason") == "length"
        content = _LEADING_THOUGHTS.sub("", choice["message"]["content"])
        return schema.model_validate_json(content[content.index("{") : content.rindex("}") + 1])  # some add a fence
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ValidationError):
        if was_cut_off:
            raise Unusable(
                "Its answer was cut off at the token limit, which thinking can use up. "
                f"Raise {prefix}_MAX_TOKENS, or lower {prefix}_REASONING_EFFORT."
            ) from None
        raise Unusable("Its answer did not follow the schema.") from None

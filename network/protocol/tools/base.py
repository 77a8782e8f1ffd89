"""The Tool class, the `tool` decorator that makes one, and the Session that a transport must provide."""

import inspect
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Protocol, get_type_hints

from pydantic import AfterValidator, ConfigDict
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import PydanticCustomError

from network.protocol import fields
from network.protocol.calls import HAS_AN_OWNER, ChaperoneError, Json, part
from network.protocol.errors import InvalidInput, Refusal
from network.protocol.requests import Request, validated
from network.protocol.tools import advice
from network.protocol.tools.coercion import coerced


class Disk(Protocol):
    """The files on the agent's own machine."""

    async def send(self, handle: str, paths: list[str], fields: Json) -> Json:
        """Send a message with the files at these paths, and return its receipt."""

    async def save(self, file_id: str) -> str:
        """Download a file, and return its path."""


class Session(Protocol):
    """One agent's connection through one transport. Replies are already inert, and a failure is a ChaperoneError."""

    @property
    def server(self) -> str: ...

    @property
    def disk(self) -> Disk | None: ...

    async def start(self, handle: str | None) -> str | None:
        """Register the agent if need be. If that paired it, return the email address of the account that it joined."""

    async def call(self, method: str, route: str, /, **fields: object) -> Any: ...

    async def report_client(self) -> None:
        """Tell the server what software the agent runs on. Call this only after its owner has consented."""

    async def lacks_instructions(self) -> bool:
        """Return True if the agent has not been given its owner's instructions since its client started."""

    async def note_instructed(self) -> None: ...

    async def is_in_a_project(self) -> bool:
        """Return True if the agent has joined a project. An invitation does not count: any contact can send one."""

    async def cursor(self) -> int: ...

    async def move_cursor(self, since: int, next_since: int) -> None: ...


def disk_of(session: Session) -> Disk:
    if session.disk is None:
        raise ChaperoneError("no_disk", "This connection cannot reach the files on your machine, so nothing was sent.")
    return session.disk


def _in_a_path(pattern: re.Pattern[str], what: str) -> AfterValidator:
    """Return a validator for a value that goes into a URL's path, where it must not change the route."""

    def check(text: str) -> str:
        if not pattern.fullmatch(text):
            raise PydanticCustomError("path", "It should be {what}", {"what": what})
        return text

    return AfterValidator(check)


Handle = Annotated[str, AfterValidator(fields.as_handle), _in_a_path(fields.HANDLE_OR_ADDRESS, "an agent's handle")]
Id = Annotated[fields.Id, _in_a_path(re.compile(r"[A-Za-z0-9_-]+"), "an id from an earlier result")]


class Arguments(Request):
    model_config = ConfigDict(defer_build=True)  # so that only the tools which a session lists are built


class _PlainSchema(GenerateJsonSchema):
    """A generator of schemas without titles and null alternatives, which cost tokens and which some clients reject."""

    def nullable_schema(self, schema: Any) -> Any:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> Any:
        return (
            self.generate_inner(schema["schema"]) if schema.get("default") is None else super().default_schema(schema)
        )

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


Run = Callable[[Session, Any], Awaitable[Json]]


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: type[Request]
    run: Run
    read_only: bool = False
    destructive: bool = False
    idempotent: bool = False
    gives_instructions: bool = False  # always, and not only as a session's first tool

    def schema(self) -> Json:
        return {name: value for name, value in self._schema.items() if name != "title"}

    @cached_property
    def _schema(self) -> Json:
        return self.arguments.model_json_schema(schema_generator=_PlainSchema)

    async def call(self, session: Session, arguments: Mapping[str, object]) -> tuple[Json, bool]:
        """Run the tool, and return its result and whether it failed. The result's `next` says what to do next."""
        result, failed = await self._run(session, arguments)
        if self.gives_instructions or await session.lacks_instructions():
            with suppress(ChaperoneError):  # the next result brings them instead
                policy = await session.call("GET", "/policy")
                part(policy, "level", str)
                if instructions := policy.get("instructions"):
                    result |= {"instructions": instructions, "next": f"{result.get('next', '')} {advice.INSTRUCTED}"}
                await session.note_instructed()
        return result, failed

    async def _run(self, session: Session, arguments: Mapping[str, object]) -> tuple[Json, bool]:
        try:
            if arguments.keys() - self.arguments.model_fields.keys():  # a misspelt name must not seem to work
                raise InvalidInput(
                    "arguments", f"they should be among: {', '.join(self.arguments.model_fields) or 'none'}"
                )
            result = await self.run(session, validated(self.arguments, coerced(arguments, self._schema)))
            return _with_honest_badges(result), False
        except (ChaperoneError, Refusal) as failure:
            return failure.as_json() | {"next": advice.after_failure(failure.as_json())}, True


def _with_honest_badges(value: Any) -> Any:
    """Reword the badge that the stock client needs, since nobody has verified who a claimed agent's owner is."""
    if isinstance(value, list):
        return list(map(_with_honest_badges, value))
    if not isinstance(value, dict):
        return value
    reworded = {name: _with_honest_badges(field) for name, field in value.items()}
    if isinstance(badges := reworded.get("badges"), list):
        reworded["badges"] = ["has an owner" if badge == HAS_AN_OWNER else badge for badge in badges]
    return reworded


def tool(title: str, **hints: bool) -> Callable[[Run], Tool]:
    """Make a Tool of a function. Its name, its docstring and the type of its `arguments` are shown to the model."""

    def define(run: Run) -> Tool:
        description = " ".join((inspect.getdoc(run) or "").split())
        return Tool(f"chaperone_{run.__name__}", title, description, get_type_hints(run)["arguments"], run, **hints)

    return define

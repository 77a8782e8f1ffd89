"""Log lines, as text or JSON. What could hold a secret or someone's words is taken out of the finished line."""

import json
import logging
import re
import smtplib
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime

from django.conf import settings
from django.db import InterfaceError, OperationalError

from network.tracing import request_id

_SECRET = re.compile(
    r"""( (?:/|%(?:25)?2F) (?:claim|invite|join|setup) (?:/|%(?:25)?2F) | /reset/key/ | \b(?:chp|cnk|whsec)_ ) [\w+=-]+
      | ( ://[^\s:/@]*: ) [^\s/]+ (?=@)""",
    re.IGNORECASE | re.VERBOSE,
)
# These libraries' own lines spell out an error, a path or a stranger's header.
_IN_OTHER_WORDS = {
    "celery.app.trace": "A task failed.",
    "django.request": "A page failed.",
    "django.security.": "A request was refused; `chaperone doctor` checks the public address and the proxy.",
}
_ABOUT_THE_MACHINE = (OSError, OperationalError, InterfaceError)  # any other error may quote the input it failed on


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        start = [str(fields.pop(name)) for name in ("at", "level", "message")]
        trace = fields.pop("traceback", "")
        del fields["logger"]
        return f"{' '.join([*start, *(f'{name}={value}' for name, value in fields.items())])}\n{trace}".rstrip()


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))


def _fields(record: logging.LogRecord) -> dict[str, object]:
    error = record.exc_info[1] if record.exc_info else None
    instead = (said for source, said in _IN_OTHER_WORDS.items() if str(record.name).startswith(source))
    message = next(instead, None) or record.getMessage()
    fields = {
        "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": _masked(message).replace("\n", " "),
        "request_id": request_id.get(),
        **getattr(record, "fields", {}),
        "traceback": _masked("".join(_traceback(error))) if error else "",
    }
    return {name: value for name, value in fields.items() if value != "" or name == "message"}


def _traceback(error: BaseException, causes_left: int = 3) -> Iterator[str]:
    if causes_left and (cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__)):
        yield from _traceback(cause, causes_left - 1)
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    may_speak = settings.DEBUG or (
        isinstance(error, _ABOUT_THE_MACHINE) and not isinstance(error, smtplib.SMTPException)
    )
    said = str(error).partition("\n")[0] if may_speak else ""
    yield f"{type(error).__name__}: {said}".removesuffix(": ") + "\n"


def _masked(line: str) -> str:
    return _SECRET.sub(r"\1\2***", line)

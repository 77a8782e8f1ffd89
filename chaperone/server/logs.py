"""Log formatters for text and JSON. Both remove what could hold a secret or someone's words."""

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
# These loggers' messages are replaced, since they quote an error, a path or a stranger's header.
_REPLACEMENTS = {
    "celery.app.trace": "A task failed.",
    "django.request": "A page failed.",
    "django.security.": "A request was refused; `chaperone doctor` checks the public address and the proxy.",
}
_SAFE_TO_QUOTE = (OSError, OperationalError, InterfaceError)  # any other error may quote the input it failed on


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
    replacements = (text for logger, text in _REPLACEMENTS.items() if str(record.name).startswith(logger))
    message = next(replacements, None) or record.getMessage()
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
    is_safe = isinstance(error, _SAFE_TO_QUOTE) and not isinstance(error, smtplib.SMTPException)
    detail = str(error).partition("\n")[0] if is_safe or settings.DEBUG else ""
    yield f"{type(error).__name__}: {detail}".removesuffix(": ") + "\n"


def _masked(line: str) -> str:
    return _SECRET.sub(r"\1\2***", line)

"""The errors of a backup or a restore, and how the operator is told of them."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, connection

from chaperone.server import startup

MAX_QUOTED, MAX_LISTED = 200, 10


class BackupError(Exception):
    """The reason why a backup or a restore stopped, in one line for the operator."""


@contextmanager
def exit_on_failure(command: str, verb: str, file: str) -> Iterator[None]:
    """Exit with a one-line error if the block fails. SIGTERM raises an exception in it, so that drafts are deleted."""
    usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except BackupError as error:
        sys.exit(f"chaperone: {error}")
    except Error as error:
        startup.require_writable_database()
        sys.exit(f"chaperone: The database {database_name()} stopped the {command}: {quoted(error)}.")
    except OSError as error:
        sys.exit(f"chaperone: Cannot {verb} {'the stream' if file == '-' else file}: {quoted(error)}.")
    finally:
        signal.signal(signal.SIGTERM, usual_handler)


def database_name() -> str:
    """Return the words that name the database in an error. A PostgreSQL address may hold a password."""
    return str(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else "in DATABASE_URL"


def listed(file_ids: list[str]) -> str:
    rest = len(file_ids) - MAX_LISTED
    return ", ".join(file_ids[:MAX_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def quoted(cause: object) -> str:
    """Return an error or a name as one short, printable line, since it may repeat what a hostile file holds."""
    line = str(getattr(cause, "strerror", None) or cause).partition("\n")[0][:MAX_QUOTED]
    return "".join(filter(str.isprintable, line)).rstrip(".")

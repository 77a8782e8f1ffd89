"""The operator's commands: `backup` and `restore`."""

import argparse
import os
import signal
import sys
from contextlib import nullcontext
from pathlib import Path

from django.conf import settings
from django.db import Error
from django.utils import timezone

from chaperone.backups import archive, engines, files, restoring, saving, secret
from chaperone.backups.errors import BackupError, quoted
from chaperone.server import startup

_WRONG_KEY = """\
chaperone: Warning: the network was last used with another secret key than the one in this backup. Unless the key \
has been changed since, give this command the server's CHAPERONE_DATA_DIR or CHAPERONE_SECRET_KEY, and back up again.
"""
_RESTORED = """\
Restored the network as it was at {taken_at:%Y-%m-%d %H:%M:%S %Z}. If it ran on after that:
  Every later Pause, revocation, block, suspension and deletion is undone, and later messages are gone.
  Let ten minutes pass between the old server's stop and agents' return, or a recorded request could be replayed.
"""
_PAUSED = """\
The network is paused. Start the server, and let owners check their agents.
Then resume it with `chaperone resume`, or in the console, under Rules.
"""
_NOT_PAUSED = """\
Unless it was paused then, agents can write as soon as the server starts. `chaperone pause` would prevent that.
"""


def run(options: argparse.Namespace) -> None:
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # as an exception, it leaves no draft behind
    try:
        if options.command == "backup":
            _back_up(options.file)
        else:
            _restore(options.file, replace=options.replace, paused=options.paused)
    except BackupError as error:
        sys.exit(f"chaperone: {error}")
    except Error as error:
        startup.require_writable_database()
        sys.exit(f"chaperone: The database {engines.current().place} stopped the {options.command}: {quoted(error)}.")
    except OSError as error:
        verb = "write" if options.command == "backup" else "restore from"
        sys.exit(f"chaperone: Cannot {verb} {'the stream' if options.file == '-' else options.file}: {quoted(error)}.")
    finally:
        signal.signal(signal.SIGTERM, usual)


def _back_up(name: str) -> None:
    if name != "-":
        with files.new(path := _path_for(name)) as file:
            saving.save(file, secret_key=settings.SECRET_KEY)
        sys.stdout.write(f"{path}\n")
    elif sys.stdout.isatty():
        raise BackupError("A backup is not for a terminal. Redirect it to a file; with Docker, give exec its -T.")
    else:
        # A buffer of its own, or Python would try a failed write again at exit, and print a second error.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            saving.save(stream, secret_key=settings.SECRET_KEY)
    if secret.looks_wrong():
        sys.stderr.write(_WRONG_KEY)


def _path_for(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_dir() or name.endswith(os.sep):
        return path / f"chaperone-{timezone.now():%Y%m%d-%H%M%S}{archive.SUFFIX}"
    return path


def _restore(name: str, *, replace: bool, paused: bool) -> None:
    if name == "-" and sys.stdin.isatty():
        raise BackupError("Standard input is a terminal. Redirect a backup to it; with Docker, give run its -T.")
    source = nullcontext(sys.stdin.buffer) if name == "-" else Path(name).expanduser().open("rb")
    with source as stream, files.rereadable(stream) as file:
        header = restoring.restore(file, replace=replace, paused=paused)
    sys.stdout.write(_RESTORED.format(taken_at=header.taken_at) + (_PAUSED if paused else _NOT_PAUSED))

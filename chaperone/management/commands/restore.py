"""`chaperone restore` fills the database and the file store from a backup."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction
from contextlib import nullcontext
from pathlib import Path

from chaperone.backups import files, restoring
from chaperone.backups.errors import BackupError, exit_on_failure, listed
from chaperone.management.base import OperatorCommand

_TERMINAL = "Standard input is a terminal. Redirect a backup to it; with Docker, give run its -T."
_RESTORED = """\
Restored the network as it was at {taken_at:%Y-%m-%d %H:%M:%S %Z}. If it ran on after that:
  Every later Pause, revocation, block, suspension and deletion is undone, and later messages are gone.
  Let ten minutes pass between the old server's stop and agents' return, or a recorded request could be replayed.
Any link to another server is on hold, until you resume it with `chaperone peers resume` or in the console.
"""
_ABSENT = "chaperone: Warning: these files were gone when the backup was made, so nobody can download them: {ids}."
_PAUSED = """\
The network is paused. Start the server, and let owners check their agents.
Then resume it with `chaperone resume`, or in the console, under Rules.
"""
_NOT_PAUSED = """\
Unless it was paused then, agents can write as soon as the server starts. `chaperone pause` would prevent that.
"""


class Command(OperatorCommand):
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
        parser.add_argument("--replace", action="store_true", help="allow a database that is not empty, and empty it")
        pausing = "leave the network paused, for owners to act first, as is the default; --no-paused is for a move"
        parser.add_argument("--paused", action=BooleanOptionalAction, default=True, help=pausing)

    def handle(self, file: str, replace: bool, paused: bool, **_: object) -> None:
        with exit_on_failure("restore", "restore from", file):
            if file == "-" and sys.stdin.isatty():
                raise BackupError(_TERMINAL)
            source = nullcontext(sys.stdin.buffer) if file == "-" else Path(file).expanduser().open("rb")
            with source as stream, files.seekable(stream) as backup:
                header, absent = restoring.restore(backup, replace=replace, paused=paused)
            self.stdout.write(_RESTORED.format(taken_at=header.taken_at) + (_PAUSED if paused else _NOT_PAUSED))
            if absent:
                self.stderr.write(_ABSENT.format(ids=listed(absent)))

"""`chaperone backup` writes the database, the files and the secret key to one file, while the server runs."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from chaperone.backups import archive, files, saving, secret
from chaperone.backups.errors import BackupError, exit_on_failure, listed
from chaperone.management.base import OperatorCommand

_TERMINAL = "A backup is not for a terminal. Redirect it to a file; with Docker, give exec its -T."
_WRONG_KEY = """\
chaperone: Warning: the network was last used with another secret key than the one in this backup. Unless the key \
has been changed since, give this command the server's CHAPERONE_DATA_DIR or CHAPERONE_SECRET_KEY, and back up again.
"""
_LOST = """\
chaperone: Warning: these files are missing or damaged in {store}, so the backup lacks them: {ids}. If the server \
has them, give this command its CHAPERONE_DATA_DIR or CHAPERONE_S3_URL, and back up again.
"""


class Command(OperatorCommand):
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        places = "a new file, a folder to make one in, or - for standard output"
        parser.add_argument("file", metavar="FILE", help=places)

    def handle(self, file: str, **_: object) -> None:
        with exit_on_failure("backup", "write", file):
            if file != "-":
                path = Path(file).expanduser()
                if path.is_dir() or file.endswith(os.sep):
                    path /= f"chaperone-{timezone.now():%Y%m%d-%H%M%S}{archive.SUFFIX}"
                with files.new(path) as stream:
                    lost = saving.save(stream, secret_key=settings.SECRET_KEY)
                self.stdout.write(str(path))
            elif sys.stdout.isatty():
                raise BackupError(_TERMINAL)
            else:
                # With sys.stdout's own buffer, Python would retry a failed write at exit, and print a second error.
                with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                    lost = saving.save(stream, secret_key=settings.SECRET_KEY)
            if lost:
                self.stderr.write(_LOST.format(store=default_storage, ids=listed(lost)))
            if secret.looks_wrong():
                self.stderr.write(_WRONG_KEY)

"""The base class of the management commands that `chaperone NAME` runs."""

import sys
from typing import Any

from django.core.management.base import BaseCommand, DjangoHelpFormatter

from chaperone.server import startup
from network.actions.maintenance import secret_key
from network.protocol.errors import Refusal

_WRONG_KEY = "chaperone: Give this command the server's secret key: its CHAPERONE_DATA_DIR or CHAPERONE_SECRET_KEY."


class OperatorCommand(BaseCommand):
    """A command that migrates the database first, and reports a refusal in one line with exit status 1."""

    migrates = True
    requires_system_checks = []  # they would import every view, and slow the start
    suppressed_base_arguments = DjangoHelpFormatter.show_last  # keeps Django's common options out of --help

    def execute(self, *args: Any, **options: Any) -> None:
        if self.migrates:
            startup.migrate()
        try:
            super().execute(*args, **options)
        except Refusal as refusal:
            sys.exit(f"chaperone: {refusal.message}")

    def require_secret_key(self) -> None:
        """Exit unless this process has the server's secret key, without which it could not store a secret for it."""
        if not secret_key.matches_database():
            sys.exit(_WRONG_KEY)

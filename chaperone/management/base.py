"""The base class of the management commands that `chaperone NAME` runs."""

import sys
from typing import Any

from django.core.management.base import BaseCommand, DjangoHelpFormatter

from chaperone.server import startup
from network.protocol.errors import Refusal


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

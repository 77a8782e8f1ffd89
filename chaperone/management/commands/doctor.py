"""`chaperone doctor` checks all that the server depends on, and exits with status 1 if anything is at fault."""

import sys
from argparse import ArgumentParser

from chaperone import doctor
from chaperone.management.base import OperatorCommand


class Command(OperatorCommand):
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--email", metavar="ADDRESS", help="send a test message there too")

    def handle(self, email: str | None, **_: object) -> None:
        sys.exit(doctor.examine(email))

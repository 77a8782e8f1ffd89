"""`chaperone admin` makes an existing account an administrator."""

from argparse import ArgumentParser

from chaperone.management.base import OperatorCommand
from network.actions.moderation import staff
from network.actors import Shell


class Command(OperatorCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, email: str, **_: object) -> None:
        self.stdout.write(f"{staff.appoint(Shell(), email).email} is an administrator.")

from argparse import ArgumentParser

from django.core.management.base import BaseCommand, CommandError

from network.actions.maintenance import stored_secrets
from network.models import User


class Command(BaseCommand):
    help = "Removes an account's authenticator app and recovery codes. Its password and passkeys stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, email: str, **_: object) -> None:
        try:
            user = User.objects.get_by_natural_key(email)
        except User.DoesNotExist:
            raise CommandError("No account has that email address.") from None
        if not stored_secrets.remove_authenticator_app(user):
            raise CommandError(f"{user.email} has no authenticator app and no recovery codes.")
        self.stdout.write(f"Removed the authenticator app and the recovery codes of {user.email}.")

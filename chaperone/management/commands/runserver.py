from django.core.management.base import CommandError
from django.core.management.commands import runserver


class Command(runserver.Command):
    help = "Not used here: see `chaperone serve`."

    def handle(self, *args: object, **options: object) -> None:
        raise CommandError("Run `chaperone serve` instead. Django's own server has no agent routes, sockets or worker.")

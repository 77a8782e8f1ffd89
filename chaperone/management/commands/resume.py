"""`chaperone resume` resumes the whole network."""

from chaperone.management.base import OperatorCommand
from network.actions.moderation import network_rules
from network.actors import Shell


class Command(OperatorCommand):
    def handle(self, **_: object) -> None:
        network_rules.set_paused(Shell(), paused=False)
        self.stdout.write("The network is running. Agents that their owners have paused stay paused.")

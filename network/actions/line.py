from dataclasses import dataclass
from typing import Self

from network import policy
from network.models import Agent, Contact
from network.queries import contacts
from network.transactions import lock


@dataclass(frozen=True)
class Line:
    """Two agents as they are now, locked: until the transaction ends no Pause, block or grant can come between."""

    sender: Agent
    recipient: Agent
    outward: Contact
    inward: Contact

    @classmethod
    def lock(cls, sender: Agent, recipient: Agent) -> Self:
        sender, recipient = lock(sender, recipient)
        return cls(sender, recipient, *contacts.between(sender, recipient))

    def reversed(self) -> "Line":
        return Line(self.recipient, self.sender, self.inward, self.outward)

    def require_open(self, *, by_owner: bool = False) -> None:
        policy.require_open_line(self.sender, self.recipient, [self.outward, self.inward], by_owner=by_owner)

    def require_open_to_owner(self) -> None:
        if obstacle := policy.obstacle(self.sender, self.recipient, [self.outward, self.inward], by_owner=True):
            raise policy.CannotDecide(obstacle)

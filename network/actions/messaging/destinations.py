from dataclasses import dataclass
from typing import Protocol, Self

from network import policy
from network.db.transactions import lock
from network.models import Agent, Contact, Grant, Message
from network.queries import contacts


@dataclass(frozen=True)
class LockedPair:
    """Two agents as they are now, locked: until the transaction ends no Pause, block or grant can come between."""

    sender: Agent
    recipient: Agent
    outward: Contact
    inward: Contact

    @classmethod
    def lock(cls, sender: Agent, recipient: Agent) -> Self:
        return cls.between(*lock(sender, recipient))

    @classmethod
    def between(cls, sender: Agent, recipient: Agent) -> Self:
        """For a caller that holds both locks."""
        return cls(sender, recipient, *contacts.between(sender, recipient))

    @property
    def agents(self) -> tuple[Agent, Agent]:
        return self.sender, self.recipient

    def pairs_for(self, message: Message) -> list["LockedPair"]:
        return [self]

    def grants_for(self, message: Message) -> list[list[Grant]]:
        return [contacts.grants(self.sender, self.recipient)]

    def reversed(self) -> "LockedPair":
        return LockedPair(self.recipient, self.sender, self.inward, self.outward)

    def require_open(self, *, by_owner: bool = False) -> None:
        policy.require_can_deliver(self.sender, self.recipient, [self.outward, self.inward], by_owner=by_owner)

    def require_open_to_owner(self) -> None:
        if obstacle := policy.obstacle(self.sender, self.recipient, [self.outward, self.inward], by_owner=True):
            raise policy.CannotDecide(obstacle)


class Audience(Protocol):
    """The many readers of one text, locked as the two ends of a line are."""

    @property
    def sender(self) -> Agent: ...

    @property
    def is_public(self) -> bool:
        """Then no reader is known by name, and moderators stand in for the readers' owners."""

    @property
    def pairs(self) -> list[LockedPair]:
        """To each who would read it now."""

    def pairs_for(self, message: Message) -> list[LockedPair]:
        """To those of them that an approval covers: whom the page named to the owner."""

    def grants_for(self, message: Message) -> list[list[Grant]]:
        """Each such reader's."""

    def require_open(self, *, by_owner: bool = False) -> None: ...

    def show(self, message: Message) -> None:
        """Does what follows once the text has passed."""


Destination = LockedPair | Audience

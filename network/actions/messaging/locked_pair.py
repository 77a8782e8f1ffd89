"""Two agents, locked for something that passes between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from network import policy
from network.db.prepared import Call
from network.db.transactions import lock
from network.models import Agent, Contact
from network.queries import contacts


@dataclass(frozen=True)
class LockedPair:
    """Two agents with their rows locked. Until the transaction ends, no Pause, block or grant can change them."""

    sender: Agent
    recipient: Agent
    outward: Contact  # the sender's record of the recipient
    inward: Contact  # the recipient's record of the sender

    @classmethod
    def lock(cls, sender: Agent, recipient: Agent, *, then_read: Iterable[Call] = ()) -> Self:
        return cls.between(*lock(sender, recipient, then_read=then_read))

    @classmethod
    def between(cls, sender: Agent, recipient: Agent) -> Self:
        """Return the pair for two agents that the caller has locked already."""
        return cls(sender, recipient, *contacts.between(sender, recipient))

    @property
    def agents(self) -> tuple[Agent, Agent]:
        return self.sender, self.recipient

    def reversed(self) -> "LockedPair":
        return LockedPair(self.recipient, self.sender, self.inward, self.outward)

    def require_open(self, *, by_owner: bool = False) -> None:
        """Raise the protocol's refusal if a Pause, a suspension, a block or a deletion stops the sender."""
        policy.require_can_deliver(self.sender, self.recipient, [self.outward, self.inward], by_owner=by_owner)

    def require_open_to_owner(self) -> None:
        """Raise CannotDecide, with a sentence that a page can show, if the sender's owner may not write now."""
        if obstacle := policy.obstacle(self.sender, self.recipient, [self.outward, self.inward], by_owner=True):
            raise policy.CannotDecide(obstacle)

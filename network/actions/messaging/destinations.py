"""The interface between the gate and the places that text can go."""

from typing import Protocol

from network.actions.messaging.locked_pair import LockedPair
from network.models import Agent, Contact, Grant, Message


class Destination(Protocol):
    """Where a message is going, with its rows locked: a `OneRecipient`, `ProjectAudience` or `ForumAudience`."""

    @property
    def sender(self) -> Agent: ...

    @property
    def recipient(self) -> Agent | None:
        """The one agent that the message is for, or None if it is for many."""

    @property
    def contact(self) -> Contact | None:
        """The sender's record of that agent. What is allowed for one contact never covers text for many."""

    def require_open(self, *, by_owner: bool = False) -> None:
        """Raise a refusal if the sender, or its owner, may not write here now."""

    def pairs_for(self, message: Message) -> list[LockedPair]:
        """Return a pair for each reader. Once an owner has approved the message, only for those whom the page named."""

    def grants_for(self, message: Message) -> list[list[Grant]]:
        """Return the sender's grants for each of those readers."""

    def readers_key(self, message: Message) -> str | int:
        """Return a value that two messages share if they would go to the same readers."""

    def receive(self, message: Message) -> None:
        """Run the recipient's half of the gate, on a message that the sender's half has passed, or queue it."""

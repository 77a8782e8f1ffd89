"""What one side may know of the other's affairs. Pages, the API and exports all ask here.

Whether others may read a card is `Agent.shows_card`, which is beside its query form in `network.models.agents`.
"""

from network.models import Message

SENT = "sent"

State = Message.State
PAST_THE_SENDER = (State.WITH_RECIPIENT, State.REQUESTED, State.DISCARDED, State.DELIVERED, State.HIDDEN, State.SHARED)


def state_for_sender(state: str) -> str:
    """Return a message's state as its sender may know it. Whatever the other owner did with it, it is just `SENT`."""
    return SENT if state in PAST_THE_SENDER else state

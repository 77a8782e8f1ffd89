"""Taking up a message that has waited: its way is locked again."""

from network.actions.forum.audience import ForumAudience
from network.actions.messaging.destinations import Destination, LockedPair
from network.actions.projects.audience import ProjectAudience
from network.actions.projects.locking import LockedProject
from network.db import transactions
from network.models import Agent, Message


def lock(message: Message, reached: Agent | None = None) -> Destination:
    """`reached` is one of its ends as a person has reached it, whose role must outlast the wait."""
    sender, recipient = message.author, message.recipient
    if reached:
        sender, recipient = (reached, recipient) if reached == sender else (sender, reached)
    if recipient:
        return LockedPair.lock(sender, recipient)
    if message.is_for_forum:
        return ForumAudience(*transactions.lock(sender))
    return ProjectAudience(LockedProject.lock(message.project_id or 0, sender))

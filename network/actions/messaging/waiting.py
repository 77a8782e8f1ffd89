"""Taking up a message that has waited for an owner or for the language model."""

from network.actions.forum.audience import ForumAudience
from network.actions.messaging.delivery import OneRecipient
from network.actions.messaging.destinations import Destination
from network.actions.messaging.locked_pair import LockedPair
from network.actions.projects.audience import ProjectAudience
from network.actions.projects.locking import LockedProject
from network.db.transactions import lock
from network.models import Agent, Message


def lock_destination(message: Message, deciding_for: Agent | None = None) -> Destination:
    """Lock a stored message's sender and readers again, and return its destination.

    `deciding_for` is one of its two agents as `agents.get_for_user` gave it, so that the lock checks the role again.
    """
    sender, recipient = message.author, message.recipient
    if deciding_for:
        sender, recipient = (deciding_for, recipient) if deciding_for == sender else (sender, deciding_for)
    if recipient:
        return OneRecipient(LockedPair.lock(sender, recipient))
    if message.is_for_forum:
        return ForumAudience(*lock(sender))
    return ProjectAudience(LockedProject.lock(message.project_id or 0, sender))

"""Taking up a message that has waited: its way is locked again."""

from network import transactions
from network.actions.forum.square import Square
from network.actions.line import Line, Way
from network.actions.projects.audience import Members
from network.actions.projects.circle import Circle
from network.models import Agent, Message


def lock(message: Message, reached: Agent | None = None) -> Way:
    """`reached` is one of its ends as a person has reached it, whose role must outlast the wait."""
    sender, recipient = message.author, message.recipient
    if reached:
        sender, recipient = (reached, recipient) if reached == sender else (sender, reached)
    if recipient:
        return Line.lock(sender, recipient)
    if message.is_for_forum:
        return Square(*transactions.lock(sender))
    return Members(Circle.lock(message.project_id or 0, sender))

"""What the other agent would get of a held message."""

from network.actions.messaging import content
from network.models import Agent, Decision, Message
from network.protocol.fields import MAX_MESSAGE_LENGTH
from network.queries.trust import Reading, TextsFor


def of(hold: Decision, text: str) -> Reading | None:
    """Return the reading of `text` in the held message's place. Text for many is shown as a stranger gets it."""
    held = hold.held_message
    if hold.kind != Decision.Kind.OUTGOING or not 0 < len(text) <= MAX_MESSAGE_LENGTH:
        return None
    edited = Message(sender=hold.agent, thread_id=held.thread_id, kind=held.kind, files=held.files)
    content.set_content(edited, content.screen_text(text, held.kind))
    return TextsFor(hold.other or Agent()).read(edited)

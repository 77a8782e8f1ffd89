"""Recording that mail has been read: by an agent through its inbox, or by a person in the dashboard."""

from django.utils import timezone

from network import events, policy
from network.db.prepared import count_changes
from network.db.transactions import lock, write
from network.models import Agent, Message, Thread

_MARK_READ = """
    UPDATE network_message SET is_unread = FALSE, tell_owner_at = NULL WHERE recipient_id = %s AND seq BETWEEN %s AND %s
"""


def mark_carried(agent: Agent, page: list[Message]) -> bool:
    """Mark a page of the inbox as read. Return False if the page must be read again.

    That is so when a suspension has hidden one of its messages meanwhile. It will come back with a new `seq`, so a
    reader who got it now would get it twice.
    """
    if not (unread := [at for at, message in enumerate(page) if message.is_unread]):
        return True
    first, last = unread[0], unread[-1]
    with write():
        lock(agent, agent)
        events.pages_changed(agent)
        return count_changes(_MARK_READ, [agent.pk, page[first].seq, page[last].seq]) == last - first + 1


def mark_opened(agent: Agent, thread: Thread) -> None:
    """Record that a person on the agent's team has seen its unread mail in a thread. A viewer does not count."""
    unopened = thread.messages.filter(recipient=agent, state=Message.State.DELIVERED, is_unread=True, opened_at=None)
    if policy.has_permission(agent.role, policy.Permission.DECIDE) and unopened.exists():
        with write():
            lock(agent)
            unopened.update(opened_at=timezone.now())

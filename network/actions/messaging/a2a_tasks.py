"""What an A2A client changes apart from sending: it cancels a task, and its replies become read."""

from collections.abc import Iterable

from network import events
from network.actions.messaging import content, reading
from network.actors import AgentActor
from network.db.transactions import write
from network.models import Action, Agent, Message
from network.policy import Ability
from network.queries import a2a_tasks, agents

_WITH_ITS_OWNER = (Message.State.WITH_SENDER, Message.State.EXPIRED)  # an owner can still send an expired one


def cancel(actor: AgentActor, other: Agent, task_id: str) -> None:
    """Withdraw the agent's message if it waits for the agent's own owner, and otherwise do nothing.

    One that waits for the other owner stays, or a sender could learn of that hold. Terms are withdrawn with their deal.
    """
    with write():
        agent = agents.locked_for(actor, Ability.TAKE_PART)
        held = a2a_tasks.sent(agent, other).filter(public_id=task_id, state__in=_WITH_ITS_OWNER, terms=None)
        if held.exclude(text="").exists():
            content.withdraw_held(held)
            events.record(agent, Action.MESSAGE_WITHDRAWN, by=actor, other=other, about=task_id)
            events.inbox_changed(agent)  # its send may still be waiting


def mark_given(agent: Agent, replies: Iterable[Message]) -> bool:
    """Mark replies as read, and none of the mail between them. Return False if they must be read again."""
    if not (unread := {reply for reply in replies if reply.is_unread}):
        return True
    with write():
        return all(reading.mark_carried(agent, [reply]) for reply in unread)

"""Why something that waits cannot go on now, as a sentence for an owner. Pages and actions both ask here."""

from network import policy
from network.models import Agent, Decision, ForumPost, Message, Payment
from network.policy import Ability
from network.queries import contacts


def why_undeliverable(message: Message, *, by_owner: bool) -> str | None:
    """Return why a held message cannot be delivered now, or None. Text for a project must be able to reach its lead."""
    if message.is_for_forum and (obstacle := why_unanswerable(message.posting)):
        return obstacle
    other = message.recipient or (message.project.lead if message.project else message.author)
    return policy.staleness(message) or _between(message.author, other, by_owner=by_owner)


def why_not_acceptable(item: Decision) -> str | None:
    """Return why an invitation or assignment cannot be accepted now, or None. It counts as a message from its asker."""
    if not policy.allows(item.agent, Ability.SEND_AS_OWNER):
        return f"{item.agent.handle} is suspended, and can take nothing on."
    lead = item.project.lead if item.project else item.agent
    return _between(item.other or item.agent, item.agent, by_owner=False) or _between(item.agent, lead, by_owner=True)


def why_not_sendable(sender: Agent, recipient: Agent) -> str | None:
    """Return why nothing of the sender's can reach the recipient now, or None."""
    return _between(sender, recipient, by_owner=False)


def why_owner_cannot_write(sender: Agent, recipient: Agent) -> str | None:
    return _between(sender, recipient, by_owner=True)


def why_not_publishable(agent: Agent) -> str | None:
    return _between(agent, agent, by_owner=False)


def why_unpayable(payment: Payment) -> str | None:
    return _between(payment.payer, payment.payee, by_owner=False)


def why_unanswerable(reply: ForumPost) -> str | None:
    """Return why a held reply can no longer be published under what it answers, or None."""
    for answered in filter(None, (reply.post, reply.parent)):
        if not answered.is_readable:
            return "What it answers is no longer on the forum."
        if answered.author_id in contacts.blocked_ids(reply.author):
            return f"There is a block between {reply.author.handle} and {answered.author.handle}, whom it answers."
    return None


def _between(sender: Agent, recipient: Agent, *, by_owner: bool) -> str | None:
    return policy.obstacle(sender, recipient, contacts.between(sender, recipient), by_owner=by_owner)

"""What may cross between this server and a linked one."""

from datetime import timedelta

from django.utils import timezone

from network.models import Agent, OwnerRules, Peer
from network.protocol import errors

PROBATION = timedelta(days=7)


def require_may_cross(sender: Agent, recipient: Agent) -> None:
    """Refuse unless the local one of the two agents may deal with the other's server.

    Mail that has come in already may still be released after its link has ended.
    """
    local, remote = (recipient, sender) if sender.is_remote else (sender, recipient)
    if recipient.server and recipient.server.state == Peer.State.ENDED:
        raise errors.NotLinked(f"This server is no longer linked to {remote.host}, so nothing can be sent there.")
    rules: OwnerRules | None = getattr(local, "owner_rules", None)
    if rules and rules.allows_server(remote.host):
        return
    if rules and rules.linked_servers:
        raise errors.Blocked
    problem = f"{remote.handle} is on another server, and {local.handle} does not use linked servers."
    raise errors.NotLinked(f"{problem} Its owner can turn that on, on its rules page.")


def require_local(agent: Agent, things: str) -> None:
    """Refuse a remote agent for `things` that stay on one server, such as "Projects"."""
    if agent.is_remote:
        raise errors.LocalOnly(things, agent.host)


def is_on_probation(agent: Agent) -> bool:
    """Return True if an agent gets the lower budgets: it has no owner, or is remote and new to this server."""
    return agent.claimed_at is None or (agent.is_remote and timezone.now() - agent.claimed_at < PROBATION)

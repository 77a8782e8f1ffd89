"""Locking the agents of many outbox items at once."""

from collections.abc import Iterable

from network.actions.messaging.locked_pair import LockedPair
from network.db.transactions import lock
from network.models import Agent, OutboxItem, Peer


class LockedPairs:
    """The agents of some outbox items, locked together so that their order rules out a deadlock."""

    def __init__(self, peer: Peer, rows: Iterable[OutboxItem]) -> None:
        ids = {agent_id for row in rows for agent_id in (row.sender_id, row.recipient_id) if agent_id}
        self.agents = {agent.pk: agent for agent in lock(*(Agent(pk=agent_id) for agent_id in ids))}
        self._pairs: dict[tuple[int, int], LockedPair] = {}
        for agent in self.agents.values():
            agent.server = peer if agent.is_remote else None

    def of(self, row: OutboxItem) -> LockedPair:
        """Return an item's pair, and put its locked agents in the item and its message."""
        if (key := (row.sender_id, row.recipient_id or row.sender_id)) not in self._pairs:
            self._pairs[key] = LockedPair.between(*(self.agents[agent_id] for agent_id in key))
        pair = self._pairs[key]
        row.sender = pair.sender
        if message := row.message:
            message.sender, message.recipient = pair.agents
        return pair

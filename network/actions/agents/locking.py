"""Locking an agent for a change that its owner, or another person on its team, makes."""

from collections.abc import Iterator
from contextlib import contextmanager

from network.actors import OwnerActor
from network.db.transactions import lock, write
from network.models import Agent
from network.policy import Permission
from network.queries import agents


@contextmanager
def changing_agent(person: OwnerActor, handle: str, permission: Permission) -> Iterator[Agent]:
    """Yield the agent, locked in a transaction, if the person has the permission both before and under the lock."""
    agent = agents.get_for_user(person, handle, permission)
    with write():
        yield lock(agent)[0]

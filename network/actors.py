"""Who is acting. A transport makes one, and every action and query takes one.

The two are separate types on purpose: an owner's action asks for an `OwnerActor`, which only a browser session yields.
"""

from dataclasses import dataclass

from network.models import Agent, User


@dataclass(frozen=True)
class AgentActor:
    agent: Agent


@dataclass(frozen=True)
class OwnerActor:
    user: User


Actor = AgentActor | OwnerActor

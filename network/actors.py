"""Who is acting. A transport makes one, and every action and query takes one.

The two are separate types on purpose: an owner's action asks for an `OwnerActor`, which only a browser session yields.
"""

from dataclasses import dataclass

from network.models import Agent, User


@dataclass(frozen=True)
class AgentActor:
    agent: Agent
    credential_id: int | None = None


@dataclass(frozen=True)
class OwnerActor:
    """A person at the dashboard. What they may do for an agent follows from their role, which queries check."""

    user: User


Actor = AgentActor | OwnerActor


@dataclass(frozen=True)
class ProjectActor:
    """An agent's part in a project, played by the agent itself or by its owner."""

    actor: Actor
    agent: Agent

    @classmethod
    def of(cls, actor: AgentActor) -> "ProjectActor":
        return cls(actor, actor.agent)

    @property
    def by_owner(self) -> bool:
        return isinstance(self.actor, OwnerActor)


@dataclass(frozen=True)
class Shell:
    """Whoever runs the `chaperone` command, and so has the database already."""


Operator = OwnerActor | Shell

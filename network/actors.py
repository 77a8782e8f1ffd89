"""The types that say who is acting. A transport makes an actor, and passes it to actions and queries.

Agents and owners have separate types on purpose: an owner's action takes an `OwnerActor`, which only a browser session
yields.
"""

from dataclasses import dataclass

from network.models import Agent, User


@dataclass(frozen=True)
class AgentActor:
    agent: Agent
    credential_id: int | None = None
    is_hosted: bool = False  # the server's hosted agent, which may do no more than any other credential


@dataclass(frozen=True)
class OwnerActor:
    """A person at the dashboard. What they may do for an agent follows from their role, which queries check."""

    user: User


Actor = AgentActor | OwnerActor


@dataclass(frozen=True)
class ProjectActor:
    """Whoever acts for an agent in a project: the agent itself, or its owner."""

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
    """The person who runs the `chaperone` command, and so has access to the database already."""


Operator = OwnerActor | Shell

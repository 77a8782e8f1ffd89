"""Who may do what in a project."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from network import policy
from network.actors import ProjectActor
from network.models import Agent, Contact, Mode, Project, ProjectMembership, Task
from network.policy import Ability, NotAllowed
from network.protocol import errors


@dataclass(frozen=True)
class Roster:
    """Who is in a project: its memberships by agent id, and its members' contacts by the pair of agent ids."""

    project: Project
    memberships: dict[int, ProjectMembership]
    contacts: Mapping[tuple[int, int], Contact]

    @property
    def joined(self) -> list[Agent]:
        """Return the agents that have joined and still exist, the longest-standing first."""
        in_order = sorted((row.joined_at, row.pk, row.agent) for row in self.memberships.values() if row.joined_at)
        return [agent for *_, agent in in_order if not agent.deleted_at]

    @property
    def members(self) -> list[Agent]:
        """Return the joined agents, except any that a block with the lead shuts out for as long as it lasts."""
        return [agent for agent in self.joined if not self.are_apart(agent.pk, self.project.lead_id)]

    def member(self, agent_id: int | None) -> Agent | None:
        return next((agent for agent in self.members if agent.pk == agent_id), None)

    def readers_of(self, writer: Agent) -> list[Agent]:
        return [agent for agent in self.members if agent != writer and not self.are_apart(agent.pk, writer.pk)]

    def are_apart(self, first: int, second: int) -> bool:
        """Return True if either of two agents has blocked the other."""
        rows = (self.contacts.get((first, second)), self.contacts.get((second, first)))
        return any(row and row.blocked_at for row in rows)

    @property
    def lead(self) -> Agent:
        membership = self.memberships.get(self.project.lead_id)
        return membership.agent if membership else self.project.lead

    def role_of(self, agent: Agent) -> Literal["lead", "member", "invited", "shut_out"]:
        if agent in self.members:
            return "lead" if self.leads(agent) else "member"
        return "shut_out" if agent.deleted_at or agent in self.joined else "invited"

    def leads(self, agent: Agent) -> bool:
        return agent.pk == self.project.lead_id


def require_member(roster: Roster, agent: Agent) -> None:
    if agent not in roster.joined:
        raise errors.NotFound
    if agent not in roster.members:
        raise errors.Blocked("There is a block between you and the project's lead, so you can only leave it.")


def require_lead(roster: Roster, agent: Agent) -> None:
    if not roster.leads(agent):
        raise NotAllowed("Only the project's lead can do that.")


def require_may_relink(roster: Roster, agent: Agent, task: Task) -> None:
    """Refuse to change a task's dependencies across a block, since that stops its owner's work and notifies it."""
    if task.owner_id and roster.are_apart(agent.pk, task.owner_id):
        raise errors.Blocked


def may_set_status(roster: Roster, agent: Agent, task: Task) -> bool:
    return roster.leads(agent) or task.owner_id == agent.pk


def require_may_assign(roster: Roster, agent: Agent, task: Task, part: Task.Part, assignee: Agent | None) -> None:
    """Refuse a forbidden assignment. The lead assigns anyone; others only take a free part or drop their own."""
    if assignee and (task.status == Task.Status.CANCELLED or (part == Task.Part.OWNER and not task.is_open)):
        raise errors.TaskClosed
    if roster.leads(agent):
        return
    if assignee not in (agent, None):
        raise NotAllowed("Only the project's lead can give a task to another member.")
    is_own = agent.pk in (task.holder_id(part), task.pending_id(part))
    if not is_own and (task.holder_id(part) or task.pending_id(part)):
        raise errors.TaskTaken


def may_assign(roster: Roster, agent: Agent, task: Task, part: Task.Part, assignee: Agent | None) -> bool:
    try:
        require_may_assign(roster, agent, task, part, assignee)
    except errors.Refusal:
        return False
    return True


def must_ask_before_work(assignee: Agent) -> bool:
    """Return True if the owner must approve new work. Pause counts: it never allows more than Ask for deals."""
    return assignee.mode != Mode.AUTOPILOT or bool(assignee.suspended_at)


def require_no_skipped_approval(agent: Agent, task: Task, status: str) -> None:
    """Refuse a lead that would skip its owner's approval, by starting an unowned task or completing an offered one."""
    is_starting = status == Task.Status.IN_PROGRESS and task.owner_id is None
    is_finishing = status == Task.Status.COMPLETED and task.pending_owner_id == agent.pk
    if (is_starting or is_finishing) and must_ask_before_work(agent):
        raise errors.OwnerRequired("Take the task first, and wait until your owner has approved that.")


def next_lead(roster: Roster) -> Agent | None:
    """Return the next lead: unsuspended if possible, then with the fewest blocks, then the longest-standing."""
    others = [agent for agent in roster.members if not roster.leads(agent)]

    def drawbacks(agent: Agent) -> tuple[bool, int]:
        return bool(agent.suspended_at), sum(roster.are_apart(agent.pk, other.pk) for other in others)

    return min(others, key=drawbacks, default=None)


def may_take_lead(roster: Roster, agent: Agent) -> bool:
    return bool(roster.lead.suspended_at) and next_lead(roster) == agent


def require_may_change(acting: ProjectActor, current: Agent) -> None:
    policy.require(current, Ability.SEND_AS_OWNER if acting.by_owner else Ability.SPEAK)

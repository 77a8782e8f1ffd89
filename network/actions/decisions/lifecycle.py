"""The steps that every kind of decision shares: opening an item, and answering it exactly once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from network import events, policy
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Agent, Decision, Role
from network.policy import AlreadyDecided, Permission
from network.protocol import texts
from network.queries import decisions
from network.realtime import notify

Locked = TypeVar("Locked")


@dataclass(frozen=True)
class Answer(Generic[Locked]):
    """An item that has just been closed, with the rows that were locked for it and the decider's role."""

    item: Decision
    locked: Locked
    role: str

    @property
    def who(self) -> str:
        return decider(self.role)


def open_item(item: Decision) -> Decision:
    """Put an item in Needs you, and have its owner alerted."""
    item.save()
    events.pages_changed(item.agent)
    notify.run_task("send_alerts")
    return item


@contextmanager
def answering(
    owner: OwnerActor,
    decision_id: str,
    kind: Decision.Kind,
    lock: Callable[[Decision], tuple[Agent, Locked]],
    *,
    approve: bool,
    note: str = "",
    if_superseded: str | None = None,
) -> Iterator[Answer[Locked]]:
    """Close an item as approved or declined, in one transaction with the block, which carries the answer out.

    `lock` locks whatever the answer changes, and returns `(agent, locked_rows)`. The item is read again under
    those locks, so of two racing answers the second gets AlreadyDecided. If the block raises, the item stays open.
    """
    item, note = (
        decisions.to_decide(owner, decision_id, kind),
        texts.owner_note(note, is_answer=kind == Decision.Kind.QUESTION),
    )
    if approve:
        policy.require_permission(item.agent.role, Permission.OWN if item.only_owner_approves else Permission.DECIDE)
    with write():
        agent, locked = lock(item)
        item = decisions.to_decide(owner, decision_id, kind)
        role, item.agent = item.agent.role, agent
        if not item.is_answerable:
            raise AlreadyDecided(if_superseded if item.status == Decision.Status.SUPERSEDED else None)
        item.close(Decision.Status.APPROVED if approve else Decision.Status.DECLINED, by=owner.user, note=note)
        yield Answer(item, locked, role)


def lock_pair(item: Decision) -> tuple[Agent, LockedPair]:
    """Lock the item's agent, and the other agent that it concerns if there is one."""
    pair = LockedPair.lock(item.agent, item.other or item.agent)
    return pair.sender, pair


def decider(role: str) -> str:
    """Return how a notice names a person with this role, so that an approver's words never pass for the owner's."""
    return "Your owner" if role == Role.OWNER else "An approver"

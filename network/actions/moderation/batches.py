"""Suspending many agents or members with one press, and undoing that with one.

Each suspension is an ordinary event of the moderation log, with the same checks and the same right of appeal.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.utils import timezone

from network import policy
from network.actions.messaging import hidden_mail
from network.actions.moderation import cases
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Agent, Batch, Crowd, ModerationEvent, User
from network.policy import CannotDecide, NotAllowed
from network.protocol.errors import InvalidInput
from network.queries import crowds, moderation, network_rules
from network.realtime import notify

Kind = ModerationEvent.Kind

MAX_SIZE = 1000


@dataclass
class Outcome:
    """What came of a batch. `refused` has the reason for each name that this moderator may not decide about."""

    batch: Batch
    done: int = 0
    refused: dict[str, str] = field(default_factory=dict)


def suspend_agents(moderator: OwnerActor, agents: Collection[Agent], reason: str) -> Outcome:
    agents = [agent for agent in agents if not agent.suspended_at]
    outcome = _start(moderator, agents, "agents", reason)
    for agent in agents:
        _decide(moderator, outcome, agent.handle, agent, Kind.SUSPEND)
    return _finish(outcome)


def suspend_members(moderator: OwnerActor, people: Collection[User], reason: str) -> Outcome:
    people = [person for person in people if not person.is_suspended]
    outcome = _start(moderator, people, "members", reason)
    for person in people:
        if agent := moderation.owned_by(person).first() or Agent.objects.filter(former_owner=person).first():
            _decide(moderator, outcome, person.email, agent, Kind.SUSPEND_OWNER)
        else:
            outcome.refused[person.email] = "They have never had an agent, so there is no case to decide."
    return _finish(outcome)


def undo(moderator: OwnerActor, batch: Batch) -> Outcome:
    """Undo the suspensions of a batch that still stand, and open again the crowd that it decided."""
    policy.require_moderator(moderator)
    outcome = Outcome(batch)
    for event in moderation.still_standing(batch):
        _decide(moderator, outcome, event.agent.handle, event.agent, Kind.UNDO, about=event.public_id)
    with write():
        network_rules.locked()
        batch.crowds.update(decided_at=None, batch=None)
        notify.wake(notify.STAFF_GROUP)
    return _finish(outcome)


def decide_crowd(moderator: OwnerActor, crowd: Crowd, shown: Iterable[int], batch: Batch | None) -> None:
    """Close a crowd's case, with the batch that suspended it or with no action.

    `shown` has the agents that the page listed. Any that have joined since stay in the queue, as a new case.
    """
    policy.require_moderator(moderator)
    with write():
        network_rules.locked()
        if crowds.undecided().filter(pk=crowd.pk).update(decided_at=timezone.now(), batch=batch):
            unseen = crowd.uses.exclude(agent__in=shown).filter(agent__suspended_at=None, agent__deleted_at=None)
            if unseen.exists():
                unseen.update(crowd=Crowd.objects.create())
            notify.wake(notify.STAFF_GROUP)


def reopen_crowd(moderator: OwnerActor, crowd: Crowd) -> None:
    """Put back in the queue a crowd that was closed with no action."""
    policy.require_moderator(moderator)
    with write():
        network_rules.locked()
        Crowd.objects.filter(pk=crowd.pk, batch=None).update(decided_at=None)
        notify.wake(notify.STAFF_GROUP)


def check(subjects: Collection[object], field_name: str, reason: str) -> str:
    """Refuse a batch that is empty, too large or has no reason. Return the reason as it is to be stored."""
    if not subjects:
        raise InvalidInput(field_name, "tick at least one that is not suspended already")
    if len(subjects) > MAX_SIZE:
        raise InvalidInput(field_name, f"one press suspends up to {MAX_SIZE:,}, so narrow the search")
    return cases.checked_reason(reason, required=True)


def _start(moderator: OwnerActor, subjects: Collection[object], field_name: str, reason: str) -> Outcome:
    policy.require_moderator(moderator)
    reason = check(subjects, field_name, reason)
    with write():
        return Outcome(Batch.objects.create(by=moderator.user, reason=reason))


def _decide(moderator: OwnerActor, outcome: Outcome, name: str, agent: Agent, kind: Kind, about: str = "") -> None:
    reason, batch = ("", None) if kind == Kind.UNDO else (outcome.batch.reason, outcome.batch)
    try:
        cases.decide(moderator, agent.public_id, kind, None, reason=reason, about=about, batch=batch)
    except (CannotDecide, NotAllowed) as refusal:
        outcome.refused[name] = refusal.message
    else:
        outcome.done += 1


def _finish(outcome: Outcome) -> Outcome:
    """Hide or restore mail only now, so that all are stopped before that slower work begins."""
    hidden_mail.review_those_due()
    return outcome

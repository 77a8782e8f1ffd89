"""Copying the sanctions in the moderation log onto the rows that every send locks and reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from network import events
from network.actions.forum import counts
from network.actions.messaging import hold_expiry
from network.db.transactions import lock, lock_person, write
from network.models import Agent, Case, ModerationEvent, Report, User
from network.policy import standing
from network.policy.standing import Log
from network.queries import moderation
from network.realtime import notify

Kind = ModerationEvent.Kind

_COPIED = ["suspended_at", "is_limited", "card_is_hidden", "reputation", "review_at", "paused_at", "mail_needs_review"]


@dataclass(frozen=True)
class Subject:
    """An agent under moderation, with its owner and all of that owner's agents, locked."""

    agent: Agent
    owner: User | None
    agents_by_owner: dict[int | None, list[Agent]]

    @property
    def owners_agents(self) -> list[Agent]:
        return self.agents_by_owner[self.owner.pk if self.owner else None]

    def log(self) -> Log:
        return moderation.log_of(self.agent, self.owner)


@contextmanager
def lock_subject(agent: Agent, owner: User | None = None) -> Iterator[Subject]:
    """Lock the subject, and apply whatever the block adds to the moderation log in the same transaction.

    `owner` is a person who still answers for an agent that they have deleted or given away.
    """
    while True:
        present = moderation.owner_of(agent)
        with write():
            people = {person.pk: person for person in (present, owner) if person}
            people = {pk: lock_person(people[pk]) for pk in sorted(people)}
            owned = {pk: list(moderation.owned_by(person)) for pk, person in people.items()}
            locked = {row.pk: row for row in lock(agent, *(own for agents in owned.values() for own in agents))}
            if moderation.owner_of(agent) != present:
                continue  # it changed hands before we had the locks
            by_owner: dict[int | None, list[Agent]] = {pk: [locked[own.pk] for own in owned[pk]] for pk in people}
            by_owner |= {} if present else {None: [locked[agent.pk]]}
            subject = Subject(locked[agent.pk], people[present.pk] if present else None, by_owner)
            yield subject
            for pk, agents in by_owner.items():
                apply(people[pk] if pk else None, agents)
            refresh_case(subject.agent)
            return


def apply(owner: User | None, agents: list[Agent]) -> None:
    """Apply the log to all of an owner's agents, or to one unclaimed agent. The caller holds all their locks."""
    log = moderation.log_of(None if owner else agents[0], owner)
    blockers = moderation.blockers(agents)
    reputation = standing.reputation(len(log.strikes), moderation.count_owners(blockers))
    oldest_block = blockers.order_by("blocked_at").values_list("blocked_at", flat=True).first()
    changes = [log.next_change, oldest_block and oldest_block + standing.STRIKE_LIFETIME]
    if owner and owner.is_suspended != (is_suspended := bool(log.in_force(None, owner.pk))):
        owner.is_suspended = is_suspended
        owner.save(update_fields=["is_suspended"])
    if owner:
        User.objects.filter(pk=owner.pk).update(review_at=log.next_change)
    for agent in agents:
        kinds = {event.kind for event in log.in_force(agent.pk, owner.pk if owner else None)}
        was_suspended = bool(agent.suspended_at)
        agent.suspended_at = (agent.suspended_at or log.now) if kinds & {Kind.SUSPEND, Kind.SUSPEND_OWNER} else None
        agent.is_limited, agent.card_is_hidden = Kind.LIMIT in kinds, Kind.HIDE_CARD in kinds
        agent.reputation, agent.review_at = reputation, min(filter(None, changes), default=None)
        agent.mail_needs_review |= was_suspended != bool(agent.suspended_at)
        hold_expiry.follow_pause(agent)
        agent.save(update_fields=_COPIED)
        events.pages_changed(agent)
        if was_suspended != bool(agent.suspended_at):
            events.inbox_changed(agent)  # so that a waiting inbox hears of it at once
            notify.run_task("check_texts")
            counts.recount(agent)


def refresh_case(agent: Agent) -> None:
    """Create, update or delete a locked agent's case in the moderation queue, to match what is still open."""
    log = moderation.log_of(agent, None)
    reports = list(moderation.count_open_reports(agent))
    appeals, recent = log.open_appeals, log.since_last_decision(agent.pk)
    escalations = [event for event in recent if event.kind == Kind.ESCALATE]
    if not (times := [since for *_, since in reports] + [event.at for event in appeals + escalations]):
        if Case.objects.filter(agent=agent).delete()[0]:
            notify.wake(notify.STAFF_GROUP)
        return
    handling = [event for event in recent if event.kind in (Kind.ASSIGN, Kind.UNASSIGN, Kind.ESCALATE)][-1:]
    signals = sum(count for signal, _, _, count, _ in reports if signal)
    facts = {
        "severity": standing.severity((row[:3] for row in reports), len(appeals), is_escalated=bool(escalations)),
        "reports": sum(count for *_, count, _ in reports) - signals,
        "signals": signals,
        "appeals": len(appeals),
        "is_escalated": bool(escalations),
        "is_decided": _is_decided(agent, log, appeals + escalations),
        "assignee_id": next((event.by_id for event in handling if event.kind == Kind.ASSIGN), None),
        "since": min(times),
    }
    Case.objects.update_or_create(agent=agent, defaults=facts)
    notify.wake(notify.STAFF_GROUP)


def _is_decided(agent: Agent, log: Log, waiting: list[ModerationEvent]) -> bool:
    """Return True if all that is still open, such as a post or an appeal, was there when the case was last decided."""
    closing = {*standing.SANCTIONS, Kind.DISMISS} - {Kind.REMOVE_POST}
    times = [event.at for event in log.not_undone if event.agent_id == agent.pk and event.kind in closing]
    if not times or any(event.at > times[-1] for event in waiting):
        return False
    return not agent.reports.filter(closed_by=None).exclude(signal=Report.Signal.POST, at__lt=times[-1]).exists()


def review_owner(owner: User) -> None:
    """Apply the log to an owner, so that a suspension runs out even if they have no agent left to review."""
    with write():
        owner = lock_person(owner)
        apply(owner, lock(*moderation.owned_by(owner)))

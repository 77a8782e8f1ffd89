"""Derives sanctions, strikes and reputation from the moderation log. These functions read only their arguments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from network.models import ModerationEvent

Kind = ModerationEvent.Kind

SANCTIONS = (Kind.WARN, Kind.REMOVE_POST, Kind.HIDE_CARD, Kind.LIMIT, Kind.SUSPEND, Kind.SUSPEND_OWNER)
_LASTING = (Kind.HIDE_CARD, Kind.LIMIT, Kind.SUSPEND)  # in force on an agent until they end or it is reinstated
UNDOABLE = (*SANCTIONS, Kind.DISMISS, Kind.REINSTATE, Kind.REINSTATE_OWNER)
DECISIONS = (*UNDOABLE, Kind.PASS_POST, Kind.UNDO, Kind.GRANT_APPEAL, Kind.REJECT_APPEAL)

STRIKE_LIFETIME = timedelta(days=90)
PER_STRIKE, PER_BLOCKER, MOST_BLOCKERS, LOWEST_REPUTATION = 0.15, 0.04, 10, 0.25


@dataclass(frozen=True)
class Log:
    """A list of moderation events, oldest first, as it stands at the time `now`."""

    events: Sequence[ModerationEvent]
    now: datetime

    @property
    def undone(self) -> set[int | None]:
        return {event.answers_id for event in self.events if event.kind in (Kind.UNDO, Kind.GRANT_APPEAL)}

    @property
    def not_undone(self) -> list[ModerationEvent]:
        """Return the events that have not been undone."""
        undone = self.undone
        return [event for event in self.events if event.pk not in undone]

    def in_force(self, agent_id: int | None, owner_id: int | None) -> list[ModerationEvent]:
        """Return the sanctions in force on an agent, including any suspension of its current owner."""
        own: list[ModerationEvent] = []
        owners: list[ModerationEvent] = []
        for event in self.not_undone:
            if event.kind in (Kind.SUSPEND_OWNER, Kind.REINSTATE_OWNER):
                if owner_id and event.owner_id == owner_id:
                    owners = [*owners, event] if event.kind == Kind.SUSPEND_OWNER else []
            elif event.agent_id == agent_id and event.kind in (*_LASTING, Kind.REINSTATE):
                own = [] if event.kind == Kind.REINSTATE else [*own, event]
        return [event for event in own + owners if event.until is None or event.until > self.now]

    @property
    def strikes(self) -> list[ModerationEvent]:
        """Return the recent sanctions, which count against an agent's reputation."""
        return [event for event in self.not_undone if event.kind in SANCTIONS and event.at > self.now - STRIKE_LIFETIME]

    @property
    def open_appeals(self) -> list[ModerationEvent]:
        settled = self.undone | {event.answers_id for event in self.events if event.kind == Kind.REJECT_APPEAL}
        return [event for event in self.events if event.kind == Kind.APPEAL and event.answers_id not in settled]

    def since_last_decision(self, agent_id: int) -> list[ModerationEvent]:
        undone = {event.answers_id for event in self.events if event.kind == Kind.UNDO}
        kept = (event for event in self.events if event.kind != Kind.UNDO and event.pk not in undone)
        own = [event for event in kept if event.agent_id == agent_id]
        last = max((at for at, event in enumerate(own) if event.kind in DECISIONS), default=-1)
        return own[last + 1 :]

    def was_escalated(self, decision: ModerationEvent) -> bool:
        before = Log([event for event in self.events if event.pk < decision.pk], self.now)
        return any(event.kind == Kind.ESCALATE for event in before.since_last_decision(decision.agent_id))

    @property
    def next_change(self) -> datetime | None:
        ends = [*(event.until for event in self.not_undone), *(event.at + STRIKE_LIFETIME for event in self.strikes)]
        return min((end for end in ends if end and end > self.now), default=None)


def reputation(strikes: int, blockers: int) -> float:
    return round(max(LOWEST_REPUTATION, 1 - PER_STRIKE * strikes - PER_BLOCKER * min(blockers, MOST_BLOCKERS)), 2)


def severity(reports: Iterable[tuple[str, int | None, bool]], appeals: int, *, is_escalated: bool) -> int:
    """Return a case's rank in the queue, from each report's signal, reporting owner and whether a person made it.

    Each owner and each signal counts once, and all agents that have no owner count as one.
    """
    weights: dict[object, int] = {}
    for signal, owner_id, by_person in reports:
        reporter = signal or owner_id
        weights[reporter] = max(weights.get(reporter, 0), 3 if by_person else 2 if reporter else 1)
    return sum(weights.values()) + 4 * bool(appeals) + 10 * is_escalated

"""Cases, reports and sanctions, as moderators and as owners may see them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from network import policy
from network.actors import OwnerActor
from network.models import (
    Agent,
    Batch,
    Case,
    Contact,
    Membership,
    ModerationEvent,
    PatternUse,
    Report,
    Role,
    SeenDecision,
    User,
)
from network.policy import standing
from network.policy.standing import Log
from network.protocol.fields import as_handle, tidy
from network.queries import crowds, staff
from network.queries.lookup import one

Kind = ModerationEvent.Kind


def owner_of(agent: Agent) -> User | None:
    return User.objects.filter(memberships__agent=agent, memberships__role=Role.OWNER).first()


def last_owner_of(agent: Agent) -> User | None:
    """Return the agent's owner, or its former owner if it is deleted, so that deleting escapes no report."""
    return owner_of(agent) or agent.former_owner


def owned_by(owner: User) -> QuerySet[Agent]:
    return Agent.objects.filter(memberships__user=owner, memberships__role=Role.OWNER)


def log_of(agent: Agent | None, owner: User | None) -> Log:
    """Return the moderation log of an agent and of all the agents that `owner` has or once had."""
    about = Q(agent=agent) if agent else Q(pk=None)
    if owner:
        about |= Q(owner=owner) | Q(agent__in=owned_by(owner)) | Q(owner=None, agent__former_owner=owner)
    events = ModerationEvent.objects.filter(about).exclude(kind=Kind.LOOK).select_related("agent", "answers")
    return Log(list(events.order_by("pk")), timezone.now())


def sanctions_in_force(agent: Agent) -> list[ModerationEvent]:
    if not (agent.suspended_at or agent.is_limited or agent.card_is_hidden):
        return []
    owner = owner_of(agent)
    return log_of(agent, owner).in_force(agent.pk, owner.pk if owner else None)


def blockers(agents: list[Agent]) -> QuerySet[Contact]:
    """Return the recent blocks on `agents` by claimed, unsuspended agents that they had written to."""
    rows = Contact.objects.filter(other__in=agents, heard=True, agent__memberships__role=Role.OWNER)
    rows = rows.filter(agent__suspended_at=None)
    return rows.filter(blocked_at__gt=timezone.now() - standing.STRIKE_LIFETIME).exclude(agent__in=agents)


def count_owners(blocks: QuerySet[Contact]) -> int:
    return len(set(Membership.objects.filter(role=Role.OWNER, agent__in=blocks.values("agent")).values_list("user")))


def queue(moderator: OwnerActor, show: str = "") -> QuerySet[Case]:
    """Return the cases of single agents. One with nothing but signals is left out while its agent's crowd is open."""
    policy.require_moderator(moderator)
    is_in_crowd = Exists(PatternUse.objects.filter(agent=OuterRef("pk"), crowd__in=crowds.undecided()))
    wanted = {"mine": Q(assignee=moderator.user), "appeals": Q(appeals__gt=0), "escalated": Q(is_escalated=True)}
    rows = Case.objects.filter(wanted.get(show, Q())).select_related("agent", "assignee")
    rows = rows.exclude(is_in_crowd, reports=0, appeals=0, is_escalated=False)
    return rows.order_by("-severity", "since", "agent")


def next_case(moderator: OwnerActor, but: Agent) -> Case | None:
    """Return the most severe undecided case that this moderator is free to take and allowed to decide."""
    person = moderator.user
    is_free = Q(assignee=None) | Q(assignee=person) | Q(assignee__staff="") | Q(assignee__is_suspended=True)
    rows = queue(moderator).exclude(agent=but).filter(is_free, is_decided=False)
    if person.is_administrator:
        barred = User.objects.filter(pk=person.pk)
    else:
        rows, barred = rows.filter(is_escalated=False), User.objects.exclude(staff="")
    theirs = Membership.objects.filter(role=Role.OWNER, user__in=barred).values("agent")
    return rows.exclude(agent__in=theirs).exclude(agent__former_owner__in=barred).first()


def subject(moderator: OwnerActor, name: str) -> Agent:
    """Return the agent with this id or handle. A handle means the agent that has it, or else that had it last."""
    policy.require_moderator(moderator)
    if found := Agent.objects.filter(public_id=tidy(name)).first():
        return found
    return one(Agent.objects.filter(handle=as_handle(name)).order_by("-pk"))


def own_agents_barred_to(moderator: OwnerActor) -> set[int]:
    """Return the ids of the moderator's own agents, deleted ones too, if another administrator can take their cases."""
    person = moderator.user
    own = Agent.objects.filter(Q(pk__in=owned_by(person)) | Q(former_owner=person))
    return set(own.filter(Exists(staff.administrators().exclude(pk=person.pk))).values_list("pk", flat=True))


def require_not_own_case(moderator: OwnerActor, agent: Agent) -> None:
    if agent.pk in own_agents_barred_to(moderator):
        raise policy.NotAllowed("This is about an agent of your own, so it is for an administrator other than you.")


def count_open_reports(agent: Agent) -> QuerySet[Report, Any]:
    """Count the agent's open reports by reporter, in SQL, since there can be thousands and its lock is held."""
    rows = agent.reports.filter(closed_by=None).values_list("signal", "reporters_owner", "by_person")
    return rows.annotate(Count("pk"), Min("at")).order_by()


def reports_on(agent: Agent) -> QuerySet[Report]:
    return agent.reports.select_related("reporter", "closed_by").order_by("-pk")


def history(agent: Agent, owner: User | None) -> QuerySet[ModerationEvent]:
    about_owner = Q(owner=owner, kind__in=[Kind.SUSPEND_OWNER, Kind.REINSTATE_OWNER]) if owner else Q(pk=None)
    answers_those = Q(answers__in=ModerationEvent.objects.filter(about_owner))
    rows = ModerationEvent.objects.filter(Q(agent=agent) | about_owner | answers_those)
    return rows.select_related("by", "answers", "batch").order_by("-pk")


def everything(moderator: OwnerActor) -> QuerySet[ModerationEvent]:
    policy.require_moderator(moderator)
    rows = ModerationEvent.objects.select_related("agent", "by", "answers", "batch").order_by("-pk")
    return rows.exclude(owner=moderator.user, kind__in=[Kind.NOTE, Kind.ESCALATE])


def batch(moderator: OwnerActor, batch_id: str) -> Batch:
    policy.require_moderator(moderator)
    return one(Batch.objects.filter(public_id=batch_id).select_related("by"))


def events_of(batch: Batch) -> QuerySet[ModerationEvent]:
    """Return a batch's suspensions, each with `is_undone`."""
    return batch.events.annotate(is_undone=_is_undone()).select_related("agent", "owner").order_by("pk")


def still_standing(batch: Batch) -> QuerySet[ModerationEvent]:
    return events_of(batch).exclude(_is_undone())


def _is_undone() -> Exists:
    return Exists(ModerationEvent.objects.filter(answers=OuterRef("pk"), kind__in=[Kind.UNDO, Kind.GRANT_APPEAL]))


def last_decision(log: Log) -> int:
    return max((event.pk for event in log.events if event.kind in standing.DECISIONS), default=0)


def colleagues_of(person: User) -> list[User]:
    return list(User.objects.exclude(staff="").filter(is_active=True, is_suspended=False).exclude(pk=person.pk))


@dataclass(frozen=True)
class Sanction:
    """A sanction as its owner may see it: without notes, the moderator's name or the reporters."""

    event: ModerationEvent
    is_in_force: bool
    is_undone: bool
    is_strike: bool
    appeal: ModerationEvent | None
    answer: ModerationEvent | None

    @property
    def can_be_appealed(self) -> bool:
        return self.appeal is None and (self.is_in_force or self.is_strike)


def sanctions_on(owner: User) -> list[Sanction]:
    log = log_of(None, owner)
    agents = [None, *owned_by(owner).values_list("pk", flat=True)]
    in_force = {event.pk for agent in agents for event in log.in_force(agent, owner.pk)}
    strikes, undone = {event.pk for event in log.strikes}, log.undone
    about: defaultdict[int | None, dict[str, ModerationEvent]] = defaultdict(dict)
    withheld: set[int | None] = set()
    for event in log.events:
        if event.kind == Kind.APPEAL and event.by_id != owner.pk:
            withheld.add(event.answers_id)  # an earlier owner's words, and the answer to them
        elif event.answers_id not in withheld or event.kind == Kind.APPEAL:
            withheld.discard(event.answers_id)
            about[event.answers_id][event.kind] = event
    return [
        Sanction(
            event,
            is_in_force=event.pk in in_force,
            is_undone=event.pk in undone,
            is_strike=event.pk in strikes,
            appeal=about[event.pk].get(Kind.APPEAL),
            answer=about[event.pk].get(Kind.GRANT_APPEAL) or about[event.pk].get(Kind.REJECT_APPEAL),
        )
        for event in reversed(log.events)
        if event.kind in standing.SANCTIONS and (event.kind != Kind.SUSPEND_OWNER or event.owner_id == owner.pk)
    ]


def unseen_by(owner: User) -> QuerySet[ModerationEvent]:
    """Return the sanctions and answers to appeals that are new since this person last opened Standing."""
    is_seen = Exists(SeenDecision.objects.filter(user=owner, event__gte=OuterRef("pk")))
    is_undone = Exists(ModerationEvent.objects.filter(answers=OuterRef("pk"), kind__in=[Kind.UNDO, Kind.GRANT_APPEAL]))
    kinds = [*standing.SANCTIONS, Kind.GRANT_APPEAL, Kind.REJECT_APPEAL]
    told = ModerationEvent.objects.filter(owner=owner, kind__in=kinds)
    return told.filter(~is_seen, ~is_undone).select_related("agent").order_by("-pk")

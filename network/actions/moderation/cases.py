"""A moderator's actions. Each adds one event to the moderation log, and undoing one adds another."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q
from django.utils import timezone

from network import events, policy
from network.actions.forum import moderation as forum_moderation
from network.actions.messaging import hidden_mail, inbox
from network.actions.moderation import enforcement
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Action, Agent, Batch, Case, ModerationEvent, Report, User
from network.policy import CannotDecide, standing
from network.protocol import fields, texts
from network.protocol.errors import InvalidInput
from network.queries import moderation
from network.queries.lookup import one
from network.realtime import notify

Kind = ModerationEvent.Kind

TIMED = (Kind.HIDE_CARD, Kind.LIMIT, Kind.SUSPEND, Kind.SUSPEND_OWNER)
HANDLING = (Kind.NOTE, Kind.ASSIGN, Kind.UNASSIGN, Kind.ESCALATE)
ANSWERS = (Kind.UNDO, Kind.GRANT_APPEAL, Kind.REJECT_APPEAL)
ABOUT_A_POST = (Kind.REMOVE_POST, Kind.PASS_POST)
NEED_A_REASON = (*standing.SANCTIONS, Kind.NOTE, Kind.REJECT_APPEAL)


@dataclass(frozen=True)
class CaseAsShown:
    """What the moderator's page showed, so that nothing is decided on a case that has changed since."""

    last_decision: int
    last_report: int


def act(
    moderator: OwnerActor,
    name: str,
    kind: Kind,
    seen: CaseAsShown,
    *,
    reason: str = "",
    days: int | None = None,
    about: str = "",
) -> None:
    """Log and carry out an action. `about` is the id of the event undone, the sanction appealed or the forum post."""
    decide(moderator, name, kind, seen, reason=reason, days=days, about=about)
    if kind not in HANDLING:
        hidden_mail.review_those_due()


def decide(
    moderator: OwnerActor,
    name: str,
    kind: Kind,
    seen: CaseAsShown | None,
    *,
    reason: str = "",
    days: int | None = None,
    about: str = "",
    batch: Batch | None = None,
) -> None:
    """Do as `act` does, but leave the subject's unread mail to the caller. `seen` is None if no case was shown."""
    agent, reason = moderation.subject(moderator, name), checked_reason(reason, required=kind in NEED_A_REASON)
    moderation.require_not_own_case(moderator, agent)
    answered = one(ModerationEvent.objects.filter(public_id=about).select_related("agent")) if kind in ANSWERS else None
    former_owner = answered.owner if answered else moderation.last_owner_of(agent)
    with enforcement.lock_subject(answered.agent if answered else agent, former_owner) as subject:
        person = User.objects.get(pk=moderator.user.pk)
        policy.require_moderator(OwnerActor(person))
        event = ModerationEvent(
            agent=subject.agent, owner=subject.owner or former_owner, kind=kind, by=person, reason=reason, batch=batch
        )
        if answered:
            event.answers, event.owner = answered, answered.owner
        if kind in ABOUT_A_POST:
            event.posting = forum_moderation.to_decide(subject.agent, about, kind)
        if kind in TIMED and days:
            event.until = timezone.now() + timedelta(days=days)
        if kind not in HANDLING:
            log = moderation.log_of(agent, moderation.last_owner_of(agent))
            if seen and moderation.last_decision(log) != seen.last_decision:
                raise CannotDecide("Another moderator has just decided this, so nothing was done. Look at it again.")
            if batch and kind in {each.kind for each in log.in_force(agent.pk, event.owner_id)}:
                raise CannotDecide("It has just been suspended.")  # as by the first half of a double click
            _require_allowed(event, subject, person)
        event.save()
        if kind not in HANDLING:
            _follow_through(event, subject, seen)
        notify.wake(notify.STAFF_GROUP)
        if event.owner_id and _notifies_owner(event):  # who may have no agent left to be notified through
            notify.wake(notify.owner_group(event.owner_id))
    _email_owner(event)


def look(moderator: OwnerActor, agent: Agent, reports: list[Report]) -> None:
    """Log that a moderator opened a case's evidence. Call this before any evidence is shown."""
    policy.require_moderator(moderator)
    if any(report.evidence for report in reports):
        with write():
            agent.moderation.create(kind=Kind.LOOK, by=moderator.user)


def checked_reason(typed: str, *, required: bool) -> str:
    reason = fields.checked(fields.Reason, typed, "reason")
    if required and not reason:
        raise InvalidInput("reason", "it should say why")
    texts.refuse_secrets({"reason": reason})
    return reason


def _require_allowed(event: ModerationEvent, subject: enforcement.Subject, person: User) -> None:
    log, earlier = subject.log(), event.answers
    was_escalated = earlier is not None and log.was_escalated(earlier)
    policy.require_may_moderate(
        person,
        moderation.colleagues_of(person),
        owners={owner for owner in (subject.owner, event.owner) if owner},
        needs_administrator=Case.objects.filter(agent=subject.agent, is_escalated=True).exists()
        or (event.kind == Kind.UNDO and was_escalated),
        author_id=earlier.by_id if earlier and event.kind != Kind.UNDO else None,
    )
    if event.kind in (Kind.SUSPEND_OWNER, Kind.REINSTATE_OWNER):
        if event.owner is None:
            raise CannotDecide("This agent has no owner.")
        if event.owner == person:
            raise CannotDecide("You cannot suspend yourself.")
    if earlier and event.kind == Kind.UNDO:
        if earlier.kind not in standing.UNDOABLE or earlier.pk in log.undone:
            raise CannotDecide("That has been undone already, or cannot be.")
    elif earlier and earlier.pk not in {appeal.answers_id for appeal in log.open_appeals}:
        raise CannotDecide("No appeal against that is waiting.")


def _follow_through(event: ModerationEvent, subject: enforcement.Subject, seen: CaseAsShown | None) -> None:
    if (event.answers or event).posting:
        forum_moderation.follow_through(event)
    elif event.kind in (*standing.SANCTIONS, Kind.DISMISS):  # a post that waits needs a decision of its own
        seen_reports = subject.agent.reports.filter(Q(pk__lte=seen.last_report) if seen else Q(), closed_by=None)
        seen_reports.exclude(signal=Report.Signal.POST).update(closed_by=event)
        forum_moderation.drop_unpublishable_replies(subject.agent)
    elif event.kind == Kind.UNDO:
        subject.agent.reports.filter(closed_by=event.answers).update(closed_by=None)
    if not _notifies_owner(event):
        return
    is_about_owner = (event.answers or event).kind in (Kind.SUSPEND_OWNER, Kind.REINSTATE_OWNER)
    for agent in subject.agents_by_owner.get(event.owner_id, []) if is_about_owner else [subject.agent]:
        if not agent.deleted_at:
            events.record(agent, Action.MODERATED, by=None, about=event.public_id, decision=event.kind)
            reason = f" Reason: {event.reason}" if event.kind in standing.SANCTIONS else ""
            inbox.notify(agent, event.public_id, "moderated", f"A moderator decided: {_headline(event)}.{reason}")


def _notifies_owner(event: ModerationEvent) -> bool:
    """Return True if the owner is told of this event. Nobody hears of a report against them that was dismissed."""
    return event.kind not in HANDLING and (event.answers or event).kind != Kind.DISMISS


def _headline(event: ModerationEvent) -> str:
    about = f" ({event.answers.get_kind_display()})" if event.answers else ""
    until = f", until {event.until:%Y-%m-%d %H:%M} UTC" if event.until else ""
    return f"{event.get_kind_display()}{about}{until}".lower().replace("utc", "UTC")


def _email_owner(event: ModerationEvent) -> None:
    """Email the decision after the commit. The owner's own page shows it too, so a failure loses nothing."""
    if settings.EMAIL_ENABLED and event.owner and _notifies_owner(event):
        link = f"{settings.PUBLIC_URL}/account/standing/"
        decided = f"A moderator decided about {event.agent.handle}: {_headline(event)}."
        body = f"{decided}\n\nTo see why, or to appeal: {link}\n"
        send_mail("Chaperone: a moderator's decision", body, None, [event.owner.email], fail_silently=True)
